"""The bot that plays any game without secrets, by looking ahead through its states.

It is an alpha-beta search that goes one action deeper at a time, until its budget is spent. It takes all
rivals to play against it, and averages over rolls and draws. Where it stops short of the end, it judges a
state by the seat's leads, which `engine.survey` counts and weighs.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from math import dist, inf
from random import Random
from statistics import fmean
from time import thread_time
from typing import Any

from engine import plugins
from engine.protocol import CHANCE, Action, Bot, Game, NoSecrets, Seat, State, View
from engine.squares import INDEX, SIZE, Square
from engine.survey import is_open, leads, survey
from engine.tabletop import TabletopHooks

_BUDGETS = {"greedy": 1500, "expert": 6000}
"""The actions that each level may try for one choice. A seed gives the same choice within this budget."""
_MOST_SECONDS = 0.6
"""Of processor time. Only a slow game or a slow machine meets it."""

_WIN = 10.0
_DRAW = -2.0
"""Below every unfinished state, whose value is from -1 to 1, so a draw is taken only to escape a loss."""
_SURE_DEPTH = 2
"""To this depth every action is tried, whatever the budget: a win in one, and a loss in one."""
_DEEPEST = 40
_WIDE = 50
_SHORTLIST = 12
"""Deeper than that, a state with more than `_WIDE` actions is searched by this many of them."""
_ROW_LENGTH = 4


class SearchBot:
    """Searches if the view comes from a state with no secrets, and leaves any other to `otherwise`."""

    def __init__(self, game: Game, level: str, rng: Random, otherwise: Bot) -> None:
        self._game, self._budget, self._rng, self._otherwise = game, _BUDGETS[level], rng, otherwise

    def choose(self, view: View[Any, Any]) -> Action:
        game = self._game
        state = view.private.state if isinstance(view.private, NoSecrets) else None
        if len(view.actions) == 1 or state is None or view.seat is None or not is_open(game, state):
            return self._otherwise.choose(view)
        promise = _promise_of_placings(game, view.public)
        actions = self._rng.sample(view.actions, len(view.actions))
        actions.sort(key=lambda action: -promise.get(action, 0))
        return _Search(game, view.seat, actions, self._budget).best_action(state)


class _SpentError(Exception):
    """The budget or the time has run out."""


class _Search:
    """One choice of one seat. Among equally good `actions` it takes the first."""

    def __init__(self, game: Game, seat: Seat, actions: list[Action], budget: int) -> None:
        self._game, self._seat, self._actions = game, seat, actions
        self._weights = survey(game).weights
        self._budget, self._deadline = budget, thread_time() + _MOST_SECONDS
        self._depth = 0
        self._has_guessed = False
        self._merits = {action: -place / len(actions) for place, action in enumerate(actions)}
        """Rises for an action that has refuted another, so that it is tried sooner."""

    def best_action(self, state: State) -> Action:
        actions = self._actions
        with suppress(_SpentError):
            for self._depth in range(1, _DEEPEST):
                best, self._has_guessed = -inf, False
                for action in actions[: self._width(actions)]:
                    value = self._value(self._after(state, action), self._depth - 1, 1, best, inf)
                    if value > best:
                        best = value
                        actions.insert(0, actions.pop(actions.index(action)))
                if abs(best) > _WIN - 1 or not self._has_guessed:
                    break
        return actions[0]

    def _value(self, state: State, depth: int, ply: int, floor: float, ceiling: float) -> float:
        """Returns what a state is worth to the seat. It is exact only between `floor` and `ceiling`."""
        if (actor := state.actor) is None:
            return self._result(state, ply)
        if depth == 0 or ply == _DEEPEST:
            return self._guess(state)
        actions = state.actions()
        if actor == CHANCE:
            odds = Counter(actions)
            values = [self._value(self._after(state, each), depth - 1, ply + 1, -inf, inf) for each in odds]
            return fmean(values, list(odds.values()))
        depth -= len(actions) > 1
        actions = sorted(actions, key=lambda action: -self._merits.get(action, -1))
        is_own, width = actor == self._seat, self._width(actions)
        # Any reply to the seat's own choice might end the game, so none of those is left out.
        for place, action in enumerate(actions if ply == 1 else actions[:width]):
            after = self._after(state, action)
            if place >= width and after.actor is not None:
                continue
            value = self._value(after, depth, ply + 1, floor, ceiling)
            if value > floor if is_own else value < ceiling:
                floor, ceiling = (value, ceiling) if is_own else (floor, value)
                if place:
                    self._merits[action] = self._merits.get(action, -1) + 1 + depth
            if floor >= ceiling:
                break
        return floor if is_own else ceiling

    def _width(self, actions: Sequence[Action]) -> int:
        return _SHORTLIST if self._depth > _SURE_DEPTH and len(actions) > _WIDE else len(actions)

    def _after(self, state: State, action: Action) -> State:
        self._budget -= 1
        if (self._budget < 0 and self._depth > _SURE_DEPTH) or thread_time() > self._deadline:
            raise _SpentError
        return state.apply(action)[0]

    def _result(self, state: State, ply: int) -> float:
        """Returns the worth of an ending. A win is better soon, and a loss late."""
        winners = state.view().public.winners or ()
        if len(winners) in (0, len(self._game.seats)):
            return _DRAW
        worth = _WIN - ply / (2 * _DEEPEST)
        return worth / len(winners) if self._seat in winners else -worth

    def _guess(self, state: State) -> float:
        self._has_guessed = True
        ahead = leads(self._game, state, self._seat)
        lead = sum(self._weights.get(name, 1) * each for name, each in ahead.items())
        return lead / (1 + abs(lead))


def _promise_of_placings(game: Game, public: Any) -> dict[Action, float]:
    """Rates each action that brings a new piece: first in line with many of one colour, then central."""
    tabletop = game.tabletop
    step = plugins.hooks_of(tabletop, TabletopHooks()).grid.cell_size
    labels = {_place(piece.spot): piece.label for piece in tabletop.pieces(public)}
    places = {o.action: _place(o.drop.spot) for o in tabletop.offers(public) if o.drop and not o.lift}
    middle = [fmean(each) for each in zip(*places.values(), strict=True)]
    promise = {}
    for action, (x, y) in places.items():
        rows: dict[tuple[int, int, str], float] = {}
        for across, down in ((step, 0), (0, step), (step, step), (step, -step)):
            for way in (1, -1):
                first = None
                for far in range(1, _ROW_LENGTH + 1):
                    if label := labels.get((x + way * far * across, y + way * far * down)):
                        if label != (first := first or label):
                            break
                        rows[across, down, label] = rows.get((across, down, label), 0) + 1 - far / 10
        promise[action] = sum(row**3 for row in rows.values()) + 0.1 / (1 + dist((x, y), middle))
    return promise


def _place(square: Square) -> tuple[int, int]:
    return divmod(INDEX[square], SIZE)
