"""What a large record costs to save to, back up and restore: `python -m benchmarks.record`."""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import msgspec
import psutil
from msgspec.structs import replace

# `TableRecord` is taken from the store, where every version has it, so that older ones can be measured too.
from controller.storage.store import Store, TableRecord
from engine import CHANCE, Match, new_game

_NAMES = ("Ada", "Ben", "Chloé", "Dan", "Eve", "Farid", "Gus")
# The peak in `getrusage` starts at that of the parent process, so the command reports its own.
_REPORTING_ITS_PEAK = """
import atexit
atexit.register(lambda: print(next(line for line in open("/proc/self/status") if "VmHWM" in line)))
from controller.commands.main import main
main()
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


def peak_megabytes(*arguments: object) -> float:
    """Runs a `lumiboard` command, and returns the most memory that it held. Linux only."""
    command = [sys.executable, "-c", _REPORTING_ITS_PEAK, *map(str, arguments)]
    return int(subprocess.run(command, check=True, capture_output=True).stdout.split()[-2]) * 1024 / 1e6


def restore_megabytes(folder: Path, matches: int = 3000) -> float:
    """Returns the peak memory of restoring that many matches over as many. `folder` is for scratch."""
    fill(folder / "data", matches)
    peak_megabytes("backup", folder / "board.zip", "--data-dir", folder / "data")
    return peak_megabytes("restore", folder / "board.zip", "--data-dir", folder / "data")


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


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print(f"Restoring 3,000 matches: {restore_megabytes(folder):.0f} MB")
        again = peak_megabytes("backup", folder / "again.zip", "--data-dir", folder / "data")
        print(f"Backing them up: {again:.0f} MB")
        for length in (200, 20_000):
            microseconds, kilobytes = action_cost(folder / "data", length)
            print(f"Saving action {length:,}: {microseconds:.0f} µs of CPU, {kilobytes:.0f} KB written")


if __name__ == "__main__":
    main()
