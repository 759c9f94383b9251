"""`lumiboard standings`: who has won how often, by name and for each game."""

import sys
from collections.abc import Mapping, Sequence
from typing import Annotated

import msgspec
import typer
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from controller.commands._record import Board, ConfigFile, DataDir, find_record
from controller.model.names import printable_name
from controller.payloads import Standing
from controller.storage.archive import open_archive
from controller.storage.standings import Standings
from engine import LumiboardError, game_names
from engine.textfile import printable


def command(
    game: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this game.", show_default=False)
    ] = None,
    data_dir: DataDir = None,
    board: Board = None,
    config_file: ConfigFile = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the standings as JSON.")] = False,
) -> None:
    """Show how many matches of each game each player has won."""
    folder = find_record(data_dir, board, config_file)
    with open_archive(folder) as archive:
        found = Standings().by_game(archive) if archive else {}
    if game is not None:
        found = _only(game, found)
    if as_json:
        sys.stdout.buffer.write(msgspec.json.encode(found) + b"\n")
    elif found:
        Console().print(_table(found))
    else:
        what = f"a match of {printable(game)}" if game else "a match"
        print(f"No player with a name has finished {what} in {printable(str(folder))}.")


def _only(game: str, found: dict[str, list[Standing]]) -> dict[str, list[Standing]]:
    known = sorted({*game_names(), *found})
    if game not in known:
        raise LumiboardError(f"There is no game {game!r:.40}: choose from {printable(', '.join(known))}.")
    return {game: found[game]} if game in found else {}


def _table(found: Mapping[str, Sequence[Standing]]) -> Table:
    figures = (Column(title, justify="right") for title in ("Won", "Played"))
    table = Table("Game", "Player", *figures, box=None, pad_edge=False)
    for game, standings in found.items():
        for each in standings:
            table.add_row(
                Text(printable(game)), Text(printable_name(each.name)), str(each.won), str(each.played)
            )
    return table
