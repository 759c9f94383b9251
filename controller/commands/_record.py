"""How `history`, `standings`, `export` and `replay` find a board's record."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from controller.config import Config, load_config, with_value
from controller.model.names import printable_name
from controller.model.records import StoredMatch
from controller.payloads import SeatHolder
from controller.storage.archive import open_archive
from engine.errors import LumiboardError
from engine.textfile import printable

MAX_NUMBER = 2**53

DataDir = Annotated[str | None, typer.Option(metavar="FOLDER", help="As given to play.", show_default=False)]
Board = Annotated[str | None, typer.Option(metavar="ID", help="As given to play.", show_default=False)]
ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="As given to run.", show_default=False, readable=False),
]


def data_folder(data_dir: str | None, board: str | None, config_file: Path | None) -> Path:
    config = load_config(config_file) if config_file else Config()
    for key, value, name in (("data_dir", data_dir, "--data-dir"), ("id", board, "--board")):
        if value is not None:
            config = with_value(config, "board", key, value, name)
    return config.board.folder


def finished_match(folder: Path, number: int | None) -> StoredMatch:
    """The latest, without a number. Any other match would give away missions and hands."""
    where = printable(str(folder))
    with open_archive(folder) as archive:
        if number is None:
            latest = archive.latest(1, finished_only=True) if archive else []
            if not latest:
                raise LumiboardError(f"No match in {where} has finished. Play one, or give --data-dir.")
            number = latest[0].match
        stored = archive.match(number) if archive and number <= MAX_NUMBER else None
    if stored is None:
        raise LumiboardError(f"There is no match {number} in {where}: see `lumiboard history`.")
    if stored.summary.status != "finished":
        state = (
            "is still being played" if stored.summary.status == "playing" else f"was {stored.summary.status}"
        )
        raise LumiboardError(f"Match {number} {state}. Only a finished one can be shown: choose another.")
    return stored


def who_played(name: str, holders: Sequence[SeatHolder]) -> str:
    """Such as `Ada` or `Ada then expert bot`. Empty for one person or bot with no name."""
    words = [f"{each.bot} bot" if each.bot else each.name or "someone" for each in holders]
    return printable_name(" then ".join(words) or name)


def named(seat: str, names: Mapping[str, str], holders: Mapping[str, Sequence[SeatHolder]]) -> str:
    who = who_played(names.get(seat, ""), holders.get(seat, ()))
    return f"{printable(seat)} ({who})" if who else printable(seat)


def counted(matches: int) -> str:
    return f"{matches:,} {'match' if matches == 1 else 'matches'}"
