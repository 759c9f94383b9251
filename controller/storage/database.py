"""The SQLite file: its schema, its version and its errors."""

import errno
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from engine.errors import LumiboardError

FORMAT = 2
Connect = Callable[[Path], sqlite3.Connection]

# Only the match on the table has a row for each action. Any other match is one row, so a commit
# writes as little with ten thousand matches stored as with none. `rows` explains the columns.
SCHEMA = (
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


class StorageError(LumiboardError):
    """The record cannot be read or written."""


class DamageError(StorageError):
    """The file holds something that Lumiboard never wrote."""


READ_ERRORS = (sqlite3.Error, OSError, UnicodeError, MemoryError, msgspec.DecodeError, DamageError)
"""All that using a file can raise. `is_damage` tells a bad file from a disk that refuses."""

_DAMAGE_CODES = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,  # A table or a column has lost its name.
    sqlite3.SQLITE_CONSTRAINT,
    sqlite3.SQLITE_TOOBIG,
)
_UNREADABLE_SECTOR_CODES = (sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_CORRUPTFS)


def create(path: Path | None) -> sqlite3.Connection:
    """A database with empty tables. None keeps it in memory."""
    if path:
        # It holds missions, hands and the phones' ids.
        path.touch(0o600)
    database = open_connection(_uri(path, "mode=rw") if path else ":memory:")
    with _closed_on_error(database):
        # The file is a draft until it is whole, so it needs no journal.
        database.execute("PRAGMA journal_mode = MEMORY")
        database.executescript(f"BEGIN; {';'.join(SCHEMA)}; PRAGMA user_version = {FORMAT}; COMMIT;")
    return database


def connect(path: Path, *, wait_for_disk: bool = True) -> sqlite3.Connection:
    """For writing."""
    database = open_connection(_uri(path, "mode=rw"))
    with _closed_on_error(database):
        database.execute("PRAGMA journal_mode = WAL")
        database.execute(f"PRAGMA synchronous = {'FULL' if wait_for_disk else 'NORMAL'}")
        # A short log is soon reused. Syncing one that grows must write the file's new size too.
        database.execute("PRAGMA wal_autocheckpoint = 64")
    return database


def connect_read_only(path: Path) -> sqlite3.Connection:
    """For reading while the board may be writing."""
    _check_not_empty(path)
    database = open_connection(_uri(path, "mode=ro"))
    try:
        with _closed_on_error(database):
            version_of(database)
    except sqlite3.Error as error:
        if is_damage(error):
            raise
        # Sharing the file takes room on the disk. If there is none, no board is writing either.
        return connect_untouched(path)
    return database


def connect_untouched(path: Path) -> sqlite3.Connection:
    """For reading while nothing writes. It changes no file, so it works on a full or read-only disk."""
    _check_not_empty(path)
    database = open_connection(
        _uri(path, "mode=ro&vfs=unix-none" if log_of(path).exists() else "immutable=1")
    )
    with _closed_on_error(database):
        # This keeps the log's index in memory, and out of a shared file.
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
    return database


def open_connection(name: str) -> sqlite3.Connection:
    database = sqlite3.connect(name, isolation_level=None, check_same_thread=False, uri=True)
    # Text that is no longer UTF-8 then fails its checksum, like any other damage.
    database.text_factory = lambda data: data.decode(errors="replace")
    return database


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN")
    try:
        yield
        database.execute("COMMIT")
    finally:
        database.rollback()


def log_of(path: Path) -> Path:
    """SQLite's write-ahead log."""
    return Path(f"{path}-wal")


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def newer_format(what: str, found: int, known: int) -> StorageError:
    return StorageError(
        f"{what} has format {found}, from a newer Lumiboard; this one reads up to format {known}. "
        "Upgrade Lumiboard to open it. Nothing was changed."
    )


def is_damage(error: Exception) -> bool:
    """As opposed to a disk that is full, read-only or busy."""
    if isinstance(error, OSError):
        return error.errno in (errno.EIO, errno.EBADMSG)
    if not isinstance(error, sqlite3.Error):
        return True
    code = getattr(error, "sqlite_errorcode", None)
    return code is not None and (code & 0xFF in _DAMAGE_CODES or code in _UNREADABLE_SECTOR_CODES)


def cannot_write(folder: Path | None, error: Exception) -> StorageError:
    cause = error.strerror if isinstance(error, OSError) else error
    return StorageError(
        f"The record in {folder} cannot be written ({cause}). Free some space on that disk, or check that "
        "the folder can be written. No saved move is lost."
    )


def cannot_read(folder: Path | None, error: Exception) -> StorageError:
    cause = error.strerror if isinstance(error, OSError) else error
    return StorageError(
        f"The record in {folder} cannot be read ({cause}). Run this as the user that owns it."
    )


def _check_not_empty(path: Path) -> None:
    # SQLite would take an empty file for a new database, and delete its log.
    try:
        size = path.stat().st_size
    except FileNotFoundError:
        raise DamageError("it is missing") from None
    if size == 0:
        raise DamageError("it is empty")


def _uri(path: Path, options: str) -> str:
    return f"{path.absolute().as_uri()}?{options}"


@contextmanager
def _closed_on_error(database: sqlite3.Connection) -> Iterator[None]:
    try:
        yield
    except BaseException:
        database.close()
        raise
