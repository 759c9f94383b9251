"""Reading rows that SQLite can no longer reach, because a page that leads to them is damaged."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from controller.storage.database import READ_ERRORS, open_connection
from controller.storage.rows import MatchRow

_PAGE_BYTES = 4096
_WIDEST_ROW = len(MatchRow._fields) + 1
_TABLE_LEAF = 0x0D
_PAGE_COUNT = slice(28, 32)


def with_new_first_page(path: Path, schema: Sequence[str]) -> sqlite3.Connection:
    """The file in memory, without its log, under a first page that describes `schema`."""
    return _open(_pages_of(path), schema)


def loose_rows(path: Path) -> Iterator[tuple[Any, ...]]:
    """The rows of every page that holds rows, whatever its table. Freed pages give outdated ones."""
    data = _pages_of(path)
    columns = ", ".join(f"column{number}" for number in range(1, _WIDEST_ROW))
    with closing(_open(data, [f"CREATE TABLE loose (id INTEGER PRIMARY KEY, {columns})"])) as database:
        for page, kind in enumerate(data[::_PAGE_BYTES], 1):
            if kind == _TABLE_LEAF:
                with suppress(*READ_ERRORS):
                    database.execute("PRAGMA writable_schema = ON")
                    database.execute("UPDATE sqlite_master SET rootpage = ?", (page,))
                    database.execute("PRAGMA writable_schema = RESET")
                    yield from readable_rows(database, "loose")


def readable_rows(database: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """From both ends, because a scan stops at the first bad page. A row may come twice."""
    for direction in ("ASC", "DESC"):
        with suppress(*READ_ERRORS):
            yield from database.execute(f"SELECT * FROM {table} ORDER BY rowid {direction}")
            return


def _pages_of(path: Path) -> bytearray:
    """A sector that cannot be read gives zeros."""
    data = bytearray()
    with suppress(OSError), path.open("rb", buffering=0) as file:
        for start in range(0, path.stat().st_size, _PAGE_BYTES):
            page = b""
            with suppress(OSError):
                file.seek(start)
                page = file.read(_PAGE_BYTES)
            data += page.ljust(_PAGE_BYTES, b"\0")
    return data


def _open(data: bytearray, schema: Sequence[str]) -> sqlite3.Connection:
    database = open_connection(":memory:")
    database.executescript(f"PRAGMA page_size = {_PAGE_BYTES}; {';'.join(schema)}")
    image = bytearray(database.serialize()[:_PAGE_BYTES]) + data[_PAGE_BYTES:]
    image = image.ljust((1 + len(schema)) * _PAGE_BYTES, b"\0")
    image[_PAGE_COUNT] = (len(image) // _PAGE_BYTES).to_bytes(4)
    database.deserialize(image)
    return database
