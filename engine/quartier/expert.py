"""The bot that minimises its expected turns. The coach gives the same advice."""

from random import Random

from engine.protocol import Action, Advice
from engine.quartier.actions import BLOCK, ROLL, STAY
from engine.quartier.blocking import placements
from engine.quartier.components import Components
from engine.quartier.jams import stay_or_give_way
from engine.quartier.outlook import CARD_WORTH, Outlook
from engine.quartier.position import BOOST
from engine.quartier.rivals import rough_turns, threats
from engine.quartier.sight import Sight
from engine.quartier.solver import DOOR_TURNS
from engine.quartier.views import View

_EQUAL = 6
"""Turns that agree to this many decimals are equal."""
_BOOSTER_HORIZON = 4
"""A booster is no use at the door, so it loses its worth over this many turns before."""


class ExpertBot:
    def __init__(self, components: Components, rng: Random) -> None:
        self._components = components
        self._rng = rng

    def choose(self, view: View) -> Action:
        if len(view.actions) == 1:
            return view.actions[0]
        sight = Sight(self._components, view)
        if view.public.phase == "roll":
            return best_attack(sight) or ROLL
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
    if sight.can("play booster"):
        turns = outlook.best(die, points + BOOST)
        chances_left = min(1.0, max(0.0, turns - DOOR_TURNS) / _BOOSTER_HORIZON)
        choices.append(Advice("play booster", turns + CARD_WORTH["booster"] * chances_left))
    if sight.can("play hack"):
        at_door = outlook.standing(sight.square, sight.me.ladders) == DOOR_TURNS
        choices.append(Advice("play hack", outlook.after_any_roll() + (0 if at_door else CARD_WORTH["hack"])))
    return sorted(choices, key=lambda advice: round(advice.turns, _EQUAL))


def best_attack(sight: Sight) -> Action | None:
    """Before the roll: a card against the most dangerous rival that it would still delay."""
    if not sight.cards:
        return None
    danger = threats(sight)
    rival = max(danger, key=lambda seat: danger[seat])
    player = sight.public.players[rival]
    if (
        sight.can(f"play jammer {rival}")
        and not player.slowed
        and rough_turns(sight, rival) > player.misses_turn
    ):
        return f"play jammer {rival}"
    if sight.can(f"play blackout {rival}") and not player.misses_turn:
        return f"play blackout {rival}"
    return None
