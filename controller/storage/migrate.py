"""Reads a database of format 1 as a record of today's format.

Format 1 has no checksums and no spares, so its damage can only be suspected, and is never mended.
"""

import sqlite3
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from controller.model.records import Player, TableRecord
from controller.storage import schema
from controller.storage.schema import DamageError, MatchRow, Record, Snapshot, Tally
from engine.protocol import BOT_LEVELS, SEATING
from engine.squares import INDEX

_COLUMNS = MatchRow._fields[:-1]
_HIGHEST_PLAUSIBLE_MATCH = 10**7


def is_format_1(database: sqlite3.Connection) -> bool:
    columns = tuple(name for _, name, *_ in database.execute("PRAGMA table_info(matches)"))
    return schema.version_of(database) == 1 and columns == _COLUMNS


def read_format_1(database: sqlite3.Connection) -> Record:
    """Returns the record, or raises one of `FILE_ERRORS` if any of it makes no sense."""
    schema.check_structure(database, whole=True)
    stored = database.execute("SELECT record FROM board").fetchone()
    table = _checked_table(stored[0]) if stored else None
    read = partial(_read_match, database, table.match if table else None)
    numbers = [read(number).id for (number,) in database.execute("SELECT id FROM matches").fetchall()]
    actions = schema.read_actions(database)
    if table and table.match is not None:
        row = read(table.match)
        if (table.game, tuple(table.seats)) != (row.game, _seats(row)):
            raise DamageError(f"the table does not fit match {row.id}")
        actions = actions if row.status == "playing" else row.actions.splitlines()
    tally = Tally(seq=table.seq if table else 0).listing(numbers, max(numbers, default=0))
    return Record(Snapshot(replace(tally, actions_checksum=schema.checksum(actions)), table, actions), read)


def _read_match(database: sqlite3.Connection, on_table: int | None, number: int) -> MatchRow:
    values = database.execute("SELECT * FROM matches WHERE id = ?", (number,)).fetchone()
    if values is None:
        raise DamageError(f"match {number} is missing")
    row = msgspec.convert((*values, "null"), MatchRow)
    msgspec.json.decode(row.winners, type=list[str])
    msgspec.json.decode(row.setup, type=dict[str, Any])
    has_its_actions = row.status == "playing" or row.steps == len(row.actions.splitlines())
    is_numbered = 0 < row.id < _HIGHEST_PLAUSIBLE_MATCH and row.format == 1
    if not (is_numbered and has_its_actions and _seats(row) in SEATING.values()):
        raise DamageError(f"match {number} makes no sense")
    return row._replace(status="abandoned") if row.status == "playing" and number != on_table else row


def _seats(row: MatchRow) -> tuple[str, ...]:
    return tuple(msgspec.json.decode(row.players, type=dict[str, Player]))


def _checked_table(text: object) -> TableRecord:
    table = msgspec.json.decode(str(text), type=TableRecord)
    spots = [spot for errand in table.errands for spot in (errand.source, errand.target) if spot]
    if not (
        tuple(table.seats) in SEATING.values()
        and all(seat.holder != "bot" or seat.level in BOT_LEVELS for seat in table.seats.values())
        and all(square in INDEX for square in (*table.masked, *spots))
        and all(0 <= (percent or 0) <= 100 for percent in (table.brightness, table.earlier_brightness))
    ):
        raise DamageError("the table's seats and settings make no sense")
    return table
