"""`lumiboard history`: the matches that a board has stored."""

import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from controller.commands._record import (
    MAX_NUMBER,
    Board,
    ConfigFile,
    DataDir,
    find_record,
    named,
    warn,
    who_played,
)
from controller.model.names import printable_name
from controller.payloads import MatchSummary
from controller.storage import Store
from controller.storage.archive import open_archive
from controller.storage.folder import DataFolder
from engine import LumiboardError
from engine.textfile import printable


def command(
    limit: Annotated[int, typer.Option(min=1, max=MAX_NUMBER, metavar="N", help="How many to list.")] = 50,
    data_dir: DataDir = None,
    board: Board = None,
    config_file: ConfigFile = None,
    repair: Annotated[
        bool, typer.Option("--repair", help="First check the whole record, and mend it if it is damaged.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the list as JSON.")] = False,
) -> None:
    """List the stored matches, the newest first."""
    folder = find_record(data_dir, board, config_file)
    if repair:
        _repair(folder)
    with open_archive(folder) as archive:
        found = archive.latest(limit + 1) if archive else []
    if as_json:
        sys.stdout.buffer.write(msgspec.json.encode(found[:limit]) + b"\n")
    elif not found:
        print(f"No match is stored in {printable(str(folder))}.")
    else:
        Console().print(_table(found[:limit]))
    if len(found) > limit:
        warn("There are older matches: raise --limit to see them.")
    if not repair and (log := DataFolder(folder).damage_log).exists():
        warn(f"This record has been damaged before: {log} says what was lost.")


def _repair(folder: Path) -> None:
    if not DataFolder(folder).has_record:
        raise LumiboardError(
            f"There is no record to check in {printable(str(folder))}: give --data-dir or --config."
        )
    with closing(Store.open(folder, repair=True)) as store:
        store.load()
        warn(store.notice or "The record is sound.")


def _table(matches: Sequence[MatchSummary]) -> Table:
    table = Table("Match", "Game", "Started", "Players", "Actions", "Result", box=None, pad_edge=False)
    for match in matches:
        winners = " and ".join(named(seat, match.names, match.holders) for seat in match.winners)
        cells = (
            str(match.match),
            match.game,
            match.started[:16].replace("T", " "),
            ", ".join(
                who_played(name, match.holders.get(seat, ())) or seat for seat, name in match.names.items()
            ),
            str(match.steps),
            f"{winners} won" if winners else match.status,
        )
        table.add_row(*(Text(printable_name(cell)) for cell in cells))
    return table
