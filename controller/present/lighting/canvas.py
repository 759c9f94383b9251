"""A frame being painted. Squares are indices here: A1 is 0, B1 is 1, A2 is 16."""

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import lru_cache
from struct import Struct
from typing import NamedTuple

from controller.present.lighting.glyphs import INKS, Glyph, Label
from controller.present.lighting.palette import Colour, dim
from engine.squares import INDEX, SIZE, turned
from engine.tabletop import Piece

Squares = tuple[int, ...]
Pixels = Mapping[int, bytes]
"""The colours of some squares, worked out once to be painted in many frames."""

EVERY_SQUARE: Squares = tuple(range(SIZE * SIZE))
_PIXELS = Struct("3s" * len(EVERY_SQUARE))
_DARK = dict.fromkeys(EVERY_SQUARE, bytes(3))


class Dot(NamedTuple):
    """The one LED that stands for a piece."""

    square: int
    colour: Colour


class Canvas:
    """The colours of the 256 squares while they are painted, and which squares must stay in view."""

    def __init__(self, covered: frozenset[int] = frozenset(), game: str = "", facing: int = 0) -> None:
        self.facing = facing
        """How many quarter turns clockwise make a picture upright for its reader."""
        self.game = game
        """Whose icons a word is drawn with."""
        self.labels: Mapping[tuple[str, ...], Label] = {}
        """The game's own labels, by their path through the menu."""
        self.covered = covered
        """The squares whose LED is under a piece."""
        self.wanted: set[int] = set()
        """The squares that a sign should leave in view if it can."""
        self.needed: set[int] = set()
        """The squares that a sign must leave in view."""
        self.offered: Set[int] = frozenset()
        """The single squares that a player may choose now, or move a piece from."""
        self.reserved: set[Colour] = set()
        """The colours of the squares that a player is choosing among, which no sign may take."""
        self.dots: Sequence[tuple[Piece, Dot]] = ()
        """The pieces of light that have landed."""
        self.shining: set[int] = set()
        """The squares that show those pieces. They lie over signs, as real pieces do."""
        self.has_large_cells = False
        """No piece hides a whole cell, so a mark need not reach around it, onto other cells."""
        self.has_figures = False
        """The pieces that fill their cells have been painted."""
        self.focus: int | None = None
        """The square of the player whom the next sign is about."""
        self.is_for_bot = False
        """That player is a bot, whose signs are small."""
        self.signed: set[int] = set()
        """The squares that signs have taken."""
        self._pixels = _DARK.copy()

    def frame(self) -> bytes:
        """Returns red, green and blue for each square."""
        frame = b"".join(self._pixels.values())
        if len(frame) != _PIXELS.size:
            raise ValueError("a square must be 0 to 255, and a colour three numbers")
        return frame

    def load(self, frame: bytes) -> None:
        """Replaces all that is painted with what `frame` once returned."""
        self._pixels = _by_square(frame).copy()

    def fill(self, squares: Iterable[int], colour: Colour) -> None:
        self._pixels.update(dict.fromkeys(squares, bytes(colour)))

    def paint(self, pixels: Pixels) -> None:
        self._pixels.update(pixels)

    def blend(self, squares: Iterable[int], colour: Colour, share: float) -> None:
        """Mixes a share of the colour, from 0 to 1, into what is painted there."""
        red, green, blue = colour
        for square in squares:
            r, g, b = self._pixels[square]
            mix = int(r + (red - r) * share), int(g + (green - g) * share), int(b + (blue - b) * share)
            self._pixels[square] = bytes(mix)

    def stamp(self, glyph: Glyph, left: int, top: int, colour: Colour, level: float = 1.0) -> None:
        """Paints a picture from its top left corner, leaving out what falls off the board."""
        for ink, squares in squares_by_ink(glyph, left, top).items():
            self.fill(squares, dim(INKS.get(ink, colour), level))

    def write(self, glyph: Glyph, left: int, top: int, colour: Colour) -> None:
        """Stamps a picture upright for its reader, who counts `left` and `top` from where they sit."""
        for ink, squares in squares_by_ink(glyph, left, top).items():
            self.fill_as_read(squares, INKS.get(ink, colour))

    def fill_as_read(self, squares: Iterable[int], colour: Colour) -> None:
        """Fills squares that are counted from where the reader sits."""
        self.fill([turned(square, self.facing) for square in squares] if self.facing else squares, colour)

    @property
    def covered_as_read(self) -> frozenset[int]:
        """`covered`, as the reader counts squares."""
        return frozenset(turned(square, -self.facing) for square in self.covered)

    def fade(self, level: float) -> None:
        """Dims all that has been painted so far."""
        self.load(self.frame().translate(_fading(level)))


@lru_cache(maxsize=256)
def squares_by_ink(glyph: Glyph, left: int, top: int) -> dict[str, Squares]:
    dots = glyph.dots()
    inks = {ink for _, _, ink in dots}
    return {ink: _on_board((left + x, top + y) for x, y, its in dots if its == ink) for ink in inks}


@lru_cache(maxsize=8)
def _by_square(frame: bytes) -> dict[int, bytes]:
    return dict(enumerate(_PIXELS.unpack(frame)))


@lru_cache(maxsize=16)
def _fading(level: float) -> bytes:
    return bytes(int(value * level) for value in range(256))


def pixels_of(squares: Iterable[int], colour: Colour) -> Pixels:
    return dict.fromkeys(squares, bytes(colour))


def indices(names: Iterable[str]) -> Squares:
    return tuple(INDEX[name] for name in names)


def position(square: int) -> tuple[int, int]:
    """Returns a square's column and row, counted from 0."""
    return square % SIZE, square // SIZE


def _on_board(points: Iterable[tuple[int, int]]) -> Squares:
    return tuple(y * SIZE + x for x, y in points if 0 <= x < SIZE and 0 <= y < SIZE)


@lru_cache(maxsize=1024)
def rectangle(left: int, top: int, width: int, height: int) -> Squares:
    return _on_board((x, y) for y in range(top, top + height) for x in range(left, left + width))


def _bounds(squares: Squares) -> tuple[int, int, int, int]:
    columns, rows = zip(*map(position, squares), strict=True)
    return min(columns), min(rows), max(columns), max(rows)


@lru_cache(maxsize=1024)
def ring(squares: Squares, distance: int = 1) -> Squares:
    """Returns the squares that frame a square or a tile, clockwise from twelve o'clock."""
    left, top, right, bottom = _bounds(squares)
    left, top, right, bottom = left - distance, top - distance, right + distance, bottom + distance
    points = [(x, top) for x in range(left, right)] + [(right, y) for y in range(top, bottom)]
    points += [(x, bottom) for x in range(right, left, -1)] + [(left, y) for y in range(bottom, top, -1)]
    noon = (right - left + 1) // 2
    return _on_board(points[noon:] + points[:noon])


@lru_cache(maxsize=512)
def corners(squares: Squares) -> Squares:
    """Returns the part of the ring that makes an ×."""
    left, top, right, bottom = _bounds(squares)
    return _on_board((x, y) for x in (left - 1, right + 1) for y in (top - 1, bottom + 1))


@lru_cache(maxsize=512)
def sides(squares: Squares) -> Squares:
    """Returns the part of the ring that makes a +."""
    return tuple(square for square in ring(squares) if square not in corners(squares))


def between(start: int, end: int) -> Squares:
    """Returns the straight line from one square to another, without either."""
    (x, y), (last_x, last_y) = position(start), position(end)
    steps = max(abs(last_x - x), abs(last_y - y))
    return _on_board(
        (round(x + (last_x - x) * step / steps), round(y + (last_y - y) * step / steps))
        for step in range(1, steps)
    )


EDGE: Squares = ring(rectangle(1, 1, SIZE - 2, SIZE - 2))
_DISTANCES = [round(abs(complex(*position(square)) - 7.5 - 7.5j)) for square in EVERY_SQUARE]
CIRCLES = [[square for square in EVERY_SQUARE if _DISTANCES[square] == radius] for radius in range(12)]
"""The squares at each distance from the centre."""
