"""One step in every direction, from a whole set of squares at once."""

from functools import lru_cache
from typing import NamedTuple

from engine.quartier.city import BOARD, HEIGHTS, City
from engine.squares import SIZE

_TOP_ROW = (1 << SIZE) - 1
_LEFT_COLUMN = BOARD // _TOP_ROW
_HAS_RIGHT = BOARD ^ _LEFT_COLUMN << SIZE - 1


class Grid(NamedTuple):
    """Nothing but masks, so that `tiled` can lay many boards side by side in one integer."""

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
        """Their neighbours, the centre included."""
        right, below = self.has_right, self.has_below
        return (
            (squares & right) << 1
            | squares >> 1 & right
            | (squares & below) << SIZE
            | squares >> SIZE & below
        )

    def walk(self, squares: int, even: int) -> int:
        """The neighbours that the die's parity allows."""
        right, left, down, up = self.exits[even]
        return (
            (squares & right) << 1 | (squares & left) >> 1 | (squares & down) << SIZE | (squares & up) >> SIZE
        )

    def climb(self, squares: int) -> int:
        """The neighbours that a ladder allows."""
        return self.around(squares) & (self.streets | self.buildings)

    def slide(self, squares: int) -> int:
        """The far ends of their ziplines."""
        right, down = self.zips_right, self.zips_down
        if not (right or down):
            return 0
        along_rows = (squares & right) << 2 | squares >> 2 & right
        return along_rows | (squares & down) << 2 * SIZE | squares >> 2 * SIZE & down

    def spend(self, start: int, even: int, points: int) -> tuple[list[int], list[int]]:
        """What 0, 1, … `points` points reach from `start`: with no ladder, and with one at most."""
        plain = self.on_foot(start, even, points)
        return plain, self._flood([start, *map(self.climb, plain[:-1])], even)

    def on_foot(self, start: int, even: int, points: int) -> list[int]:
        """The first half of `spend`."""
        return self._flood([start] * (points + 1), even)

    def _flood(self, seeds: list[int], even: int) -> list[int]:
        """`seeds[n]` are the squares that are reached by other means for n points."""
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
        """The converse of `spend`: from where that many points reach `goal`."""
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
        """Board n takes bits 256 n and up."""

        def tile(mask: int) -> int:
            return int.from_bytes(mask.to_bytes(SIZE * SIZE // 8, "little") * copies, "little")

        streets, buildings, by_cost, exits, *others = self
        exits = tuple(tuple(map(tile, masks)) for masks in exits)
        return Grid(tile(streets), tile(buildings), tuple(map(tile, by_cost)), exits, *map(tile, others))


@lru_cache(maxsize=4)
def bare_grid(city: City) -> Grid:
    """With no block and no zipline. An even die may leave the street, and an odd one the roofs."""
    streets, buildings = city.streets, city.buildings
    by_cost = (streets | city.whites, *(city.printed[height] for height in HEIGHTS))
    return Grid(streets, buildings, by_cost, (_exits(buildings, streets), _exits(streets, buildings)))


def _exits(free: int, bound: int) -> tuple[int, ...]:
    """A pawn may step from a `free` square to either kind, but from a `bound` one only to its own."""
    either = free | bound
    return (
        (free & either >> 1 | bound & bound >> 1) & _HAS_RIGHT,
        (free & either << 1 | bound & bound << 1) & ~_LEFT_COLUMN,
        free & either >> SIZE | bound & bound >> SIZE,
        free & either << SIZE | bound & bound << SIZE,
    )
