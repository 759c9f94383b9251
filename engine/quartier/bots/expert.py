"""The bot that minimises its expected turns. The coach gives the same advice."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from random import Random
from typing import NamedTuple

from engine.protocol import Action, Advice, Seat
from engine.quartier.bots.knowledge import (
    POINTS_A_TURN,
    Knowledge,
    guess_key,
    prices_for,
    rough_turns,
    stretches,
    threat_shares,
)
from engine.quartier.bots.solver import DOOR_TURNS, Turns, turns_to_go
from engine.quartier.bots.tactics import RivalsToGo, card_to_play, ranked_targets, stay_or_give_way, worth
from engine.quartier.rules.actions import BLOCK, MOVE, ROLL, STAY, plays_of, zipline_action
from engine.quartier.rules.city import CENTRE, Zipline
from engine.quartier.rules.components import Components
from engine.quartier.rules.paths import UNREACHABLE, cheapest_ways, distance, distances
from engine.quartier.rules.position import points_for
from engine.quartier.rules.terrain import FACES, Grid, Terrain
from engine.quartier.views import View
from engine.squares import INDEX, indices_in

_ZIPLINES_SOLVED = 3

_EQUAL = 6
"""Turns that agree to this many decimals are equal."""
_POINTS_HORIZON = 4
"""Extra points are no use at the door, so their card loses its worth over this many turns before."""

_UNLIKELY = 0.02


class Forecast:
    """Asks the solver about one seat's choices."""

    def __init__(self, known: Knowledge) -> None:
        self._sight = known

    def turns(self, ladders: int, terrain: Terrain | None = None) -> Turns:
        return turns_to_go(terrain or self._sight.terrain, self._sight.taken, self._sight.key, ladders)

    def turns_from(self, square: int, ladders: int) -> float:
        """Returns the expected turns from a square before a roll, with the best use of a held zipline."""
        return min(self.turns(ladders, terrain)[square] for terrain in self._futures)

    def before_roll(self) -> float:
        known = self._sight
        if not (known.me.slowed or known.public.bonus):
            return self.turns_from(known.square, known.me.ladders)
        return 1 + self.after_any_roll()

    def after_any_roll(self) -> float:
        slowing, bonus = self._sight.me.slowing, self._sight.public.bonus
        return sum(self.best(die, points_for(die, slowing, bonus)) for die in FACES) / len(FACES)

    def best(self, die: int, points: int) -> float:
        return min(advice.turns for advice in self.choices(die, points))

    def choices(self, die: int, points: int) -> Iterator[Advice]:
        """Yields staying, every move and the promising ziplines. Of equals, the earlier is preferred."""
        known = self._sight
        walks, climbs = known.destinations(die, points)
        if known.may_stay or not walks:
            yield Advice(STAY, self.turns_from(known.square, known.me.ladders))
        for action, square, ladders in self._landings(walks, climbs):
            yield Advice(action, self._with_card(square, ladders, self.turns_from(square, ladders)))
        if known.public.tailwind:
            return
        for site, terrain in self.ziplines.items():
            turns = [
                self._with_card(square, ladders, self.turns(ladders, terrain)[square])
                for _, square, ladders in self._landings(*known.destinations(die, points, terrain))
            ]
            if known.may_stay or not turns:
                turns.append(self.turns(known.me.ladders, terrain)[known.square])
            yield Advice(zipline_action(site), min(turns))

    @cached_property
    def ziplines(self) -> dict[Zipline, Terrain]:
        """The few most promising zipline sites, each with its terrain. Solving them all would be slow."""
        known = self._sight
        if known.me.zipline != "held":
            return {}
        to_go = self.turns(known.me.ladders)
        there = distances(known.terrain.grid, 1 << known.square, prices_for(0), inwards=False)
        estimates = sorted(
            ((there[near] + 1) / POINTS_A_TURN + to_go[far], site)
            for site in known.terrain.free_zipline_sites()
            for near, far in (site, site[::-1])
            if to_go[far] < to_go[near] and to_go[far] < to_go[known.square]
        )
        return {site: known.terrain.with_zipline(site) for _, site in estimates[:_ZIPLINES_SOLVED]}

    @cached_property
    def _futures(self) -> list[Terrain]:
        return [self._sight.terrain, *self.ziplines.values()]

    def _landings(self, walks: int, climbs: int) -> Iterator[tuple[Action, int, int]]:
        for squares, spent in ((walks, 0), (climbs, 1)):
            for square in indices_in(squares):
                yield MOVE[square], square, self._sight.me.ladders - spent

    def _with_card(self, square: int, ladders: int, turns: float) -> float:
        known = self._sight
        if CENTRE >> square & 1:
            return 0.0
        if known.terrain.city.mysteries >> square & 1 and not known.public.tailwind and known.seeks_cards:
            return turns - self._draw_worth[ladders > 0]
        return turns

    @cached_property
    def _draw_worth(self) -> tuple[float, float]:
        """The mean worth of the cards not yet seen: to a player with no ladder to lose, and with one."""
        unseen = [self._sight.cards[word] for word in self._sight.unseen_cards().elements()]
        count, total = len(unseen) or 1, sum(map(worth, unseen))
        harmless = sum(worth(card) for card in unseen if card.amount < 0 and card.target == "self")
        # A draw worth a whole turn would keep a pawn circling the mystery squares.
        return min(0.9, (total - harmless) / count), min(0.9, total / count)


class ExpertBot:
    """Plays the coach's first choice."""

    def __init__(self, components: Components, rng: Random) -> None:
        self._components = components
        self._rng = rng

    def choose(self, view: View) -> Action:
        if len(view.actions) == 1:
            return view.actions[0]
        known = Knowledge(self._components, view)
        if view.public.phase == "roll":
            return best_card(known, Forecast(known)) or ROLL
        if view.public.phase == "aim":
            return ranked_targets(known, rivals_to_go(known))[0]
        if view.public.phase == "move":
            forecast = Forecast(known)
            action = ranked_moves(known, forecast)[0].action
            if action == STAY:
                return stay_or_give_way(known, forecast.turns(known.me.ladders), self._rng)
            return action
        best = placements(known)[0]
        return BLOCK[best.height][best.site]


def ranked_moves(known: Knowledge, forecast: Forecast) -> list[Advice]:
    """Ranks the choices after a roll. Spending a card costs the turns that it could have saved later."""
    die, points = known.public.roll or 0, known.public.points or 0
    choices = list(forecast.choices(die, points))
    as_it_is, others = min(advice.turns for advice in choices), []
    for card in known.playable():
        if card.effect == "points":
            turns = forecast.best(die, points + card.amount)
            chances_left = min(1.0, max(0.0, turns - DOOR_TURNS) / _POINTS_HORIZON)
            choices.append(Advice(f"play {card.id}", turns + worth(card) * chances_left))
        elif card.effect == "reroll":
            at_door = forecast.turns_from(known.square, known.me.ladders) == DOOR_TURNS
            choices.append(
                Advice(f"play {card.id}", forecast.after_any_roll() + (0 if at_door else worth(card)))
            )
        else:
            others += plays_of(card, known.rivals)
    # The other cards leave the move to be made, so the one that pays comes before it.
    first = best_card(known, forecast) if others and as_it_is else None
    choices = [Advice(action, as_it_is) for action in others if action == first] + choices
    choices += [Advice(action, as_it_is) for action in others if action != first]
    return sorted(choices, key=lambda advice: round(advice.turns, _EQUAL))


def best_card(known: Knowledge, forecast: Forecast) -> Action | None:
    return card_to_play(known, lambda: forecast.turns(known.me.ladders), rivals_to_go(known))


def rivals_to_go(known: Knowledge) -> RivalsToGo:
    @cache
    def turns(rival: Seat) -> float:
        moving = rough_turns(known, rival) - (missed := known.public.players[rival].turns_to_miss)
        return moving and moving + missed

    return turns


class Placement(NamedTuple):
    """A site and a height for a block, and what its owner gains by them."""

    gain: float
    """Roughly, the turns that the rivals lose less those that the player loses."""
    site: int
    height: int


def placements(known: Knowledge) -> list[Placement]:
    """Returns every legal block, the best first."""
    gains: dict[tuple[int, int], float] = defaultdict(float)
    heights, sites = set(known.block_heights()), known.block_sites()

    def add_delays(square: int, key: int | None, ladders: int, weight: float) -> None:
        grid, prices = known.terrain.grid, prices_for(ladders)
        for start, goals in stretches(square, key, known.doorsteps):
            direct = distance(grid, start, goals, prices)
            for site in indices_in(cheapest_ways(grid, start, goals, prices) & sites):
                around = (
                    UNREACHABLE
                    if goals == 1 << site
                    else distance(_without_square(grid, site), start, goals, prices)
                )
                for height in heights:
                    gains[site, height] += (
                        weight * min(around - direct, prices[height - 1] - 1) / POINTS_A_TURN
                    )

    add_delays(known.square, known.key, known.me.ladders, -1)
    for rival, threat in threat_shares(known).items():
        square, ladders = INDEX[known.public.pawns[rival]], known.public.players[rival].ladders
        for key, chance in guess_key(known, rival).items():
            if threat * chance > _UNLIKELY:
                add_delays(square, key, ladders, threat * chance)

    found = [Placement(gains[site, height], site, height) for site in indices_in(sites) for height in heights]
    return sorted(found, key=lambda placement: (-placement.gain, placement.height))


def _without_square(grid: Grid, square: int) -> Grid:
    """Returns the grid with a square closed. Its `exits` are unchanged, so it suits only `distance`."""
    return grid._replace(buildings=grid.buildings ^ 1 << square)
