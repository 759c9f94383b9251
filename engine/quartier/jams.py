"""Two pawns can each stand on the only square that the other wants. One of them has to give way."""

from collections.abc import Sequence
from random import Random

from engine.protocol import Action
from engine.quartier.actions import MOVE, STAY
from engine.quartier.sight import Sight
from engine.quartier.terrain import FACES
from engine.squares import INDEX, indices_in

# Below certainty, so that two bots do not give way to each other for ever.
_COURTESY = 0.25


def stay_or_give_way(sight: Sight, to_go: Sequence[float], rng: Random) -> Action:
    """For a bot that would stay: now and then a side step, if no roll could bring it on."""
    waits_for_six = sight.key is None and sight.doorsteps >> sight.square & 1
    if waits_for_six or not sight.public.moves:
        return STAY
    for die in FACES:
        if any(to_go[square] < to_go[sight.square] for square in indices_in(sight.destinations(die, die)[0])):
            return STAY
    return MOVE[INDEX[rng.choice(sight.public.moves)]] if rng.random() < _COURTESY else STAY
