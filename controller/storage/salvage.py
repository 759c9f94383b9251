"""A new database from all that can be read of a damaged one, which is kept."""

import itertools
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from controller.storage.database import connect

_SUFFIXES = ("", "-wal")
_KEYS = {"board": "id", "actions": "number", "matches": "id"}
_GAP_LIMIT = 2000
"""After this many unreadable rows in a row, the rest of a table is taken for lost."""


def salvage(path: Path) -> Path:
    """Returns where the damaged file is kept. At any instant, `path` is either the old file or the new."""
    names = (path.with_name(f"damaged-{number}.db") for number in itertools.count(1))
    kept = next(name for name in names if not name.exists())
    fresh = path.with_name("salvaged.db")
    _remove(fresh, "", "-wal", "-shm")
    try:
        for suffix in _SUFFIXES:
            with suppress(FileNotFoundError):
                shutil.copy2(f"{path}{suffix}", f"{kept}{suffix}")
        with closing(sqlite3.connect(path)) as old, closing(connect(fresh)) as new:
            _copy_rows(old, new)
    except BaseException:
        # The original is still in place, and copies would only fill the disk further.
        _remove(kept, *_SUFFIXES)
        _remove(fresh, *_SUFFIXES)
        raise
    _remove(path, "-wal", "-shm")
    fresh.replace(path)
    return kept


def _copy_rows(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    with suppress(sqlite3.DatabaseError):
        # This lets SQLite read a file that is shorter than its header says.
        old.execute("PRAGMA writable_schema = ON")
    new.execute("BEGIN")
    for table, key in _KEYS.items():
        width = len(new.execute(f"PRAGMA table_info({table})").fetchall())
        insert = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * width)})"
        new.executemany(insert, (row for row in _readable_rows(old, table, key) if len(row) == width))
    new.execute("COMMIT")


def _readable_rows(database: sqlite3.Connection, table: str, key: str) -> Iterator[tuple[Any, ...]]:
    """One by one, because a scan would stop at the first bad page."""
    number = gap = 0
    while gap < _GAP_LIMIT:
        number, gap = number + 1, gap + 1
        with suppress(sqlite3.DatabaseError):
            if row := database.execute(f"SELECT * FROM {table} WHERE {key} = ?", (number,)).fetchone():
                gap = 0
                yield row


def _remove(path: Path, *suffixes: str) -> None:
    for suffix in suffixes:
        Path(f"{path}{suffix}").unlink(missing_ok=True)
