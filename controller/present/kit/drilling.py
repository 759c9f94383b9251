"""The template that shows where each sensor and LED goes."""

from itertools import pairwise

from controller.present.kit.paper import Paper, corner_of
from controller.present.kit.sheets import seat
from engine.squares import NAMES
from hw_sim.geometry import PARTS, PITCH_MM

_MIDDLE = PITCH_MM / 2
_ARM_MM = 2.5
DRILLING_TITLE = (
    "Drilling template, from above: LED and hall sensor on the cross; reed in the slot, from the cross"
)


def drilling(paper: Paper) -> None:
    slot = seat(PARTS["reed"]).corners
    for square in NAMES:
        x, y = corner_of(square)
        paper.box(x, y, PITCH_MM, PITCH_MM, edge="#b8bcc8")
        paper.text(x + 1.5, y + PITCH_MM - 1.8, square, 2.6)
        x, y = x + _MIDDLE, y + _MIDDLE
        for (from_x, from_y), (to_x, to_y) in pairwise((*slot, slot[0])):
            paper.line(x + from_x, y + from_y, to_x - from_x, to_y - from_y, "#3e7bfa")
        paper.line(x - _ARM_MM, y, 2 * _ARM_MM, 0)
        paper.line(x, y - _ARM_MM, 0, 2 * _ARM_MM)
