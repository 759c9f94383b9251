"""The actions that the people mean to play, which are chosen before they touch a piece."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

import chess
import chess.pgn

from engine.protocol import Game, State
from engine.tabletop import Offer

_LONGEST = 120
"""A longer game would be little but kings that wander."""
_CHAIN_WEIGHTS = (1, 0.3, 20, 1000)
"""By the number of pieces that a move lets the next one take. Single captures would soon empty the board."""


def is_chess(game: Game) -> bool:
    return "chess" in game.name


def seeded_line(game: Game, rng: Random) -> list[str]:
    """Returns a game that is rich in the moves that touch several pieces."""
    return _as_actions(game, _chess_moves(rng)) if is_chess(game) else list(_capturing_actions(game, rng))


def pgn_lines(game: Game, path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8") as file:
        return [
            _as_actions(game, each.mainline_moves()) for each in iter(lambda: chess.pgn.read_game(file), None)
        ]


def _as_actions(game: Game, moves: Iterable[chess.Move]) -> list[str]:
    """Spells the moves as the game does, in UCI or in SAN, for as long as it goes on."""
    board, state, actions = chess.Board(), game.start(), []
    for move in moves:
        if state.actor is None:
            break
        san = board.san_and_push(move)
        actions.append(move.uci() if move.uci() in state.actions() else san)
        state, _ = state.apply(actions[-1])
    return actions


def _chess_moves(rng: Random) -> Iterator[chess.Move]:
    board = chess.Board()
    while board.ply() < _LONGEST and (moves := list(board.legal_moves)):
        (move,) = rng.choices(moves, [_chess_weight(board, move) for move in moves])
        board.push(move)
        yield move


def _chess_weight(board: chess.Board, move: chess.Move) -> float:
    kind, source = board.piece_type_at(move.from_square), chess.BB_SQUARES[move.from_square]
    if board.is_castling(move) or board.is_en_passant(move):
        return 150
    if move.promotion:
        return 40 if move.promotion == chess.QUEEN else 6
    if board.is_capture(move):
        return 60 if move.to_square == board.peek().to_square else 5
    if board.has_castling_rights(board.turn) and source & chess.BB_BACKRANKS:
        return 0.05 if kind in (chess.KING, chess.ROOK) else 5
    if kind != chess.PAWN:
        return 1
    passed = (move.from_square + move.to_square) // 2
    is_double = abs(move.to_square - move.from_square) == 16
    if is_double and board.attackers(not board.turn, passed) & board.pawns:
        return 100
    rank = chess.square_rank(move.to_square)
    return 2 * (rank if board.turn else 7 - rank) - 2


def _capturing_actions(game: Game, rng: Random) -> Iterator[str]:
    state = game.start()
    for _ in range(_LONGEST):
        if not (offers := _hand_offers(game, state)):
            return
        afters = {offer.action: state.apply(offer.action)[0] for offer in offers}
        weights = [
            _CHAIN_WEIGHTS[min(3, _most_victims(game, after))] * 10 ** len(offer.also)
            for offer, after in zip(offers, afters.values(), strict=True)
        ]
        (action,) = rng.choices(list(afters), weights)
        state = afters[action]
        yield action


def _most_victims(game: Game, state: State) -> int:
    """Returns how many pieces the seat to decide could take in its turn."""
    most = 0
    for offer in (offer for offer in _hand_offers(game, state) if offer.also):
        after, _ = state.apply(offer.action)
        most = max(most, len(offer.also) + (_most_victims(game, after) if after.actor == state.actor else 0))
    return most


def _hand_offers(game: Game, state: State) -> list[Offer]:
    offers = game.tabletop.offers(state.view().public) if state.actor else ()
    return [offer for offer in offers if offer.lift and offer.drop]
