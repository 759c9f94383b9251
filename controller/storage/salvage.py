"""One sound record from whatever can still be read in a data folder. Nothing here writes."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

from controller.storage.checks import dropped_commits
from controller.storage.database import READ_ERRORS, SCHEMA, Connect, connect_untouched
from controller.storage.folder import DataFolder
from controller.storage.last_move import read_last_move
from controller.storage.loose_pages import loose_rows, readable_rows, with_new_first_page
from controller.storage.losses import Losses
from controller.storage.rows import MatchRow, Snapshot, Tally, checked_row, read_head, read_snapshot
from controller.storage.salvaged import (
    MATCH_MARGIN,
    SEQ_MARGIN,
    Salvaged,
    assemble,
    beyond_any_match,
    beyond_any_seq,
)
from controller.storage.upgrade import from_format_1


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
                remains.add_rows(loose_rows(path))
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
        highest = highest + MATCH_MARGIN if tally else beyond_any_match(highest)
    seq = seq + SEQ_MARGIN if last_move else beyond_any_seq(seq)
    return assemble(snapshot, remains.rows, losses, seq, highest)
