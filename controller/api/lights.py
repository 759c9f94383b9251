"""For a game's `lights.py`."""

from controller.lighting import default
from controller.lighting.canvas import Canvas, indices
from controller.lighting.cues import halo, ripple
from controller.lighting.palette import GOLD, WHITE, Colour, colour_of, dim
from controller.lighting.rhythm import blink, breathe
from controller.lighting.shows import Playing, Show
from controller.lighting.signs import show_die, show_word
from controller.scene import Scene

__all__ = [
    "GOLD",
    "WHITE",
    "Canvas",
    "Colour",
    "Playing",
    "Scene",
    "Show",
    "blink",
    "breathe",
    "colour_of",
    "default",
    "dim",
    "halo",
    "indices",
    "ripple",
    "show_die",
    "show_word",
]
