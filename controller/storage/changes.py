"""Which rows a change at the table writes."""

import sqlite3
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from controller.model.records import MATCH_FORMAT, MatchStatus, TableRecord
from controller.model.seat_history import players_of
from controller.storage.rows import MatchRow, Snapshot, Tally, as_json, checksum, read_match, unused_numbers
from engine import Match


class Change(NamedTuple):
    """One transaction."""

    snapshot: Snapshot
    kept: int | None
    """How many actions the database has already. None writes them all again."""
    rows: list[MatchRow]
    """Empty for most actions: a match's own row changes at its start, at its end, and with its players."""


def plan_change(
    database: sqlite3.Connection,
    old: Snapshot,
    saved: Match | None,
    table: TableRecord,
    match: Match | None,
    *,
    shelve: bool,
) -> Change:
    """`saved` is the match whose actions `old` holds, if known. `shelve` is about the match that leaves."""
    rows = []
    if old.match != table.match:
        saved = None
        if old.table and old.match and (leaving := read_match(database, old.match)).status == "playing":
            rows.append(_updated(leaving, old.table, old.actions, "shelved" if shelve else "abandoned"))
    steps = match.since(saved) if match else []
    kept = match.length - len(steps) if match else 0
    actions = [*old.actions[:kept], *(step.action for step in steps)]
    if match and table.match is not None:
        is_over = match.state.actor is None
        has_same_players = old.table and (old.table.seats, old.table.tenures) == (table.seats, table.tenures)
        if saved is None or not has_same_players or (is_over and steps):
            is_known = old.tally.has_match(table.match)
            row = read_match(database, table.match) if is_known else _first_row(table.match, match)
            if not is_over:
                rows.append(_updated(row, table, actions, "playing"))
            elif row.status != "finished":
                winners = as_json(match.state.view().public.winners)
                rows.append(_updated(row, table, actions, "finished")._replace(winners=winners))
    tally = replace(old.tally, seq=table.seq, actions_checksum=checksum(actions))
    for row in rows:
        tally = _counting(tally, row)
    return Change(Snapshot(tally, table, actions), kept if saved and kept == len(old.actions) else None, rows)


def _first_row(number: int, match: Match) -> MatchRow:
    started = datetime.now().astimezone().isoformat(timespec="seconds")
    setup = as_json(match.game.setup())
    return MatchRow(
        number, MATCH_FORMAT, match.game.name, started, "{}", "playing", "[]", 0, setup, "", "null"
    )


def _updated(row: MatchRow, table: TableRecord, actions: Sequence[str], status: MatchStatus) -> MatchRow:
    if status in ("finished", "abandoned"):
        # A phone's id still opens its seat in later matches.
        table = replace(table, seats={seat: replace(held, client=None) for seat, held in table.seats.items()})
    return row._replace(
        players=as_json(players_of(table)),
        status=status,
        steps=len(actions),
        actions="\n".join(actions),
        record=as_json(table),
    )


def _counting(tally: Tally, row: MatchRow) -> Tally:
    highest, unused = max(tally.highest_match, row.id), tally.unused
    if row.id != tally.highest_match + 1 and not tally.has_match(row.id):
        unused = unused_numbers([*tally.numbers(), row.id], highest)
    shelved = {*tally.shelved, row.id} if row.status == "shelved" else set(tally.shelved) - {row.id}
    return replace(tally, highest_match=highest, unused=unused, shelved=tuple(sorted(shelved)))
