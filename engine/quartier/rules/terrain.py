"""The city with its blocks and ziplines, and where a pawn may go on it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Final, NamedTuple

from engine.quartier.rules.city import BOARD, DOORS, HEIGHTS, City, Zipline
from engine.quartier.views import Public
from engine.squares import INDEX, SIZE, Square

_TOP_ROW = (1 << SIZE) - 1
_LEFT_COLUMN = BOARD // _TOP_ROW
_HAS_RIGHT = BOARD ^ _LEFT_COLUMN << SIZE - 1

FACES: Final = (1, 2, 3, 4, 5, 6)
DOOR_FACE: Final = 6

Block = tuple[int, int]
"""A square's index, and the height."""


class Grid(NamedTuple):
    """Takes one step in every direction from a whole set of squares at once. It holds only masks."""

    streets: int
    buildings: int
    by_cost: tuple[int, ...]
    """The squares that cost 1, 2, … 6 to enter."""
    exits: tuple[tuple[int, ...], ...]
    """For an odd die, then an even one: the squares that may be left to the right, left, down and up."""
    zips_right: int = 0
    """The left ends of the ziplines that run along a row."""
    zips_down: int = 0
    """The top ends of those that run along a column."""
    has_right: int = _HAS_RIGHT
    has_below: int = BOARD >> SIZE

    def around(self, squares: int) -> int:
        """Returns the squares' neighbours, the centre included."""
        right, below = self.has_right, self.has_below
        return (
            (squares & right) << 1
            | squares >> 1 & right
            | (squares & below) << SIZE
            | squares >> SIZE & below
        )

    def walk(self, squares: int, even: int) -> int:
        """Returns the neighbours that the die's parity allows."""
        right, left, down, up = self.exits[even]
        return (
            (squares & right) << 1 | (squares & left) >> 1 | (squares & down) << SIZE | (squares & up) >> SIZE
        )

    def climb(self, squares: int) -> int:
        """Returns the neighbours that a ladder allows."""
        return self.around(squares) & (self.streets | self.buildings)

    def slide(self, squares: int) -> int:
        """Returns the far ends of the ziplines that start on these squares."""
        right, down = self.zips_right, self.zips_down
        if not (right or down):
            return 0
        along_rows = (squares & right) << 2 | squares >> 2 & right
        return along_rows | (squares & down) << 2 * SIZE | squares >> 2 * SIZE & down

    def spend(self, start: int, even: int, points: int) -> tuple[list[int], list[int]]:
        """Returns what 0, 1, … `points` points reach from `start`: with no ladder, and with one at most."""
        plain = self.on_foot(start, even, points)
        return plain, self._flood([start, *map(self.climb, plain[:-1])], even)

    def on_foot(self, start: int, even: int, points: int) -> list[int]:
        """Returns what 0, 1, … `points` points reach from `start` with no ladder."""
        return self._flood([start] * (points + 1), even)

    def _flood(self, seeds: list[int], even: int) -> list[int]:
        """Returns what each number of points reaches. `seeds[n]` is reached by other means for n points."""
        reached = seeds.copy()
        most, zipped = len(seeds) - 1, self.zips_right or self.zips_down
        squares = 0
        for spent in range(most):
            before = squares
            reached[spent] = squares = before | reached[spent]
            if squares == before:
                continue
            if zipped:
                reached[spent + 1] |= self.slide(squares)
            ahead, total = self.walk(squares ^ before, even), spent
            for priced in self.by_cost:
                total += 1
                if entered := ahead & priced:
                    reached[total] |= entered
                    ahead ^= entered
                if total == most or not ahead:
                    break
        reached[most] |= squares
        return reached

    def trace_back(self, goal: int, even: int, points: int) -> tuple[list[int], list[int]]:
        """Returns from where 0, 1, … `points` points reach `goal`: `spend` in reverse."""
        plain = self._flood_back([goal] * (points + 1), even)
        return plain, self._flood_back([goal, *map(self.climb, plain[:-1])], even)

    def _flood_back(self, seeds: list[int], even: int) -> list[int]:
        reached = seeds[:1]
        for seed in seeds[1:]:
            paid_for = 0
            for squares, entered in zip(reversed(reached), self.by_cost, strict=False):
                paid_for |= squares & entered
            # An even die's steps, taken backwards, are those of an odd die.
            reached.append(reached[-1] | seed | self.slide(reached[-1]) | self.walk(paid_for, not even))
        return reached

    def tiled(self, copies: int) -> "Grid":
        """Returns many copies of the grid side by side in each mask. Copy n takes bits 256 n and up."""

        def tile(mask: int) -> int:
            return int.from_bytes(mask.to_bytes(SIZE * SIZE // 8, "little") * copies, "little")

        streets, buildings, by_cost, exits, *others = self
        exits = tuple(tuple(map(tile, masks)) for masks in exits)
        return Grid(tile(streets), tile(buildings), tuple(map(tile, by_cost)), exits, *map(tile, others))


@lru_cache(maxsize=4)
def bare_grid(city: City) -> Grid:
    """Returns the city with no block or zipline. An even die may leave the street, an odd one the roofs."""
    streets, buildings = city.streets, city.buildings
    by_cost = (streets | city.whites, *(city.printed[height] for height in HEIGHTS))
    return Grid(streets, buildings, by_cost, (_exits(buildings, streets), _exits(streets, buildings)))


def _exits(free: int, bound: int) -> tuple[int, ...]:
    """Returns the squares that may be left each way. A `bound` square leads only to its own kind."""
    either = free | bound
    return (
        (free & either >> 1 | bound & bound >> 1) & _HAS_RIGHT,
        (free & either << 1 | bound & bound << 1) & ~_LEFT_COLUMN,
        free & either >> SIZE | bound & bound >> SIZE,
        free & either << SIZE | bound & bound << SIZE,
    )


@dataclass(unsafe_hash=True)
class Terrain:
    """A city with its blocks and ziplines. It is immutable, and remembers the moves that it works out."""

    city: City
    blocks: tuple[Block, ...] = ()
    ziplines: tuple[Zipline, ...] = ()

    def __post_init__(self) -> None:
        self.blocked = sum([1 << square for square, _ in self.blocks])
        self.free_whites = self.city.whites & ~(self.city.mysteries | self.blocked)
        self._reach: dict[tuple[int, bool, int, bool], tuple[int, int]] = {}

    @cached_property
    def grid(self) -> Grid:
        """The terrain as masks. It is made on demand, since no pawn moves during the set-up."""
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

    def with_block(self, square: int, height: int) -> "Terrain":
        return Terrain(self.city, (*self.blocks, (square, height)), self.ziplines)

    def with_zipline(self, zipline: Zipline) -> "Terrain":
        return Terrain(self.city, self.blocks, (*self.ziplines, zipline))

    def free_zipline_sites(self) -> list[Zipline]:
        return [site for site in self.city.zipline_sites if site not in self.ziplines]

    def destinations(
        self, start: int, die: int, points: int, *, pawns: int = 0, ladder: bool = False, enters: bool = False
    ) -> tuple[int, int]:
        """Returns where a move may end with no ladder, and where else with one.

        `pawns` is a mask. `enters` says that the player has the key, and that this roll opens the door.
        """
        question = (start, die % 2 == 0, points, ladder)
        reach = self._reach.get(question)
        if reach is None:
            reach = self._reach[question] = self._explore(*question)
        walks, climbs = reach
        if enters and start in DOORS:
            walks |= 1 << DOORS[start]
        return walks & ~pawns, climbs & ~pawns

    def _explore(self, start: int, even: bool, points: int, ladder: bool) -> tuple[int, int]:
        if not ladder:
            return self.grid.on_foot(1 << start, even, points)[-1] ^ 1 << start, 0
        plain, climbing = self.grid.spend(1 << start, even, points)
        return plain[-1] ^ 1 << start, climbing[-1] & ~plain[-1]


def zipline_between(end: Square, other: Square) -> Zipline:
    return min(INDEX[end], INDEX[other]), max(INDEX[end], INDEX[other])


def terrain_of(city: City, public: Public) -> Terrain:
    return _shared_terrain(city, tuple(public.blocks.items()), public.ziplines)


@lru_cache(maxsize=16)
def _shared_terrain(
    city: City, blocks: tuple[tuple[Square, int], ...], ziplines: tuple[tuple[Square, Square], ...]
) -> Terrain:
    placed = tuple((INDEX[square], height) for square, height in blocks)
    return Terrain(city, placed, tuple(zipline_between(*ends) for ends in ziplines))
