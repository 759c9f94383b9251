"""`lumiboard pgn`, which writes games in Portable Game Notation."""

import sys
from typing import Annotated

import chess
import chess.pgn
import typer

from controller.api.matches import Board, ConfigFile, DataDir, PastMatch, read_matches

_RESULTS = {("red",): "1-0", ("blue",): "0-1", ("red", "blue"): "1/2-1/2", None: "*"}
_MATCHES = typer.Argument(metavar="MATCH", help="Exported files, or numbers in history. Default: every game.")


def pgn(
    sources: Annotated[list[str] | None, _MATCHES] = None,
    data_dir: DataDir = None,
    board: Board = None,
    config_file: ConfigFile = None,
) -> None:
    """Write games of chess as PGN, on standard output."""
    for past in read_matches("chess", sources or (), data_dir, board, config_file):
        sys.stdout.buffer.write(f"{as_pgn(past)}\n\n".encode())


def as_pgn(past: PastMatch) -> str:
    board = chess.Board(past.match.game.start().public().fen)
    for step in past.match.since(None):
        if any(event.code == "moved" for event in step.events):
            board.push_uci(step.action)
    game = chess.pgn.Game.from_board(board)
    game.headers.update(
        Event=f"Lumiboard match {past.number}",
        Date=past.started[:10].replace("-", "."),
        Round="-",
        White=past.players.get("red") or "?",
        Black=past.players.get("blue") or "?",
        Result=_RESULTS[past.match.state.public().winners],
    )
    return game.accept(chess.pgn.StringExporter())


COMMANDS = {"pgn": pgn}
