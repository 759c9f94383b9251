"""The turns that a seat can expect still to need after each of its choices."""

from collections.abc import Iterator
from functools import cached_property

from engine.protocol import Action, Advice
from engine.quartier.actions import MOVE, STAY, zipline_action
from engine.quartier.card_play import worth
from engine.quartier.city import CENTRE, Zipline
from engine.quartier.paths import distances
from engine.quartier.position import points_for
from engine.quartier.rivals import POINTS_A_TURN, prices_for
from engine.quartier.sight import Sight
from engine.quartier.solver import Turns, turns_to_go
from engine.quartier.terrain import FACES, Terrain
from engine.squares import indices_in

_ZIPLINES_SOLVED = 3


class Outlook:
    """Asks the solver about one seat's choices."""

    def __init__(self, sight: Sight) -> None:
        self._sight = sight

    def turns(self, ladders: int, terrain: Terrain | None = None) -> Turns:
        return turns_to_go(terrain or self._sight.terrain, self._sight.taken, self._sight.key, ladders)

    def standing(self, square: int, ladders: int) -> float:
        """For the pawn on that square before a roll, with the best zipline still to come if it holds one."""
        return min(self.turns(ladders, terrain)[square] for terrain in self._futures)

    def before_roll(self) -> float:
        sight = self._sight
        if not (sight.me.slowed or sight.public.bonus):
            return self.standing(sight.square, sight.me.ladders)
        return 1 + self.after_any_roll()

    def after_any_roll(self) -> float:
        slowing, bonus = self._sight.me.slowing, self._sight.public.bonus
        return sum(self.best(die, points_for(die, slowing, bonus)) for die in FACES) / len(FACES)

    def best(self, die: int, points: int) -> float:
        return min(advice.turns for advice in self.choices(die, points))

    def choices(self, die: int, points: int) -> Iterator[Advice]:
        """Staying, every move, and the ziplines worth a thought. Of equals, the earlier is preferred."""
        sight = self._sight
        walks, climbs = sight.destinations(die, points)
        if sight.may_stay or not walks:
            yield Advice(STAY, self.standing(sight.square, sight.me.ladders))
        for action, square, ladders in self._landings(walks, climbs):
            yield Advice(action, self._with_card(square, ladders, self.standing(square, ladders)))
        if sight.public.tailwind:
            return
        for site, terrain in self.ziplines.items():
            turns = [
                self._with_card(square, ladders, self.turns(ladders, terrain)[square])
                for _, square, ladders in self._landings(*sight.destinations(die, points, terrain))
            ]
            if sight.may_stay or not turns:
                turns.append(self.turns(sight.me.ladders, terrain)[sight.square])
            yield Advice(zipline_action(site), min(turns))

    @cached_property
    def ziplines(self) -> dict[Zipline, Terrain]:
        """The few sites that look best at a glance, since each takes a solution of its own."""
        sight = self._sight
        if sight.me.zipline != "held":
            return {}
        to_go = self.turns(sight.me.ladders)
        there = distances(sight.terrain.grid, 1 << sight.square, prices_for(0), inwards=False)
        glances = sorted(
            ((there[near] + 1) / POINTS_A_TURN + to_go[far], site)
            for site in sight.terrain.free_zipline_sites()
            for near, far in (site, site[::-1])
            if to_go[far] < to_go[near] and to_go[far] < to_go[sight.square]
        )
        return {site: sight.terrain.with_zipline(site) for _, site in glances[:_ZIPLINES_SOLVED]}

    @cached_property
    def _futures(self) -> list[Terrain]:
        return [self._sight.terrain, *self.ziplines.values()]

    def _landings(self, walks: int, climbs: int) -> Iterator[tuple[Action, int, int]]:
        for squares, spent in ((walks, 0), (climbs, 1)):
            for square in indices_in(squares):
                yield MOVE[square], square, self._sight.me.ladders - spent

    def _with_card(self, square: int, ladders: int, turns: float) -> float:
        sight = self._sight
        if CENTRE >> square & 1:
            return 0.0
        if sight.terrain.city.mysteries >> square & 1 and not sight.public.tailwind and sight.seeks_cards:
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
