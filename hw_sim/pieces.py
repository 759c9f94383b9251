"""Pieces, and where their magnets are at any instant."""

from typing import Literal, NamedTuple

from hw_sim.geometry import PARTS, Disc

CLEAR_MM = 24.0
"""A piece this high above its place no longer matters to any sensor."""
PAWN_MM = 20.0


class Piece(NamedTuple):
    """A pawn or a block, with its magnet."""

    kind: Literal["pawn", "block"]
    label: str
    """A seat, `provost` or a block's height. No sensor can read it."""

    @property
    def magnet(self) -> Disc:
        """On a hall board. A world's `parts` say what it is there."""
        return PARTS["hall"].magnet(self.kind)

    @property
    def thickness(self) -> float:
        """On a hall board."""
        return PAWN_MM if self.kind == "pawn" else PARTS["hall"].block_mm


class Placed(NamedTuple):
    """A piece on a square. From `since` it takes `ms` to come down or, if `leaving`, to go up."""

    piece: Piece
    magnet: Disc
    x: float
    y: float
    rest: float
    """The height of its magnet above the board, once it is down."""
    since: int = 0
    ms: int = 0
    leaving: bool = False

    def height(self, now: int) -> float:
        done = min(1.0, (now - self.since) / self.ms) if self.ms else 1.0
        return self.rest + CLEAR_MM * (done if self.leaving else 1 - done)
