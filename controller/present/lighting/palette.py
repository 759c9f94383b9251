"""The colours and rhythms of the lights. Colours are as the eye should see them: gamma comes later.

Each kind of mark has its own rhythm, so that hue is never the only clue. Nothing flashes more than three
times a second.
"""

from collections.abc import Sequence
from colorsys import rgb_to_hsv
from functools import lru_cache
from math import cos, tau

Colour = tuple[int, int, int]

BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
GREY: Colour = (110, 110, 120)
GOLD: Colour = (255, 205, 70)
ORANGE: Colour = (255, 135, 0)
MAGENTA: Colour = (255, 70, 225)
CYAN: Colour = (0, 235, 255)
VIOLET: Colour = (165, 95, 255)
ALARM: Colour = (255, 30, 0)
GO: Colour = (60, 255, 120)

SEAT_COLOURS: dict[str, Colour] = {
    "red": (255, 55, 60),
    "green": (40, 225, 95),
    "blue": (60, 130, 255),
    "yellow": (255, 225, 30),
}
# Fades move in steps, so that a board at rest sends the strip fewer frames.
_STEP_MS = 60


def colour_of(label: str | None) -> Colour:
    """Returns a seat's colour, or white for what belongs to no seat."""
    return SEAT_COLOURS.get(label or "", WHITE)


def dim(colour: Colour, level: float) -> Colour:
    return int(colour[0] * level), int(colour[1] * level), int(colour[2] * level)


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    """Returns the colour with a share of the other, from 0 to 1."""
    red, green, blue = (int(old + (new - old) * share) for old, new in zip(colour, other, strict=True))
    return red, green, blue


@lru_cache(maxsize=256)
def looks_like(colour: Colour, other: Colour) -> bool:
    """Checks whether two colours have much the same hue, however bright each is."""
    (hue, depth, _), (other_hue, other_depth, _) = rgb_to_hsv(*colour), rgb_to_hsv(*other)
    return min(depth, other_depth) > 0.4 and abs((hue - other_hue + 0.5) % 1 - 0.5) < 1 / 16


def breathe(now: int, period: int = 1800, low: float = 0.45) -> float:
    """Returns a level that swells from `low` to 1 and back."""
    share = now // _STEP_MS * _STEP_MS % period / period
    return low + (1 - low) * (1 + cos(tau * share)) / 2


def blink(now: int, period: int = 720, duty: float = 0.5) -> bool:
    return now % period < period * duty


def take_turns(now: int, count: int, each: int) -> int:
    """Returns which of `count` things is on show, if they are shown for `each` milliseconds in turn."""
    return now // each % count


def page_at(pages: Sequence[tuple[str, int]], elapsed: int) -> tuple[str, int]:
    """Returns which of the pages is on show and for how long it has been, if each has its milliseconds."""
    into = elapsed % sum(ms for _, ms in pages)
    for page, ms in pages[:-1]:
        if into < ms:
            return page, into
        into -= ms
    return pages[-1][0], into
