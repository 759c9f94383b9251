"""What the board shows for a while in place of the game: the phones' address, or that it is switching off."""

from controller.payloads import Prompt

_LIFETIMES_MS = {"address": 60_000, "off": 60_000, "still_on": 6000}


class Notices:
    """Holds one notice at a time, until it is too old or a press dismisses it."""

    def __init__(self) -> None:
        self._prompt: Prompt | None = None
        self.ends: int | None = None

    def shown(self, now: int) -> Prompt | None:
        return self._prompt if self.ends is not None and now < self.ends else None

    def show(self, prompt: Prompt, now: int) -> None:
        self._prompt, self.ends = prompt, now + _LIFETIMES_MS[prompt.code]

    def dismiss(self, now: int) -> bool:
        """Whether one was showing."""
        was_shown, self.ends = self.shown(now) is not None, None
        return was_shown
