"""Damages copies of a played data folder, and starts a table on each: `python -m benchmarks.damage`."""

import re
import shutil
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import typer
from msgspec.structs import replace

from controller.model.records import SeatRecord, TableRecord
from controller.simulator.bench import Bench
from controller.storage import StorageError, Store
from engine import CHANCE, Match, game_type, new_game

LONG = 250
"""More actions than `last-move` holds."""
_PAGE = 4096


class Played(NamedTuple):
    """A folder, and the truth about it, noted while it was played."""

    folder: Path
    matches: dict[int, tuple[str, list[str]]]
    """Each one's status and actions."""
    table: TableRecord


def play_folder(folder: Path, seed: int, *, killed: bool, is_last_long: bool = False) -> Played:
    """Plays finished, abandoned and shelved matches, and leaves one in play.

    `killed` leaves the write-ahead logs.
    """
    rng, matches, seq = Random(seed), {}, 0
    statuses = [*rng.sample(["finished"] * 4 + ["abandoned", "shelved"], 6), "playing"]
    with TemporaryDirectory() as scratch:
        with closing(Store.open(Path(scratch))) as store:
            for number, status in enumerate(statuses, 1):
                game = new_game("caylus" if number % 3 == 0 else "quartier", 2)
                seats = {
                    seat: SeatRecord("phone", seat.title(), client=seat * 7, via="web") for seat in game.seats
                }
                options = {option: values[0] for option, values in game_type(game.name).options.items()}
                table, match = TableRecord(game.name, seats, options, match=number), Match.start(game)
                # A greedy bot would finish before the match got long.
                is_long = is_last_long and status == "playing"
                bot = game.bot("random" if is_long else "greedy", rng)
                length = LONG if is_long else rng.randint(10, 45)
                while (actor := match.state.actor) and (
                    status == "finished" or match.length < length or actor == CHANCE
                ):
                    state = match.state
                    match = match.play(
                        rng.choice(state.actions()) if actor == CHANCE else bot.choose(state.view(actor))
                    )
                    if status == "playing" or match.length % 10 == 1 or match.state.actor is None:
                        store.save(table := replace(table, seq=(seq := seq + 1)), match)
                store.save(table := replace(table, seq=(seq := seq + 1)), match)
                matches[number] = status, match.actions()
                if status != "playing":
                    store.save(
                        replace(table, seq=(seq := seq + 1), match=None), None, shelve=status == "shelved"
                    )
            if killed:
                shutil.copytree(scratch, folder)
        if not killed:
            shutil.copytree(scratch, folder)
    return Played(folder, matches, table)


def _flip_bits(data: bytearray, rng: Random) -> None:
    for _ in range(rng.choice((1, 8, 64))):
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)


def _flip_a_header_bit(data: bytearray, rng: Random) -> None:
    data[rng.randrange(min(len(data), 100))] ^= 1 << rng.randrange(8)


def _spoil_a_page(data: bytearray, rng: Random) -> None:
    start = rng.randrange(0, len(data), _PAGE)
    size = len(data[start : start + _PAGE])
    data[start : start + size] = rng.choice((bytes(size), b"\xff" * size, rng.randbytes(size)))


def _cut_short(data: bytearray, rng: Random) -> None:
    del data[rng.randrange(len(data)) :]


def _overwrite(data: bytearray, rng: Random) -> None:
    data[:] = rng.choice((b"", bytes(len(data)), rng.randbytes(len(data))))


_HARMS: tuple[Callable[[bytearray, Random], None] | None, ...] = (
    *(_flip_bits, _flip_bits, _flip_a_header_bit, _spoil_a_page, _spoil_a_page, _cut_short, _overwrite),
    None,  # The file is deleted.
)


def damage(folder: Path, rng: Random, how_many: int = 0) -> list[str]:
    """Damages files, by default one in half of the cases and several in the rest. Returns their names."""
    files = sorted(file for file in folder.iterdir() if file.stat().st_size)
    chosen = rng.sample(files, how_many or (1 if rng.random() < 0.5 else rng.randint(2, len(files))))
    for file in chosen:
        # A folder with all its files deleted is a new folder.
        if harm := rng.choice(_HARMS[:-1] if len(chosen) > 2 and file.name == "lumiboard.db" else _HARMS):
            harm(data := bytearray(file.read_bytes()), rng)
            file.write_bytes(data)
        else:
            file.unlink()
    return [file.name for file in chosen]


def judge(folder: Path, truth: Played) -> tuple[bool, list[str]]:
    """Starts a table twice. Returns whether anything was lost, and each promise that was broken."""
    faults, has_lost = [], False
    try:
        store = Store.open(folder)
    except StorageError as error:
        # With both spares gone, an unreadable database cannot be told from one of format 1.
        has_spares = (folder / "last-good.db").exists() or (folder / "last-move").exists()
        return True, [f"it is refused: {error}"] if has_spares else []
    with closing(store):
        found = {number: store.archive.match(number) for number in truth.matches}
        table = Bench(store=store).table
        notice = table.storage_trouble
        if table.record.seq <= truth.table.seq:
            faults.append(f"seq {table.record.seq} is used again")
        if store.next_match_number() <= max(truth.matches):
            faults.append(f"match number {store.next_match_number()} is used again")
        for number, (status, actions) in truth.matches.items():
            stored = found[number]
            if stored and stored.actions != actions[: len(stored.actions)]:
                faults.append(f"match {number} has an action that was never played")
            if stored is None or (stored.summary.status, stored.actions) != (status, actions):
                has_lost = True
                if not _names_match(notice, number, is_missing=stored is None):
                    faults.append(f"match {number} is not whole, and the notice is {notice!r}")
        if table.record.seats != truth.table.seats:
            has_lost = True
            if not re.search("seats are lost|latest changes at the table may be lost", notice):
                faults.append(f"the seats are lost, and the notice is {notice!r}")
    with closing(Store.open(folder, repair=True)) as store:
        if again := Bench(store=store).table.storage_trouble:
            faults.append(f"the next start still finds damage: {again}")
    return has_lost, faults


def _names_match(notice: str, number: int, *, is_missing: bool) -> bool:
    listed = " ".join(re.findall(r"Lost: [^.]*", notice))
    runs = re.findall(r"(\d+)(?: to (\d+))?", listed)
    return (
        any(int(first) <= number <= int(last or first) for first, last in runs)
        or f"Match {number} has" in notice
        or (is_missing and "If a match is missing" in notice)
    )


def damage_often(scratch: Path, folders: int, seed: int = 0) -> tuple[Counter[str], list[str]]:
    originals = [
        play_folder(scratch / f"played-{n}", seed + n, killed=n != 1, is_last_long=n == 2)
        for n in range(3 + folders // 200)
    ]
    counts, faults = Counter[str](), []
    for case in range(folders):
        truth, folder = originals[case % len(originals)], scratch / "damaged"
        shutil.copytree(truth.folder, folder)
        files = damage(folder, Random(f"{seed}/{case}"))
        try:
            has_lost, broken = judge(folder, truth)
        except Exception as error:
            has_lost, broken = True, [f"it does not start: {error!r}"]
        if has_lost and len(files) == 1:
            broken.append("one damaged file was enough to lose something")
        counts[
            f"{'One file' if len(files) == 1 else 'Several files'}, {'a loss' if has_lost else 'no loss'}"
        ] += 1
        faults += [f"Case {case} ({', '.join(files)}): {fault}" for fault in broken]
        shutil.rmtree(folder)
    return counts, faults


def main(folders: Annotated[int, typer.Option(min=1)] = 1000, seed: int = 0) -> None:
    with TemporaryDirectory() as scratch:
        counts, faults = damage_often(Path(scratch), folders, seed)
    print(*(f"{kind}: {count}" for kind, count in sorted(counts.items())), sep="\n")
    print(f"{folders:,} damaged folders, {len(faults)} faults.", *faults, sep="\n")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    typer.run(main)
