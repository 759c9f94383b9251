"""Opens the GPIO library that the config names, finds the header's chip, and claims pins."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from gpiozero import InputDevice, OutputDevice

from controller.config.devices import SensorSettings
from controller.runtime.devices.pi import Pi
from engine.errors import LumiboardError

PinFactory = Any
"""A `gpiozero.Factory`."""

INSTALL_PI_EXTRA = "In Lumiboard's checkout, run `sudo systemd/install.sh`, or else: pip install '.[pi]'"
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")

Pin = Any
"""A `gpiozero.Pin`. Its `state` is the raw level, and the quickest way to it."""


def open_pin_factory(settings: SensorSettings, pi: Pi) -> PinFactory:
    if settings.pin_factory == "rpigpio" and pi.generation == 5:
        raise LumiboardError('RPi.GPIO cannot drive a Pi 5. Set [sensors] pin_factory = "lgpio".')
    try:
        if settings.pin_factory == "rpigpio":
            from gpiozero.pins.rpigpio import RPiGPIOFactory

            return RPiGPIOFactory()
        # Importing lgpio makes a pipe in the current folder, and crashes if it cannot. Once open, the pipe
        # needs no name.
        with _in_scratch_folder():
            from gpiozero.pins.lgpio import LGPIOFactory
        return LGPIOFactory(chip=header_chip(settings.gpio_chip))
    except ImportError as error:
        raise LumiboardError(f"A library is not installed ({error}). {INSTALL_PI_EXTRA}") from error
    except LumiboardError:
        raise
    except Exception as error:  # lgpio.error derives from nothing narrower
        library = "lgpio" if settings.pin_factory == "lgpio" else "RPi.GPIO"
        raise LumiboardError(
            f"{library} cannot open the GPIO pins ({error}). Add this user to the gpio group, "
            "or run `lumiboard doctor`."
        ) from error


@contextmanager
def _in_scratch_folder() -> Iterator[None]:
    # After `sudo -u lumiboard`, the current folder is in a home that is closed to this user: its name
    # leads nowhere, and there may be no way back at all.
    try:
        here = os.open(".", os.O_RDONLY)
    except OSError:
        here = os.open("/", os.O_RDONLY)
    with tempfile.TemporaryDirectory(prefix="lumiboard-") as folder:
        try:
            os.chdir(folder)
            yield
        finally:
            os.fchdir(here)
            os.close(here)


def chip_labels() -> dict[int, str | None]:
    """Returns the label of each /dev/gpiochipN, or None if this user may not open it."""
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
    """Returns the number of the header's gpiochip, found by its label, or checks the `chosen` one."""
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


class Pins:
    """Claims pins, and releases them together. They are polled: RPi.GPIO sees no edges on Linux 6.6."""

    def __init__(self, factory: PinFactory) -> None:
        self._factory = factory
        self._devices = ExitStack()

    def pulled_up(self, number: int, job: str) -> Pin:
        return self._claim(InputDevice, number, job, pull_up=True)

    def output(self, number: int, job: str) -> Pin:
        return self._claim(OutputDevice, number, job)

    def close(self) -> None:
        self._devices.close()

    def _claim(self, device: Any, number: int, job: str, **options: bool) -> Pin:
        try:
            return self._devices.enter_context(device(number, pin_factory=self._factory, **options)).pin
        except Exception as error:  # each GPIO library has errors of its own
            raise refusal(number, job, error) from error


def refusal(number: int, job: str, error: Exception) -> LumiboardError:
    return LumiboardError(
        f"GPIO{number}, for {job}, cannot be used ({error}). Stop any other Lumiboard with "
        "`sudo systemctl stop lumiboard`, then run `lumiboard doctor`."
    )
