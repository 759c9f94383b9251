"""The Pi's end of the serial link: finds the Pico, reads its scans, and finds it again after any failure."""

import errno
import glob
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Protocol

from firmware_bridge.session import Counts, LinkError, Session

# USB ignores the rate, but for 1200, which would send the Pico to its bootloader.
_BAUD = 115_200
_READ_SECONDS = 0.1
_FIRST_RETRY_SECONDS = 0.05
_LONGEST_RETRY_SECONDS = 1.0


class Port(Protocol):
    """What the link needs of an open serial port. A failure is an `OSError`."""

    @property
    def in_waiting(self) -> int: ...
    def read(self, size: int, /) -> bytes: ...
    def write(self, data: bytes, /) -> object: ...
    def close(self) -> None: ...


SIMULATED_PORTS: dict[str, Callable[[], Port]] = {}
"""Opens a port that lives in this process, by the name that `serial_device` gives it."""


def find_device(pattern: str) -> str:
    found = [pattern] if os.path.exists(pattern) else sorted(filter(os.path.exists, glob.glob(pattern)))
    if not found:
        raise FileNotFoundError
    if len(found) > 1:
        raise LinkError(f"{pattern} matches {', '.join(found)}. Set serial_device to one of them.")
    return found[0]


class Link:
    """Reads the Pico. `run` gives each scan to `on_scan`, and the reason for each failure to `on_down`."""

    def __init__(
        self,
        pattern: str,
        scan_hz: int,
        on_scan: Callable[[bytes], None],
        on_down: Callable[[str], None],
    ) -> None:
        self._pattern = pattern
        self._scan_hz = scan_hz
        self._on_scan = on_scan
        self._on_down = on_down
        self.counts = Counts()

    def run(self, stopping: threading.Event) -> None:
        delay = _FIRST_RETRY_SECONDS
        while not stopping.is_set():
            scans_before = self.counts.scans
            try:
                self._connect(stopping)
            except LinkError as error:
                self._on_down(str(error))
            worked = self.counts.scans > scans_before
            delay = _FIRST_RETRY_SECONDS if worked else min(delay * 2, _LONGEST_RETRY_SECONDS)
            stopping.wait(delay)

    def _connect(self, stopping: threading.Event) -> None:
        simulated = SIMULATED_PORTS.get(self._pattern)
        try:
            with closing(simulated()) if simulated else _open_device(find_device(self._pattern)) as port:
                self._talk(port, stopping)
        except FileNotFoundError:
            raise LinkError(
                f"No Pico at {self._pattern}. Plug it in with a USB cable that carries data, "
                "or set serial_device to its name in /dev/serial/by-id."
            ) from None
        except OSError as error:
            raise LinkError("The Pico's cable has come out. Plug it back in.") from error

    def _talk(self, port: Port, stopping: threading.Event) -> None:
        session = Session(self._scan_hz, time.monotonic(), self.counts)
        while not stopping.is_set():
            if beat := session.to_send(time.monotonic()):
                port.write(beat)
            # The silence is judged as of before the read, so that a stall of the Pi is not the Pico's fault.
            asked = time.monotonic()
            data = port.read(1)
            data += port.read(port.in_waiting)
            for scan in session.receive(data, time.monotonic()):
                self._on_scan(scan)
            session.check(asked)


@contextmanager
def _open_device(device: str) -> Iterator[Port]:
    # Only a real board comes here, so the simulator runs on systems that have no termios.
    import termios

    import serial

    try:
        # DTR stays as opening leaves it: with DTR low, the Pico takes itself for unplugged.
        port = serial.Serial(device, _BAUD, timeout=_READ_SECONDS, write_timeout=1, exclusive=True)
    except (OSError, termios.error) as error:
        raise LinkError(_why_not_open(device, error)) from error
    try:
        with port:
            yield port
    except termios.error as error:  # pyserial lets it through after a hang-up
        raise OSError(*error.args) from error


def _why_not_open(device: str, error: Exception) -> str:
    code = error.args[0] if error.args else None
    if code == errno.EACCES:
        return f"No permission to open {device}. Add this user to the dialout group, then log in again."
    if code in (errno.EAGAIN, errno.EBUSY):
        return f"Another program holds {device}. Close it, or run: sudo systemctl stop lumiboard"
    return f"{device} does not open as a serial port ({error}). Check serial_device."
