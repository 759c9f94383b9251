"""Opens the GPIO library that the config names. Left alone, gpiozero would fall back to another one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from controller.config.devices import SensorSettings
from controller.runtime.devices.chips import header_chip
from controller.runtime.devices.pi import Pi
from engine.errors import LumiboardError

PinFactory = Any
"""A `gpiozero.Factory`."""

INSTALL_PI_EXTRA = "In Lumiboard's checkout, run `sudo systemd/install.sh`, or else: pip install '.[pi]'"
_LIBRARIES = {"lgpio": "lgpio", "rpigpio": "RPi.GPIO"}


def open_pin_factory(settings: SensorSettings, pi: Pi) -> PinFactory:
    if settings.pin_factory == "rpigpio" and pi.generation == 5:
        raise LumiboardError('RPi.GPIO cannot drive a Pi 5. Set [sensors] pin_factory = "lgpio".')
    library = _LIBRARIES[settings.pin_factory]
    try:
        return _open_lgpio(settings.gpio_chip) if settings.pin_factory == "lgpio" else _open_rpigpio()
    except ImportError as error:
        raise LumiboardError(f"A library is not installed ({error}). {INSTALL_PI_EXTRA}") from error
    except LumiboardError:
        raise
    except Exception as error:  # lgpio.error derives from nothing narrower
        raise LumiboardError(
            f"{library} cannot open the GPIO pins ({error}). Add this user to the gpio group, "
            "or run `lumiboard doctor`."
        ) from error


def _open_lgpio(chip: int) -> PinFactory:
    # Importing lgpio makes a pipe in the current folder, and crashes if it cannot. Once open, the pipe
    # needs no name.
    with _in_scratch_folder():
        from gpiozero.pins.lgpio import LGPIOFactory
    return LGPIOFactory(chip=header_chip(chip))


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


def _open_rpigpio() -> PinFactory:
    from gpiozero.pins.rpigpio import RPiGPIOFactory

    return RPiGPIOFactory()
