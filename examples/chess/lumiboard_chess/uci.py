"""Asks a UCI engine about a position. Its process lives for one question, so none idles between moves."""

import asyncio
import atexit
import os
import shlex
import shutil
import signal
import subprocess
from contextlib import suppress

import chess
import chess.engine

from engine import LumiboardError

VARIABLE = "LUMIBOARD_CHESS_ENGINE"
"""Names the program. An option or a file would not do: phones set the one, and exports carry the other."""
_DEBIAN_FOLDER = "/usr/games"
_PATIENCE_SECONDS = 10
MATE = 100_000


def find_engine() -> list[str]:
    """Returns the engine's command, or raises `LumiboardError` with the remedy."""
    named = os.environ.get(VARIABLE, "").strip()
    folders = os.pathsep.join([*os.get_exec_path(), _DEBIAN_FOLDER])
    try:
        program, *arguments = [named] if os.path.isfile(named) else shlex.split(named or "stockfish")
    except ValueError:
        raise LumiboardError(f"{VARIABLE} has a quotation mark that is not closed") from None
    if path := shutil.which(program, path=folders):
        return [path, *arguments]
    if named:
        raise LumiboardError(f"{VARIABLE} names {program!r:.120}, which is not a program that can be run")
    raise LumiboardError(
        f"Stockfish is not installed. Run `sudo apt install stockfish`, or name a UCI engine in {VARIABLE}"
    )


def rate_moves(board: chess.Board, limit: chess.engine.Limit, count: int) -> dict[chess.Move, int]:
    """Returns up to `count` of the best moves, each with its worth to the player in centipawns."""
    command = find_engine()
    try:
        return asyncio.run(asyncio.wait_for(_ask(command, board, limit, count), _PATIENCE_SECONDS))
    except TimeoutError:
        raise LumiboardError(f"{command[0]} gave no move in {_PATIENCE_SECONDS} s") from None
    except (OSError, chess.engine.EngineError) as error:
        raise LumiboardError(f"{command[0]} has failed ({error})") from None


async def _ask(
    command: list[str], board: chess.Board, limit: chess.engine.Limit, count: int
) -> dict[chess.Move, int]:
    process, engine = await chess.engine.UciProtocol.popen(command, setpgrp=True, stderr=subprocess.DEVNULL)

    def kill() -> None:
        """Ends the whole group, since the engine may have been started by a script."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.get_pid(), signal.SIGKILL) if hasattr(os, "killpg") else process.kill()

    atexit.register(kill)
    try:
        await engine.initialize()
        most = engine.options["MultiPV"].max if "MultiPV" in engine.options else 1
        analysis = await engine.analysis(board, limit, multipv=min(count, most or 1))
        best = (await analysis.wait()).move
    finally:
        kill()
        atexit.unregister(kill)
        await asyncio.shield(engine.returncode)
        process.close()
    if not best:
        raise chess.engine.EngineError("it gave no move")
    lines = [line for line in analysis.multipv if line.get("pv") and "score" in line]
    rated = {line["pv"][0]: line["score"].relative.score(mate_score=MATE) for line in reversed(lines)}
    return rated if count > 1 and best in rated else {best: rated.get(best, 0)}
