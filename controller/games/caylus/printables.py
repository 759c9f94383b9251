"""The printed camps, road and castle of the card game. Pale inks let the LEDs shine through."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from controller.api.printables import INK, PITCH, SEAT_INKS, Paper, Printable, corner_of
from engine.caylus import layout
from engine.caylus.cards import Box
from engine.caylus.game import CaylusGame
from engine.squares import Square

_MIDDLE = PITCH / 2
_CAMP_GROUNDS = {"red": "#fbdcdc", "green": "#d8f2de", "blue": "#d9e6fb", "yellow": "#fdf3c4"}
_TOKEN_GROUNDS = {"dungeon": "#fdf0c0", "walls": "#ffffff", "towers": "#f3dcc6"}


def printables(game: CaylusGame) -> list[Printable]:
    title = "Overlay for Caylus Magna Carta (unofficial)"
    return [Printable("overlay", title, partial(_overlay, box=game.box))]


def _overlay(paper: Paper, box: Box) -> None:
    _road(paper)
    _camps(paper)
    _castle(paper, box)
    _turns(paper)


def _road(paper: Paper) -> None:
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


def _camps(paper: Paper) -> None:
    for seat, squares in layout.CAMPS.items():
        ink, (left, top) = SEAT_INKS[seat], corner_of(squares[0])
        paper.box(left + 1.5, top + 1.5, 2 * PITCH - 3, 2 * PITCH - 3, _CAMP_GROUNDS[seat], ink)
        for square in squares:
            x, y = corner_of(square)
            paper.disc(x + _MIDDLE, y + _MIDDLE, 15, "#ffffff", ink)
        paper.centred(left + PITCH, top + PITCH, f"{seat.title()} camp", 4.5)


def _castle(paper: Paper, box: Box) -> None:
    _panel(paper, layout.CASTLE)
    for name, squares in layout.TOKEN_ROWS.items():
        part = getattr(box.castle, name)
        for square in squares[: max(part.tokens)]:
            _marker(paper, square, str(part.points), name, _TOKEN_GROUNDS[name])


def _turns(paper: Paper) -> None:
    _panel(paper, layout.PASSING_ORDER + layout.TURN_BAR)
    for square, place in zip(layout.PASSING_ORDER, ("I", "II", "III", "IV"), strict=True):
        _marker(paper, square, place, "passed", "#ffffff")
    left, top = corner_of(layout.TURN_BAR[0])
    paper.centred(left + len(layout.TURN_BAR) * _MIDDLE, top + _MIDDLE, "To play", 7)


def _panel(paper: Paper, squares: Sequence[Square]) -> None:
    (left, top), (right, bottom) = corner_of(squares[0]), corner_of(squares[-1])
    paper.box(left + 1.5, top + 1.5, right - left + PITCH - 3, bottom - top + PITCH - 3, "#ebe7e0", INK)


def _marker(paper: Paper, square: Square, mark: str, caption: str, ground: str) -> None:
    x, y = corner_of(square)
    paper.disc(x + _MIDDLE, y + _MIDDLE, 18, ground, INK)
    paper.centred(x + _MIDDLE, y + _MIDDLE - 1.5, mark, 7)
    paper.centred(x + _MIDDLE, y + _MIDDLE + 4, caption, 2.8)
