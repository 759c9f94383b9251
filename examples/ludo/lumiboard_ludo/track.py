"""Where the cross lies on the board: A1 to O15, with a yard in each corner."""

from engine.protocol import SEATS, Seat
from engine.squares import COLUMNS, Square

IN_YARD = -1
FIRST_HOME_STEP = 51
LAST_STEP = 55
CENTRE = "H8"

Point = tuple[int, int]

# Red's part, as columns and rows from 0. Each next seat has the same, a quarter turn clockwise.
_ARM = [*((x, 6) for x in range(1, 6)), *((6, y) for y in range(5, -1, -1)), (7, 0), (8, 0)]
_HOME = [(x, 7) for x in range(1, 6)]
_YARD = [(2, 2), (3, 2), (2, 3), (3, 3)]


def _turned(points: list[Point], seat: Seat) -> list[Point]:
    for _ in range(SEATS.index(seat)):
        points = [(14 - y, x) for x, y in points]
    return points


def _named(points: list[Point]) -> tuple[Square, ...]:
    return tuple(f"{COLUMNS[x]}{y + 1}" for x, y in points)


RING = _named([point for seat in SEATS for point in _turned(_ARM, seat)])
HOMES = {seat: _named(_turned(_HOME, seat)) for seat in SEATS}
YARDS = {seat: _named(sorted(_turned(_YARD, seat))) for seat in SEATS}
ROUTES = {
    seat: (RING * 2)[number * len(_ARM) :][:FIRST_HOME_STEP] + HOMES[seat]
    for number, seat in enumerate(SEATS)
}
"""Each seat's squares, from its start to the end of its home column."""


def spot_of(seat: Seat, step: int) -> Square:
    """A yard's four squares are one spot, so a captured pawn may go on any of them."""
    return YARDS[seat][0] if step == IN_YARD else ROUTES[seat][step]
