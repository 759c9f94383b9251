"""The bot that follows the cheapest path, and spends what it has when that clearly pays."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from statistics import fmean

from engine.protocol import Action, Seat
from engine.quartier.bots.knowledge import POINTS_A_TURN, Knowledge, stretches, worth
from engine.quartier.rules.actions import BLOCK, MOVE, ROLL, STAY, zipline_action
from engine.quartier.rules.city import CENTRE, DOORSTEPS, City
from engine.quartier.rules.components import Components
from engine.quartier.rules.paths import POINTS, cheapest_ways, distance, distances
from engine.quartier.rules.terrain import bare_grid
from engine.quartier.views import View
from engine.squares import INDEX, indices_in

# In points of the way still to go.
_SPARE_LADDER_WORTH = 3
_LAST_LADDER_WORTH = 4
_POINTS_CARD_WORTH = 3
_DRAW_WORTHS = -0.9, 1.6
"""The least and the most that a mystery square counts for, whatever the deck."""
_KEY_WORTH = 3
_WIN_WORTH = 100

_ON_THE_KEY = 3.0
"""A block on a key counts for this many on the way to it, since there is no way round."""
_NEARLY_AS_GOOD = 0.3
"""Sites within this share of the best may be taken instead, so that set-ups differ."""


class _CheapestPaths(Knowledge):
    """Measures distance in the points of the cheapest path."""

    def to_go(self) -> Sequence[int]:
        goals = self.doorsteps if self.key is None else 1 << self.key
        return distances(self.terrain.grid, goals, POINTS, inwards=True)

    def rival_to_go(self, rival: Seat) -> float:
        grid, square = self.terrain.grid, INDEX[self.public.pawns[rival]]
        to_door = distances(grid, DOORSTEPS, POINTS, inwards=True)
        return fmean(
            to_door[square] if key is None else distance(grid, square, 1 << key, POINTS) + to_door[key]
            for key in self.possible_keys(rival)
        )


class GreedyBot:
    """The `greedy` level, which is quick enough to play thousands of games for a report."""

    def __init__(self, components: Components, rng: Random) -> None:
        self._components = components
        self._rng = rng
        deck = [worth(components.cards[word]) for word in components.whole_deck()]
        least, most = _DRAW_WORTHS
        self._draw_worth = max(least, min(most, POINTS_A_TURN * fmean(deck or [0])))

    def choose(self, view: View) -> Action:
        if len(view.actions) == 1:
            return view.actions[0]
        known = _CheapestPaths(self._components, view)
        if view.public.phase == "roll":
            return _zipline(known, self._rng) or known.card_to_play() or ROLL
        if view.public.phase == "aim":
            return known.ranked_targets()[0]
        if view.public.phase == "move":
            return self._move(known)
        return self._block(known)

    def _move(self, known: Knowledge) -> Action:
        die, points = known.public.roll or 0, known.public.points or 0
        draw = self._draw_worth if known.seeks_cards and not known.public.tailwind else 0
        left, actions = _best_moves(known, draw, die, points)
        if known.hand and left > -_WIN_WORTH:
            cards = known.playable()
            for card in cards:
                if card.effect == "points":
                    gain = left - _best_moves(known, draw, die, points + card.amount)[0]
                    if gain >= min(card.amount, _POINTS_CARD_WORTH):
                        return f"play {card.id}"
            for card in cards:
                if card.effect == "reroll" and left >= known.to_go()[known.square]:
                    return f"play {card.id}"
            if other_card := known.card_to_play():
                return other_card
        # Always taking the first of equals would favour the seats that travel up the board.
        return known.stay_or_give_way(self._rng) if STAY in actions else self._rng.choice(actions)

    def _block(self, known: Knowledge) -> Action:
        """Puts the tallest block where it is most in the rivals' way, and least in its own."""
        city = known.terrain.city
        traffic: dict[int, float] = defaultdict(float)
        for rival in known.rivals:
            square, keys = INDEX[known.public.pawns[rival]], tuple(known.possible_keys(rival))
            for site, delay in _traffic(city, square, keys, known.doorsteps).items():
                traffic[site] += delay
        own = 0
        for start, goals in stretches(known.square, known.key, known.doorsteps):
            own |= _bare_ways(city, start, goals)
        free = known.block_sites()
        harmless = free & ~own or free
        sites = [site for site in traffic if harmless >> site & 1] or list(indices_in(harmless))
        site = max(sites, key=lambda site: traffic[site] * (1 + _NEARLY_AS_GOOD * self._rng.random()))
        heights = known.block_heights()
        return BLOCK[min(heights) if own >> site & 1 else max(heights)][site]


def _best_moves(known: Knowledge, draw: float, die: int, points: int) -> tuple[float, list[Action]]:
    """Returns the points left after the best moves, and those moves. `draw` values a mystery square."""
    to_go, mysteries = known.to_go(), known.terrain.city.mysteries

    def left(square: int) -> float:
        if CENTRE >> square & 1:
            return -_WIN_WORTH
        if square == known.key:
            return -_KEY_WORTH
        return to_go[square] - draw * (mysteries >> square & 1)

    walks, climbs = known.destinations(die, points)
    ladder = _LAST_LADDER_WORTH if known.me.ladders == 1 else _SPARE_LADDER_WORTH
    options = [(left(square) + ladder, MOVE[square]) for square in indices_in(climbs)]
    if known.public.may_stay:
        options.append((to_go[known.square], STAY))
    options += [(left(square), MOVE[square]) for square in indices_in(walks)]
    least = min(options)[0]
    return least, [action for points_left, action in options if points_left == least]


@lru_cache(maxsize=512)
def _traffic(city: City, square: int, keys: tuple[int | None, ...], doorsteps: int) -> dict[int, float]:
    """Returns how much a block on each white building would hinder a pawn with one of those keys."""
    traffic: dict[int, float] = defaultdict(float)
    for key in keys:
        for start, goals in stretches(square, key, doorsteps):
            for site in indices_in(_bare_ways(city, start, goals) & city.whites):
                traffic[site] += (_ON_THE_KEY if site == key else 1.0) / len(keys)
    return traffic


@lru_cache(maxsize=8192)
def _bare_ways(city: City, start: int, goals: int) -> int:
    """Returns the squares of the cheapest paths in the bare city, which hold for every game in it."""
    return cheapest_ways(bare_grid(city), start, goals, POINTS)


def _zipline(known: Knowledge, rng: Random) -> Action | None:
    """Returns the zipline that shortens the bot's way most, if any does."""
    if known.me.zipline != "held":
        return None
    to_go = known.to_go()
    from_here = distances(known.terrain.grid, 1 << known.square, POINTS, inwards=False)
    lengths = {
        (end, other): 1 + min(from_here[end] + to_go[other], from_here[other] + to_go[end])
        for end, other in known.terrain.free_zipline_sites()
    }
    shortest = min(lengths.values(), default=to_go[known.square])
    if shortest >= to_go[known.square]:
        return None
    return zipline_action(rng.choice([site for site, length in lengths.items() if length == shortest]))
