"""The template that shows where each sensor and LED goes."""

from controller.kit.paper import PITCH, Paper, corner_of
from engine.squares import NAMES

_MIDDLE = PITCH / 2
_REED_ASIDE_MM = 4
_LED_ASIDE_MM = 7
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
