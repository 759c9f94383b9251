"""What the table asks of the world around it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from controller.payloads import ErrorCode, Message
from engine.squares import Square
from engine.tabletop import Piece, Spot


class Job(NamedTuple):
    """Slow work for another thread. What it returns comes back to the table in a `Done`."""

    lane: Literal["bots", "clients"]
    """Each has its own thread, so that no client can keep a bot waiting."""
    work: Callable[[], Callable[[], None]]


class Carry(NamedTuple):
    """The record has moved pieces that no hand has moved. Only a simulator can act on this."""

    pieces: Sequence[Piece]
    """All that should now stand on the board."""
    spots: Mapping[Spot, tuple[Square, ...]]


class SwitchOff(NamedTuple):
    """The players want the board switched off. Every change is already on the disk."""


Effect = Message | Job | Carry | SwitchOff


class Outbox:
    """The table's effects, in the order in which they were made."""

    def __init__(self) -> None:
        self.send: Callable[[Message], None] | None = None
        """Takes a message at once, unless that would overtake one that waits."""
        self._waiting: list[Effect] = []
        self._has_messages = False

    def add(self, effects: Iterable[Effect]) -> None:
        for effect in effects:
            if isinstance(effect, Message) and self.send and not self._has_messages:
                self.send(effect)
            else:
                self._waiting.append(effect)
                self._has_messages |= isinstance(effect, Message)

    def drain(self) -> list[Effect]:
        effects, self._waiting, self._has_messages = self._waiting, [], False
        return effects


class RefusalError(Exception):
    """Something asked by phone or by button cannot be done. Nothing has changed."""

    def __init__(self, code: ErrorCode, message: str, reason: str = "") -> None:
        """`reason` is finer than the code, for the board to put into words of its own."""
        super().__init__(message)
        self.reason = reason
        self.code: ErrorCode = code
