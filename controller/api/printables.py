"""For a game's `printables.py`."""

from controller.present.kit.paper import INK, PITCH, SEAT_INKS, Paper, corner_of
from controller.present.kit.printables import Printable

__all__ = ["INK", "PITCH", "SEAT_INKS", "Paper", "Printable", "corner_of"]
