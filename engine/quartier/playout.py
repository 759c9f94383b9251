"""One race between bots, as quickly as it can be played: for reports and for the mission maker."""

from collections.abc import Callable
from random import Random

from engine.bots import RandomBot
from engine.protocol import CHANCE, Action, Bot, Seat
from engine.quartier.position import Position
from engine.quartier.state import State
from engine.selfplay import MAX_DECISIONS

Log = list[tuple[Seat | None, Action]]
"""Each action, with the seat that it concerned."""


def play_out(state: State, make_bot: Callable[[Random], Bot], seed: str) -> tuple[Position, Log]:
    """The last position, whose phase is `over` unless the game was cut short.

    Unlike `play_game`, it builds no view where a seat has only one action.
    """
    chance = Random(f"{seed} {CHANCE}")
    rngs = {seat: Random(f"{seed} {seat}") for seat in state.position.rules.seats}
    bots = {seat: make_bot(rng) for seat, rng in rngs.items()}
    log: Log = []
    decisions = 0
    while (actor := state.actor) is not None and decisions < MAX_DECISIONS:
        actions = state.actions()
        if actor == CHANCE:
            action = chance.choice(actions)
        elif type(bots[actor]) is RandomBot:
            action = rngs[actor].choice(actions)
        else:
            action = actions[0] if len(actions) == 1 else bots[actor].choose(state.view(actor))
        decisions += actor != CHANCE
        log.append((state.turn, action))
        state, _ = state.apply(action)
    return state.position, log
