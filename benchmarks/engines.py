"""Decisions a second in random play, beside two peers: `python -m benchmarks.engines`.

A decision lists every legal action and applies one. Rolls and draws take time, but are not counted.
"""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import islice
from random import Random
from time import process_time

from engine import CHANCE, new_game

_BATCH = 1000
_RACE_CUT = 100
"""Random races last thousands of rounds on terrain that no longer changes, which flatters the engine's memory
of reachable squares. So races are also measured cut at this many decisions, about as many as a real one has.
"""

Player = Callable[[Random], Iterator[None]]
"""Plays random games without end, and yields at each decision."""


def _lumiboard(name: str, options: dict[str, str], rng: Random, cut: int | None = None) -> Iterator[None]:
    game = new_game(name, 4, options)
    while True:
        state, decisions = game.start(), 0
        while (actor := state.actor) is not None and decisions != cut:
            state, _ = state.apply(rng.choice(state.actions()))
            if actor != CHANCE:
                decisions += 1
                yield


def _backgammon(rng: Random) -> Iterator[None]:
    import pyspiel

    game = pyspiel.load_game("backgammon")
    while True:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                outcomes, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(rng.choices(outcomes, chances)[0])
            else:
                state.apply_action(rng.choice(state.legal_actions()))
                yield


def _chess(rng: Random) -> Iterator[None]:
    import chess

    while True:
        board = chess.Board()
        # Asking whether the game is drawn would slow the peer, so the seventy-five-move rule alone ends it.
        while board.halfmove_clock < 150 and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
            yield


_PLAYERS: dict[str, Player] = {
    "race": partial(_lumiboard, "quartier", {}),
    "race_cut_short": partial(_lumiboard, "quartier", {}, cut=_RACE_CUT),
    "openspiel_backgammon": _backgammon,
    "cards_beginner": partial(_lumiboard, "caylus", {"rules": "beginner"}),
    "cards_advanced": partial(_lumiboard, "caylus", {"rules": "advanced"}),
    "python_chess": _chess,
}


def measure(seconds: float = 3.0) -> dict[str, float]:
    """Decisions a second of CPU time. The engines take short turns, so a busy machine slows them alike."""
    if not (find_spec("pyspiel") and find_spec("chess")):
        raise SystemExit("The peers are not installed: run pip install -e '.[bench]'.")
    players = {name: play(Random(name)) for name, play in _PLAYERS.items()}
    for player in players.values():
        next(player)  # imports and data files
    spent, decisions = dict.fromkeys(players, 0.0), dict.fromkeys(players, 0)
    while spent[name := min(spent, key=spent.__getitem__)] < seconds:
        started = process_time()
        decisions[name] += len(list(islice(players[name], _BATCH)))
        spent[name] += process_time() - started
    return {name: decisions[name] / spent[name] for name in players}


if __name__ == "__main__":
    for engine, speed in measure().items():
        print(f"{engine:22}{speed:9,.0f} decisions a second")
