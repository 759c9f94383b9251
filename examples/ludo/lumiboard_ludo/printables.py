"""Ludo's printed board. Its inks are pale, so that the LEDs shine through."""

from controller.api.printables import INK, PITCH, SEAT_INKS, Paper, Printable, corner_of
from engine.protocol import Game
from lumiboard_ludo.track import CENTRE, HOMES, RING, ROUTES, YARDS

_PALE_INKS = {"red": "#fbd5d6", "green": "#cdeedd", "blue": "#d3e1fe", "yellow": "#fdf1bf"}


def printables(game: Game) -> list[Printable]:
    return [Printable("board", "Ludo", _board)]


def _board(paper: Paper) -> None:
    for square in RING:
        _cell(paper, square, "#ffffff")
    _cell(paper, CENTRE, "#ffe08a")
    for number, (seat, pale) in enumerate(_PALE_INKS.items()):
        x, y = corner_of(YARDS[seat][0])
        paper.box(x - PITCH, y - PITCH, 4 * PITCH, 4 * PITCH, pale, SEAT_INKS[seat])
        for square in YARDS[seat]:
            x, y = corner_of(square)
            paper.disc(x + PITCH / 2, y + PITCH / 2, 19, "#ffffff", SEAT_INKS[seat])
        for square in HOMES[seat]:
            _cell(paper, square, pale)
        _cell(paper, ROUTES[seat][0], pale)
        # The start square shows the roll that brings a pawn out, and an arrow points the way from there.
        x, y = (edge + PITCH / 2 for edge in corner_of(ROUTES[seat][0]))
        paper.centred(x, y, "6", 11, SEAT_INKS[seat])
        across, down = ((1, 0), (0, 1), (-1, 0), (0, -1))[number]
        paper.line(x + 7 * across, y + 7 * down, 17 * across, 17 * down)
        for side in (-3, 3):
            paper.line(x + 24 * across, y + 24 * down, side * down - 4 * across, side * across - 4 * down)


def _cell(paper: Paper, square: str, fill: str) -> None:
    x, y = corner_of(square)
    paper.box(x, y, PITCH, PITCH, fill, INK)
    paper.text(x + 1.5, y + 3.8, square, 2.6)
