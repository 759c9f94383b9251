"""Finds a board's stored matches for the commands that read or restore them, and names their players."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from controller.backup.restoring import finish_restore
from controller.commands.flags import DEFAULT_CONFIG, flag
from controller.config import Config, load_config, with_value
from controller.model.names import printable_name
from controller.model.records import StoredMatch
from controller.payloads import SeatHolder
from controller.storage import StorageError, Store
from controller.storage.archive import open_archive
from controller.storage.folder import DataFolder
from engine.errors import LumiboardError
from engine.textfile import printable

MAX_NUMBER = 2**53

DataDir = Annotated[str | None, flag("As given to play.", "FOLDER")]
Board = Annotated[str | None, flag("As given to play.", "ID")]
ConfigFile = Annotated[Path | None, flag("As given to run.", "FILE", "--config")]


def config_in_use(data_dir: str | None, board: str | None, config_file: Path | None) -> Path | None:
    """Returns the config that was given, or on a real board, with no other board named, the service's."""
    is_service = data_dir is None and board is None and DEFAULT_CONFIG.parent.is_dir()
    return config_file or (DEFAULT_CONFIG if is_service else None)


def data_folder(data_dir: str | None, board: str | None, config_file: Path | None) -> Path:
    """Returns the folder that the options name, or else the config, or else the default one."""
    config = load_config(config_file) if config_file else Config()
    for key, value, name in (("data_dir", data_dir, "--data-dir"), ("id", board, "--board")):
        if value is not None:
            config = with_value(config, "board", key, value, name)
    return config.board.folder


def find_record(data_dir: str | None, board: str | None, config_file: Path | None) -> Path:
    """Returns the data folder, with any restored record taken in unless a board is playing there."""
    path = data_folder(data_dir, board, config_in_use(data_dir, board, config_file))
    if notice := finish_restore(path) or take_in_restored(path):
        warn(notice)
    return path


def take_in_restored(path: Path) -> str:
    """Swaps the record for a restored one that is waiting, if it can. Returns what there is to say."""
    if not os.path.exists(restored := DataFolder(path).restored):
        return ""
    with suppress(StorageError), closing(Store.open(path, repair=True)) as store:
        return store.notice
    waits = (
        f"The restored matches wait in {restored.parent}, because a board is playing or the disk is full. "
        "Restart it to take them in. It will then keep its present record in a folder named replaced-N."
    )
    return waits if restored.exists() else ""


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def is_match_number(source: str) -> bool:
    """Returns whether what was typed is a number in history, and not the name of an exported file."""
    return source.isascii() and source.isdecimal() and len(source) < 20 and not Path(source).exists()


def stored_match(folder: Path, number: int | None) -> StoredMatch:
    """Returns a match, by default the last to finish."""
    where = printable(str(folder))
    with open_archive(folder) as archive:
        if number is None and (number := archive.last_finished() if archive else None) is None:
            raise LumiboardError(f"No match in {where} has finished. Play one, or give --data-dir.")
        stored = archive.match(number) if archive and number <= MAX_NUMBER else None
    if stored is None:
        raise LumiboardError(f"There is no match {number} in {where}: see `lumiboard history`.")
    return stored


def finished_match(folder: Path, number: int | None) -> StoredMatch:
    """Returns a finished match, by default the latest. Any other would give away missions and hands."""
    stored = stored_match(folder, number)
    if stored.summary.status != "finished":
        state = (
            "is still being played" if stored.summary.status == "playing" else f"was {stored.summary.status}"
        )
        raise LumiboardError(f"Match {number} {state}. Only a finished one can be shown: choose another.")
    return stored


def who_played(name: str, holders: Sequence[SeatHolder]) -> str:
    """Returns words such as `Ada then expert bot`, or none for one person or bot with no name."""
    words = [f"{each.bot} bot" if each.bot else each.name or "someone" for each in holders]
    return printable_name(" then ".join(words) or name)


def named(seat: str, names: Mapping[str, str], holders: Mapping[str, Sequence[SeatHolder]]) -> str:
    who = who_played(names.get(seat, ""), holders.get(seat, ()))
    return f"{printable(seat)} ({who})" if who else printable(seat)


def counted(matches: int) -> str:
    return f"{matches:,} {'match' if matches == 1 else 'matches'}"
