"""The board and its pieces, in millimetres. The simulator, the cut files and the parts lists all read this.

Seen from above, x runs from column A to column P, and y from row 1 to row 16.
"""

from collections.abc import Mapping
from math import cos, pi, radians, sin
from typing import Literal, NamedTuple

from hw_sim.grid import SIZE

BOARD_MM = 386
PITCH_MM = BOARD_MM / SIZE

# The layers, from the top.
FRAME_MM = 1.5
"""The sheet whose openings make the recesses."""
FLOOR_MM = 3.0
SENSOR_SHEET_MM = 2.0
GRID_HEIGHT_MM = 15.0
"""The LEDs lie this far under the sensors, so that their light spreads over the whole square."""
BASE_MM = 3.0
SENSOR_DEPTH_MM = FLOOR_MM + SENSOR_SHEET_MM / 2
HEIGHT_ERROR_MM = 0.2

RECESS_SIDE_MM = 22.0
BLOCK_SIDE_MM = 21.0
PAWN_FOOT_MM = 20.0
PAWN_MM = 20.0
CLEAR_MM = 24.0
"""A piece this high above its place no longer matters to any sensor."""
OFF_CENTRE_MM = 1.5
"""How far from its square's centre a piece is taken to stand, at most. The recess holds it within that."""
PIN_MM = 5.0
"""The diameter of the brass pins that weight a block."""

_ACRYLIC_GRAMS_A_MM3 = 1.19e-3
_BRASS_GRAMS_A_MM3 = 8.5e-3


class Disc(NamedTuple):
    """A neodymium magnet, magnetised through its thickness."""

    diameter: float
    thickness: float
    grade: str = "N35"

    def __str__(self) -> str:
        return f"{self.diameter:g} × {self.thickness:g} mm, {self.grade}"


class Reed(NamedTuple):
    """A reed switch. It is blind right under an upright magnet, so it lies along a radius of its square."""

    aside: float
    """From the square's centre to the reed's middle."""
    degrees: float
    """0 points along the row, and 45 at the bottom right corner."""
    closes_mt: tuple[float, float]
    """The least and the most field that a reed of the batch needs."""
    opens_at: tuple[float, float] = (0.5, 0.8)
    """The same for the field below which it opens again, as a share of the one that closes it."""
    length: float = 14.0
    diameter: float = 2.0

    def point(self, along: float, across: float = 0) -> tuple[float, float]:
        """Returns where a point that is given from the reed's middle lies, from the square's centre."""
        angle, radius = radians(self.degrees), self.aside + along
        return radius * cos(angle) - across * sin(angle), radius * sin(angle) + across * cos(angle)

    def ends(self) -> tuple[tuple[float, float], tuple[float, float]]:
        return self.point(-self.length / 2), self.point(self.length / 2)


class Parts(NamedTuple):
    """What one kind of board's pieces and sensors are made of. Each magnet lies flush with its underside."""

    pawn_magnet: Disc
    block_magnet: Disc
    block_mm: float
    block_pins: int = 0
    reed: Reed | None = None
    """None on a hall board, whose sensors lie under the centres."""

    def magnet(self, kind: Literal["pawn", "block"]) -> Disc:
        return self.pawn_magnet if kind == "pawn" else self.block_magnet

    @property
    def block_grams(self) -> float:
        """Returns a block's weight without its magnet, which adds little more than its hole takes away."""
        pins = self.block_pins * pi * PIN_MM**2 / 4
        return self.block_mm * ((BLOCK_SIDE_MM**2 - pins) * _ACRYLIC_GRAMS_A_MM3 + pins * _BRASS_GRAMS_A_MM3)


PARTS: Mapping[str, Parts] = {
    # On the diagonal, a reed points between its neighbours and feels them least. Reeds of 15 to 20
    # ampere-turns close at roughly 1.5 to 2 mT, which is widened here by a quarter each way.
    "reed": Parts(Disc(6, 1), Disc(6, 1), 12, reed=Reed(aside=7, degrees=45, closes_mt=(1.1, 2.5))),
    "hall": Parts(Disc(10, 1), Disc(2, 1), 6, block_pins=4),
}


class Piece(NamedTuple):
    """A pawn or a block, with its magnet."""

    kind: Literal["pawn", "block"]
    label: str
    """A seat, `provost` or a block's height. No sensor can read it."""

    @property
    def magnet(self) -> Disc:
        """Returns its magnet on a hall board. A world's `parts` say what it is there."""
        return PARTS["hall"].magnet(self.kind)

    @property
    def thickness(self) -> float:
        """Returns its height on a hall board."""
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
