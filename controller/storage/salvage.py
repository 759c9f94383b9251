"""One sound record from whatever can still be read in a data folder. Nothing here writes."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from controller.storage import format_1
from controller.storage.checks import NEWEST_MATCHES, check_structure, dropped_commits
from controller.storage.database import READ_ERRORS, SCHEMA, connect_untouched, create, log_of, version_of
from controller.storage.folder import DataFolder
from controller.storage.last_move import read_last_move
from controller.storage.loose_pages import loose_rows, readable_rows, with_new_first_page
from controller.storage.losses import Losses
from controller.storage.rows import (
    MatchRow,
    Snapshot,
    Tally,
    checked_row,
    checksum,
    read_head,
    read_snapshot,
    unused_numbers,
    write_all,
)

Connect = Callable[[Path], sqlite3.Connection]

_WIDTH = len(MatchRow._fields) + 1
_SEQ_MARGIN = 10_000
_MATCH_MARGIN = 100
_START_OF_2025 = 1_735_689_600


class Salvaged(NamedTuple):
    """A whole record, in memory."""

    snapshot: Snapshot
    rows: Sequence[MatchRow]
    losses: Losses

    def in_memory(self) -> sqlite3.Connection:
        database = create(None)
        write_all(database, self.snapshot, self.rows)
        return database


@dataclass
class _Remains:
    """All that has passed its checksum, in any of the files."""

    snapshots: list[Snapshot] = field(default_factory=list)
    tallies: list[Tally] = field(default_factory=list)
    rows: dict[int, MatchRow] = field(default_factory=dict)

    def read(self, database: sqlite3.Connection) -> None:
        with suppress(*READ_ERRORS):
            self.tallies.append(read_head(database).tally)
            self.snapshots.append(read_snapshot(database))
        self.add_rows(readable_rows(database, "matches"))

    def add_rows(self, found: Iterable[Sequence[Any]]) -> None:
        for row in filter(None, map(checked_row, found)):
            if row.id not in self.rows or (row != self.rows[row.id] and row.seq > self.rows[row.id].seq):
                self.rows[row.id] = row

    @property
    def newest_tally(self) -> Tally | None:
        return max(self.tallies, key=lambda tally: tally.seq, default=None)

    @property
    def missing(self) -> list[int]:
        tally = self.newest_tally
        return [number for number in tally.numbers() if number not in self.rows] if tally else []


def empty_record() -> Salvaged:
    return Salvaged(Snapshot(Tally(actions_checksum=checksum(()))), [], Losses())


def salvage(folder: DataFolder, connect: Connect = connect_untouched) -> Salvaged:
    """The newest sound version of each match and of the table, from the database and its two spares."""
    remains = _Remains()
    if last_move := read_last_move(folder.last_move):
        remains.tallies.append(last_move.tally)
        remains.snapshots.append(last_move)
    unread_seq = 0
    for path in (folder.copy, folder.database):
        with suppress(*READ_ERRORS), closing(connect(path)) as database:
            database.execute("BEGIN")
            remains.read(database)
            if path == folder.database and (dropped := dropped_commits(path)):
                unread_seq = read_head(database).tally.seq + dropped
    if remains.missing or not remains.snapshots or not last_move:
        for path in (folder.copy, folder.database):
            with suppress(*READ_ERRORS), closing(with_new_first_page(path, SCHEMA)) as database:
                remains.read(database)
                remains.add_rows(loose_rows(path, _WIDTH))
    if not remains.tallies and not remains.rows:
        return from_format_1(folder.database, connect)

    tally = remains.newest_tally
    seq = max(unread_seq, tally.seq if tally else 0, *(row.seq for row in remains.rows.values()))
    snapshot = max(remains.snapshots, key=lambda found: found.tally.seq, default=Snapshot(Tally()))
    is_latest = last_move is not None and snapshot.tally.seq >= seq
    losses = Losses(remains.missing, latest_changes=not is_latest, table=not remains.snapshots)
    highest = max(tally.highest_match if tally else 0, max(remains.rows, default=0))
    if not is_latest:
        losses.unknown_matches = True
        highest = highest + _MATCH_MARGIN if tally else _beyond_any_match(highest)
    seq = seq + _SEQ_MARGIN if last_move else beyond_any_seq(seq)
    return _assemble(snapshot, remains.rows, losses, seq, highest)


def is_format_1(database: sqlite3.Connection) -> bool:
    columns = tuple(name for _, name, *_ in database.execute("PRAGMA table_info(matches)"))
    return version_of(database) == 1 and columns == MatchRow._fields[: format_1.WIDTH]


def from_format_1(path: Path, connect: Connect, *, replay: bool = True) -> Salvaged:
    """`replay` also checks the newest of the ended matches against the rules."""
    table, actions, has_all_actions, is_sound = None, list[str](), False, False
    found: list[Sequence[Any]] = []
    is_behind = True
    with suppress(*READ_ERRORS), closing(connect(path)) as database:
        database.execute("BEGIN")
        table, (actions, has_all_actions) = format_1.read_table(database), format_1.read_actions(database)
        found += readable_rows(database, "matches")
        is_behind = table is None or dropped_commits(path) > 0
        check_structure(database, whole=True)
        is_sound = is_format_1(database)
    if not (is_sound and has_all_actions and table):
        with suppress(*READ_ERRORS), closing(with_new_first_page(path, format_1.SCHEMA)) as database:
            if table is None or not (has_all_actions or log_of(path).exists()):
                table = format_1.read_table(database)
                actions, has_all_actions = format_1.read_actions(database)
            found += () if is_sound else loose_rows(path, _WIDTH)
    rows: dict[int, MatchRow] = {}
    for row in filter(None, map(format_1.read_row, found)):
        if row.id not in rows or (rows[row.id].status == "playing" and not is_sound):
            rows[row.id] = row
    if (
        is_sound
        and not found
        and table is None
        and not dropped_commits(path)
        and _has_no_table(path, connect)
    ):
        return empty_record()

    highest = max(max(rows, default=0), (table.match if table else 0) or 0, len(found) if is_sound else 0)
    is_counted = is_sound or bool(table and table.match)
    losses = Losses(table=table is None, latest_changes=is_behind, unknown_matches=not is_counted)
    # A flipped bit can make a number far larger than the file has room for.
    room = max(len(found), path.stat().st_size // 512 if path.exists() else 0)
    losses.matches = [
        number for number in range(1, min(highest, room + _MATCH_MARGIN) + 1) if number not in rows
    ]
    for number in sorted(rows)[-NEWEST_MATCHES:] if replay else ():
        if rows[number].status != "playing" and not format_1.replays_to_its_result(rows[number]):
            losses.unplayable.append(number)
    if table is None and (playing := [row for row in rows.values() if row.status == "playing"]):
        table = format_1.table_for(max(playing))
    if table and (live := rows.get(table.match or 0)):
        table = format_1.seated_at(table, live)
        if live.status != "playing":
            actions, has_all_actions = live.actions.splitlines(), True
        if (match := format_1.replayed(live, actions)) is None:
            losses.matches.append(rows.pop(live.id).id)
        elif match.length < len(actions) or not has_all_actions:
            actions, losses.actions_after[live.id] = actions[: match.length], match.length
    seq = table.seq if table else 0
    if losses or not is_sound:
        seq = beyond_any_seq(seq)
    if is_behind or not is_counted:
        highest = highest + _MATCH_MARGIN if is_counted else _beyond_any_match(highest)
    return _assemble(Snapshot(Tally(), table, actions), rows, losses, seq, highest)


def _has_no_table(path: Path, connect: Connect) -> bool:
    with closing(connect(path)) as database:
        return database.execute("SELECT 1 FROM board").fetchone() is None


def _assemble(
    snapshot: Snapshot, found: Mapping[int, MatchRow], losses: Losses, seq: int, highest: int
) -> Salvaged:
    """Makes the table and the matches agree: they may come from different instants."""
    table, actions, rows = snapshot.table, snapshot.actions, dict(found)
    if table and table.match is not None:
        live = rows.get(table.match)
        if live is None or (live.seq > table.seq and live.status != "playing"):
            table, actions = replace(table, match=None, errands=()), ()
        elif losses.latest_changes and live.status != "finished":
            losses.actions_after[live.id] = len(actions)
        if table.match in losses.actions_after:
            table = replace(table, errands=())
    for row in found.values():
        if row.status == "playing" and row.id != (table.match if table else None):
            rows[row.id] = row._replace(status="shelved" if row.steps and row.table() else "abandoned")
            losses.actions_after[row.id] = row.steps
    tally = Tally(
        identity=snapshot.tally.identity,
        seq=seq,
        highest_match=highest,
        unused=unused_numbers(rows, highest),
        shelved=tuple(sorted(row.id for row in rows.values() if row.status == "shelved")),
        actions_checksum=checksum(actions),
    )
    return Salvaged(
        Snapshot(tally, table and replace(table, seq=seq), actions), sorted(rows.values()), losses
    )


def beyond_any_seq(known: int) -> int:
    """For when the last `seq` is lost. No board has made a change every millisecond since 1970."""
    return max(known + _SEQ_MARGIN, time.time_ns() // 1_000_000)


def _beyond_any_match(known: int) -> int:
    """For when the last match number is lost. No board has started a match every minute since 2025."""
    return max(known + _MATCH_MARGIN, int(time.time() - _START_OF_2025) // 60)
