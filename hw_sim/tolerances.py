"""Works out whether a set of parts works in the worst case, and by how much."""

from collections.abc import Callable, Iterator
from itertools import pairwise, product
from math import cos, hypot, sin, tau
from typing import NamedTuple

from hw_sim.geometry import HEIGHT_ERROR_MM, OFF_CENTRE_MM, PITCH_MM, Disc, Parts, Reed
from hw_sim.hall import GAIN_ERROR, NOISE_MT, RANGE_MT
from hw_sim.magnets import along_reed, field, pull_grams

SAFETY = 1.25
"""Parts pass when they have this many times what they need."""
_STRENGTH_ERROR = 0.03
"""How far a magnet may be from the middle of its grade."""
_PAWNS_BESIDE = 3
"""Blocks come with four pawns, so a square that holds one has at most three beside it."""
_SPOTS = [
    (0.0, 0.0),
    *((OFF_CENTRE_MM * cos(n * tau / 16), OFF_CENTRE_MM * sin(n * tau / 16)) for n in range(16)),
]
_BESIDE = [(x * PITCH_MM, y * PITCH_MM) for x, y in product((-1, 0, 1), repeat=2) if x or y]
_PILES = ("a block", "a pawn on a block", "a pawn")

_Feel = Callable[[Disc, float, float, float], float]
"""What a sensor feels of a magnet at x, y and a height."""


class Margin(NamedTuple):
    """One thing that a board must do, with what its parts give and what that takes."""

    what: str
    has: float
    needs: float
    unit: str

    @property
    def passes(self) -> bool:
        return self.has >= SAFETY * self.needs


class _Range(NamedTuple):
    """The least and the most that a quantity can be."""

    low: float
    high: float


def margins(parts: Parts) -> list[Margin]:
    """Returns each margin for pieces anywhere in their recesses, with the worst neighbours and parts."""
    pull = pull_grams(parts.pawn_magnet, parts.block_magnet, parts.block_mm - HEIGHT_ERROR_MM)
    stays = Margin(
        "A block stays down when its pawn is lifted",
        parts.block_grams,
        pull * (1 + _STRENGTH_ERROR) ** 2,
        "g",
    )
    return [*(_reed_margins(parts, parts.reed) if parts.reed else _hall_margins(parts)), stays]


def _reed_margins(parts: Parts, reed: Reed) -> Iterator[Margin]:
    def feel(magnet: Disc, x: float, y: float, above: float) -> float:
        return along_reed(magnet, reed, x, y, above)

    beside = [_piles(parts, feel, x, y) for x, y in _BESIDE]
    against = -sum(min(0, *(pile.low for pile in piles)) for piles in beside)
    along = sum(max(0, *(pile.high for pile in piles)) for piles in beside)
    least, most = reed.closes_mt
    weakest = min(pile.low for pile in _piles(parts, feel, 0, 0))
    yield Margin("Every piece closes its reed", weakest - against, most, "mT")
    yield Margin("Neighbours close no reed", least, max(against, along), "mT")
    # A field that reverses passes through zero, so only neighbours that push the same way can hold a reed.
    yield Margin("A reed opens when its piece leaves", least * reed.opens_at[0], along, "mT")


def _hall_margins(parts: Parts) -> Iterator[Margin]:
    def feel(magnet: Disc, x: float, y: float, above: float) -> float:
        return field(magnet, above, hypot(x, y))

    beside = [_piles(parts, feel, x, y) for x, y in _BESIDE]
    pawns = sorted(min(pile.low for pile in piles) for piles in beside)[:_PAWNS_BESIDE]
    blocks = sorted(piles[0].low for piles in beside)[_PAWNS_BESIDE:]
    blur = -sum(pawns + blocks) * (1 + GAIN_ERROR) + 3 * NOISE_MT
    states = [("nothing", _Range(0, 0)), *zip(_PILES, _piles(parts, feel, 0, 0), strict=True)]
    for (lower, below), (upper, above) in pairwise(states):
        gap = min(above.low * (1 - GAIN_ERROR), RANGE_MT) - below.high * (1 + GAIN_ERROR)
        yield Margin(f"{upper.capitalize()} differs from {lower}", gap, blur, "mT")


def _piles(parts: Parts, feel: _Feel, x: float, y: float) -> tuple[_Range, _Range, _Range]:
    """Returns what a sensor may feel of each of `_PILES`, on the square whose centre is at `x` and `y`."""

    def alone(magnet: Disc, above: float) -> _Range:
        fields = [
            feel(magnet, x + across, y + down, above + sign * HEIGHT_ERROR_MM) * (1 + error)
            for (across, down), sign, error in product(_SPOTS, (-1, 1), (-_STRENGTH_ERROR, _STRENGTH_ERROR))
        ]
        return _Range(min(fields), max(fields))

    block, on_top = alone(parts.block_magnet, 0), alone(parts.pawn_magnet, parts.block_mm)
    return block, _Range(block.low + on_top.low, block.high + on_top.high), alone(parts.pawn_magnet, 0)
