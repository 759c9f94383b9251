"""Every speed and memory figure in one run: `python -m benchmarks.speed [--beside COMMIT] [PART …]`."""

import argparse
import platform
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil

from benchmarks import engines, flood, hold, mqtt, process, record, table
from benchmarks.versions import THIS, Version, install


def _spread(times: list[float]) -> str:
    return f"median {median(times):.2f} ms, p99 {quantiles(times, n=100)[98]:.2f} ms of {len(times):,}"


def _engines(_folder: Path) -> Iterator[str]:
    for name, speed in engines.measure().items():
        yield f"{name}: {speed:,.0f} decisions a second"


def _frame(folder: Path) -> Iterator[str]:
    for game, times in table.reading_to_frame_ms(folder).items():
        yield f"{game}, settled reading to frame, record written: {_spread(times)}"


def _save(folder: Path) -> Iterator[str]:
    for length in (200, 20_000):
        microseconds, kilobytes = record.action_cost(folder, length)
        yield f"saving action {length:,}: {microseconds:.0f} µs of CPU, {kilobytes:.0f} KB written"


def _lines(_folder: Path, version: Version) -> Iterator[str]:
    storage = version.source_lines("controller/storage")
    yield f"source lines: {version.source_lines():,}, of which storage {storage:,}"


def _request(folder: Path, version: Version) -> Iterator[str]:
    board, echo = mqtt.round_trips_ms(folder, version)
    yield f"request to new state: {_spread(board)}"
    yield f"bare echo: {_spread(echo)}; the board takes {median(board) / median(echo):.2f} times as long"


def _hold(folder: Path, version: Version) -> Iterator[str]:
    holds = sorted(hold.longest_holds_ms(folder, version).items(), key=lambda pair: -pair[1])
    yield f"longest hold of the table's thread: {', '.join(f'{name} {ms:,.0f} ms' for name, ms in holds)}"


def _flood(folder: Path, version: Version) -> Iterator[str]:
    for crowd, (delay, asked, refused, answered) in flood.measure(folder, version):
        yield (
            f"flood, {crowd}: scans up to {delay:,.0f} ms late, {refused} of the players' {asked} requests "
            f"refused, {answered:,} of the crowd's served"
        )


def _rest(folder: Path, version: Version) -> Iterator[str]:
    for sensors in ("reed", "hall"):
        percent, megabytes = process.at_rest(folder / sensors, version, sensors)
        yield f"at rest, {sensors}, simulator included: {percent:.1f}% of a core, {megabytes:.0f} MB"
        percent, _ = process.at_rest(folder / f"{sensors}-asleep", version, sensors, is_asleep=True)
        yield f"asleep, {sensors}, simulator included: {percent:.1f}% of a core"


def _launch(folder: Path, version: Version) -> Iterator[str]:
    for stored in (10, 10_000):
        seconds = process.launch_seconds(folder / str(stored), version, stored)
        yield f"launch to first frame, {stored:,} matches stored: {seconds:.2f} s"


def _restore(folder: Path, version: Version) -> Iterator[str]:
    backup, restore = record.backup_and_restore_megabytes(folder, version)
    yield f"3,000 matches: {backup:.0f} MB to back up, {restore:.0f} MB to restore"


def _memory(folder: Path) -> Iterator[str]:
    for matches, (megabytes, blocks) in table.memory(folder).items():
        yield f"after {matches:,} matches: {megabytes:.1f} MB, {blocks:,} live blocks"


def _crowd(folder: Path) -> Iterator[str]:
    deliveries, missed, spread = mqtt.crowd(folder)
    yield f"20 boards, 50 subscribers: {deliveries:,} states delivered in 20 s, {missed} missed"
    yield f"first subscriber to last: {_spread(spread)}"


_OF_THIS_CHECKOUT = {part.__name__[1:]: part for part in (_memory, _engines, _frame, _save, _crowd)}
_OF_ANY_VERSION = {
    part.__name__[1:]: part for part in (_lines, _request, _hold, _flood, _rest, _launch, _restore)
}


def _scratch() -> TemporaryDirectory[str]:
    # Beside the checkout, because /tmp may be in memory, where a write costs nothing.
    return TemporaryDirectory(prefix="lumiboard-bench-", dir=Path.cwd())


def _measure(name: str, versions: list[Version]) -> Iterator[str]:
    if name in _OF_THIS_CHECKOUT:
        with _scratch() as folder:
            yield from _OF_THIS_CHECKOUT[name](Path(folder))
        return
    for version in versions:
        with _scratch() as folder:
            for line in _OF_ANY_VERSION[name](Path(folder), version):
                yield f"[{version.name}] {line}" if len(versions) > 1 else line


def main() -> None:
    names = [*_OF_THIS_CHECKOUT, *_OF_ANY_VERSION]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"among {', '.join(names)}")
    parser.add_argument("--beside", metavar="COMMIT", help=f"also measure its {', '.join(_OF_ANY_VERSION)}")
    chosen = parser.parse_args()
    if unknown := set(chosen.parts) - set(names):
        parser.error(f"there is no part {unknown.pop()}: choose among {', '.join(names)}")
    print(f"{platform.machine()}, {psutil.cpu_count()} cores, Python {platform.python_version()}")
    with _scratch() as folder:
        versions = [install(chosen.beside, Path(folder)), THIS] if chosen.beside else [THIS]
        for name in chosen.parts or names:
            for line in _measure(name, versions):
                print(line, flush=True)


if __name__ == "__main__":
    main()
