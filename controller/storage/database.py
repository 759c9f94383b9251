"""The SQLite file: its schema, its version and its errors."""

import sqlite3
from pathlib import Path

from engine.errors import LumiboardError

FILE_NAME = "lumiboard.db"
FORMAT = 1

# Only the match being played has a row for each action. An ended match is one row, so the
# tables that start-up checks stay small however many matches are stored.
_SCHEMA = f"""
BEGIN;
CREATE TABLE board (id INTEGER PRIMARY KEY CHECK (id = 1), record TEXT NOT NULL);
CREATE TABLE actions (number INTEGER PRIMARY KEY, action TEXT NOT NULL);
CREATE TABLE matches (
    id INTEGER PRIMARY KEY,
    format INTEGER NOT NULL,
    game TEXT NOT NULL,
    started TEXT NOT NULL,
    players TEXT NOT NULL,
    status TEXT NOT NULL,
    winners TEXT NOT NULL,
    steps INTEGER NOT NULL,
    setup TEXT NOT NULL,
    actions TEXT NOT NULL
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class StorageError(LumiboardError):
    """The record cannot be read or written."""


class DamageError(StorageError):
    """The file holds something that Lumiboard never wrote."""


def connect(path: Path | None) -> sqlite3.Connection:
    """For writing. None keeps the database in memory."""
    if path:
        # It holds missions, hands and the phones' ids.
        path.touch(0o600)
    database = sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False)
    try:
        is_new = check_format(database, path) == 0
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")
        # A short log is soon reused. Syncing one that grows must write the file's new size too.
        database.execute("PRAGMA wal_autocheckpoint = 64")
        if is_new:
            database.executescript(_SCHEMA)
        for table in ("board", "actions"):
            (verdict,) = database.execute(f"PRAGMA quick_check({table})").fetchone()
            if verdict != "ok":
                raise DamageError(f"its table {table} fails SQLite's check")
    except BaseException:
        database.close()
        raise
    return database


def connect_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, isolation_level=None)


def check_format(database: sqlite3.Connection, path: Path | None) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise newer_format(str(path), version, FORMAT)
    return version


def newer_format(what: str, found: int, known: int) -> StorageError:
    return StorageError(
        f"{what} has format {found}, from a newer Lumiboard; this one reads up to format {known}. "
        "Upgrade Lumiboard to open it. Nothing was changed."
    )


def is_damage(error: Exception) -> bool:
    """As opposed to a disk that is full, read-only or busy."""
    if not isinstance(error, sqlite3.Error):
        return isinstance(error, DamageError)
    # An error with no code comes from text that is no longer UTF-8; SQLITE_ERROR, from a lost table.
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def cannot_write(folder: Path | None, error: Exception) -> StorageError:
    cause = error.strerror if isinstance(error, OSError) else error
    return StorageError(
        f"The record in {folder} cannot be written ({cause}). Free some space on that disk, or check that "
        "the folder can be written. No saved move is lost."
    )
