"""Rolls and draws."""

from collections.abc import Iterable
from random import Random, SystemRandom

from controller.model.position import Position


class Chance:
    """Decides each roll and draw, from the secure source or from a seed."""

    def __init__(self, seed: int | None = None, dice: Iterable[int] = ()) -> None:
        """`dice` scripts the next rolls."""
        self._seed = seed
        self._dice = iter(dice)

    def outcome(self, position: Position, match_number: int) -> str:
        if position.offers and not position.printed_cards and (face := next(self._dice, None)):
            return position.offers[face - 1].action
        # Seeded by its place in the match, a roll is the same after an undo or a restart.
        place = f"{self._seed}/{match_number}/{position.match.chances}"
        rng = SystemRandom() if self._seed is None else Random(place)
        return rng.choice(position.match.state.actions())
