"""The bot that minimises its expected turns. The coach gives the same advice."""

from functools import cache
from random import Random

from engine.protocol import Action, Advice, Seat
from engine.quartier.actions import BLOCK, ROLL, STAY, plays_of
from engine.quartier.blocking import placements
from engine.quartier.card_play import RivalsToGo, aims, card_to_play, worth
from engine.quartier.components import Components
from engine.quartier.jams import stay_or_give_way
from engine.quartier.outlook import Outlook
from engine.quartier.rivals import rough_turns
from engine.quartier.sight import Sight
from engine.quartier.solver import DOOR_TURNS
from engine.quartier.views import View

_EQUAL = 6
"""Turns that agree to this many decimals are equal."""
_POINTS_HORIZON = 4
"""Extra points are no use at the door, so their card loses its worth over this many turns before."""


class ExpertBot:
    """Plays the coach's first choice."""

    def __init__(self, components: Components, rng: Random) -> None:
        self._components = components
        self._rng = rng

    def choose(self, view: View) -> Action:
        if len(view.actions) == 1:
            return view.actions[0]
        sight = Sight(self._components, view)
        if view.public.phase == "roll":
            return best_card(sight, Outlook(sight)) or ROLL
        if view.public.phase == "aim":
            return aims(sight, rivals_to_go(sight))[0]
        if view.public.phase == "move":
            outlook = Outlook(sight)
            action = ranked_moves(sight, outlook)[0].action
            if action == STAY:
                return stay_or_give_way(sight, outlook.turns(sight.me.ladders), self._rng)
            return action
        best = placements(sight)[0]
        return BLOCK[best.height][best.site]


def ranked_moves(sight: Sight, outlook: Outlook) -> list[Advice]:
    """After the roll, the best first. Spending a card costs the turns that it could have saved later."""
    die, points = sight.public.roll or 0, sight.public.points or 0
    choices = list(outlook.choices(die, points))
    as_it_is, others = min(advice.turns for advice in choices), []
    for card in sight.playable():
        if card.effect == "points":
            turns = outlook.best(die, points + card.amount)
            chances_left = min(1.0, max(0.0, turns - DOOR_TURNS) / _POINTS_HORIZON)
            choices.append(Advice(f"play {card.id}", turns + worth(card) * chances_left))
        elif card.effect == "reroll":
            at_door = outlook.standing(sight.square, sight.me.ladders) == DOOR_TURNS
            choices.append(
                Advice(f"play {card.id}", outlook.after_any_roll() + (0 if at_door else worth(card)))
            )
        else:
            others += plays_of(card, sight.rivals)
    # The other cards leave the move to be made, so the one that pays comes before it.
    first = best_card(sight, outlook) if others and as_it_is else None
    choices = [Advice(action, as_it_is) for action in others if action == first] + choices
    choices += [Advice(action, as_it_is) for action in others if action != first]
    return sorted(choices, key=lambda advice: round(advice.turns, _EQUAL))


def best_card(sight: Sight, outlook: Outlook) -> Action | None:
    return card_to_play(sight, lambda: outlook.turns(sight.me.ladders), rivals_to_go(sight))


def rivals_to_go(sight: Sight) -> RivalsToGo:
    @cache
    def turns(rival: Seat) -> float:
        moving = rough_turns(sight, rival) - (missed := sight.public.players[rival].turns_to_miss)
        return moving and moving + missed

    return turns
