"""The bot that follows the cheapest path, and spends what it has when that clearly pays."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from engine.protocol import Action, Seat
from engine.quartier.actions import BLOCK, MOVE, ROLL, STAY, zipline_action
from engine.quartier.city import CENTRE, DOORSTEPS
from engine.quartier.components import Components
from engine.quartier.jams import stay_or_give_way
from engine.quartier.paths import POINTS, cheapest_ways, distance, distances
from engine.quartier.position import BOOST
from engine.quartier.sight import Sight
from engine.quartier.views import View
from engine.squares import INDEX, indices_in

# In points of the way still to go.
_SPARE_LADDER_WORTH = 3
_LAST_LADDER_WORTH = 4
_BOOSTER_WORTH = 2
_MYSTERY_WORTH = 0.5
_KEY_WORTH = 3
_WIN_WORTH = 100


class GreedyBot:
    def __init__(self, components: Components, rng: Random) -> None:
        self._components = components
        self._rng = rng

    def choose(self, view: View) -> Action:
        if len(view.actions) == 1:
            return view.actions[0]
        sight = Sight(self._components, view)
        if view.public.phase == "roll":
            return _zipline(sight) or _attack(sight) or ROLL
        if view.public.phase == "move":
            return self._move(sight)
        return self._block(sight)

    def _move(self, sight: Sight) -> Action:
        die, points = sight.public.roll or 0, sight.public.points or 0
        to_go = _to_go(sight)
        left, action = _best_move(sight, to_go, die, points)
        if (
            sight.can("play booster")
            and _best_move(sight, to_go, die, points + BOOST)[0] <= left - _BOOSTER_WORTH
        ):
            return "play booster"
        if sight.can("play hack") and left >= to_go[sight.square]:
            return "play hack"
        return stay_or_give_way(sight, to_go, self._rng) if action == STAY else action

    def _block(self, sight: Sight) -> Action:
        """The tallest block, where it lies most in the rivals' way and least in its own."""
        traffic: Counter[int] = Counter()
        for rival in sight.rivals:
            keys = sight.possible_keys(rival)
            for key in keys:
                ways = _ways(sight, INDEX[sight.public.pawns[rival]], key)
                traffic.update(dict.fromkeys(indices_in(ways), 1 / len(keys)))
        own = _ways(sight, sight.square, sight.key)
        sites = list(indices_in(sight.block_sites()))
        self._rng.shuffle(sites)
        site = max(sites, key=lambda site: (not own >> site & 1, traffic[site]))
        heights = sight.block_heights()
        return BLOCK[min(heights) if own >> site & 1 else max(heights)][site]


def _to_go(sight: Sight) -> Sequence[int]:
    goals = sight.doorsteps if sight.key is None else 1 << sight.key
    return distances(sight.terrain.grid, goals, POINTS, inwards=True)


def _best_move(sight: Sight, to_go: Sequence[int], die: int, points: int) -> tuple[float, Action]:
    """The points left after the best move, and that move."""

    def left(square: int) -> float:
        if CENTRE >> square & 1:
            return -_WIN_WORTH
        if square == sight.key:
            return -_KEY_WORTH
        return to_go[square] - _MYSTERY_WORTH * (sight.terrain.city.mysteries >> square & 1)

    walks, climbs = sight.destinations(die, points)
    ladder = _LAST_LADDER_WORTH if sight.me.ladders == 1 else _SPARE_LADDER_WORTH
    options = [(left(square) + ladder, MOVE[square]) for square in indices_in(climbs)]
    if sight.public.may_stay:
        options.append((to_go[sight.square], STAY))
    options += [(left(square), MOVE[square]) for square in indices_in(walks)]
    return min(options, key=lambda option: option[0])


def _ways(sight: Sight, square: int, key: int | None) -> int:
    ways = 0
    for start, goals in sight.legs(square, key):
        ways |= cheapest_ways(sight.terrain.grid, start, goals, POINTS)
    return ways


def _zipline(sight: Sight) -> Action | None:
    """At the site that shortens its way most, if any does."""
    if sight.me.zipline != "held":
        return None
    to_go = _to_go(sight)
    from_here = distances(sight.terrain.grid, 1 << sight.square, POINTS, inwards=False)
    shortest, action = to_go[sight.square], None
    for end, other in sight.terrain.free_zipline_sites():
        length = 1 + min(from_here[end] + to_go[other], from_here[other] + to_go[end])
        if length < shortest:
            shortest, action = length, zipline_action((end, other))
    return action


def _attack(sight: Sight) -> Action | None:
    """A card against the leading rival. A jammer is wasted on one who waits at the door."""
    if not sight.cards:
        return None
    leader = min(sight.rivals, key=lambda rival: _rival_to_go(sight, rival))
    player = sight.public.players[leader]
    if sight.can(f"play blackout {leader}") and not player.misses_turn:
        return f"play blackout {leader}"
    if sight.can(f"play jammer {leader}") and not player.slowed and _rival_to_go(sight, leader):
        return f"play jammer {leader}"
    return None


def _rival_to_go(sight: Sight, rival: Seat) -> float:
    grid, square = sight.terrain.grid, INDEX[sight.public.pawns[rival]]
    to_door = distances(grid, DOORSTEPS, POINTS, inwards=True)
    keys = sight.possible_keys(rival)
    lengths = [
        to_door[square] if key is None else distance(grid, square, 1 << key, POINTS) + to_door[key]
        for key in keys
    ]
    return sum(lengths) / len(keys)
