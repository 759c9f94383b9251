"""The Raspberry Pi itself: which model it is, whether its clock suits LEDs, and switching it off."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from engine.errors import LumiboardError

_REBOOT = "Reboot the Pi, so that the changes to its config.txt take effect."
_NO_PI = "This machine is not a Raspberry Pi, so it has no pins. To play without a board, run: lumiboard play"
_GENERATIONS: dict[str, Literal[1, 2, 3, 4]] = {"BCM2835": 1, "BCM2836": 2, "BCM2837": 3, "BCM2711": 4}

BOOT_FILES = (Path("/boot/firmware/config.txt"), Path("/boot/config.txt"))
# The install script leaves this when it changes the core clock, and a reboot empties /run.
NEEDS_REBOOT = "/run/lumiboard-needs-reboot"
_MAX_INCLUDE_DEPTH = 4
# The lowest and highest core clock of each generation, in MHz, when config.txt says nothing.
_DEFAULT_CLOCKS = {1: (250, 400), 2: (250, 250), 3: (250, 400), 4: (200, 500)}
_PI_4_AT_4K_MHZ = 550
_MODEL_FILTERS = {
    "Zero": "pi0",
    "Zero W": "pi0 pi0w",
    "Zero2W": "pi0 pi0w pi02",
    "2B": "pi2",
    "3A+": "pi3 pi3+",
    "3B+": "pi3 pi3+",
    "CM3": "pi3 cm3",
    "CM3+": "pi3 pi3+ cm3+",
    "400": "pi4 pi400",
    "CM4": "pi4 cm4",
    "CM4S": "pi4 cm4s",
}

# systemctl would ask for more rights than this one, such as writing on everyone's terminal.
_ASK_LOGIND = (
    *("busctl", "--system", "--allow-interactive-authorization=no", "--timeout=10", "call"),
    *("org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager"),
)


class Pi(NamedTuple):
    """A board, as its revision code describes it."""

    model: str
    """Such as `3B+`, `4B`, `5B` or `Zero2W`. A model newer than gpiozero has its revision code here."""
    generation: Literal[1, 2, 3, 4, 5]
    """By processor, so that it holds for models yet to come: a Zero 2 W is a 3, and a 500 is a 5."""
    revision: int

    @classmethod
    def from_revision(cls, revision: int) -> "Pi":
        from gpiozero.pins.pi import PiBoardInfo

        board = PiBoardInfo.from_revision(revision)
        model = f"revision {revision:x}" if board.model == "???" else board.model
        return cls(model, _GENERATIONS.get(board.soc, 5), revision)


class BootLine(NamedTuple):
    """A setting in config.txt, or in a file that it includes."""

    file: Path
    number: int
    """Counted from 0."""
    key: str
    value: str
    is_certain: bool = True
    """False under a filter on a monitor, a pin or a serial number."""


def find_pi() -> Pi | None:
    """Returns this Raspberry Pi, or None on any other machine."""
    from gpiozero.exc import PinUnknownPi
    from gpiozero.pins import local

    try:
        return Pi.from_revision(local.get_pi_revision())
    except (PinUnknownPi, OSError, ValueError):
        return None


def require_pi() -> Pi:
    if pi := find_pi():
        return pi
    raise LumiboardError(_NO_PI)


def boot_file() -> Path:
    return next((path for path in BOOT_FILES if path.exists()), BOOT_FILES[0])


def core_clock_remedy(pi: Pi, path: Path) -> str | None:
    """Returns how to steady the core clock, or None if it is steady.

    SPI divides that clock, and LEDs read slow bits as all ones, which is full white.
    """
    if line := missing_clock_line(pi, path):
        return f"Add {line} at the end of {path}, under [all], then reboot."
    return _REBOOT if os.path.exists(NEEDS_REBOOT) else None


def missing_clock_line(pi: Pi, path: Path) -> str | None:
    """Returns the line of config.txt that would steady the core clock, or None if it needs none."""
    settings = {
        line.key: int(line.value)
        for line in boot_lines(pi, path)
        if line.is_certain and re.fullmatch("[0-9]{1,8}", line.value)
    }
    if settings.get("force_turbo") or settings.get("core_freq_fixed"):
        return None
    lowest, highest = _DEFAULT_CLOCKS[pi.generation]
    if pi.generation == 4 and settings.get("hdmi_enable_4kp60"):
        highest = _PI_4_AT_4K_MHZ
    highest = settings.get("core_freq") or settings.get("gpu_freq") or highest
    lowest = settings.get("core_freq_min") or settings.get("gpu_freq_min") or lowest
    if lowest >= highest:
        return None
    return f"core_freq_min={highest}" if pi.generation == 4 else f"core_freq={lowest}"


def boot_lines(pi: Pi, path: Path) -> Iterator[BootLine]:
    """Yields the settings that this Pi may obey, in the order in which its firmware reads them."""
    models = _MODEL_FILTERS.get(pi.model, f"pi{pi.generation}").split()
    models.append(f"board-type={pi.revision >> 4 & 0xFF:#x}")
    for_this_model, conditions = True, set[str]()
    for line in _lines(path, _MAX_INCLUDE_DEPTH):
        if not line.key.startswith("["):
            if for_this_model and "none" not in conditions:
                yield line._replace(is_certain=not conditions)
        elif (condition := f"{line.key}={line.value}".strip("[]=").lower()) == "all":
            for_this_model, conditions = True, set()
        elif condition.startswith(("pi", "cm", "board-type=")):
            for_this_model = condition in models
        else:
            conditions.add(condition)


def _lines(path: Path, depth: int) -> Iterator[BootLine]:
    try:
        content = path.read_bytes()
    except (OSError, ValueError):
        return
    for number, written in enumerate(content.splitlines()):
        key, _, value = (
            written.decode("utf-8-sig", "surrogateescape").partition("#")[0].strip().partition("=")
        )
        if not key.startswith("include "):
            yield BootLine(path, number, key, value)
        elif depth:
            yield from _lines(path.parent / key.removeprefix("include ").strip().lstrip("/"), depth - 1)


def shut_down(how: Literal["PowerOff", "Reboot"]) -> None:
    """Asks logind to stop every service and switch the Pi off or restart it. Returns once it has agreed."""
    command, outcome = (*_ASK_LOGIND, how, "b", "false"), "restarted" if how == "Reboot" else "switched off"
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        raise LumiboardError(f"The Pi cannot be {outcome} without systemd's busctl ({error}).") from error
    if done.returncode:
        raise LumiboardError(
            f"The Pi was not {outcome} ({' '.join(done.stderr.split())}). "
            "Run `sudo systemd/install.sh` again, which gives the service that right."
        )
