"""The bot that can play any game."""

from random import Random
from typing import Any

from engine.protocol import Action, View


class RandomBot:
    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def choose(self, view: View[Any, Any]) -> Action:
        return self._rng.choice(view.actions)
