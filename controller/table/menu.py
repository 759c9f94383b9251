"""A tree of words that three buttons can walk: Next goes along, OK goes in, Back comes out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from controller.payloads import Menu
from controller.table.situation import Situation
from controller.table.updates import Step
from engine.squares import Square


class Entry(NamedTuple):
    """The words that lead to a choice, and the step that it gives in the situation of the moment."""

    path: tuple[str, ...]
    do: Callable[[Situation], Step | None]
    squares: tuple[Square, ...] = ()


class Cursor:
    """Where the buttons stand in a tree of entries."""

    def __init__(self, entries: Sequence[Entry], default: str | None = None, *, lit: bool = False) -> None:
        """`default` is what OK does before Next has been pressed. `lit` starts on the first word."""
        self.default = default
        self._entries = entries
        self._path: tuple[str, ...] = ()
        self._index: int | None = 0 if lit and entries else None
        self._words = self._words_here()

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
    def shown(self) -> Menu | None:
        if not self._words:
            return None
        chosen = self._below((*self._path, self._words[self._index])) if self._index is not None else []
        squares = dict.fromkeys(square for entry in chosen for square in entry.squares)
        return Menu(self._path, self._words, self._index, tuple(squares))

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
            self._path = path[:-1]
            self._words = self._words_here()
            self._index = self._words.index(path[-1])

    def enter(self) -> Entry | bool:
        """The entry that was chosen, True for a step down the tree, or False with nothing to choose."""
        word = self.default if self._index is None else self._words[self._index]
        if word is None:
            return False
        path = (*self._path, word)
        first = self._below(path)[0]
        if first.path == path:
            return first
        self._path, self._index = path, 0
        self._words = self._words_here()
        return True

    def back(self) -> bool:
        if self._index is None:
            return False
        if not self._path:
            self._index = None
            return True
        self._path, word = self._path[:-1], self._path[-1]
        self._words = self._words_here()
        self._index = self._words.index(word)
        return True

    def _below(self, path: tuple[str, ...]) -> list[Entry]:
        return [entry for entry in self._entries if entry.path[: len(path)] == path]

    def _words_here(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(entry.path[len(self._path)] for entry in self._below(self._path)))
