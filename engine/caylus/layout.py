"""Where the camps, the castle and the road lie on the 16 × 16 squares. Each cell below is a tile of 2 × 2.

R  G  B  Y  turns 2  3
.  the castle  .  1  4
12 11 10 9  8  7  6  5
13 14 15 16 17 18 19 20
...
45 46 47 48 49 50 51 52

Four players can fill the road. The castle lies between it and the camps, so that a worker which is knocked
out of its camp does not land on a building.
"""

from collections.abc import Mapping
from typing import Final, NamedTuple

from engine.protocol import SEATS, Seat
from engine.squares import NAMES, SIZE, Square

_TILES_ACROSS = SIZE // 2


class Tile(NamedTuple):
    """A road card's four squares. A piece counts on any of them; the last two say where it fits best."""

    number: int
    spot: Square
    """The top left square, which names the tile."""
    squares: tuple[Square, ...]
    """Top left, top right, bottom left, bottom right."""
    provost: Square
    worker: Square


def _squares(row: int, column: int) -> tuple[Square, ...]:
    corner = 2 * (row * SIZE + column)
    return tuple(NAMES[corner + offset] for offset in (0, 1, SIZE, SIZE + 1))


def _tile(number: int, row: int, column: int) -> Tile:
    squares = _squares(row, column)
    return Tile(number, squares[0], squares, provost=squares[1], worker=squares[2])


def _winding() -> list[tuple[int, int]]:
    cells = [(1, 6), (0, 6), (0, 7), (1, 7)]
    for row in range(2, _TILES_ACROSS):
        columns = range(_TILES_ACROSS) if row % 2 else reversed(range(_TILES_ACROSS))
        cells += [(row, column) for column in columns]
    return cells


def _row(row: int, start: int, end: int) -> tuple[Square, ...]:
    return NAMES[row * SIZE + start : row * SIZE + end]


ROAD: Final = tuple(_tile(number, *cell) for number, cell in enumerate(_winding(), 1))
"""Card number n lies on `ROAD[n - 1]`."""
TILE_AT: Final[Mapping[Square, Tile]] = {square: tile for tile in ROAD for square in tile.squares}

CAMPS: Final[Mapping[Seat, tuple[Square, ...]]] = {
    seat: _squares(0, column) for column, seat in enumerate(SEATS)
}
"""Where each seat's workers wait, on any of the squares. The first square names the camp."""
CAMP_AT: Final[Mapping[Square, Seat]] = {square: seat for seat, camp in CAMPS.items() for square in camp}

PASSING_ORDER: Final = _row(0, 8, 12)
"""One square a player who has passed, the first on the left."""
TURN_BAR: Final = _row(1, 8, 12)

CASTLE: Final = _row(2, 0, 12) + _row(3, 0, 12)
TOKEN_ROWS: Final[Mapping[str, tuple[Square, ...]]] = {
    "dungeon": _row(2, 0, 7),
    "walls": _row(2, 7, 12) + _row(3, 9, 12),
    "towers": _row(3, 0, 9),
}
"""One square a token left, from the left. A card file may give a part more tokens than it has squares."""
