"""What the table asks of the world around it."""

from collections.abc import Callable, Mapping, Sequence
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


Effect = Message | Job | Carry


class RefusalError(Exception):
    """Something asked by phone or by button cannot be done. Nothing has changed."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code: ErrorCode = code
