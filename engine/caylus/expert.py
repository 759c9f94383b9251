"""The bot that plays each promising action out to the end of the round, and judges the result."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from engine.caylus.actions import PASS, SKIP, legal_actions
from engine.caylus.cubes import Cubes, count, quote
from engine.caylus.greedy import Judge
from engine.caylus.play import play
from engine.caylus.position import Position, cubes_of, hidden_cards
from engine.caylus.rules import AMOUNTS, Rules, final_scores
from engine.caylus.views import Building, CaylusView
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

# What things are worth, in points, while there is time to use them.
_FIRST_CUBE = 1.05
_EACH_FURTHER_CUBE = 0.1
_GOLD = 2.3
_DENIER = 0.6
_CARD = 0.35
_RENT_A_ROUND = 0.15
_INCOME_A_ROUND = 0.45

# The share of a prestige card's profit that counts before it is built.
_WHEN_AFFORDABLE = 0.85
_FOR_EACH_CUBE_SHORT = 0.7
_WITH_ONLY_A_LAWYER = 0.6
_WITH_NO_LAWYER = 0.3

_DENIERS_A_ROUND = 6
_USEFUL_CARDS = 2
_ROUNDS_A_GAME = 8
_ROUNDS_TO_SPEND = 3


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
        """Returns the position, with each rival holding some of the cards that they have not shown."""
        assert view.private
        hands = {
            seat: view.private.hand
            if seat == view.seat
            else tuple(self._rng.sample(hidden_cards(self._rules, view.public, seat), player.hand_size))
            for seat, player in view.public.players.items()
        }
        return Position.from_view(self._rules, view.public, hands)


def _candidates(position: Position, actions: Sequence[Action]) -> list[Action]:
    """Returns the actions that look best at once, each card with its cheapest payment, and doing nothing."""
    best_ways: dict[tuple[str, ...], Action] = {}
    for action in sorted(actions, key=Judge(position).worth, reverse=True):
        best_ways.setdefault(tuple(action.split()[:2]), action)
    ranked = list(best_ways.values())
    return ranked[:_CANDIDATES] + [action for action in ranked[_CANDIDATES:] if action in (PASS, SKIP)]


def _play_out(start: Position, action: Action, luck: Random, limit: int) -> tuple[Position, int]:
    """Returns where the action leads if everyone then plays greedily, and the effort spent."""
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
    """Returns how far the seat is ahead of its best rival."""
    if position.phase != "over":
        rivals = (_expected_points(position, rival) for rival in position.players if rival != seat)
        return _expected_points(position, seat) - max(rivals)
    scores = final_scores(position.players)
    lead = scores.pop(seat) - max(scores.values())
    return lead + (_WIN if lead >= 0 else -_WIN)


def _expected_points(position: Position, seat: Seat) -> float:
    rules, player = position.rules, position.players[seat]
    rounds_left = _ROUNDS_A_GAME * position.tokens_left / len(rules.tokens)
    # Goods lose their use as the game closes, down to what they score.
    time = min(round(rounds_left) + 1, _ROUNDS_TO_SPEND) / _ROUNDS_TO_SPEND
    buildings = [each for each in position.road if each.owner == seat and each.kind == "building"]
    prizes = tuple((rules.cards[card].cost, rules.prestige_gains[card]) for card in position.prestige)
    held = cubes_of(player)
    return (
        sum(player.tokens)
        + player.building_points
        + player.prestige_points
        + _worth_of_cubes(held, time)
        + _prestige_profit(held, prizes, time) * _access_to_prestige(position, seat, buildings)
        + player.deniers / AMOUNTS.deniers_a_point
        + min(player.deniers, _DENIERS_A_ROUND) * (_DENIER - 1 / AMOUNTS.deniers_a_point) * time
        + min(player.hand_size, _USEFUL_CARDS) * _CARD * time
        + len(buildings) * _RENT_A_ROUND * rounds_left
        + player.income * _INCOME_A_ROUND * max(rounds_left - 1, 0)
    )


def _access_to_prestige(position: Position, seat: Seat, buildings: Sequence[Building]) -> float:
    if not position.rules.advanced or position.players[seat].residences:
        return 1
    lawyers = position.rules.lawyers
    can_convert = any(each.card not in lawyers for each in buildings)
    has_lawyer = any(each.card in lawyers for each in position.road)
    return _WITH_ONLY_A_LAWYER if can_convert and has_lawyer else _WITH_NO_LAWYER


def _worth_of_cubes(held: Cubes, time: float) -> float:
    *plain, gold = held
    scored = sum(plain) / AMOUNTS.cubes_a_point + gold
    used = gold * _GOLD + sum(
        max(_FIRST_CUBE - nth * _EACH_FURTHER_CUBE, 1 / AMOUNTS.cubes_a_point)
        for number in plain
        for nth in range(number)
    )
    return scored + (used - scored) * time


@lru_cache(maxsize=4096)
def _prestige_profit(held: Cubes, prizes: tuple[tuple[str, int], ...], time: float) -> float:
    """Returns what saving for the best prestige card adds to the cubes. A prize is a cost and its points."""
    best = 0.0
    for cost, points in prizes:
        profit = points - _worth_of_cubes(count(cost), time)
        best = max(best, profit * _WHEN_AFFORDABLE * (_FOR_EACH_CUBE_SHORT * time) ** quote(cost, held).short)
    return best
