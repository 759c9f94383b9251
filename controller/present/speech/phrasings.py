"""Finds each game's `Phrasing`."""

from controller.model import extras
from controller.present.speech.phrasing import Phrasing


def phrasing_of(game: str) -> type[Phrasing]:
    """The default, if the game brings no speech.py or its own is set aside."""
    own = getattr(extras.module(game, "speech"), "PHRASING", None)
    return own if isinstance(own, type) and issubclass(own, Phrasing) else Phrasing


def has_guide(game: str) -> bool:
    return phrasing_of(game).has_guide
