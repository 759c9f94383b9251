"""The drivers of the sensors, the buttons and the LED strip."""

from typing import TYPE_CHECKING

__all__ = ["Devices"]

if TYPE_CHECKING:
    from controller.runtime.devices.devices import Devices


def __getattr__(name: str) -> object:
    # Reading the config needs only `settings`, and should not load gpiozero.
    if name != "Devices":
        raise AttributeError(name)
    from controller.runtime.devices.devices import Devices

    return Devices
