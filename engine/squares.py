"""The 16 × 16 squares, by name (A1 is top left) and by index (A1 is 0, B1 is 1, A2 is 16)."""

from collections.abc import Iterable, Iterator

from engine.errors import LumiboardError

Square = str

SIZE = 16
COLUMNS = "ABCDEFGHIJKLMNOP"
NAMES: tuple[Square, ...] = tuple(f"{column}{row}" for row in range(1, SIZE + 1) for column in COLUMNS)
INDEX: dict[Square, int] = {name: index for index, name in enumerate(NAMES)}
CORNERS: dict[str, Square] = {"red": "A1", "green": "P1", "blue": "P16", "yellow": "A16"}
"""The square in each seat's corner."""


def parse_square(text: object) -> Square:
    """Returns the square that a person meant, whatever the letter case and spaces."""
    name = text.strip().upper() if isinstance(text, str) else None
    if name is None or name not in INDEX:
        raise LumiboardError(f"{text!r:.40} is not a square: use A1 to P16.")
    return name


def by_column(squares: Iterable[Square]) -> list[Square]:
    """Sorts squares by column, then row."""
    return sorted(squares, key=lambda name: (name[0], INDEX[name]))


def turned(index: int, quarters: int) -> int:
    """Turns a square clockwise about the centre. A quarter leads from one seat's corner to the next."""
    row, column = divmod(index, SIZE)
    for _ in range(quarters % 4):
        row, column = column, SIZE - 1 - row
    return row * SIZE + column


def steps_between(index: int, other: int) -> int:
    """Counts the steps across and down from one square to another."""
    return abs(index // SIZE - other // SIZE) + abs(index % SIZE - other % SIZE)


def mask_of(squares: Iterable[Square]) -> int:
    """Returns a set of squares as a 256-bit integer."""
    return sum(1 << INDEX[name] for name in set(squares))


def indices_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
