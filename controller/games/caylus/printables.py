"""The printed road and castle of the card game. Their inks are pale, so that the LEDs shine through."""

from functools import partial
from itertools import pairwise

from controller.api.printables import INK, PITCH, Paper, Printable, corner_of
from engine.caylus import layout
from engine.caylus.cards import Box
from engine.caylus.game import CaylusGame

_MIDDLE = PITCH / 2


def printables(game: CaylusGame) -> list[Printable]:
    title = "Overlay for Caylus Magna Carta (unofficial)"
    return [Printable("overlay", title, partial(_road, box=game.box))]


def _road(paper: Paper, box: Box) -> None:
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

    paper.box(1.5, 1.5, 12 * PITCH - 3, 4 * PITCH - 3, "#ebe7e0", INK)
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
