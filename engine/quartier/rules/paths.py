"""Cheapest paths, as if the die's parity never mattered: a quick, rough guide beside the solver."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Final

from engine.quartier.rules.terrain import Grid
from engine.squares import NAMES

Prices = tuple[int, ...]
"""What a square of each cost counts for."""
POINTS: Final[Prices] = (1, 2, 3, 4, 5, 6)
UNREACHABLE: Final = 10_000


def rings(grid: Grid, sources: int, prices: Prices, *, inwards: bool) -> Iterator[int]:
    """Yields the squares at distance 0, 1, 2… from the sources or, `inwards`, to them."""
    priced = list(zip(prices, grid.by_cost, strict=True))
    unseen = grid.streets | grid.buildings
    zipped = grid.zips_right or grid.zips_down
    waiting = [sources] + [0] * prices[-1]
    while any(waiting):
        ring = waiting.pop(0) & unseen
        waiting.append(0)
        yield ring
        if not ring:
            continue
        unseen ^= ring
        if zipped:
            waiting[0] |= grid.slide(ring)
        if inwards:
            for price, squares in priced:
                if entered := ring & squares:
                    waiting[price - 1] |= grid.around(entered)
                    if not (ring := ring ^ entered):
                        break
        else:
            neighbours = grid.around(ring) & unseen
            for price, squares in priced:
                waiting[price - 1] |= neighbours & squares


def distance(grid: Grid, start: int, goals: int, prices: Prices) -> int:
    """Returns the price from the square `start` to the nearest of the mask `goals`."""
    for length, ring in enumerate(rings(grid, 1 << start, prices, inwards=False)):
        if ring & goals:
            return length
    return UNREACHABLE


@lru_cache(maxsize=128)
def distances(grid: Grid, sources: int, prices: Prices, *, inwards: bool) -> Sequence[int]:
    """Returns each square's distance from the sources or, `inwards`, to them."""
    found = [UNREACHABLE] * len(NAMES)
    for length, ring in enumerate(rings(grid, sources, prices, inwards=inwards)):
        while ring:
            square = ring.bit_length() - 1
            found[square] = length
            ring ^= 1 << square
    return found


def cheapest_ways(grid: Grid, start: int, goals: int, prices: Prices) -> int:
    """Returns the mask of the squares that some cheapest path enters."""
    outwards = []
    for ring in rings(grid, 1 << start, prices, inwards=False):
        outwards.append(ring)
        if ring & goals:
            break
    ways = 0
    for there, back in zip(reversed(outwards[1:]), rings(grid, goals, prices, inwards=True), strict=False):
        ways |= there & back
    return ways
