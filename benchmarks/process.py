"""`lumiboard play` as a real process: its cost at rest, and the time that it takes to light up."""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

import psutil

from benchmarks.harness.play import Play
from controller.model.records import TableRecord
from controller.model.seating import held_by
from controller.storage import Store
from engine import Match, new_game

LONG_MATCH = 2000
_UNTIL_LIT = """
import os, hw_sim.strip
from controller.commands.main import main
hw_sim.strip.SimulatedStrip.receive = lambda _, wire: any(wire) and os._exit(0)
main()
"""


def at_rest(folder: Path, sensors: str, seconds: int = 20, *, is_asleep: bool = False) -> tuple[float, float]:
    """Percent of a core and megabytes, while a player is to place a block. The simulator is included."""
    folder.mkdir(parents=True, exist_ok=True)
    config = folder / "config.toml"
    config.write_text("[lights]\nsleep_after_s = 1" if is_asleep else "")
    with Play(folder, "--players", 4, "--sensors", sensors, "--config", config) as play:
        time.sleep(5)
        process = psutil.Process(play.process.pid)
        return process.cpu_percent(seconds), process.memory_info().rss / 1e6


def launch_seconds(folder: Path, stored: int) -> float:
    """The median of five launches, each up to the first frame with a lit LED."""
    _fill(folder, stored)
    ports = [f"--{name}-port=0" for name in ("http", "mqtt", "mqtt-ws")]
    times = []
    for _ in range(5):
        started = time.perf_counter()
        command = [sys.executable, "-c", _UNTIL_LIT, "play", f"--data-dir={folder}", *ports]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={"TMPDIR": str(folder)})
        times.append(time.perf_counter() - started)
    return median(times)


def _fill(folder: Path, stored: int) -> None:
    game, rng = new_game("quartier", 4), Random(0)
    seats, bot = dict.fromkeys(game.seats, held_by("open")), game.bot("greedy", rng)
    finished = long = Match.start(game)
    while actor := (state := finished.state).actor:
        finished = finished.play(
            bot.choose(state.view(actor)) if actor in seats else rng.choice(state.actions())
        )
    while long.length < LONG_MATCH or long.state.actor not in seats:
        long = long.play(rng.choice(long.state.actions()))
    with closing(Store.open(folder)) as store:
        for number in range(1, stored + 1):
            store.save(TableRecord("quartier", seats, {}, match=number), finished)
        store.save(TableRecord("quartier", seats, {}, match=stored + 1), long)
