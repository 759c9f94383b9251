"""`lumiboard backup`: all that a board keeps, in one file."""

from pathlib import Path
from typing import Annotated

import typer

from controller.backup.making import files_to_save, make_backup, read_files
from controller.commands.stored_matches import (
    Board,
    ConfigFile,
    DataDir,
    config_in_use,
    counted,
    find_record,
    warn,
)
from controller.storage.folder import DataFolder
from engine import LumiboardError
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
    config_file, name = config_in_use(data_dir, board, config_file), printable(str(file))
    # With --data-dir, a config that cannot be read does not keep the matches from being saved.
    folder = DataFolder(find_record(data_dir, board, None if data_dir else config_file))
    if file.exists():
        raise LumiboardError(f"{name} exists already: choose another name for the backup.")
    config_file = config_file or (folder.page_settings if folder.page_settings.exists() else None)
    paths = files_to_save(folder, config_file, warn)
    if not paths and not folder.has_record:
        raise LumiboardError(
            f"There is nothing to back up in {printable(str(folder.path))}: give --data-dir or --config."
        )
    files = read_files(paths, warn)
    count = make_backup(file, folder, files, warn)
    print(f"{name} holds {counted(count)} from {printable(str(folder.path))}.")
    for member in files:
        print(f"It also holds {printable(str(paths[member]))}.")
    if config_file is None:
        print("It holds no settings or game files, because no --config was given.")
