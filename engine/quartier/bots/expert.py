"""The bot that minimises its expected turns. The coach gives the same advice."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from math import exp
from random import Random

from engine.protocol import Action, Advice, Seat
from engine.quartier.bots.knowledge import POINTS_A_TURN, Knowledge, stretches, worth
from engine.quartier.bots.solver import Turns, turns_at_door, turns_to_go
from engine.quartier.rules.actions import BLOCK, MOVE, ROLL, STAY, plays_of, zipline_action
from engine.quartier.rules.city import CENTRE, DOORSTEPS, Zipline
from engine.quartier.rules.components import Components
from engine.quartier.rules.paths import UNREACHABLE, cheapest_ways, distance, distances
from engine.quartier.rules.position import points_for
from engine.quartier.rules.terrain import FACES, Terrain
from engine.quartier.views import View
from engine.squares import CORNERS, INDEX, indices_in

_ZIPLINES_SOLVED = 3

_EQUAL = 6
"""Turns that agree to this many decimals are equal."""
_POINTS_HORIZON = 4
"""Extra points are no use at the door, so their card loses its worth over this many turns before."""

_UNLIKELY = 0.02

# Tall buildings cost more than their height, as few faces of the die can pay for them. A ladder caps that.
_ON_FOOT = (1, 2, 4, 6, 10, 17)
_WITH_LADDER = (1, 2, 4, 6, 8, 9)
_DETOUR_DOUBT = 3.0
"""A key becomes e times less likely with each detour of this many points."""


class Forecast(Knowledge):
    """Measures distance in expected turns: the seat's own by the solver, and a rival's roughly."""

    def to_go(self) -> Turns:
        return self.turns(self.me.ladders)

    def rival_to_go(self, rival: Seat) -> float:
        """Counts missed turns too, except for a rival who is at the door."""
        turns = self._rough_turns[rival]
        return turns if turns > self.public.players[rival].turns_to_miss else 0

    def turns(self, ladders: int, terrain: Terrain | None = None) -> Turns:
        return turns_to_go(terrain or self.terrain, self.taken, self.key, ladders, self._at_door)

    @cached_property
    def _at_door(self) -> float:
        return turns_at_door(self.me.door, self.public.door_eases)

    def turns_from(self, square: int, ladders: int) -> float:
        """Returns the expected turns from a square before a roll, with the best use of a held zipline."""
        return min(self.turns(ladders, terrain)[square] for terrain in self._futures)

    def after_any_roll(self) -> float:
        if self.waits_at_door:
            return self._at_door - 1
        slowing, bonus = self.me.slowing, self.public.bonus
        return sum(self.best(die, points_for(die, slowing, bonus)) for die in FACES) / len(FACES)

    def best(self, die: int, points: int) -> float:
        return min(advice.turns for advice in self.choices(die, points))

    def choices(self, die: int, points: int) -> Iterator[Advice]:
        """Yields staying, every move and the promising ziplines. Of equals, the earlier is preferred."""
        walks, climbs = self.destinations(die, points)
        if self._may_stay or not walks:
            yield Advice(STAY, self.turns_from(self.square, self.me.ladders))
        for action, square, ladders in self._landings(walks, climbs):
            yield Advice(action, self._with_card(square, ladders, self.turns_from(square, ladders)))
        if self.public.tailwind:
            return
        for site, terrain in self.ziplines.items():
            turns = [
                self._with_card(square, ladders, self.turns(ladders, terrain)[square])
                for _, square, ladders in self._landings(*self.destinations(die, points, terrain))
            ]
            if self._may_stay or not turns:
                turns.append(self.turns(self.me.ladders, terrain)[self.square])
            yield Advice(zipline_action(site), min(turns))

    def ranked_moves(self) -> list[Advice]:
        """Ranks the choices after a roll. Spending a card costs the turns that it could have saved later."""
        die, points = self.public.roll or 0, self.public.points or 0
        choices = list(self.choices(die, points))
        as_it_is, others = min(advice.turns for advice in choices), []
        for card in self.playable():
            if card.effect == "points":
                turns = self.best(die, points + card.amount)
                chances_left = min(1.0, max(0.0, turns - self._at_door) / _POINTS_HORIZON)
                choices.append(Advice(f"play {card.id}", turns + worth(card) * chances_left))
            elif card.effect == "reroll":
                turns = self.after_any_roll() + (0 if self.waits_at_door else worth(card))
                choices.append(Advice(f"play {card.id}", turns))
            else:
                others += plays_of(card, self.rivals)
        # The other cards leave the move to be made, so the one that pays comes before it.
        first = self.card_to_play() if others and as_it_is else None
        choices = [Advice(action, as_it_is) for action in others if action == first] + choices
        choices += [Advice(action, as_it_is) for action in others if action != first]
        return sorted(choices, key=lambda advice: round(advice.turns, _EQUAL))

    @cached_property
    def ziplines(self) -> dict[Zipline, Terrain]:
        """The few most promising zipline sites, each with its terrain. Solving them all would be slow."""
        if self.me.zipline != "held":
            return {}
        to_go = self.to_go()
        there = distances(self.terrain.grid, 1 << self.square, _ON_FOOT, inwards=False)
        estimates = sorted(
            ((there[near] + 1) / POINTS_A_TURN + to_go[far], site)
            for site in self.terrain.free_zipline_sites()
            for near, far in (site, site[::-1])
            if to_go[far] < to_go[near] and to_go[far] < to_go[self.square]
        )
        return {site: self.terrain.with_zipline(site) for _, site in estimates[:_ZIPLINES_SOLVED]}

    @cached_property
    def _futures(self) -> list[Terrain]:
        return [self.terrain, *self.ziplines.values()]

    def _landings(self, walks: int, climbs: int) -> Iterator[tuple[Action, int, int]]:
        for squares, spent in ((walks, 0), (climbs, 1)):
            for square in indices_in(squares):
                yield MOVE[square], square, self.me.ladders - spent

    def _with_card(self, square: int, ladders: int, turns: float) -> float:
        if CENTRE >> square & 1:
            return 0.0
        if self.terrain.city.mysteries >> square & 1 and not self.public.tailwind and self.seeks_cards:
            return turns - self._draw_worth[ladders > 0]
        return turns

    @cached_property
    def _draw_worth(self) -> tuple[float, float]:
        """The mean worth of the cards not yet seen: to a player with no ladder to lose, and with one."""
        words = Counter(self.public.discards)
        if self.public.deck:
            words = Counter(self.deck) - words - Counter(self.hand)
        unseen = [self.cards[word] for word in words.elements()]
        count, total = len(unseen) or 1, sum(map(worth, unseen))
        harmless = sum(worth(card) for card in unseen if card.amount < 0 and card.target == "self")
        # A draw worth a whole turn would keep a pawn circling the mystery squares.
        return min(0.9, (total - harmless) / count), min(0.9, total / count)

    @cached_property
    def _may_stay(self) -> bool:
        """Whether the pawn may stay where it is, whatever the die shows."""
        here, players = self.public.pawns[self.seat], self.public.players
        return not any(here in self.missions[rival] and not players[rival].found for rival in self.rivals)

    def ranked_blocks(self) -> list[tuple[int, int]]:
        """Ranks every legal site and height by the turns that the rivals lose, less those of the player."""
        gains: dict[tuple[int, int], float] = defaultdict(float)
        grid, heights, sites = self.terrain.grid, set(self.block_heights()), self.block_sites()

        def add_delays(square: int, key: int | None, ladders: int, weight: float) -> None:
            prices = _WITH_LADDER if ladders else _ON_FOOT
            for start, goals in stretches(square, key, self.doorsteps):
                direct = distance(grid, start, goals, prices)
                for site in indices_in(cheapest_ways(grid, start, goals, prices) & sites):
                    # This leaves the grid's `exits` as they were, so it suits only `distance`.
                    closed = grid._replace(buildings=grid.buildings ^ 1 << site)
                    around = UNREACHABLE if goals == 1 << site else distance(closed, start, goals, prices)
                    for height in heights:
                        delay = min(around - direct, prices[height - 1] - 1)
                        gains[site, height] += weight * delay / POINTS_A_TURN

        add_delays(self.square, self.key, self.me.ladders, -1)
        for rival, threat in self._threats().items():
            square, ladders = INDEX[self.public.pawns[rival]], self.public.players[rival].ladders
            for key, chance in self._guess_key(rival).items():
                if threat * chance > _UNLIKELY:
                    add_delays(square, key, ladders, threat * chance)

        blocks = [(site, height) for height in sorted(heights) for site in indices_in(sites)]
        return sorted(blocks, key=lambda block: -gains[block])

    def _threats(self) -> dict[Seat, float]:
        """Returns each rival's share of the danger, which halves with every four turns that it lags."""
        if len(self.rivals) == 1:
            return {self.rivals[0]: 1.0}
        least = min(self._rough_turns.values())
        weights = {rival: 0.5 ** ((left - least) / 4) for rival, left in self._rough_turns.items()}
        return {rival: weight / sum(weights.values()) for rival, weight in weights.items()}

    def _guess_key(self, rival: Seat) -> dict[int | None, float]:
        """Returns the chance of each key that a rival may have, from how its moves have led towards it."""
        corner, square = INDEX[CORNERS[rival]], INDEX[self.public.pawns[rival]]
        weights: dict[int | None, float] = {}
        for key in self.possible_keys(rival):
            if key is None:
                return {None: 1.0}
            to_key = distances(self.terrain.grid, 1 << key, _WITH_LADDER, inwards=True)
            weights[key] = exp((to_key[corner] - to_key[square]) / _DETOUR_DOUBT)
        total = sum(weights.values())
        return {key: weight / total for key, weight in weights.items()}

    @cached_property
    def _rough_turns(self) -> dict[Seat, float]:
        """An estimate of the turns that each rival needs to reach the door."""
        turns = {}
        for rival in self.rivals:
            player, square = self.public.players[rival], INDEX[self.public.pawns[rival]]
            prices, points = _WITH_LADDER if player.ladders else _ON_FOOT, 0.0
            for key, chance in self._guess_key(rival).items():
                points += chance * sum(
                    distances(self.terrain.grid, goals, prices, inwards=True)[start]
                    for start, goals in stretches(square, key, DOORSTEPS)
                )
            turns[rival] = points / POINTS_A_TURN + player.turns_to_miss
        return turns


class ExpertBot:
    """Plays the coach's first choice."""

    def __init__(self, components: Components, rng: Random) -> None:
        self._components = components
        self._rng = rng

    def choose(self, view: View) -> Action:
        if len(view.actions) == 1:
            return view.actions[0]
        forecast = Forecast(self._components, view)
        if view.public.phase == "roll":
            return forecast.card_to_play() or ROLL
        if view.public.phase == "aim":
            return forecast.ranked_targets()[0]
        if view.public.phase == "move":
            action = forecast.ranked_moves()[0].action
            return forecast.stay_or_give_way(self._rng) if action == STAY else action
        site, height = forecast.ranked_blocks()[0]
        return BLOCK[height][site]
