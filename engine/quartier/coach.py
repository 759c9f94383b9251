"""The expert's reasoning, as advice to a player."""

from collections.abc import Sequence

from engine.protocol import Action, Advice
from engine.quartier.actions import BLOCK, ROLL, zipline_action
from engine.quartier.blocking import placements
from engine.quartier.card_play import aims
from engine.quartier.components import Components
from engine.quartier.expert import best_card, ranked_moves, rivals_to_go
from engine.quartier.outlook import Outlook
from engine.quartier.review import review
from engine.quartier.sight import Sight
from engine.quartier.state import State
from engine.quartier.views import Review, View

_BLOCKS_SOLVED = 5


class RaceCoach:
    """Advises a seat, and reviews a finished race."""

    def __init__(self, components: Components, start: State) -> None:
        self._components = components
        self._start = start

    def advise(self, view: View) -> Sequence[Advice]:
        """Every move and card. Of blocks and ziplines only the best few, since each changes the city."""
        if not view.actions:
            return []
        sight = Sight(self._components, view)
        outlook = Outlook(sight)
        if view.public.phase == "move":
            return ranked_moves(sight, outlook)
        if view.public.phase == "aim":
            turns = outlook.standing(sight.square, sight.me.ladders)
            return [Advice(action, turns) for action in aims(sight, rivals_to_go(sight))]
        return _before_roll(sight, outlook) if view.public.phase == "roll" else _blocks(sight, outlook)

    def review(self, actions: Sequence[Action]) -> Review:
        return review(self._start, actions)


def _before_roll(sight: Sight, outlook: Outlook) -> list[Advice]:
    """A card is ranked, but its effect is not counted in the turns. A zipline can wait for the die."""
    turns, ladders = outlook.before_roll(), sight.me.ladders
    cards = [action for action in sight.actions if action.startswith("play")]
    actions = dict.fromkeys([best_card(sight, outlook) or ROLL, ROLL, *cards])
    slowing = turns - outlook.standing(sight.square, ladders)
    ziplines = [
        Advice(zipline_action(site), outlook.turns(ladders, terrain)[sight.square] + slowing)
        for site, terrain in outlook.ziplines.items()
    ]
    return [Advice(action, turns) for action in actions] + sorted(ziplines, key=lambda advice: advice.turns)


def _blocks(sight: Sight, outlook: Outlook) -> list[Advice]:
    """In the order of their harm to the rivals, less their harm to the player."""
    return [
        Advice(
            BLOCK[height][site],
            outlook.turns(sight.me.ladders, sight.terrain.with_block(site, height))[sight.square],
        )
        for _, site, height in placements(sight)[:_BLOCKS_SOLVED]
    ]
