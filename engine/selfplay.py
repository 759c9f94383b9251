"""Whole games between bots."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from engine.bots import RandomBot, ask, is_outside, make_bot
from engine.plugins import is_built_in
from engine.protocol import CHANCE, Action, Event, Game, Seat, State

MAX_DECISIONS = 2_000_000
"""Far beyond even a race between random bots, so only a game that cannot end reaches it."""

Watcher = Callable[[State, Action, Sequence[Event]], None]
"""Is told of each action, with the state that it was played in and what happened."""


@dataclass(frozen=True, slots=True)
class Result:
    """How one game between bots ended."""

    state: State
    winners: tuple[Seat, ...] | None
    """None if the game was cut short."""
    rounds: int
    decisions: int
    """The players' choices. Rolls and draws are not counted."""


def play_game(
    game: Game,
    levels: Mapping[Seat, str],
    seed: int | str,
    *,
    watch: Watcher | None = None,
    max_decisions: int = MAX_DECISIONS,
) -> Result:
    """Plays one game with a bot of the given level in each seat. The same seed gives the same game."""
    chance = Random(f"{seed} {CHANCE}")
    # A random bot needs only the legal actions, so no view is built for it.
    at_random = {CHANCE: chance}
    bots = {}
    for seat in game.seats:
        rng = Random(f"{seed} {seat}")
        bots[seat] = make_bot(game, levels[seat], rng)
        if type(bots[seat]) is RandomBot:
            at_random[seat] = rng
    # Lumiboard's own bots learn nothing from a turn with one action, so they are not shown it.
    own = {seat for seat in game.seats if is_built_in(game.name) and not is_outside(levels[seat])}

    state = game.start()
    decisions = 0
    while (actor := state.actor) is not None and decisions < max_decisions:
        if actor in at_random:
            action = at_random[actor].choice(state.actions())
        elif actor in own:
            actions = state.actions()
            action = actions[0] if len(actions) == 1 else bots[actor].choose(state.view(actor))
        else:
            action = ask(bots[actor], game, state)
        decisions += actor != CHANCE
        after, events = state.apply(action)
        if watch:
            watch(state, action, events)
        state = after
    public = state.view().public
    return Result(state, public.winners, public.round, decisions)
