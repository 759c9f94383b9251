"""Polls the three buttons, and posts each edge that lasts."""

from typing import get_args

from controller.config.devices import ButtonSettings
from controller.inputs import Button, ButtonName, Post
from controller.runtime.devices.gpio import Pins

_IDLE_SECONDS = 0.02
_IN_USE_SECONDS = 0.005
NAMES: tuple[ButtonName, ...] = get_args(ButtonName)


class Buttons:
    """The driver of OK, Next and Back, which ignores contact bounce."""

    def __init__(self, settings: ButtonSettings, pins: Pins, post: Post) -> None:
        self._pins = [
            (name, pins.pulled_up(pin, f"the {name} button"))
            for name, pin in zip(NAMES, settings.pins, strict=True)
        ]
        self._post = post
        self._debounce_ms = settings.debounce_ms
        self._down = dict.fromkeys(NAMES, False)
        self._changed_at: dict[ButtonName, int] = {}

    @property
    def poll_seconds(self) -> float:
        """The time to the next poll. It is short only while a button is in use, to save the processor."""
        return _IN_USE_SECONDS if self._changed_at or any(self._down.values()) else _IDLE_SECONDS

    def poll(self, now_ms: int) -> None:
        for name, pin in self._pins:
            down = not pin.state
            if down == self._down[name]:
                self._changed_at.pop(name, None)
                continue
            lasted_ms = now_ms - self._changed_at.setdefault(name, now_ms)
            # An edge that finds the queue full is offered again at the next poll.
            if lasted_ms >= self._debounce_ms and self._post(Button(name, down)):
                self._down[name] = down
                del self._changed_at[name]
