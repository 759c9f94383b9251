"""The rules of every game, behind one protocol."""

from engine.catalogue import GAMES, game_type, new_game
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
    "game_type",
    "new_game",
]
