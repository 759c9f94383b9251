"""The things that can be said, and the few sounds that go with them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from controller.config.devices import Talk
from controller.payloads import HUSH

HINT_AFTER_MS = 3000

Note = tuple[int, int]
"""Its pitch in hertz, and its length in milliseconds."""

NOTES: Mapping[str, tuple[Note, ...]] = {
    HUSH: (),
    "roll": ((523, 35), (392, 35), (587, 35), (440, 35), (659, 60)),
    "done": ((659, 60), (880, 100)),
    "wrong": ((220, 110), (175, 170)),
    "question": ((440, 100), (622, 160)),
    "card": ((784, 70), (622, 70), (932, 130)),
    "prize": ((659, 80), (831, 80), (988, 80), (1319, 200)),
    "win": ((523, 130), (659, 130), (784, 130), (1047, 220), (784, 130), (1047, 400)),
}
"""The `sound` topic carries the notes, so every speaker plays the same."""


class Line(NamedTuple):
    """A sentence or two, said in one breath."""

    text: str
    talk: Talk = "normal"
    """The least talkative setting at which it is said. Its sound plays at any."""
    sound: str = ""
    """A name in `NOTES`, to play first."""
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
    """Returns a line that is said only to somebody who hesitates."""
    return Line(text, after_ms=HINT_AFTER_MS, is_hint=True)


def headline(text: str, sound: str = "") -> Line:
    """Returns news that nobody should miss."""
    return Line(text, "little", sound, keeps=True)


def sentence(words: str) -> str:
    """Returns the words with a capital and a full stop."""
    return words[:1].upper() + words[1:] + ("" if words.endswith(tuple(".!?…")) else ".")
