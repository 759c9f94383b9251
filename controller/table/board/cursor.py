"""A tree of words that three buttons can walk: Next goes along, OK goes in, Back comes out."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from controller.payloads import Menu, MenuPhrase
from controller.table.commands import Command
from controller.table.situation import Situation
from engine.squares import Square


class Entry(NamedTuple):
    """One choice of a menu."""

    path: tuple[str, ...]
    """The words that lead to it."""
    do: Callable[[Situation], Command | None]
    squares: tuple[Square, ...] = ()
    phrase: MenuPhrase | None = None
    """The phrase for its last word, if that is not `menu.<heading>.<word>`."""
    present: Callable[[Situation], object] | None = None
    """For a setting: gives the word, among this one and its neighbours, that the table is set to."""
    resumes: int | None = None
    """The shelved match that it takes up."""


class Cursor:
    """Where the buttons stand in a tree of entries."""

    def __init__(self, entries: Sequence[Entry], default: str | None = None, *, lit: bool = False) -> None:
        """`default` is what OK does before Next has been pressed. `lit` starts on the first word."""
        self.default = default
        self._entries = entries
        self._index: int | None = 0 if lit and entries else None
        self._open(())

    @property
    def is_at_rest(self) -> bool:
        return self._index is None

    @property
    def is_at_top(self) -> bool:
        return not self._path

    @property
    def path(self) -> tuple[str, ...]:
        """The words chosen so far, and the one that is lit."""
        return self._path if self._index is None else (*self._path, self._words[self._index])

    @property
    def lit(self) -> Entry | None:
        """The entry that OK would choose, if Next has led to one."""
        return next((entry for entry in self._leaves if entry.path == self.path), None)

    @property
    def shown(self) -> Menu | None:
        if not self._words:
            return None
        chosen = self._below((*self._path, self._words[self._index])) if self._index is not None else []
        squares = dict.fromkeys(square for entry in chosen for square in entry.squares)
        phrases = {entry.path[-1]: entry.phrase for entry in self._leaves if entry.phrase}
        return Menu(self._path, self._words, self._index, tuple(squares), phrases)

    def present_word(self, situation: Situation) -> str | None:
        """Returns the word of this menu that the table is set to, if it is a setting."""
        present = next((entry.present for entry in self._leaves if entry.present), None)
        return str(present(situation)) if present else None

    def next(self) -> bool:
        if not self._words:
            return False
        if self._index is None:
            self._index = next((n for n, word in enumerate(self._words) if word != self.default), 0)
        else:
            self._index = (self._index + 1) % len(self._words)
        return True

    def previous(self) -> None:
        self._index = ((self._index or 0) - 1) % len(self._words)

    def go_to(self, path: tuple[str, ...]) -> None:
        """Lights an entry, if there is one with this path."""
        if any(entry.path == path for entry in self._entries):
            self._open(path[:-1])
            self._index = self._words.index(path[-1])

    def enter(self) -> Entry | bool:
        """Returns the entry that was chosen, True for a step down, or False with nothing to choose."""
        word = self.default if self._index is None else self._words[self._index]
        if word is None:
            return False
        path = (*self._path, word)
        first = self._below(path)[0]
        if first.path == path:
            return first
        self._open(path)
        self._index = 0
        return True

    def back(self) -> bool:
        if self._index is None:
            return False
        if not self._path:
            self._index = None
            return True
        word = self._path[-1]
        self._open(self._path[:-1])
        self._index = self._words.index(word)
        return True

    def _below(self, path: tuple[str, ...]) -> list[Entry]:
        return [entry for entry in self._entries if entry.path[: len(path)] == path]

    def _open(self, path: tuple[str, ...]) -> None:
        below = self._below(path)
        self._path = path
        self._words = tuple(dict.fromkeys(entry.path[len(path)] for entry in below))
        self._leaves = [entry for entry in below if len(entry.path) == len(path) + 1]


class SecretCursor(Cursor):
    """Chooses a printed card on the lights alone, with nothing for the prompt, the clients or speech.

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
