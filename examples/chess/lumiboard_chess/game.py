"""Chess's entry in the catalogue."""

from collections.abc import Mapping
from random import Random

import chess

from engine import LumiboardError
from engine.basics import BasicGame, NoSecrets
from engine.protocol import Bot, GameType, Seat
from engine.tabletop import Supply
from lumiboard_chess.bots import LEVELS, EngineBot
from lumiboard_chess.rules import ChessPublic, Position
from lumiboard_chess.tabletop import ChessTabletop


class Chess(BasicGame):
    """A game from the usual position, or from the one in the file `fen`."""

    name = "chess"
    tabletop = ChessTabletop()

    def __init__(self, seats: tuple[Seat, ...], options: Mapping[str, str], files: Mapping[str, str]) -> None:
        super().__init__(seats, options, files)
        self._start = _read_position(files.get("fen", chess.STARTING_FEN))

    def start(self) -> Position:
        return self._start

    def bot(self, level: str, rng: Random) -> Bot:
        return EngineBot(LEVELS[level], rng)


def _read_position(text: str) -> Position:
    remedy = f"Write one position in FEN, such as {chess.STARTING_FEN}"
    try:
        board = chess.Board(text.strip())
    except ValueError as error:
        raise LumiboardError(f"The file fen holds no position ({error!s:.120}). {remedy}") from None
    if faults := [fault.name.lower().replace("_", " ") for fault in board.status()]:
        raise LumiboardError(f"The position in the file fen is not legal ({', '.join(faults)}). {remedy}")
    position = Position.at(board.fen())
    if position.actor is None:
        raise LumiboardError("The game in the file fen is already over. Give a position with a move to play.")
    return position


GAME_TYPE = GameType(
    name="chess",
    players=(2,),
    options={},
    files=("fen",),
    box=(Supply("pawn", 16),),
    needs_phones=False,
    uses_die=False,
    create=Chess.create,
    restore=Chess.restore,
    public_type=ChessPublic,
    private_type=NoSecrets,
)
