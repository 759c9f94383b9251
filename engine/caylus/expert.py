"""The bot that plays each promising action out to the end of the round, and judges where that leaves it."""

from collections.abc import Sequence
from random import Random

from engine.caylus.greedy import Judge
from engine.caylus.legal import PASS, SKIP, legal_actions
from engine.caylus.outlook import outlook
from engine.caylus.play import play
from engine.caylus.position import Position, unseen
from engine.caylus.rules import Rules
from engine.caylus.scoring import final_scores
from engine.caylus.state import CaylusView
from engine.protocol import Action, Seat

_CANDIDATES = 8
_GUESSES = 6
"""At the rivals' hands and the coming draws."""
_EFFORT = 5000
"""The engine has no clock, so thinking is bounded by a count of the actions weighed."""
_EFFORT_A_MOVE = 4
"""Playing an action takes about as long as weighing this many."""
_LAST_TOKENS = 4
"""With so few left, the game is played out to its end."""
_WIN = 3


class ExpertBot:
    """The `expert` level, which looks ahead with a guess at the hidden cards."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._rules = rules
        self._rng = rng

    def choose(self, view: CaylusView) -> Action:
        assert view.seat, "A bot needs a seat's view."
        if len(view.actions) == 1:
            return view.actions[0]
        position = self._guess(view)
        totals = dict.fromkeys(_candidates(position, view.actions), 0.0)
        # Once everyone has passed, no hand matters until the next round.
        hands_matter = position.phase in ("mulligan", "actions") or position.tokens_left <= _LAST_TOKENS
        effort = 0
        for guess in range(1, (_GUESSES if hands_matter else 1) + 1):
            # Every action meets the same luck, so that a few guesses are enough to compare them.
            luck = self._rng.getrandbits(32)
            for action in totals:
                end, spent = _play_out(position, action, Random(luck), _EFFORT // len(totals))
                totals[action] += _lead(end, view.seat)
                effort += spent
            if effort + effort / guess > _EFFORT:
                break
            position = self._guess(view)
        return max(totals, key=totals.__getitem__)

    def _guess(self, view: CaylusView) -> Position:
        """The position, with each rival holding some of the cards that they have not shown."""
        assert view.private
        hands = {
            seat: view.private.hand
            if seat == view.seat
            else tuple(self._rng.sample(unseen(self._rules, view.public, seat), player.hand_size))
            for seat, player in view.public.players.items()
        }
        return Position.imagined(self._rules, view.public, hands)


def _candidates(position: Position, actions: Sequence[Action]) -> list[Action]:
    """The actions that look best at once, each card with its cheapest payment, and doing nothing."""
    best_ways: dict[tuple[str, ...], Action] = {}
    for action in sorted(actions, key=Judge(position).worth, reverse=True):
        best_ways.setdefault(tuple(action.split()[:2]), action)
    ranked = list(best_ways.values())
    return ranked[:_CANDIDATES] + [action for action in ranked[_CANDIDATES:] if action in (PASS, SKIP)]


def _play_out(start: Position, action: Action, luck: Random, limit: int) -> tuple[Position, int]:
    """Where the action leads if everyone then plays greedily, and the effort that it took to find out."""
    to_the_end = start.tokens_left <= _LAST_TOKENS
    last_round = max(start.round, 1)
    position, _ = play(start, action)
    effort = _EFFORT_A_MOVE
    while position.phase != "over" and (to_the_end or position.round <= last_round) and effort < 2 * limit:
        actions = legal_actions(position)
        position, _ = play(
            position, luck.choice(actions) if position.draws else Judge(position).best(actions)
        )
        effort += len(actions) + _EFFORT_A_MOVE
    return position, effort


def _lead(position: Position, seat: Seat) -> float:
    """How far the seat is ahead of its best rival."""
    if position.phase != "over":
        rivals = (outlook(position, rival) for rival in position.players if rival != seat)
        return outlook(position, seat) - max(rivals)
    scores = final_scores(position.players)
    lead = scores.pop(seat) - max(scores.values())
    return lead + (_WIN if lead >= 0 else -_WIN)
