"""A Pico behind a pseudo-terminal, for the real serial driver to open."""

import contextlib
import os
import select
import threading
import time
import tty
from collections.abc import Iterator
from pathlib import Path

from firmware_bridge import protocol
from firmware_bridge.protocol import Frame, Heartbeat, Hello, KeepAlive, Query, Samples
from hw_sim.world import World

_HEARTBEAT_SECONDS = 0.25
_PI_SILENCE_SECONDS = 2.0
_IDLE_SECONDS = 0.05


class UsbPort:
    """Keeps a stable name that links, as udev's does, to a device whose name changes at each replugging."""

    def __init__(self, stable_name: Path) -> None:
        self._stable_name = stable_name
        self._pi_end: int | None = None

    @contextlib.contextmanager
    def plugged(self) -> Iterator[int]:
        """Plugs the cable in for the length of a `with` block, and yields the Pico's end."""
        pico_end, pi_end = os.openpty()
        # Until now the last terminal was held open, so the new one cannot have taken its name.
        self.close()
        self._pi_end = pi_end
        tty.setraw(pi_end)
        self._stable_name.symlink_to(os.ttyname(pi_end))
        try:
            yield pico_end
        finally:
            self._stable_name.unlink(missing_ok=True)
            os.close(pico_end)

    def close(self) -> None:
        if self._pi_end is not None:
            os.close(self._pi_end)
            self._pi_end = None


class SimulatedPico:
    """Sends the world's scans as the firmware does, on a thread of its own."""

    def __init__(self, stable_name: Path, world: World) -> None:
        self._port = UsbPort(stable_name)
        self._world = world
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="simulated-pico", daemon=True)
        self._number = 0

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()
        self._port.close()

    def _run(self) -> None:
        while not self._stopping.is_set():
            if not self._world.plugged:
                self._stopping.wait(_IDLE_SECONDS)
                continue
            with self._port.plugged() as end:
                os.set_blocking(end, False)
                self._serve(end)

    def _serve(self, end: int) -> None:
        parser = protocol.Parser()
        period = _IDLE_SECONDS
        scan_due = beat_due = listening_until = 0.0
        replugs = self._world.replugs
        while self._world.plugged and self._world.replugs == replugs and not self._stopping.is_set():
            now = time.monotonic()
            wait = max(0.0, scan_due - now) if now < listening_until else _IDLE_SECONDS
            if select.select([end], [], [], wait)[0]:
                for frame in parser.feed(os.read(end, 4096)):
                    if isinstance(frame, Query):
                        geometry = protocol.ROWS, protocol.COLUMNS, protocol.ADC_BITS
                        self._send(
                            end, Hello(self._next(), frame.token, protocol.PROTOCOL_VERSION, *geometry)
                        )
                    elif isinstance(frame, KeepAlive) and frame.scan_hz:
                        period = 1 / min(frame.scan_hz, protocol.FASTEST_SCAN_HZ)
                        listening_until = time.monotonic() + _PI_SILENCE_SECONDS
            now = time.monotonic()
            if scan_due <= now < listening_until:
                scan_due = max(scan_due + period, now + period / 2)
                raw = self._world.scan()
                assert isinstance(raw, bytes)
                self._send(end, Samples(self._next(), raw))
                if now >= beat_due:
                    beat_due = now + _HEARTBEAT_SECONDS
                    self._send(end, Heartbeat(self._next(), round((time.monotonic() - now) * 1e6)))
        # A cable comes out in the middle of a frame.
        self._write(end, protocol.encode(Samples(self._next(), bytes(protocol.SCAN_BYTES)))[:300])

    def _next(self) -> int:
        self._number = (self._number + 1) % protocol.NUMBERS
        return self._number

    def _send(self, end: int, frame: Frame) -> None:
        self._write(end, protocol.encode(frame).replace(b"\n", b"\r\n"))

    @staticmethod
    def _write(end: int, data: bytes) -> None:
        # Like a real Pico's, output that nobody reads is cut short.
        with contextlib.suppress(BlockingIOError):
            os.write(end, data)
