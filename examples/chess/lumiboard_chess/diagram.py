"""What python-chess says of a position. The board asks often, so each position is worked out only once."""

from functools import cached_property, lru_cache

import chess

from engine.protocol import Action, Seat

SEATS: dict[chess.Color, Seat] = {chess.WHITE: "red", chess.BLACK: "blue"}


class Diagram:
    """One position and its legal moves. Threads share it, so copy `board` before changing it."""

    def __init__(self, fen: str) -> None:
        self.board = chess.Board(fen)

    @cached_property
    def moves(self) -> dict[Action, chess.Move]:
        return {move.uci(): move for move in self.board.generate_legal_moves()}

    def victim(self, move: chess.Move) -> chess.Square | None:
        """Returns the square of the piece that a move captures."""
        if self.board.is_en_passant(move):
            return chess.square(chess.square_file(move.to_square), chess.square_rank(move.from_square))
        return move.to_square if self.board.piece_type_at(move.to_square) else None

    def rank(self, square: chess.Square | None) -> str:
        """Returns the word for what stands on a square, such as `knight`, or an empty one."""
        kind = None if square is None else self.board.piece_type_at(square)
        return chess.piece_name(kind) if kind else ""

    def describe(self, action: Action) -> dict[str, str | bool]:
        """Returns what is needed to put a legal move into words."""
        move = self.moves[action]
        rank = self.rank(move.from_square)
        rivals = (each.from_square for each in self.moves.values() if each.to_square == move.to_square)
        side = "kingside" if move.to_square > move.from_square else "queenside"
        return {
            "rank": rank,
            "from": action[:2],
            "to": action[2:4],
            "takes": self.rank(self.victim(move)),
            "becomes": promotion_of(action),
            "castles": side if self.board.is_castling(move) else "",
            "has_twin": any(square != move.from_square and self.rank(square) == rank for square in rivals),
        }


def promotion_of(action: Action) -> str:
    """Returns the word for what a move's pawn becomes, or an empty one."""
    return {"q": "queen", "r": "rook", "b": "bishop", "n": "knight"}.get(action[4:], "")


@lru_cache(maxsize=512)
def diagram_of(fen: str) -> Diagram:
    return Diagram(fen)
