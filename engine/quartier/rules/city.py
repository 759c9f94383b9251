"""The printed city. Sets of squares are 256-bit masks, as in `engine.squares`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from engine.errors import LumiboardError
from engine.squares import INDEX, NAMES, SIZE, by_column, mask_of

CENTRE_SQUARES: Final = ("H8", "I8", "H9", "I9")
HEIGHTS: Final = (2, 3, 4, 5, 6)
CELLS: Final = frozenset({"C", *(kind + suffix for kind in "SW23456" for suffix in ("", "?"))})

BOARD: Final = (1 << len(NAMES)) - 1
CENTRE: Final = mask_of(CENTRE_SQUARES)
DOORS: Final[Mapping[int, int]] = {
    INDEX[doorstep]: INDEX[door]
    for door, doorsteps in {"H8": "H7 G8", "I8": "I7 J8", "H9": "G9 H10", "I9": "J9 I10"}.items()
    for doorstep in doorsteps.split()
}
"""Each square next to the centre, and the centre square that it touches."""
DOORSTEPS: Final = sum(1 << doorstep for doorstep in DOORS)

Zipline = tuple[int, int]
"""Its two ends by index, the lower first."""


class City:
    """16 rows of 16 cells, each spelt as in `CELLS`. Any such city can be played to its end."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self.rows: Final = tuple(tuple(row) for row in rows)
        self.cells: Final = tuple(cell for row in self.rows for cell in row)
        self._check()
        self._text: Final = " ".join(self.cells)
        self.streets: Final = self._squares("S")
        self.whites: Final = self._squares("W")
        self.buildings: Final = self._squares("W23456")
        self.mysteries: Final = self._squares("?")
        self.printed: Final = {height: self._squares(str(height)) for height in HEIGHTS}
        self.block_sites: Final = tuple(
            INDEX[name] for name in by_column(NAMES) if self.cells[INDEX[name]] == "W"
        )
        """The white buildings that are no mystery squares, by column."""
        self.zipline_sites: Final = tuple(self._zipline_sites())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, City) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def _check(self) -> None:
        if len(self.rows) != SIZE or any(len(row) != SIZE for row in self.rows):
            raise LumiboardError(f"A city has {SIZE} rows of {SIZE} squares.")
        for name, cell in zip(NAMES, self.cells, strict=True):
            if cell not in CELLS:
                raise LumiboardError(
                    f"{name} holds {cell!r:.40}: write S, W or 2 to 6, and add ? for a mystery square."
                )
            if (cell == "C") != (name in CENTRE_SQUARES):
                raise LumiboardError(f"{name} holds {cell}: C belongs on H8, I8, H9 and I9, and only there.")

    def _squares(self, marks: str) -> int:
        return sum(1 << index for index, cell in enumerate(self.cells) if any(mark in cell for mark in marks))

    def _zipline_sites(self) -> Iterable[Zipline]:
        for column in range(SIZE):
            for end in range(column, len(NAMES), SIZE):
                for step in (SIZE, 1) if column + 2 < SIZE else (SIZE,):
                    street, other = end + step, end + 2 * step
                    if self.buildings >> end & self.streets >> street & self.buildings >> other & 1:
                        yield end, other
