"""`lumiboard play` as a real process: its cost at rest, and the time that it takes to light up."""

import subprocess
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil
from msgspec.structs import replace

from benchmarks import record
from benchmarks.harness.play import Play
from benchmarks.versions import Version
from controller.storage import Store

LONG_MATCH = 2000
_UNTIL_LIT = """
import os, hw_sim.strip
hw_sim.strip.SimulatedStrip.receive = lambda _, wire: any(wire) and os._exit(0)
"""


def at_rest(
    folder: Path, version: Version, sensors: str, seconds: int = 20, *, is_asleep: bool = False
) -> tuple[float, float]:
    """Returns the percent of a core and the megabytes that `play` uses while it waits for a move."""
    folder.mkdir(parents=True, exist_ok=True)
    config = folder / "config.toml"
    config.write_text("[lights]\nsleep_after_s = 1" if is_asleep else "[lights]")
    with Play(
        folder, "--players", 4, "--sensors", sensors, "--config", config, command=version.command()
    ) as play:
        time.sleep(5)
        process = psutil.Process(play.process.pid)
        return process.cpu_percent(seconds), process.memory_info().rss / 1e6


def launch_seconds(folder: Path, version: Version, stored: int) -> float:
    """Returns the median of five launches, each up to the first frame with a lit LED."""
    _fill(folder, stored)
    ports = [f"--{name}-port=0" for name in ("http", "mqtt", "mqtt-ws")]
    times = []
    for _ in range(5):
        started = time.perf_counter()
        command = [*version.command(_UNTIL_LIT), "play", f"--data-dir={folder}", *ports]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={"TMPDIR": str(folder)})
        times.append(time.perf_counter() - started)
    return median(times)


def _fill(folder: Path, stored: int) -> None:
    record.fill(folder, stored)
    match = record.long_match(LONG_MATCH)
    with closing(Store.open(folder)) as store:
        table = record.table_for(match, store.next_match_number())
        store.save(replace(table, seq=store.first_seq() + 1), match)
