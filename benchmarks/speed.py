"""Every speed and memory figure in one run: `python -m benchmarks.speed [PART …]`."""

import platform
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil

from benchmarks import engines, mqtt, process, table


def _spread(times: list[float]) -> str:
    return f"median {median(times):.2f} ms, p99 {quantiles(times, n=100)[98]:.2f} ms of {len(times):,}"


def _engines(_folder: Path) -> Iterator[str]:
    for name, speed in engines.measure().items():
        yield f"{name}: {speed:,.0f} decisions a second"


def _frame(folder: Path) -> Iterator[str]:
    yield f"settled reading to frame, record written: {_spread(table.reading_to_frame_ms(folder))}"


def _request(folder: Path) -> Iterator[str]:
    board, echo = mqtt.round_trips_ms(folder)
    yield f"request to new state: {_spread(board)}"
    yield f"bare echo: {_spread(echo)}; the board takes {median(board) / median(echo):.1f} times as long"


def _rest(folder: Path) -> Iterator[str]:
    for sensors in ("reed", "hall"):
        percent, megabytes = process.at_rest(folder / sensors, sensors)
        yield f"at rest, {sensors}, simulator included: {percent:.1f}% of a core, {megabytes:.0f} MB"
        percent, _ = process.at_rest(folder / f"{sensors}-asleep", sensors, is_asleep=True)
        yield f"asleep, {sensors}, simulator included: {percent:.1f}% of a core"


def _launch(folder: Path) -> Iterator[str]:
    for stored in (10, 10_000):
        seconds = process.launch_seconds(folder / str(stored), stored)
        yield f"launch to first frame, {stored:,} matches stored: {seconds:.2f} s"


def _memory(folder: Path) -> Iterator[str]:
    for matches, (megabytes, blocks) in table.memory(folder).items():
        yield f"after {matches:,} matches: {megabytes:.1f} MB, {blocks:,} live blocks"


def _crowd(folder: Path) -> Iterator[str]:
    deliveries, missed, spread = mqtt.crowd(folder)
    yield f"20 boards, 50 subscribers: {deliveries:,} states delivered in 20 s, {missed} missed"
    yield f"first subscriber to last: {_spread(spread)}"


_PARTS: dict[str, Callable[[Path], Iterator[str]]] = {
    part.__name__[1:]: part for part in (_memory, _engines, _frame, _request, _rest, _launch, _crowd)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(_PARTS):
        sys.exit(f"There is no part {unknown.pop()}: choose among {', '.join(_PARTS)}.")
    print(f"{platform.machine()}, {psutil.cpu_count()} cores, Python {platform.python_version()}")
    for name in sys.argv[1:] or _PARTS:
        # Beside the checkout, because /tmp may be in memory, where a write costs nothing.
        with TemporaryDirectory(prefix="lumiboard-bench-", dir=".") as folder:
            for line in _PARTS[name](Path(folder).absolute()):
                print(line, flush=True)
