"""Learns what a search must know of a game, by playing a few matches of it at random."""

from collections.abc import Mapping
from contextlib import suppress
from random import Random
from statistics import fmean
from time import thread_time
from typing import Any, NamedTuple

from msgspec.json import encode

from engine import plugins
from engine.protocol import CHANCE, Game, NoSecrets, Seat, State
from engine.tabletop import TabletopHooks

_MATCHES = 8
_MOST_ACTIONS = 4000
_MOST_SECONDS = 0.25
_ACTIONS_CHECKED = 200
"""These first actions are checked for secrets, however long that takes."""
_OUTCOMES_COMPARED = 64
_RANK_BONUS = 0.5
_ENOUGH_ENDINGS = 5
_PIECES = ""
"""The name of the count of pieces, which no field can have."""


class Survey(NamedTuple):
    """What the sample matches have shown."""

    has_secrets: bool
    weights: Mapping[str, float]
    """What a lead of one is worth in each of a game's counts. It is negative where winners have less."""


def survey(game: Game) -> Survey:
    """Returns the survey of a game, which is made once for each setup."""
    key = type(game), encode(game.setup())
    if key not in _surveys():
        _surveys()[key] = _sample(game)
    return _surveys()[key]


def is_open(game: Game, state: State) -> bool:
    """Checks that a state holds nothing that a player may not know."""
    return _declares_no_secrets(game, state) and not survey(game).has_secrets


def leads(game: Game, state: State, seat: Seat) -> dict[str, float]:
    """Returns how far a seat is ahead of its average rival, in pieces and in each public number by seat."""
    public, rank = state.view().public, getattr(game.tabletop, "rank", TabletopHooks().rank)
    pieces = dict.fromkeys(game.seats, 0.0)
    for piece in game.tabletop.pieces(public):
        if piece.label in pieces:
            pieces[piece.label] += 1 + _RANK_BONUS * bool(rank(public, piece))
    counts = {_PIECES: pieces}
    for name in public.__struct_fields__:
        field = getattr(public, name)
        if isinstance(field, tuple | list) and len(field) == len(game.seats):
            field = dict(zip(game.seats, field, strict=True))
        if isinstance(field, Mapping) and seat in field:
            counts[name] = {each: _total(field.get(each)) for each in game.seats}
    rivals = len(game.seats) - 1
    return {name: each[seat] - (sum(each.values()) - each[seat]) / rivals for name, each in counts.items()}


@plugins.cached
def _surveys() -> dict[tuple[type, bytes], Survey]:
    return {}


def _sample(game: Game) -> Survey:
    rng, deadline = Random(0), thread_time() + _MOST_SECONDS
    state, endings = game.start(), list[dict[str, float]]()
    # A game that raises here may never do so in the real match, so its bots must not fail for that.
    with suppress(Exception):
        for played in range(_MOST_ACTIONS):
            if len(endings) == _MATCHES or (played >= _ACTIONS_CHECKED and thread_time() > deadline):
                break
            if state.actor is None:
                winners = state.view().public.winners
                endings.append(leads(game, state, winners[0]) if winners and len(winners) == 1 else {})
                state = game.start()
            elif (played < _ACTIONS_CHECKED or state.actor == CHANCE) and _hides_an_action(game, state, rng):
                return Survey(True, {})
            else:
                state = _after_random_action(state, rng)
    names = dict.fromkeys(name for ending in endings for name in ending)
    return Survey(False, {name: _weight(name, endings) for name in names})


def _after_random_action(state: State, rng: Random) -> State:
    """Plays at random, but tries once more after an action that loses at once, such as resigning."""
    actions = state.actions()
    for action in rng.sample(actions, min(2, len(actions))):
        after, _ = state.apply(action)
        if after.actor or state.actor in (CHANCE, *(after.view().public.winners or ())):
            break
    return after


def _hides_an_action(game: Game, state: State, rng: Random) -> bool:
    """Checks whether two actions look the same to everyone and yet differ, as face-down cards do."""
    actions = list(dict.fromkeys(state.actions()))
    seen: dict[bytes, State] = {}
    for action in rng.sample(actions, min(len(actions), _OUTCOMES_COMPARED if state.actor == CHANCE else 2)):
        after, events = state.apply(action)
        if seen.setdefault(encode([after.view().public, events]), after) != after:
            return True
    return not _declares_no_secrets(game, state)


def _declares_no_secrets(game: Game, state: State) -> bool:
    return all(type(state.view(seat).private) is NoSecrets for seat in game.seats)


def _weight(name: str, endings: list[dict[str, float]]) -> float:
    """Makes a winner's usual lead in a count worth 1. More is better, until enough endings say otherwise."""
    margins = [ending[name] for ending in endings if ending.get(name)]
    weight = 1 / fmean(map(abs, margins or [1]))
    if len(margins) < _ENOUGH_ENDINGS:
        return weight
    if max(margins) < 0:
        return -weight
    # A count that says little about the winner is ignored, but random play can hide what pieces are worth.
    return weight if name == _PIECES or fmean(margins) * weight > 1 / 3 else 0


def _total(value: Any) -> float:
    """Returns a number as it is, and a collection as the sum of its numbers, with 1 for anything else."""
    if isinstance(value, tuple | list | frozenset):
        return sum(each if isinstance(each, int | float) else 1 for each in value)
    return value if isinstance(value, int | float) else 0
