"""The city with its blocks and ziplines, and where a pawn may go on it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Final

from engine.quartier.city import DOORS, City, Zipline
from engine.quartier.grid import Grid, bare_grid
from engine.squares import INDEX, Square

FACES: Final = (1, 2, 3, 4, 5, 6)
DOOR_FACE: Final = 6

Block = tuple[int, int]
"""A square's index, and the height."""


class Terrain:
    """Immutable. It changes only a few times after the set-up, so it remembers its answers."""

    def __init__(
        self, city: City, blocks: tuple[Block, ...] = (), ziplines: tuple[Zipline, ...] = ()
    ) -> None:
        self.city: Final = city
        self.blocks: Final = blocks
        self.ziplines: Final = ziplines
        self.blocked: Final = sum([1 << square for square, _ in blocks])
        self.free_whites: Final = city.whites & ~(city.mysteries | self.blocked)
        self._reach: dict[tuple[int, bool, int, bool], tuple[int, int]] = {}

    @cached_property
    def grid(self) -> Grid:
        """Made on demand, since no pawn moves on the terrains of the set-up."""
        bare = bare_grid(self.city)
        by_cost = list(bare.by_cost)
        by_cost[0] &= ~self.blocked
        for square, height in self.blocks:
            by_cost[height - 1] |= 1 << square
        return bare._replace(
            by_cost=tuple(by_cost),
            zips_right=sum(1 << end for end, other in self.ziplines if other - end == 2),
            zips_down=sum(1 << end for end, other in self.ziplines if other - end != 2),
        )

    @classmethod
    def from_names(
        cls, city: City, blocks: Mapping[Square, int], ziplines: tuple[tuple[Square, Square], ...]
    ) -> "Terrain":
        placed = tuple((INDEX[square], height) for square, height in blocks.items())
        return cls(city, placed, tuple(zipline_between(*ends) for ends in ziplines))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Terrain) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        return self.city, self.blocks, self.ziplines

    def with_block(self, square: int, height: int) -> "Terrain":
        return Terrain(self.city, (*self.blocks, (square, height)), self.ziplines)

    def with_zipline(self, zipline: Zipline) -> "Terrain":
        return Terrain(self.city, self.blocks, (*self.ziplines, zipline))

    def free_zipline_sites(self) -> list[Zipline]:
        return [site for site in self.city.zipline_sites if site not in self.ziplines]

    def destinations(
        self, start: int, die: int, points: int, *, pawns: int = 0, ladder: bool = False, key: bool = False
    ) -> tuple[int, int]:
        """Where a move may end with no ladder, and where else with one. `pawns` is a mask."""
        question = (start, die % 2 == 0, points, ladder)
        reach = self._reach.get(question)
        if reach is None:
            reach = self._reach[question] = self._explore(*question)
        walks, climbs = reach
        if key and die == DOOR_FACE and start in DOORS:
            walks |= 1 << DOORS[start]
        return walks & ~pawns, climbs & ~pawns

    def _explore(self, start: int, even: bool, points: int, ladder: bool) -> tuple[int, int]:
        if not ladder:
            return self.grid.on_foot(1 << start, even, points)[-1] ^ 1 << start, 0
        plain, climbing = self.grid.spend(1 << start, even, points)
        return plain[-1] ^ 1 << start, climbing[-1] & ~plain[-1]


def zipline_between(end: Square, other: Square) -> Zipline:
    return min(INDEX[end], INDEX[other]), max(INDEX[end], INDEX[other])
