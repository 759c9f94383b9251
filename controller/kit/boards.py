"""The board-sized drawings. Their inks are pale, so that the LEDs shine through."""

from itertools import pairwise

from controller.kit.paper import INK, PITCH, Paper, corner_of
from engine.caylus import layout
from engine.caylus.cards import Box
from engine.quartier.city import CORNERS, City
from engine.squares import NAMES

SEAT_INKS = {"red": "#e5484d", "green": "#30a46c", "blue": "#3e7bfa", "yellow": "#f5c518"}
_CELL_INKS = {
    "S": "#d5d9e2",
    "W": "#ffffff",
    "C": "#ffe08a",
    **dict(zip("23456", ("#d6e6ff", "#bcd0ff", "#b7b4fb", "#c9a2f2", "#e79be0"), strict=True)),
}
_MIDDLE = PITCH / 2
_REED_ASIDE_MM = 4
_LED_ASIDE_MM = 7


def city(paper: Paper, printed: City) -> None:
    for square, cell in zip(NAMES, printed.cells, strict=True):
        (x, y), kind = corner_of(square), cell[0]
        paper.box(x, y, PITCH, PITCH, _CELL_INKS["S"], "#ffffff")
        if kind not in "SC":
            paper.box(x + 1.2, y + 1.2, PITCH - 2.4, PITCH - 2.4, _CELL_INKS[kind], INK)
        if mark := cell.lstrip("SWC"):
            paper.centred(x + _MIDDLE, y + _MIDDLE, mark, 11, "#a0209a" if "?" in mark else INK)
        paper.text(x + 2.2, y + 4.4, square, 2.6)
    x, y = corner_of("H8")
    paper.box(x + 1.2, y + 1.2, 2 * PITCH - 2.4, 2 * PITCH - 2.4, _CELL_INKS["C"], INK)
    paper.disc(x + PITCH, y + PITCH - 5, 13, INK)
    paper.box(x + PITCH - 3, y + PITCH - 2, 6, 15, INK)
    for seat, square in CORNERS.items():
        x, y = corner_of(square)
        paper.disc(x + _MIDDLE, y + _MIDDLE + 1.5, 16, SEAT_INKS[seat], INK)
        paper.centred(x + _MIDDLE, y + _MIDDLE + 1.5, seat[0].upper(), 8)


def road(paper: Paper, box: Box) -> None:
    for tile in layout.ROAD:
        x, y = corner_of(tile.spot)
        paper.box(x + 1.5, y + 1.5, 2 * PITCH - 3, 2 * PITCH - 3, "#fbf3df", "#8a6a34")
        paper.centred(x + _MIDDLE, y + _MIDDLE, str(tile.number), 11)
        for square, word in ((tile.worker, "worker"), (tile.provost, "provost")):
            x, y = corner_of(square)
            paper.disc(x + _MIDDLE, y + _MIDDLE, 15, edge="#8a6a34")
            paper.centred(x + _MIDDLE, y + _MIDDLE, word, 2.8, "#8a6a34")
    for before, after in pairwise(layout.ROAD):
        (x, y), (next_x, next_y) = corner_of(before.spot), corner_of(after.spot)
        paper.disc((x + next_x) / 2 + PITCH, (y + next_y) / 2 + PITCH, 7, "#8a2b1c")

    paper.box(1.5, 1.5, layout.CASTLE_WIDTH * PITCH - 3, 4 * PITCH - 3, "#ebe7e0", INK)
    parts = {name: getattr(box.castle, name) for name in layout.TOKEN_ROWS}
    rows = [
        (name.title(), layout.TOKEN_ROWS[name], [str(p.points)] * max(p.tokens)) for name, p in parts.items()
    ]
    for title, squares, marks in (*rows, ("Passing order", layout.PASSING_ORDER, ["I", "II", "III", "IV"])):
        for square, mark in zip(squares, marks, strict=False):
            x, y = corner_of(square)
            paper.disc(x + _MIDDLE, y + _MIDDLE, 17, "#ffffff", INK)
            paper.centred(x + _MIDDLE, y + _MIDDLE, mark, 7)
        paper.centred(10.5 * PITCH, corner_of(squares[0])[1] + _MIDDLE, title, 7)


DRILLING_TITLE = (
    "Drilling template, from above: hall sensor on the cross, or reed in the slot; LED in the circle"
)


def drilling(paper: Paper) -> None:
    for square in NAMES:
        x, y = corner_of(square)
        paper.box(x, y, PITCH, PITCH, edge="#b8bcc8")
        paper.text(x + 1.5, y + 3.8, square, 2.6)
        x, y = x + _MIDDLE, y + _MIDDLE
        # A reed is blind right under an upright magnet, so it lies along a radius, off centre.
        paper.box(x - 1.2, y + _REED_ASIDE_MM - 7, 2.4, 14, edge="#3e7bfa")
        paper.disc(x + _LED_ASIDE_MM, y - _LED_ASIDE_MM, 5, edge="#e5484d")
        for at_x, at_y, arm in ((x, y, 2.5), (x + _LED_ASIDE_MM, y - _LED_ASIDE_MM, 1)):
            paper.line(at_x - arm, at_y, 2 * arm, 0)
            paper.line(at_x, at_y - arm, 0, 2 * arm)
