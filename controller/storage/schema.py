"""One SQLite database: how it is opened, what its rows hold, and how it is checked.

Each row carries a checksum, because SQLite cannot tell a flipped bit from data.
"""

import errno
import secrets
import sqlite3
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from controller.model.records import MatchStatus, TableRecord
from engine.errors import LumiboardError

FORMAT = 2
NEWEST_MATCHES = 500
"""Start-up checks no more matches than this, so that it takes as long with any number stored."""

# Only the match on the table has a row for each action. Any other match is one row, so a commit
# writes as little with ten thousand matches stored as with none.
_SCHEMA = (
    """CREATE TABLE board (
    id INTEGER PRIMARY KEY, record TEXT NOT NULL, tally TEXT NOT NULL, checksum INTEGER NOT NULL
)""",
    "CREATE TABLE actions (number INTEGER PRIMARY KEY, action TEXT NOT NULL)",
    """CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    format INTEGER NOT NULL,
    game TEXT NOT NULL,
    started TEXT NOT NULL,
    players TEXT NOT NULL,
    status TEXT NOT NULL,
    winners TEXT NOT NULL,
    steps INTEGER NOT NULL,
    setup TEXT NOT NULL,
    actions TEXT NOT NULL,
    record TEXT NOT NULL,
    checksum INTEGER NOT NULL
)""",
)
_DAMAGE_CODES = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,  # A table or a column has lost its name.
    sqlite3.SQLITE_CONSTRAINT,
    sqlite3.SQLITE_TOOBIG,
)
_UNREADABLE_SECTOR_CODES = (sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_CORRUPTFS)
_NO_LOCKS = "win32-none" if sys.platform == "win32" else "unix-none"
_LAST_PLAUSIBLE_FORMAT = 9999
_CRC_POLYNOMIAL, _CRC_ONE = 0xEDB88320, 1 << 31
_decode_table = msgspec.json.Decoder(TableRecord | None).decode


class StorageError(LumiboardError):
    """The record cannot be read or written."""


class DamageError(StorageError):
    """The file holds something that Lumiboard never wrote."""


FILE_ERRORS = (sqlite3.Error, OSError, UnicodeError, MemoryError, msgspec.DecodeError, DamageError)
"""All that using a file can raise. `is_damage` tells a bad file from a disk that refuses."""


def is_damage(error: Exception) -> bool:
    """Returns whether the file is at fault, and not a disk that is full, read-only or busy."""
    if isinstance(error, OSError):
        return error.errno in (errno.EIO, errno.EBADMSG)
    if not isinstance(error, sqlite3.Error):
        return True
    code = getattr(error, "sqlite_errorcode", None)
    return code is not None and (code & 0xFF in _DAMAGE_CODES or code in _UNREADABLE_SECTOR_CODES)


def cause_of(error: Exception) -> str:
    """Returns a few words about one of `FILE_ERRORS`, for a message."""
    if isinstance(error, UnicodeError):
        return "its text is garbled"
    return error.strerror if isinstance(error, OSError) and error.strerror else f"{error!s:.100}"


def newer_format(what: str, found: int, known: int) -> StorageError:
    return StorageError(
        f"{what} has format {found}, from a newer Lumiboard; this one reads up to format {known}. "
        "Upgrade Lumiboard to open it. Nothing was changed."
    )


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
    actions_checksum: int = field(default_factory=lambda: checksum(()))
    is_open: bool = False
    """True from a board's start to its orderly stop. Meanwhile, changes may be in SQLite's log alone."""

    def numbers(self) -> Iterator[int]:
        """Yields the numbers of the stored matches, the newest first."""
        top = self.highest_match
        for first, last in reversed(self.unused):
            yield from range(top, last, -1)
            top = first - 1
        yield from range(top, 0, -1)

    @property
    def count(self) -> int:
        return sum(1 for _ in self.numbers())

    def has_match(self, number: int) -> bool:
        return 0 < number <= self.highest_match and not any(a <= number <= b for a, b in self.unused)

    def listing(self, numbers: Iterable[int], highest: int) -> "Tally":
        """Returns a tally that lists exactly these matches, and has given out every number to `highest`."""
        edges = pairwise([0, *sorted(numbers), highest + 1])
        unused = tuple((low + 1, high - 1) for low, high in edges if high > low + 1)
        return replace(self, highest_match=highest, unused=unused)


class Snapshot(NamedTuple):
    """The table at one instant."""

    tally: Tally
    table: TableRecord | None = None
    actions: Sequence[str] = ()
    """Those of the match on the table."""

    @property
    def match(self) -> int | None:
        return self.table.match if self.table else None

    def with_tally(self, **changes: Any) -> "Snapshot":
        return self._replace(tally=replace(self.tally, **changes))

    def numbers_to_check(self) -> set[int]:
        """Returns the matches that start-up checks: the newest, the shelved and the one on the table."""
        newest = islice(self.tally.numbers(), NEWEST_MATCHES)
        return {*newest, *self.tally.shelved, *filter(None, [self.match])}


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
        """The table's `seq` when this row was written."""
        table = self.table()
        return table.seq if table else 0


class Record(NamedTuple):
    """A whole record. Its matches are read one at a time, so its size costs no memory."""

    snapshot: Snapshot
    read_match: Callable[[int], MatchRow]

    @classmethod
    def empty(cls) -> "Record":
        return cls(Snapshot(Tally()), dict[int, MatchRow]().__getitem__)

    def at_seq(self, seq: int) -> "Record":
        table = self.snapshot.table and replace(self.snapshot.table, seq=seq)
        return Record(self.snapshot.with_tally(seq=seq)._replace(table=table), self.read_match)


def as_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def checksum(values: Sequence[Any]) -> int:
    return zlib.crc32(msgspec.msgpack.encode(values))


class ActionList:
    """A match's actions, whose `checksum` is kept up to date at a cost that does not grow with the match.

    MessagePack puts a list's length before its items, so the CRC cannot simply be continued. But CRCs are
    polynomials: crc(a + b) = crc(a) · x^(bits in b) + crc(b), as in zlib's `crc32_combine`.
    """

    def __init__(self, actions: Iterable[str] = ()) -> None:
        self.actions: list[str] = []
        self._sums = [(0, _CRC_ONE)]
        """After each action: the CRC of the items so far, and x^(their bits)."""
        self.replace_end(0, actions)

    def replace_end(self, kept: int, new: Iterable[str]) -> list[str]:
        """Puts `new` after the first `kept` actions, and returns those that it drops."""
        dropped = self.actions[kept:]
        del self.actions[kept:], self._sums[kept + 1 :]
        crc, power = self._sums[-1]
        for action in new:
            zeros = bytes(len(item := msgspec.msgpack.encode(action)))
            crc, power = zlib.crc32(item, crc), zlib.crc32(zeros, power) ^ zlib.crc32(zeros)
            self.actions.append(action)
            self._sums.append((crc, power))
        return dropped

    def checksum(self) -> int:
        """Returns the same as `checksum(self.actions)`."""
        if (count := len(self.actions)) < 16:
            return checksum(self.actions)
        header = b"\xdc" + count.to_bytes(2) if count < 1 << 16 else b"\xdd" + count.to_bytes(4)
        (total, power), factor = self._sums[-1], zlib.crc32(header)
        for bit in f"{factor:032b}":
            if bit == "1":
                total ^= power
            power = power >> 1 ^ (_CRC_POLYNOMIAL if power & 1 else 0)
        return total


def create(path: Path | None, record: Record) -> sqlite3.Connection:
    """Writes a record into an empty file, or with None into memory."""
    with _opening(path, "mode=rw") as database:
        # The file is a draft until it is whole, so it needs no journal.
        database.execute("PRAGMA journal_mode = MEMORY")
        database.executescript(f"BEGIN; {';'.join(_SCHEMA)}; PRAGMA user_version = {FORMAT}; COMMIT;")
        commit(database, record.snapshot, 0, map(record.read_match, sorted(record.snapshot.tally.numbers())))
    return database


def connect(path: Path) -> sqlite3.Connection:
    """Opens a database for writing. Each commit waits for the disk."""
    with _opening(path, "mode=rw") as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")
        # A short log is soon reused. Syncing one that grows must write the file's new size too.
        database.execute("PRAGMA wal_autocheckpoint = 64")
    return database


def connect_read_only(path: Path) -> sqlite3.Connection:
    """Opens one instant of a database that a board may be writing."""
    _check_not_empty(path)
    try:
        with _opening(path, "mode=ro") as database:
            database.execute("BEGIN")
            version_of(database)
    except sqlite3.Error as error:
        if is_damage(error):
            raise
        # Sharing the file takes room on the disk. If there is none, no board is writing either.
        return connect_untouched(path)
    return database


def connect_untouched(path: Path) -> sqlite3.Connection:
    """Opens a database that nothing is writing. It writes no file, so a full or read-only disk will do."""
    _check_not_empty(path)
    options = f"mode=ro&vfs={_NO_LOCKS}" if log_of(path).exists() else "immutable=1"
    with _opening(path, options) as database:
        # This keeps the log's index in memory, and out of a shared file.
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
    return database


def log_of(path: Path) -> Path:
    """Returns the path of SQLite's write-ahead log."""
    return Path(f"{path}-wal")


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def read_match(database: sqlite3.Connection, number: int) -> MatchRow:
    """Returns a match that the tally lists."""
    values = database.execute("SELECT * FROM matches WHERE id = ?", (number,)).fetchone()
    if values is None or values[0] != number or checksum(values[:-1]) != values[-1]:
        raise DamageError(f"match {number} {'fails its checksum' if values else 'is missing'}")
    return MatchRow(*values[:-1])


def read_head(database: sqlite3.Connection) -> Snapshot:
    """Returns the snapshot without its actions."""
    values = database.execute("SELECT record, tally, checksum FROM board WHERE id = 1").fetchone()
    if values is None or checksum(values[:2]) != values[2]:
        raise DamageError("the table's seats and settings fail their checksum")
    return Snapshot(msgspec.json.decode(values[1], type=Tally), _decode_table(values[0]))


def read_actions(database: sqlite3.Connection) -> list[str]:
    """Returns the actions of the match on the table, without comparing them with their checksum."""
    numbered = database.execute("SELECT number, action FROM actions ORDER BY number").fetchall()
    if any(number != place or not isinstance(text, str) for place, (number, text) in enumerate(numbered, 1)):
        raise DamageError("an action of the match on the table is missing")
    return [text for _, text in numbered]


def read_record(database: sqlite3.Connection) -> Record:
    head, actions = read_head(database), read_actions(database)
    if checksum(actions) != head.tally.actions_checksum:
        raise DamageError("the actions of the match on the table fail their checksum")
    return Record(head._replace(actions=actions), partial(read_match, database))


def commit(
    database: sqlite3.Connection, snapshot: Snapshot, kept: int, rows: Iterable[MatchRow] = ()
) -> None:
    """Writes a snapshot and some matches in one transaction. The first `kept` actions are there already."""
    run, head = database.execute, (as_json(snapshot.table), as_json(snapshot.tally))
    run("BEGIN")
    try:
        for row in rows:
            run(f"INSERT OR REPLACE INTO matches VALUES ({'?, ' * len(row)}?)", (*row, checksum(row)))
        run("DELETE FROM actions WHERE number > ?", (kept,))
        database.executemany(
            "INSERT INTO actions VALUES (?, ?)", enumerate(snapshot.actions[kept:], kept + 1)
        )
        run("INSERT OR REPLACE INTO board VALUES (1, ?, ?, ?)", (*head, checksum(head)))
        run("COMMIT")
    except BaseException:
        database.rollback()
        raise


def refuse_newer(database: sqlite3.Connection, name: Path | str, known: Tally | None) -> None:
    """Refuses a newer format. A far higher number that one flipped bit explains is left to `check`.

    `known` is a tally from another file of the same record. Format 1 has no other file.
    """
    version = version_of(database)
    if known and known.format > FORMAT:
        raise newer_format(str(name), known.format, FORMAT)
    expected, surely_newer_up_to = (FORMAT, FORMAT + 1) if known else (1, 16)
    is_flipped = version > surely_newer_up_to and (version ^ expected).bit_count() == 1
    if FORMAT < version <= _LAST_PLAUSIBLE_FORMAT and not is_flipped:
        raise newer_format(str(name), version, FORMAT)


def check(database: sqlite3.Connection, *, thorough: bool) -> Record:
    """Returns the record, or raises one of `FILE_ERRORS`. `thorough` goes beyond the newest matches."""
    schema = tuple(sql for (sql,) in database.execute("SELECT sql FROM sqlite_master ORDER BY rowid"))
    if version_of(database) != FORMAT or schema != _SCHEMA:
        raise DamageError("its first page is not as it was written")
    record = read_record(database)
    numbers = record.snapshot.numbers_to_check()
    check_structure(database, whole=thorough or len(numbers) < NEWEST_MATCHES)
    for number in record.snapshot.tally.numbers() if thorough else numbers:
        read_match(database, number)
    return record


def check_structure(database: sqlite3.Connection, *, whole: bool) -> None:
    for part in ("1",) if whole else ("board", "actions"):
        if database.execute(f"PRAGMA quick_check({part})").fetchone() != ("ok",):
            raise DamageError("it fails SQLite's check")


def check_writable(path: Path) -> None:
    """Checks two bytes of the header. With one flipped, SQLite reads the file but never writes it.

    No connection of this process may be writing the file, because closing it here drops SQLite's locks.
    """
    with path.open("rb") as file:
        if file.read(20)[18:] not in (b"\1\1", b"\2\2"):
            raise DamageError("its header is not as it was written")


def _check_not_empty(path: Path) -> None:
    # SQLite would take an empty file for a new database, and delete its log.
    if not path.exists() or path.stat().st_size == 0:
        raise DamageError("it is empty" if path.exists() else "it is missing")


@contextmanager
def _opening(path: Path | None, options: str) -> Iterator[sqlite3.Connection]:
    """Yields a new connection, and closes it only if setting it up fails."""
    name = f"{path.absolute().as_uri()}?{options}" if path else ":memory:"
    database = sqlite3.connect(name, isolation_level=None, check_same_thread=False, uri=True)
    # Text that is no longer UTF-8 then fails its checksum, like any other damage.
    database.text_factory = lambda data: data.decode(errors="replace")
    try:
        yield database
    except BaseException:
        database.close()
        raise
