"""`lumiboard backup`: all that a board keeps, in one file."""

import sqlite3
import sys
from pathlib import Path
from typing import Annotated

import typer

from controller.commands._backup import CALIBRATION, CONFIG, named_files, service_config, settings_in
from controller.commands._record import Board, ConfigFile, DataDir, counted, data_folder
from controller.storage.backups import MAX_BYTES, Backup, read_record, write_backup
from controller.storage.folder import DataFolder
from engine.errors import LumiboardError
from engine.textfile import printable


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A new file, such as board.zip.", readable=False)
    ],
    data_dir: DataDir = None,
    board: Board = None,
    config_file: ConfigFile = None,
) -> None:
    """Save the matches, the calibration, the settings and your game files, even while the board plays."""
    config_file = config_file or service_config(data_dir, board)
    folder, name = data_folder(data_dir, board, config_file), printable(str(file))
    if file.exists():
        raise LumiboardError(f"{name} exists already: choose another name for the backup.")
    paths = {CALIBRATION: folder / CALIBRATION} if (folder / CALIBRATION).exists() else {}
    if config_file:
        paths[CONFIG] = config_file
        paths |= {named.member: named.path(config_file) for named in named_files(settings_in(config_file))}
    if not paths and not DataFolder(folder).has_record:
        raise LumiboardError(
            f"There is nothing to back up in {printable(str(folder))}: give --data-dir or --config."
        )
    record = read_record(folder)
    files = {member: content for member, path in paths.items() if (content := _read(path)) is not None}
    try:
        write_backup(file, Backup(record, files))
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise LumiboardError(
            f"The backup cannot be written to {name} ({cause}): check its folder, and the free space."
        ) from error
    if record.losses:
        print(f"The record is damaged, and the backup has what is left. {record.losses}", file=sys.stderr)
    print(f"{name} holds {counted(len(record.rows))} from {printable(str(folder))}.")
    for member in files:
        print(f"It also holds {printable(str(paths[member]))}.")
    if config_file is None:
        print("It holds no settings or game files, because no --config was given.")


def _read(path: Path) -> bytes | None:
    """A map that has gone missing must not keep the matches from being saved."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        print(f"{printable(str(path))} is left out: it cannot be read ({error.strerror}).", file=sys.stderr)
        return None
