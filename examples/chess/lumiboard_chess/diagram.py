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


@lru_cache(maxsize=512)
def diagram_of(fen: str) -> Diagram:
    return Diagram(fen)
