"""The person who calibrates or checks a board, wherever they read what to do."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping
from typing import Literal, NamedTuple

from controller.bringup.selftest import SelfTest
from engine.tabletop import PieceKind


class Ask(NamedTuple):
    """A request to put pieces on the board."""

    text: str
    square: int | None
    """None is the square that is lit."""
    pile: tuple[PieceKind, ...] = ("pawn",)
    """All that should then be on the board, from the bottom up."""


class Question(NamedTuple):
    """Something that only a person can tell or do."""

    name: Literal["clear", "corner", "picture", "buttons", "heard"]
    text: str
    answers: Mapping[str, str] = {}
    """The label of each answer. With none, the person only says when they have done it."""


class StepSkippedError(Exception):
    """The person wants to go on to the next check."""


class Maker(ABC):
    """Someone at a terminal or on the owner's page, or a simulated person."""

    @abstractmethod
    def tell(self, text: str) -> None: ...

    def warn(self, text: str) -> None:
        """Tells of something that is still to be put right."""
        self.tell(text)

    @abstractmethod
    def ask(self, ask: Ask) -> None:
        """Asks for a placement, and does not wait for it."""

    def skips_square(self) -> bool:
        """Returns whether they give up on that placement. It is called at each scan, and may raise."""
        return False

    @abstractmethod
    def answer(self, question: Question) -> str:
        """Waits for one of the question's answers. It is empty for none of them."""

    @abstractmethod
    def watch(self, test: SelfTest) -> Generator[None]:
        """Shows the live map, and yields for as long as the test is to go on reading scans."""
