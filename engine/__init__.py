"""The rules of every game, behind one protocol."""

from engine.catalogue import game_names, game_type, new_game
from engine.errors import IllegalActionError, LumiboardError, MalformedActionError
from engine.match import Match
from engine.protocol import CHANCE

__all__ = [
    "CHANCE",
    "GAMES",
    "IllegalActionError",
    "LumiboardError",
    "MalformedActionError",
    "Match",
    "game_names",
    "game_type",
    "new_game",
]

GAMES: tuple[str, ...]
"""What `game_names()` gives when it is read."""


def __getattr__(name: str) -> tuple[str, ...]:
    # Plug-ins import this package, so importing it must not load them.
    if name != "GAMES":
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return game_names()
