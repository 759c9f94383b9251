"""How chess is played with pieces and buttons."""

from collections import defaultdict
from functools import cache, lru_cache

import chess

from engine.basics import BasicTabletop
from engine.grid import Grid
from engine.tabletop import Change, Offer, Piece
from lumiboard_chess.diagram import SEATS, diagram_of, promotion_of
from lumiboard_chess.rules import ASK, DECLINE, OFFER, ChessPublic, other_actions

GRID = Grid("abcdefgh", "87654321", is_chequered=True, bottom="red")
_SPOTS = [GRID.spot(name) for name in chess.SQUARE_NAMES]
_SQUARES = {spot: square for square, spot in enumerate(_SPOTS)}
_PIECES = {colour: [Piece("pawn", seat, spot) for spot in _SPOTS] for colour, seat in SEATS.items()}
"""To a sensor, anything that stands up is a pawn."""
_CASTLING_ROOKS = {
    chess.G1: (chess.H1, chess.F1),
    chess.C1: (chess.A1, chess.D1),
    chess.G8: (chess.H8, chess.F8),
    chess.C8: (chess.A8, chess.D8),
}
"""The rook's move, by the square that the king goes to."""


class ChessTabletop(BasicTabletop):
    """Pieces move by hand. Draws and resigning are under the menu's last word, and never a default."""

    grid = GRID

    def pieces(self, public: ChessPublic) -> tuple[Piece, ...]:
        return _pieces(public.fen)

    def rank(self, public: ChessPublic, piece: Piece) -> str:
        return diagram_of(public.fen).rank(_SQUARES.get(piece.spot))

    def offers(self, public: ChessPublic) -> tuple[Offer, ...]:
        if public.answer == "awaited":
            return tuple(Offer(action, _path(action)) for action in other_actions(public))
        others = (Offer(action, ("end", *_path(action))) for action in other_actions(public))
        return (*_move_offers(public.fen), *others) if public.turn else ()

    def winning_spots(self, public: ChessPublic) -> list[str]:
        """Returns the cells of a mated king and of the pieces that attack it."""
        board = diagram_of(public.fen).board
        squares = [board.king(board.turn), *board.checkers()] if public.ending == "checkmate" else []
        return [_SPOTS[square] for square in squares]


@lru_cache(maxsize=512)
def _pieces(fen: str) -> tuple[Piece, ...]:
    occupied = diagram_of(fen).board.occupied_co
    return tuple(
        _PIECES[colour][square] for colour in SEATS for square in chess.scan_forward(occupied[colour])
    )


@lru_cache(maxsize=512)
def _move_offers(fen: str) -> tuple[Offer, ...]:
    diagram = diagram_of(fen)
    board = diagram.board
    passed: defaultdict[chess.Square, chess.Bitboard] = defaultdict(int)
    for move in diagram.moves.values():
        passed[move.from_square] |= chess.between(move.from_square, move.to_square)
    # By file and then by rank, with the queen first among promotions.
    ordered = sorted(diagram.moves.items(), key=lambda item: (item[0][:4], -(item[1].promotion or 0)))
    return tuple(
        _move_offer(
            action,
            board.turn,
            diagram.victim(move),
            board.is_castling(move),
            bool(passed[move.from_square] & chess.BB_SQUARES[move.to_square]),
        )
        for action, move in ordered
    )


@cache
def _move_offer(
    action: str, colour: chess.Color, victim: chess.Square | None, is_castling: bool, is_passed: bool
) -> Offer:
    move, own = chess.Move.from_uci(action), _PIECES[colour]
    lift, drop = own[move.from_square], own[move.to_square]
    also = () if victim is None else (Change(lift=_PIECES[not colour][victim]),)
    if is_castling:
        also = (Change(*(own[square] for square in _CASTLING_ROOKS[move.to_square])),)
    path = tuple(filter(None, (action[:2], action[2:4], promotion_of(action))))
    return Offer(
        action, path, (lift.spot, drop.spot), lift, drop, quick=True, also=also, on_the_way=is_passed
    )


def _path(action: str) -> tuple[str, ...]:
    """Whatever ends the game needs one more word, so that a slip of OK does not."""
    return (action.split()[0], *([] if action in (OFFER, ASK, DECLINE) else ["yes"]))
