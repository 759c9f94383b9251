"""Claims pins as plain gpiozero devices, which are polled: RPi.GPIO cannot detect edges on Linux 6.6."""

from contextlib import ExitStack
from typing import Any

from gpiozero import InputDevice, OutputDevice

from controller.runtime.devices.gpio import PinFactory
from engine.errors import LumiboardError

Pin = Any
"""A `gpiozero.Pin`. Its `state` is the raw level, and the quickest way to it."""


class Pins:
    """The pins that the board has claimed, so that all can be released together."""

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
