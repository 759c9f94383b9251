"""The rows of a database. Each carries a checksum, because SQLite cannot tell a flipped bit from data."""

import secrets
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct, field

from controller.model.records import MatchStatus, TableRecord
from controller.storage.database import FORMAT, DamageError, transaction


class Tally(Struct, frozen=True):
    """What a record must contain. Anything that it lists and the file lacks has been lost."""

    identity: str = field(default_factory=lambda: secrets.token_hex(8))
    """The same in all the files of one record."""
    format: int = FORMAT
    seq: int = 0
    highest_match: int = 0
    unused: tuple[tuple[int, int], ...] = ()
    """The first and last of each run of numbers, up to `highest_match`, that belongs to no stored match."""
    shelved: tuple[int, ...] = ()
    actions_checksum: int = 0

    def numbers(self) -> Iterator[int]:
        """Those of the stored matches, the newest first."""
        top = self.highest_match
        for first, last in reversed(self.unused):
            yield from range(top, last, -1)
            top = first - 1
        yield from range(top, 0, -1)

    def has_match(self, number: int) -> bool:
        return 0 < number <= self.highest_match and not any(a <= number <= b for a, b in self.unused)


class Snapshot(NamedTuple):
    """The table at one instant."""

    tally: Tally
    table: TableRecord | None = None
    actions: Sequence[str] = ()
    """Those of the match on the table."""

    @property
    def match(self) -> int | None:
        return self.table.match if self.table else None


class MatchRow(NamedTuple):
    """One row of the table of matches."""

    id: int
    format: int
    game: str
    started: str
    players: str
    status: MatchStatus
    winners: str
    steps: int
    setup: str
    actions: str
    """One to a line. For the match being played, the `actions` table is ahead of this and of `steps`."""
    record: str
    """The `TableRecord` as it was when this row was written, or `null` for a match from format 1."""

    def table(self) -> TableRecord | None:
        table: TableRecord | None = _decode_table(self.record)
        return table

    @property
    def seq(self) -> int:
        """Of two versions of a row, the later has the higher."""
        table = self.table()
        return table.seq if table else 0


_decode_table = msgspec.json.Decoder(TableRecord | None).decode


def as_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def checksum(values: Sequence[Any]) -> int:
    return zlib.crc32(msgspec.msgpack.encode(values))


def unused_numbers(used: Iterable[int], highest: int) -> tuple[tuple[int, int], ...]:
    edges = [0, *sorted(used), highest + 1]
    return tuple((a + 1, b - 1) for a, b in pairwise(edges) if b > a + 1)


def checked_row(values: Sequence[Any]) -> MatchRow | None:
    """None if the values are not those that were written."""
    return MatchRow(*values[:-1]) if checksum(values[:-1]) == values[-1] else None


def read_match(database: sqlite3.Connection, number: int) -> MatchRow:
    """For a match that the tally lists."""
    values = database.execute("SELECT * FROM matches WHERE id = ?", (number,)).fetchone()
    row = checked_row(values) if values else None
    if row is None or row.id != number:
        raise DamageError(f"match {number} {'fails its checksum' if values else 'is missing'}")
    return row


def write_match(database: sqlite3.Connection, row: MatchRow) -> None:
    database.execute(f"INSERT OR REPLACE INTO matches VALUES ({'?, ' * len(row)}?)", (*row, checksum(row)))


def read_head(database: sqlite3.Connection) -> Snapshot:
    """A snapshot without its actions."""
    values = database.execute("SELECT record, tally, checksum FROM board WHERE id = 1").fetchone()
    if values is None or checksum(values[:2]) != values[2]:
        raise DamageError("the table's seats and settings fail their checksum")
    return Snapshot(msgspec.json.decode(values[1], type=Tally), _decode_table(values[0]))


def read_snapshot(database: sqlite3.Connection) -> Snapshot:
    head = read_head(database)
    numbered = database.execute("SELECT number, action FROM actions ORDER BY number").fetchall()
    actions = [action for place, (number, action) in enumerate(numbered, 1) if number == place]
    if len(actions) != len(numbered) or checksum(actions) != head.tally.actions_checksum:
        raise DamageError("the actions of the match on the table fail their checksum")
    return head._replace(actions=actions)


def write_snapshot(database: sqlite3.Connection, snapshot: Snapshot, kept: int | None = None) -> None:
    """`kept` says that the database holds exactly that many of the first actions already."""
    if kept is None:
        database.execute("DELETE FROM actions")
    new = enumerate(snapshot.actions[kept:], (kept or 0) + 1)
    database.executemany("INSERT INTO actions VALUES (?, ?)", new)
    head = as_json(snapshot.table), as_json(snapshot.tally)
    database.execute("INSERT OR REPLACE INTO board VALUES (1, ?, ?, ?)", (*head, checksum(head)))


def write_all(database: sqlite3.Connection, snapshot: Snapshot, rows: Iterable[MatchRow]) -> None:
    """One transaction, which leaves any other match as it is."""
    with transaction(database):
        for row in rows:
            write_match(database, row)
        write_snapshot(database, snapshot)
