"""Copies the firmware to a Pico that is plugged in."""

import subprocess
import sys
from pathlib import Path

from controller.commands.installing.system import DATA, Changes, InstallError, System
from engine.atomic_file import PRIVATE, free_name
from firmware_bridge import FIRMWARE

_PATIENCE_SECONDS = 60
_MARK = "main.py:"
# In pieces, since a Pico has little memory.
_READ = f"""
import binascii, os, sys
assert sys.platform == 'rp2', 'This is not a Pico'
if 'main.py' in os.listdir():
    with open('main.py', 'rb') as file:
        while piece := file.read(256):
            print('{_MARK}' + binascii.hexlify(piece).decode())
"""
# A Pico that is unplugged during the copy still has a whole main.py.
_REPLACE = "import os; os.rename('main.new', 'main.py')"


def flash(system: System) -> None:
    """Updates the one Pico, whose port the service must have let go. A failure is only noted."""
    ports = sorted(system.path("/dev/serial/by-id").glob("usb-MicroPython_*"))
    if len(ports) > 1:
        system.notes.append(
            f"{len(ports)} boards with MicroPython are plugged in, so none was given the firmware. "
            "For a hall board, leave only its Pico plugged in, and run this again."
        )
    elif ports:
        try:
            try:
                _update(system, ports[0])
            finally:
                # mpremote has interrupted whatever was running.
                _mpremote(ports[0], "reset")
        except (InstallError, OSError, ValueError) as error:
            system.notes.append(
                f"The Pico's firmware may not be up to date ({error}). Plug it in again, and run this again."
            )


def _update(system: System, port: Path) -> None:
    lines = _mpremote(port, "exec", _READ).split()
    old = bytes.fromhex("".join(line.removeprefix(_MARK) for line in lines if line.startswith(_MARK)))
    if old == FIRMWARE.read_bytes():
        return
    if old:
        with system.as_service():
            copy = free_name(system.path(DATA), "pico-main", ".py")
        with Changes(system) as changes:
            changes.write(copy, old, PRIVATE, as_service=True)
            changes.commit()
        system.notes.append(f"The main.py that was on the Pico is kept as {copy}.")
    _mpremote(port, "cp", str(FIRMWARE), ":main.new", "+", "exec", _REPLACE)
    system.notes.append("The Pico has the new firmware.")


def _mpremote(port: Path, *words: str) -> str:
    command = [str(Path(sys.executable).with_name("mpremote")), "connect", str(port), *words]
    try:
        done = subprocess.run(
            command, input="", capture_output=True, errors="replace", timeout=_PATIENCE_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise InstallError("it does not answer") from None
    if done.returncode:
        raise InstallError(f"mpremote failed\n{done.stdout}\n{done.stderr}".strip().splitlines()[-1])
    return done.stdout
