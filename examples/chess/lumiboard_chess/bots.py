"""Bots that play an engine's moves, and at the easier levels misjudge them as a person would."""

from contextlib import suppress
from functools import partial
from random import Random
from typing import NamedTuple

import chess
from chess.engine import Limit

from engine import LumiboardError, plugins
from engine.basics import NoSecrets
from engine.protocol import Action, Game, View
from lumiboard_chess.rules import ACCEPT, CLAIM, DECLINE, ChessPublic
from lumiboard_chess.uci import MATE, rate_moves


class Level(NamedTuple):
    """How well a bot plays."""

    limit: Limit
    candidates: int
    """How many of the best moves it chooses among."""
    error: int
    """The standard deviation of its mistake about a move's worth, in centipawns."""


LEVELS = {
    "random": Level(Limit(depth=1, time=2), 40, 250),
    "greedy": Level(Limit(depth=3, time=2), 8, 80),
    "expert": Level(Limit(depth=6, time=2), 4, 25),
}
_WORSE, _EVEN = -150, 25
_LONG_GAME = 30
_WORTHS = {chess.PAWN: 100, chess.KNIGHT: 300, chess.BISHOP: 300, chess.ROOK: 500, chess.QUEEN: 900}


class EngineBot:
    """Plays at one level. It never resigns, so that a learner can give mate, and never offers a draw."""

    def __init__(self, level: Level, rng: Random) -> None:
        self._level, self._rng = level, rng

    def choose(self, view: View[ChessPublic, NoSecrets]) -> Action:
        board = chess.Board(view.public.quiet_since)
        for move in view.public.quiet_moves:
            board.push_uci(move)
        rated = self._rate(board)
        is_asked = DECLINE in view.actions  # Then the rated moves are the other player's.
        best = -max(rated.values()) if is_asked else max(rated.values())
        if CLAIM in view.actions and best <= _EVEN:
            return CLAIM
        if ACCEPT in view.actions and best <= (_EVEN if view.public.round > _LONG_GAME else _WORSE):
            return ACCEPT
        if is_asked:
            return DECLINE
        return max(rated, key=lambda move: self._rng.gauss(rated[move], self._level.error)).uci()

    def _rate(self, board: chess.Board) -> dict[chess.Move, int]:
        if not plugins.failure_of("chess", "engine"):
            ask = partial(rate_moves, board, self._level.limit, self._level.candidates)
            # One stall of a busy board should not cost it the engine for the evening.
            with suppress(LumiboardError):
                return ask()
            try:
                return ask()
            except LumiboardError as error:
                plugins.set_aside("chess", "engine", error)
        return {move: -_best_reply(board, move) for move in board.legal_moves}


def full_strength(game: Game, rng: Random) -> EngineBot:
    """The level `lumiboard_chess.bots:full_strength`: the engine's own best move after a second."""
    return EngineBot(Level(Limit(time=1), 1, 0), rng)


def _best_reply(board: chess.Board, move: chess.Move) -> int:
    """Stands in for an engine: returns the most that the other player can have after a move and a reply."""
    after = board.copy(stack=False)
    after.push(move)
    worths = []
    for reply in list(after.legal_moves):
        after.push(reply)
        worths.append(MATE if after.is_checkmate() else _lead(after, not board.turn))
        after.pop()
    return max(worths, default=-MATE if after.is_check() else 0)


def _lead(board: chess.Board, colour: chess.Color) -> int:
    return sum(
        worth * (len(board.pieces(kind, colour)) - len(board.pieces(kind, not colour)))
        for kind, worth in _WORTHS.items()
    )
