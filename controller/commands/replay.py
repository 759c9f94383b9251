"""`lumiboard replay`: checks a match action by action, and shows it."""

import time
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from controller.commands._record import Board, ConfigFile, DataDir, find_record, finished_match, named
from controller.storage.exports import Replayed, read_export, replay_stored
from engine import CHANCE, LumiboardError, Match, plugins
from engine.textfile import printable

_LONGEST_PACE_SECONDS = 60


def command(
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
    if pace is not None and not 0 <= pace <= _LONGEST_PACE_SECONDS:
        raise LumiboardError(f"--pace cannot be {pace}: use 0 to {_LONGEST_PACE_SECONDS} seconds.")
    if source.isascii() and source.isdecimal() and len(source) < 20 and not Path(source).exists():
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
