"""For a game's `lights.py`."""

from controller.present.lighting import default
from controller.present.lighting.canvas import Canvas, indices
from controller.present.lighting.cues import halo, ripple
from controller.present.lighting.palette import GOLD, WHITE, Colour, colour_of, dim
from controller.present.lighting.rhythm import blink, breathe
from controller.present.lighting.shows import Playing, Show
from controller.present.lighting.signs import show_die, show_word
from controller.present.scene import Scene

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
