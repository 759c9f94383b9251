"""Pages measured in millimetres from the top left, and a board-sized drawing whole or tiled on A4."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Final
from unicodedata import bidirectional, normalize

import pymupdf_fonts
from reportlab.lib.colors import toColor
from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import getFont, registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from engine import LumiboardError
from engine.grid import WHOLE_BOARD, Grid
from engine.squares import INDEX, NAMES, SIZE, Square
from hw_sim.geometry import BOARD_MM, PITCH_MM

PITCH: Final = PITCH_MM
SEAT_INKS = {"red": "#e5484d", "green": "#30a46c", "blue": "#3e7bfa", "yellow": "#f5c518"}
_A4: Final = (210, 297)
INK: Final = "#1b2038"
_MARGIN = 20


class Paper:
    """A PDF to draw on, in millimetres from the top left of the page."""

    def __init__(self, canvas: Canvas, height: float) -> None:
        self._canvas, self._height = canvas, height

    def box(self, x: float, y: float, width: float, height: float, fill: str = "", edge: str = "") -> None:
        self._canvas.rect(*self._at(x, y + height), width * mm, height * mm, *self._inks(edge, fill))

    def disc(self, x: float, y: float, diameter: float, fill: str = "", edge: str = "") -> None:
        self._canvas.circle(*self._at(x, y), diameter / 2 * mm, *self._inks(edge, fill))

    def line(self, x: float, y: float, across: float, down: float, colour: str = INK) -> None:
        self._inks(colour, "")
        self._canvas.line(*self._at(x, y), *self._at(x + across, y + down))

    def text(self, x: float, y: float, text: str, size: float = 3.2, *, bold: bool = False) -> None:
        """Writes one line from the baseline `y`."""
        text = normalize("NFC", text)
        self._set_font(text, size, INK, bold)
        self._canvas.drawString(*self._at(x, y), text)

    def centred(self, x: float, y: float, text: str, size: float, colour: str = INK) -> None:
        """Writes one bold line around its centre."""
        text = normalize("NFC", text)
        self._set_font(text, size, colour, bold=True)
        self._canvas.drawCentredString(*self._at(x, y + size * 0.35), text)

    def paragraph(
        self,
        x: float,
        y: float,
        width: float,
        text: str,
        size: float,
        colour: str = INK,
        *,
        bold: bool = False,
    ) -> float:
        """Writes lines of at most `width`, centred on `x` and below `y`. Returns the `y` below the last."""
        text = normalize("NFC", text)
        font = self._set_font(text, size, colour, bold)
        for line in simpleSplit(text, font, size * mm, width * mm):
            # One long word cannot be split, so it shrinks.
            self._canvas.setFontSize(size * mm * min(1.0, width / stringWidth(line, font, size)))
            y += size * 1.2
            self._canvas.drawCentredString(*self._at(x, y - size * 0.25), line)
        return y

    def wrapped(self, x: float, y: float, width: float, text: str, size: float = 3.2) -> float:
        """Writes lines of at most `width` from the baseline `y`. Returns the next baseline."""
        text = normalize("NFC", text)
        for line in simpleSplit(text, _font_for(text, bold=False), size * mm, width * mm):
            self.text(x, y, line, size)
            y += size * 1.3
        return y

    def ruler(self, x: float, y: float) -> None:
        self.line(x, y, 100, 0)
        for tick in range(0, 101, 10):
            self.line(x + tick, y, 0, -2)
        self.text(x + 103, y, "100 mm. Print at actual size, not to fit.")

    def next_page(self) -> None:
        self._canvas.showPage()

    @contextmanager
    def window(self, x: float, y: float, side: float, left: float, top: float) -> Iterator[None]:
        """Confines drawing to a square at `x` and `y`, which shows the drawing from `left` and `top` on."""
        canvas = self._canvas
        canvas.saveState()
        outline = canvas.beginPath()
        outline.rect(*self._at(x, y + side), side * mm, side * mm)
        canvas.clipPath(outline, stroke=0)
        canvas.translate((x - left) * mm, (top - y) * mm)
        yield
        canvas.restoreState()

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return x * mm, (self._height - y) * mm

    def _inks(self, edge: str, fill: str) -> tuple[int, int]:
        self._canvas.setLineWidth(0.25 * mm)
        self._canvas.setStrokeColor(toColor(edge or INK))
        self._canvas.setFillColor(toColor(fill or INK))
        return int(bool(edge)), int(bool(fill))

    def _set_font(self, text: str, size: float, colour: str, bold: bool) -> str:
        font = _font_for(text, bold)
        self._canvas.setFont(font, size * mm)
        self._canvas.setFillColor(toColor(colour))
        return font


def _font_for(text: str, bold: bool) -> str:
    """Returns the name of a font that has every character of the text, or raises `LumiboardError`."""
    chars = text.replace("\n", "")
    # ReportLab adds symbols such as ★ to Helvetica alone.
    helvetica = getFont("Helvetica-Bold" if bold else "Helvetica")
    encodings = [each.encName for each in (helvetica, *helvetica.substitutionFonts)]
    if all(any(char.encode(encoding, "ignore") for encoding in encodings) for char in chars):
        return str(helvetica.fontName)
    noto = _noto_sans(bold)
    # ReportLab would print the letters of a right-to-left script backwards.
    missing = [char for char in chars if ord(char) not in noto.face.charToGlyph or bidirectional(char) == "R"]
    if missing:
        raise LumiboardError(
            f"The text {text!r:.120} cannot be printed, since the kit's font has no {missing[0]!r}. "
            "Write it in Latin, Greek or Cyrillic letters."
        )
    return str(noto.fontName)


@cache
def _noto_sans(bold: bool) -> TTFont:
    name = "notosbo" if bold else "notos"
    font = TTFont(name, BytesIO(pymupdf_fonts.myfont(name)))
    registerFont(font)
    return font


Drawing = Callable[[Paper], None]


@contextmanager
def document(path: Path, title: str, size: tuple[float, float] = _A4) -> Iterator[Paper]:
    canvas = Canvas(str(path), (size[0] * mm, size[1] * mm), invariant=True)
    canvas.setTitle(title)
    canvas.setViewerPreference("PrintScaling", "None")
    yield Paper(canvas, size[1])
    canvas.save()


def corner_of(square: Square) -> tuple[float, float]:
    row, column = divmod(INDEX[square], SIZE)
    return column * PITCH, row * PITCH


def write_whole(path: Path, title: str, drawing: Drawing, grid: Grid = WHOLE_BOARD) -> None:
    side = BOARD_MM + 2 * _MARGIN
    with document(path, title, (side, side)) as paper:
        _part(paper, drawing, grid, _MARGIN, _MARGIN, 0, 0, SIZE)
        paper.text(_MARGIN, 9, title, 4, bold=True)
        paper.ruler(_MARGIN, side - 8)


def write_tiled(path: Path, title: str, drawing: Drawing, grid: Grid = WHOLE_BOARD) -> None:
    half = SIZE // 2
    with document(path, title) as paper:
        for row, column in product((0, half), repeat=2):
            _part(paper, drawing, grid, 10.5, 40, column, row, half)
            quarter = (NAMES[(row + y) * SIZE + column + x] for y in range(half) for x in range(half))
            names = [name for square in quarter if (name := grid.name(square))]
            squares = f"{names[0]} to {names[-1]}" if names else "No cells"
            paper.text(10.5, 20, title, 4, bold=True)
            paper.text(10.5, 26, f"{squares}. Cut along the outline, and join the four sheets edge to edge.")
            paper.ruler(10.5, 250)
            paper.next_page()


def _part(
    paper: Paper, drawing: Drawing, grid: Grid, x: float, y: float, column: int, row: int, squares: int
) -> None:
    with paper.window(x, y, squares * PITCH, column * PITCH, row * PITCH):
        drawing(paper)
    paper.box(x, y, squares * PITCH, squares * PITCH, edge=INK)
    left, top = corner_of(next(iter(grid.cells.values()))[0])
    pitch = grid.cell_size * PITCH
    for number, name in enumerate(grid.columns):
        if 0 < (across := left + (number + 0.5) * pitch - column * PITCH) <= squares * PITCH:
            paper.centred(x + across, y - 3.5, name, 3.5)
    for number, name in enumerate(grid.rows):
        if 0 < (down := top + (number + 0.5) * pitch - row * PITCH) <= squares * PITCH:
            paper.centred(x - 3, y + down, name, 3.5)
