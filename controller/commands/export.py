"""`lumiboard export`: a finished match as JSON Lines."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from controller.commands._record import Board, ConfigFile, DataDir, find_record, finished_match
from controller.storage.exports import export, replay_stored
from engine.atomic_file import writing_whole
from engine.errors import LumiboardError
from engine.textfile import printable


def command(
    match: Annotated[
        int | None, typer.Argument(min=1, help="Its number in history. Default: the last to finish.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A new file. Default: standard output."),
    ] = None,
    data_dir: DataDir = None,
    board: Board = None,
    config_file: ConfigFile = None,
) -> None:
    """Write a finished match as JSON Lines."""
    lines = export(replay_stored(finished_match(find_record(data_dir, board, config_file), match)))
    if output and output.exists():
        raise LumiboardError(f"{printable(str(output))} exists already: choose another --output.")
    try:
        if output:
            with writing_whole(output) as draft:
                draft.write_bytes(lines)
        else:
            with open(sys.stdout.fileno(), "wb", closefd=False) as file:
                file.write(lines)
    except BrokenPipeError:
        raise
    except OSError as error:
        target = printable(str(output or "standard output"))
        raise LumiboardError(
            f"The match cannot be written to {target} ({error.strerror}): "
            "free some space, or choose another --output."
        ) from error
