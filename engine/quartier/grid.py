"""One step in every direction, from a whole set of squares at once."""

from typing import NamedTuple

from engine.quartier.city import BOARD
from engine.squares import SIZE

_TOP_ROW = (1 << SIZE) - 1
_LEFT_COLUMN = BOARD // _TOP_ROW


class Grid(NamedTuple):
    """Nothing but masks, so that `tiled` can lay many boards side by side in one integer."""

    streets: int
    buildings: int
    by_cost: tuple[int, ...]
    """The squares that cost 1, 2, … 6 to enter."""
    zips_right: int
    """The left ends of the ziplines that run along a row."""
    zips_down: int
    """The top ends of those that run along a column."""
    has_right: int = BOARD ^ _LEFT_COLUMN << SIZE - 1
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
        """The neighbours that the die's parity allows: even may leave the street, odd may leave the roofs."""
        free, bound = (self.streets, self.buildings) if even else (self.buildings, self.streets)
        return self.around(squares & free) & free | self.around(squares) & bound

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
        reached = seeds[:1]
        walked: list[int] = []
        for seed in seeds[1:]:
            last = reached[-1]
            walked.insert(0, self.walk(last, even))
            squares = last | seed | self.slide(last)
            for neighbours, entered in zip(walked, self.by_cost, strict=False):
                squares |= neighbours & entered
            reached.append(squares)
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

        streets, buildings, by_cost, *others = self
        return Grid(tile(streets), tile(buildings), tuple(map(tile, by_cost)), *map(tile, others))
