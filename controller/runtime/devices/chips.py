"""Finds the gpiochip of the 40-pin header. Its number changes with the kernel, but its label does not."""

import re
from pathlib import Path

from engine.errors import LumiboardError

HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


def chip_labels() -> dict[int, str | None]:
    """The label of each /dev/gpiochipN, or None if this user may not open it."""
    import gpiod

    labels: dict[int, str | None] = {}
    for path in Path("/dev").glob("gpiochip*"):
        # Raspberry Pi OS keeps gpiochip4 as a link to the real chip.
        if path.is_symlink() or not (name := re.fullmatch(r"gpiochip(\d+)", path.name)):
            continue
        try:
            with gpiod.Chip(str(path)) as chip:
                labels[int(name[1])] = chip.get_info().label
        except PermissionError:
            labels[int(name[1])] = None
        except OSError:
            continue
    return dict(sorted(labels.items()))


def header_chip(chosen: int = -1) -> int:
    """`chosen` is `[sensors] gpio_chip`. It is refused if the header is known to be elsewhere."""
    labels = chip_labels()
    found = [number for number, label in labels.items() if label in HEADER_LABELS]
    if chosen >= 0:
        link = Path(f"/dev/gpiochip{chosen}").resolve().name.removeprefix("gpiochip")
        chosen = int(link) if link.isdigit() else chosen
        if found and chosen not in found:
            raise LumiboardError(
                f"[sensors] gpio_chip is {chosen}, but the header is on /dev/gpiochip{found[0]} "
                f"({labels[found[0]]}). Remove that setting, and the chip is found by its label."
            )
        if labels.get(chosen) is not None:
            return chosen
    elif found:
        return found[0]
    raise LumiboardError(_why_not_found(labels))


def _why_not_found(labels: dict[int, str | None]) -> str:
    if not labels:
        return "There is no /dev/gpiochip device. Use Raspberry Pi OS, Bookworm or later."
    if closed := [f"/dev/gpiochip{number}" for number, label in labels.items() if label is None]:
        return (
            f"This user may not open {', '.join(closed)}. Run `sudo adduser USER gpio` and log in again. "
            "The install script does this for the service."
        )
    seen = ", ".join(f"{number} ({label})" for number, label in labels.items())
    return f"No gpiochip has a label known for a Pi's header. Set [sensors] gpio_chip to one of: {seen}."
