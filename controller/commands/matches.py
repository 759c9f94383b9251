"""The commands that read the stored matches: `history`, `standings`, `export` and `replay`."""

import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from controller.commands.flags import check_pace
from controller.commands.stored_matches import (
    MAX_NUMBER,
    Board,
    ConfigFile,
    DataDir,
    find_record,
    finished_match,
    is_match_number,
    named,
    warn,
    who_played,
)
from controller.model.names import printable_name
from controller.payloads import MatchSummary, Standing
from controller.storage import Store
from controller.storage.archive import open_archive
from controller.storage.exports import Replayed, export, read_export, replay_stored
from controller.storage.folder import DataFolder
from controller.storage.standings import Standings
from engine import CHANCE, LumiboardError, Match, game_names, plugins
from engine.atomic_file import writing_whole
from engine.textfile import printable

_LONGEST_PACE_SECONDS = 60


def history(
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
        Console().print(_history_table(found[:limit]))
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


def _history_table(matches: Sequence[MatchSummary]) -> Table:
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


def standings(
    game: Annotated[str | None, typer.Option(metavar="NAME", help="Only this game.")] = None,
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
        if game not in (known := sorted({*game_names(), *found})):
            raise LumiboardError(f"There is no game {game!r:.40}: choose from {printable(', '.join(known))}.")
        found = {game: found[game]} if game in found else {}
    if as_json:
        sys.stdout.buffer.write(msgspec.json.encode(found) + b"\n")
    elif found:
        Console().print(_standings_table(found))
    else:
        what = f"a match of {printable(game)}" if game else "a match"
        print(f"No player with a name has finished {what} in {printable(str(folder))}.")


def _standings_table(found: Mapping[str, Sequence[Standing]]) -> Table:
    figures = (Column(title, justify="right") for title in ("Won", "Played"))
    table = Table("Game", "Player", *figures, box=None, pad_edge=False)
    for game, standings in found.items():
        for each in standings:
            table.add_row(
                Text(printable(game)), Text(printable_name(each.name)), str(each.won), str(each.played)
            )
    return table


def export_match(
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


def replay(
    source: Annotated[str, typer.Argument(metavar="MATCH", help="An exported file, or a number in history.")],
    pace: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Draw the board after each action, at this pace.")
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", help="Only check it.")] = False,
    data_dir: DataDir = None,
    board: Board = None,
    config_file: ConfigFile = None,
) -> None:
    """Check a finished match against the rules, action by action, and show it."""
    check_pace(pace, _LONGEST_PACE_SECONDS)
    if is_match_number(source):
        replayed = replay_stored(finished_match(find_record(data_dir, board, config_file), int(source)))
    else:
        replayed = read_export(Path(source))
    console = Console(highlight=False, soft_wrap=True)
    if not quiet:
        with plugins.named_if_failing(replayed.header.game):
            _show(console, replayed.match, pace)
    console.print(Text(_verdict(replayed)))


def _show(console: Console, end: Match, pace: float | None) -> None:
    for step in end.since(None):
        if pace is not None:
            console.clear()
        seat = step.last_actor or CHANCE
        console.print(
            Text.assemble(
                f"{step.length:>5}  ", (f"{seat:<7}", "dim" if seat == CHANCE else seat), step.action
            )
        )
        if pace is not None or step is end:
            console.print(step.game.draw(step.state.view().public))
            time.sleep(pace or 0)


def _verdict(replayed: Replayed) -> str:
    header, match = replayed
    names = {seat: player.name for seat, player in header.players.items()}
    holders = {seat: player.holders for seat, player in header.players.items() if player.holders}
    winners = " and ".join(named(seat, names, holders) for seat in match.state.view().public.winners)
    game = printable(header.game)
    return f"Match {header.match} ({game}): all {match.length} actions are legal. {winners} won."
