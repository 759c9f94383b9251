"""What can be guessed of the rivals from the public view."""

from math import exp
from typing import Final

from engine.protocol import Seat
from engine.quartier.city import CORNERS, DOORSTEPS
from engine.quartier.paths import Prices, distances
from engine.quartier.sight import Sight
from engine.squares import INDEX

POINTS_A_TURN: Final = 3.0
# Tall buildings cost more than their height, as few faces of the die can pay for them. A ladder caps that.
_ON_FOOT: Final = (1, 2, 4, 6, 10, 17)
_WITH_LADDER: Final = (1, 2, 4, 6, 8, 9)
_DETOUR_DOUBT = 3.0
"""A key becomes e times less likely with each detour of this many points."""


def prices_for(ladders: int) -> Prices:
    return _WITH_LADDER if ladders else _ON_FOOT


def guess_key(sight: Sight, rival: Seat) -> dict[int | None, float]:
    """The chance of each key: the less the rival's moves have led towards one, the less likely it is."""
    corner, square = INDEX[CORNERS[rival]], INDEX[sight.public.pawns[rival]]
    weights: dict[int | None, float] = {}
    for key in sight.possible_keys(rival):
        if key is None:
            return {None: 1.0}
        to_key = distances(sight.terrain.grid, 1 << key, _WITH_LADDER, inwards=True)
        weights[key] = exp((to_key[corner] - to_key[square]) / _DETOUR_DOUBT)
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}


def rough_turns(sight: Sight, rival: Seat) -> float:
    """To the door."""
    grid, player = sight.terrain.grid, sight.public.players[rival]
    square, prices = INDEX[sight.public.pawns[rival]], prices_for(player.ladders)
    to_door = distances(grid, DOORSTEPS, prices, inwards=True)
    points = 0.0
    for key, chance in guess_key(sight, rival).items():
        if key is None:
            points += to_door[square]
        else:
            points += chance * (distances(grid, 1 << key, prices, inwards=True)[square] + to_door[key])
    return points / POINTS_A_TURN + player.turns_to_miss


def threats(sight: Sight) -> dict[Seat, float]:
    """Each rival's share of the danger, which halves with every four turns that it lags."""
    if len(sight.rivals) == 1:
        return {sight.rivals[0]: 1.0}
    turns = {rival: rough_turns(sight, rival) for rival in sight.rivals}
    weights = {rival: 0.5 ** ((left - min(turns.values())) / 4) for rival, left in turns.items()}
    return {rival: weight / sum(weights.values()) for rival, weight in weights.items()}
