"""Where the castle and the road lie on the 16 × 16 squares. Each cell below is a tile of 2 × 2.

.  .  .  .  .  .  2  3
.  the castle  .  1  4
12 11 10 9  8  7  6  5
13 14 15 16 17 18 19 20
...
45 46 47 48 49 50 51 52
"""

from collections.abc import Mapping
from typing import Final, NamedTuple

from engine.squares import NAMES, SIZE, Square

_TILES_ACROSS = SIZE // 2
CASTLE_WIDTH: Final = 12
_CASTLE_HEIGHT = 4


class Tile(NamedTuple):
    """A road card's four squares. A piece counts on any of them; the last two say where it fits best."""

    number: int
    spot: Square
    """The top left square, which names the tile."""
    squares: tuple[Square, ...]
    """Top left, top right, bottom left, bottom right."""
    provost: Square
    worker: Square


def _tile(number: int, row: int, column: int) -> Tile:
    corner = 2 * (row * SIZE + column)
    squares = tuple(NAMES[corner + offset] for offset in (0, 1, SIZE, SIZE + 1))
    return Tile(number, squares[0], squares, provost=squares[1], worker=squares[2])


def _winding() -> list[tuple[int, int]]:
    cells = [(1, 6), (0, 6), (0, 7), (1, 7)]
    for row in range(2, _TILES_ACROSS):
        columns = range(_TILES_ACROSS) if row % 2 else reversed(range(_TILES_ACROSS))
        cells += [(row, column) for column in columns]
    return cells


def _castle_row(row: int) -> tuple[Square, ...]:
    return NAMES[row * SIZE : row * SIZE + CASTLE_WIDTH]


ROAD: Final = tuple(_tile(number, *cell) for number, cell in enumerate(_winding(), 1))
"""Card number n lies on `ROAD[n - 1]`."""
TILE_AT: Final[Mapping[Square, Tile]] = {square: tile for tile in ROAD for square in tile.squares}

CASTLE: Final = tuple(square for row in range(_CASTLE_HEIGHT) for square in _castle_row(row))
TOKEN_ROWS: Final[Mapping[str, tuple[Square, ...]]] = {
    part: _castle_row(row) for row, part in enumerate(("dungeon", "walls", "towers"))
}
"""One square a token left, from the left."""
PASSING_ORDER: Final = _castle_row(3)[:4]
"""One square a player who has passed, the first on the left."""
