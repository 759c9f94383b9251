"""The things that can be said."""

from collections.abc import Sequence
from typing import NamedTuple

from controller.config.devices import Talk

HINT_AFTER_MS = 3000


class Line(NamedTuple):
    """A sentence or two, said in one breath."""

    text: str
    talk: Talk = "normal"
    """The least talkative setting at which it is said. Its sound plays at any."""
    sound: str = ""
    """A name in `sounds.NOTES`, to play first."""
    keeps: bool = False
    """News that is still worth hearing once play has moved on."""
    after_ms: int = 0
    """The silence that must come first. Whoever acts sooner never hears the line."""
    is_hint: bool = False
    """It tells how to work the board, so the table soon knows it."""
    is_alert: bool = False
    """It tells of trouble, and so goes before any lesson."""
    about: object = None
    """Lines about the same thing stand for each other, and only one is said. None is the text itself."""

    @property
    def subject(self) -> object:
        return self.about or self.text


class Lesson(NamedTuple):
    """One rule of a guided match. It is taught once, whole, at a moment when it matters."""

    name: str
    sentences: Sequence[str]


def hint(text: str) -> Line:
    return Line(text, after_ms=HINT_AFTER_MS, is_hint=True)


def headline(text: str, sound: str = "") -> Line:
    """News that nobody should miss."""
    return Line(text, "little", sound, keeps=True)


def sentence(words: str) -> str:
    """With a capital and a full stop."""
    return words[:1].upper() + words[1:] + ("" if words.endswith(tuple(".!?…")) else ".")
