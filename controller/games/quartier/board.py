"""The printed city. Its inks are pale, so that the LEDs shine through."""

from controller.present.kit.paper import INK, PITCH, SEAT_INKS, Paper, corner_of
from engine.quartier.rules.city import CORNERS, City
from engine.squares import NAMES

CELL_INKS = {
    "S": "#d5d9e2",
    "W": "#ffffff",
    "C": "#ffe08a",
    **dict(zip("23456", ("#d6e6ff", "#bcd0ff", "#b7b4fb", "#c9a2f2", "#e79be0"), strict=True)),
}
_MIDDLE = PITCH / 2


def city(paper: Paper, printed: City) -> None:
    for square, cell in zip(NAMES, printed.cells, strict=True):
        (x, y), kind = corner_of(square), cell[0]
        paper.box(x, y, PITCH, PITCH, CELL_INKS["S"], "#ffffff")
        if kind not in "SC":
            paper.box(x + 1.2, y + 1.2, PITCH - 2.4, PITCH - 2.4, CELL_INKS[kind], INK)
        if mark := cell.lstrip("SWC"):
            paper.centred(x + _MIDDLE, y + _MIDDLE, mark, 11, "#a0209a" if "?" in mark else INK)
        paper.text(x + 2.2, y + 4.4, square, 2.6)
    x, y = corner_of("H8")
    paper.box(x + 1.2, y + 1.2, 2 * PITCH - 2.4, 2 * PITCH - 2.4, CELL_INKS["C"], INK)
    paper.disc(x + PITCH, y + PITCH - 5, 13, INK)
    paper.box(x + PITCH - 3, y + PITCH - 2, 6, 15, INK)
    for seat, square in CORNERS.items():
        x, y = corner_of(square)
        paper.disc(x + _MIDDLE, y + _MIDDLE + 1.5, 16, SEAT_INKS[seat], INK)
        paper.centred(x + _MIDDLE, y + _MIDDLE + 1.5, seat[0].upper(), 8)
