"""Telling the board by buttons which printed card was drawn, while the others look away."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from controller.payloads import Menu
from controller.table.menu import Cursor, Entry


class SecretCursor(Cursor):
    """A menu for the lights alone: it shows nothing to the prompt, and so nothing to clients or to speech.

    Its words are shuffled, so that neither the number of presses nor their time tells the choice.
    """

    def __init__(self, entries: Sequence[Entry], now: int) -> None:
        """The board's own millisecond is the seed: no onlooker knows it, yet a recording replays alike."""
        self._heading = entries[0].path[:-1]
        words = [entry._replace(path=entry.path[-1:]) for entry in entries]
        super().__init__(Random(now).sample(words, len(words)))

    @property
    def shown(self) -> None:
        return None

    @property
    def secret(self) -> Menu | None:
        """None until Next is pressed."""
        menu = super().shown
        return None if menu is None or self.is_at_rest else replace(menu, path=self._heading)
