"""A record of today's format from a database of format 1, which may be damaged."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from controller.model.records import TableRecord
from controller.storage import format_1
from controller.storage.checks import NEWEST_MATCHES, check_structure, dropped_commits
from controller.storage.database import READ_ERRORS, Connect, log_of, version_of
from controller.storage.loose_pages import loose_rows, readable_rows, with_new_first_page
from controller.storage.losses import Losses
from controller.storage.rows import MatchRow, Snapshot, Tally
from controller.storage.salvaged import (
    MATCH_MARGIN,
    Salvaged,
    assemble,
    beyond_any_match,
    beyond_any_seq,
    empty_record,
)

_SMALLEST_MATCH_BYTES = 512


@dataclass
class _Contents:
    """What could be read of the file."""

    table: TableRecord | None = None
    actions: list[str] = field(default_factory=list)
    has_all_actions: bool = False
    matches: list[Sequence[Any]] = field(default_factory=list)
    is_sound: bool = False
    """As far as SQLite can tell."""
    is_unused: bool = False
    may_be_behind: bool = True


def is_format_1(database: sqlite3.Connection) -> bool:
    columns = tuple(name for _, name, *_ in database.execute("PRAGMA table_info(matches)"))
    return version_of(database) == 1 and columns == MatchRow._fields[: format_1.WIDTH]


def from_format_1(path: Path, connect: Connect, *, replay: bool = True) -> Salvaged:
    """`replay` also checks the newest of the ended matches against the rules."""
    found = _read(path, connect)
    if found.is_unused:
        return empty_record()
    rows: dict[int, MatchRow] = {}
    for row in filter(None, map(format_1.read_row, found.matches)):
        # A freed page may still hold a match as it was before it ended.
        if row.id not in rows or rows[row.id].status == "playing":
            rows[row.id] = row

    on_table = found.table.match if found.table else None
    highest = max(*rows, on_table or 0, len(found.matches) if found.is_sound else 0)
    is_counted = found.is_sound or on_table is not None
    losses = Losses(table=found.table is None, latest_changes=found.may_be_behind)
    losses.unknown_matches = found.may_be_behind or not is_counted
    # A flipped bit can make a number far larger than the file has room for.
    room = MATCH_MARGIN + (path.stat().st_size // _SMALLEST_MATCH_BYTES if path.exists() else 0)
    losses.matches = [number for number in range(1, min(highest, room) + 1) if number not in rows]
    for number in sorted(rows)[-NEWEST_MATCHES:] if replay else ():
        if rows[number].status != "playing" and not format_1.replays_to_its_result(rows[number]):
            losses.unplayable.append(number)
    snapshot = _table_in_play(found, rows, losses)

    seq = found.table.seq if found.table else 0
    if losses or not found.is_sound:
        seq = beyond_any_seq(seq)
    if losses.unknown_matches:
        highest = highest + MATCH_MARGIN if is_counted else beyond_any_match(highest)
    return assemble(snapshot, rows, losses, seq, highest)


def _read(path: Path, connect: Connect) -> _Contents:
    found = _Contents()
    with suppress(*READ_ERRORS), closing(connect(path)) as database:
        database.execute("BEGIN")
        found.table = format_1.read_table(database)
        found.actions, found.has_all_actions = format_1.read_actions(database)
        found.matches += readable_rows(database, "matches")
        has_dropped = dropped_commits(path) > 0
        found.may_be_behind = found.table is None or has_dropped
        check_structure(database, whole=True)
        found.is_sound = is_format_1(database)
        has_rows = found.matches or database.execute("SELECT 1 FROM board").fetchone()
        found.is_unused = found.is_sound and not (has_rows or has_dropped)
    if not (found.is_sound and found.has_all_actions and found.table):
        with suppress(*READ_ERRORS), closing(with_new_first_page(path, format_1.SCHEMA)) as database:
            if found.table is None or not (found.has_all_actions or log_of(path).exists()):
                found.table = format_1.read_table(database)
                found.actions, found.has_all_actions = format_1.read_actions(database)
            found.matches += () if found.is_sound else loose_rows(path)
    return found


def _table_in_play(found: _Contents, rows: dict[int, MatchRow], losses: Losses) -> Snapshot:
    """Its match goes as far as its actions are legal. One that cannot start is taken out of `rows`."""
    table, actions, is_whole = found.table, found.actions, found.has_all_actions
    if table is None and (playing := [row for row in rows.values() if row.status == "playing"]):
        table = format_1.table_for(max(playing))
    if table is None or (live := rows.get(table.match or 0)) is None:
        return Snapshot(Tally(), table)
    if live.status != "playing":
        actions, is_whole = live.actions.splitlines(), True
    if (match := format_1.replayed(live, actions)) is None:
        losses.matches.append(rows.pop(live.id).id)
    elif match.length < len(actions) or not is_whole:
        actions, losses.actions_after[live.id] = actions[: match.length], match.length
    return Snapshot(Tally(), format_1.seated_at(table, live), actions)
