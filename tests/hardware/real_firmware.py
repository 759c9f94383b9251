"""The unmodified firmware under real MicroPython, behind a pseudo-terminal."""

import contextlib
import os
import subprocess
import tty
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness.programs import program
from firmware_bridge import FIRMWARE


@contextmanager
def firmware_running(port, fields):
    """`port` is a `UsbPort`. `fields` is a file that starts with the 512 bytes of the sensors' counts."""
    boot = f"import fake_machine; fake_machine.boot({str(FIRMWARE)!r})"
    command = [program("micropython"), "-X", "heapsize=192k", "-c", boot]
    environment = {"FIELDS": str(fields), "MICROPYPATH": str(Path(__file__).parent)}
    with port.plugged() as end:
        process = subprocess.Popen(command, stdin=end, stdout=end, stderr=end, env=environment)
        try:
            yield process
        finally:
            process.kill()
            process.wait()


class UsbPort:
    """Like udev's, the stable name links to a device whose own name changes at each replugging."""

    def __init__(self, stable_name: Path) -> None:
        self._stable_name = stable_name
        self._pi_end: int | None = None

    @contextlib.contextmanager
    def plugged(self) -> Iterator[int]:
        """Gives the Pico's end."""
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
