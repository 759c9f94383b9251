"""A whole record in memory, put together from parts that may come from different instants."""

import sqlite3
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from controller.storage.database import create
from controller.storage.losses import Losses
from controller.storage.rows import MatchRow, Snapshot, Tally, checksum, unused_numbers, write_all

SEQ_MARGIN = 10_000
MATCH_MARGIN = 100
"""Both are more than a board can give out between two writes that reach the disk."""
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


def empty_record() -> Salvaged:
    return Salvaged(Snapshot(Tally(actions_checksum=checksum(()))), [], Losses())


def assemble(
    snapshot: Snapshot, found: Mapping[int, MatchRow], losses: Losses, seq: int, highest: int
) -> Salvaged:
    """Makes the table and the matches agree, and adds to `losses` what that costs."""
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
    return max(known + SEQ_MARGIN, time.time_ns() // 1_000_000)


def beyond_any_match(known: int) -> int:
    """For when the last match number is lost. No board has started a match every minute since 2025."""
    return max(known + MATCH_MARGIN, int(time.time() - _START_OF_2025) // 60)
