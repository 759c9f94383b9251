"""Tells systemd how the service is doing. Without systemd, nothing happens."""

import os
import socket
import time
from contextlib import suppress


class Notifier:
    """Sends systemd the ready, watchdog and stopping signals."""

    def __init__(self) -> None:
        path = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + path[1:] if path.startswith("@") else path
        microseconds = os.environ.get("WATCHDOG_USEC", "")
        self.interval = min(1.0, int(microseconds) / 4e6) if microseconds.isdecimal() else 1.0
        """Seconds. The main loop calls `watchdog` at least this often."""
        self._fed_at = -self.interval

    def watchdog(self) -> None:
        """Tells systemd that the main loop is turning.

        Only that loop may call it, or a hang would go unseen.
        """
        if self._address and (now := time.monotonic()) - self._fed_at >= self.interval / 2:
            self._fed_at = now
            self.send(b"WATCHDOG=1")

    def send(self, message: bytes) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.setblocking(False)
                sender.sendto(message, self._address)
