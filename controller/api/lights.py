"""For a game's `lights.py`."""

from controller.present.lighting import default
from controller.present.lighting.canvas import Canvas, Dot, indices, rectangle
from controller.present.lighting.glyphs import Glyph, Label, picture
from controller.present.lighting.marks import echo, halo, ripple
from controller.present.lighting.palette import GOLD, WHITE, Colour, blink, breathe, colour_of, dim, mixed
from controller.present.lighting.screens import SEAT_CORNERS, show_labels
from controller.present.lighting.shows import Playing, Show
from controller.present.lighting.signs import show_die, show_word
from controller.present.scene import Scene

__all__ = [
    "GOLD",
    "SEAT_CORNERS",
    "WHITE",
    "Canvas",
    "Colour",
    "Dot",
    "Glyph",
    "Label",
    "Playing",
    "Scene",
    "Show",
    "blink",
    "breathe",
    "colour_of",
    "default",
    "dim",
    "echo",
    "halo",
    "indices",
    "mixed",
    "picture",
    "rectangle",
    "ripple",
    "show_die",
    "show_labels",
    "show_word",
]
