"""What a large record costs to save to, back up and restore."""

import subprocess
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

import msgspec
import psutil
from msgspec.structs import replace

from benchmarks.versions import Version
from controller.model.records import TableRecord
from controller.storage import Store
from engine import CHANCE, Match, new_game

_NAMES = ("Ada", "Ben", "Chloé", "Dan", "Eve", "Farid", "Gus")
# The peak in `getrusage` starts at that of the parent process, so the command reports its own.
_REPORTING_ITS_PEAK = """
import atexit
atexit.register(lambda: print(next(line for line in open("/proc/self/status") if "VmHWM" in line)))
"""


def finished_match(seed: int = 0) -> Match:
    """Returns a whole race of four greedy bots."""
    game, rng = new_game("quartier", 4), Random(seed)
    match, bot = Match.start(game), game.bot("greedy", rng)
    while actor := (state := match.state).actor:
        match = match.play(rng.choice(state.actions()) if actor == CHANCE else bot.choose(state.view(actor)))
    return match


def long_match(actions: int) -> Match:
    """Returns an unfinished race of at least that many random actions, with a player to act."""
    match, rng = Match.start(new_game("quartier", 4)), Random(0)
    while match.length < actions or match.state.actor == CHANCE:
        if (longer := match.play(rng.choice(match.state.actions()))).state.actor:
            match = longer
        else:
            match = match.before or match
    return match


def table_for(match: Match, number: int) -> TableRecord:
    """Returns a table at which people with names play the match."""
    seats = {
        seat: {"holder": "phone", "name": _NAMES[(number + place) % len(_NAMES)], "client": seat * 7}
        for place, seat in enumerate(match.game.seats)
    }
    return msgspec.convert(
        {"game": match.game.name, "seats": seats, "seq": number, "match": number}, TableRecord
    )


def fill(folder: Path, matches: int) -> None:
    """Adds finished matches, with named players, to a data folder."""
    match = finished_match()
    with closing(Store.open(folder)) as store:
        for _ in range(matches):
            table = table_for(match, store.next_match_number())
            store.save(replace(table, seq=store.first_seq() + 1), match)


def backup_and_restore_megabytes(folder: Path, version: Version, matches: int = 3000) -> tuple[float, float]:
    """Returns the peak memory of backing up that many matches, and of restoring them over as many."""
    fill(folder / "data", matches)

    def peak_of(name: str) -> float:
        command = [
            *version.command(_REPORTING_ITS_PEAK),
            name,
            folder / "board.zip",
            "--data-dir",
            folder / "data",
        ]
        return int(subprocess.run(command, check=True, capture_output=True).stdout.split()[-2]) * 1024 / 1e6

    return peak_of("backup"), peak_of("restore")


def action_cost(folder: Path, length: int, actions: int = 320) -> tuple[float, float]:
    """Returns the median microseconds of CPU, and the mean kilobytes written, to save an action."""
    steps = long_match(length + actions).since(None)[length - 1 : length + actions]
    with closing(Store.open(folder)) as store:
        table, times = table_for(steps[0], store.next_match_number()), []
        store.save(replace(table, seq=store.first_seq() + 1), steps[0])
        written = psutil.Process().io_counters().write_chars
        for step in steps[1:]:
            started = time.thread_time()
            store.save(replace(table, seq=store.first_seq() + 1), step)
            times.append(time.thread_time() - started)
        written = psutil.Process().io_counters().write_chars - written
    return median(times) * 1e6, written / actions / 1e3
