"""A game's own grid of named cells, such as 8 × 8 with `e4`, laid over the board's 16 × 16 squares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.errors import LumiboardError
from engine.squares import COLUMNS, NAMES, SIZE, Square


@dataclass(frozen=True, eq=False)
class Grid:
    """Columns and rows with names. Its cells are as large as will fit, and it lies in the board's middle.

    `Grid("abcdefgh", "87654321")` has cells of 2 × 2 squares, with `a8` at the top left.
    """

    columns: Sequence[str]
    """From left to right."""
    rows: Sequence[str]
    """From top to bottom."""
    is_chequered: bool = False
    """Every other cell is dark, and the top left one is light."""
    bottom: str | None = None
    """In a game for two who face each other, the seat at the bottom. The other sits at the top."""

    def __post_init__(self) -> None:
        if not (1 <= len(self.columns) <= SIZE and 1 <= len(self.rows) <= SIZE):
            raise LumiboardError(f"A grid has 1 to {SIZE} columns, and 1 to {SIZE} rows.")
        if len(self.cells) != len(self.columns) * len(self.rows):
            raise LumiboardError("Two cells of the grid have the same name.")

    @cached_property
    def cell_size(self) -> int:
        """The number of squares along a cell's side."""
        return SIZE // max(len(self.columns), len(self.rows))

    @cached_property
    def cells(self) -> Mapping[str, tuple[Square, ...]]:
        """The squares of each cell by its name, row by row. A cell's top left square comes first."""
        size = self.cell_size
        left, top = ((SIZE - size * len(names)) // 2 for names in (self.columns, self.rows))
        return {
            column + row: tuple(
                NAMES[(top + y * size + down) * SIZE + left + x * size + across]
                for down in range(size)
                for across in range(size)
            )
            for y, row in enumerate(self.rows)
            for x, column in enumerate(self.columns)
        }

    def spot(self, name: str) -> Square:
        """Returns the spot of the cell with this name, which is its top left square."""
        return self.cells[name][0]

    def name(self, square: Square) -> str | None:
        """Returns the name of the cell that has this square, or None outside the grid."""
        return self._names.get(square)

    def word(self, text: str) -> str:
        """Returns the cell's name if the text names one of its squares, and any other text as it is."""
        return text if text in self.cells else self._names.get(text, text)

    def is_dark(self, name: str) -> bool:
        """Returns whether the cell is one of those that a chequering makes dark."""
        return name in self._dark

    @cached_property
    def _dark(self) -> frozenset[str]:
        rows, columns = enumerate(self.rows), list(enumerate(self.columns))
        return frozenset(column + row for y, row in rows for x, column in columns if (x + y) % 2)

    @cached_property
    def _names(self) -> Mapping[Square, str]:
        return {square: name for name, squares in self.cells.items() for square in squares}


WHOLE_BOARD = Grid(COLUMNS, [str(row + 1) for row in range(SIZE)])
"""The grid of a game that names none: a cell is a square, from A1 to P16."""
