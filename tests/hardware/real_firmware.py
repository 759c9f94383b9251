"""The unmodified firmware under real MicroPython, behind a pseudo-terminal."""

import subprocess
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
