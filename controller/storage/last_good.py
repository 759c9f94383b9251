"""The second database, from which damaged matches are given back."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress

from controller.storage.checks import NEWEST_MATCHES, check, check_header
from controller.storage.database import READ_ERRORS, connect, connect_untouched, transaction
from controller.storage.folder import DataFolder, replace_database
from controller.storage.rows import MatchRow, Snapshot, read_match, write_match, write_snapshot

_CHANGES_BETWEEN_WRITES = 32


class LastGoodCopy:
    """Follows the database. Play neither waits for its disk nor stops if it cannot be written."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._copy: sqlite3.Connection | None = None
        self._written: Snapshot | None = None

    def open(self, database: sqlite3.Connection, snapshot: Snapshot, *, thorough: bool) -> str:
        """Makes the copy again unless it is sound and up to date, and returns a notice if it was damaged.

        Raises `DamageError`, and leaves the copy as it is, if `database` turns out to be damaged.
        """
        path, kept_as = self._folder.copy, None
        try:
            is_current = path.exists() and self._is_current(database, snapshot, thorough)
        except READ_ERRORS:
            is_current, kept_as = False, self._folder.free_name("damaged-{}.db")
        rows = [] if is_current else sorted(read_match(database, n) for n in snapshot.tally.numbers())
        with suppress(sqlite3.Error, OSError):
            if not is_current:
                replace_database(path, snapshot, rows, kept_as)
            self._copy = connect(path, wait_for_disk=False)
            if kept_as:
                return f"The spare copy {path} was damaged, and has been made again."
        return ""

    @property
    def is_open(self) -> bool:
        return self._copy is not None

    def follow(self, snapshot: Snapshot, rows: Sequence[MatchRow]) -> None:
        """Takes every changed match, and now and then the table."""
        written = self._written
        is_recent = written is not None and snapshot.tally.seq - written.tally.seq < _CHANGES_BETWEEN_WRITES
        if self._copy is None or (is_recent and not rows):
            return
        has_grown = written is not None and snapshot.actions[: len(written.actions)] == written.actions
        try:
            with transaction(self._copy):
                for row in rows:
                    write_match(self._copy, row)
                write_snapshot(self._copy, snapshot, len(written.actions) if written and has_grown else None)
            self._written = snapshot
        except READ_ERRORS:
            self.close()

    def close(self) -> None:
        if self._copy:
            self._copy.close()
        self._copy = self._written = None

    def _is_current(self, database: sqlite3.Connection, snapshot: Snapshot, thorough: bool) -> bool:
        check_header(self._folder.copy)
        with closing(connect_untouched(self._folder.copy)) as copy:
            ours, theirs = check(copy, thorough=thorough).tally, snapshot.tally
            newest = f"SELECT id, checksum FROM matches ORDER BY id DESC LIMIT {NEWEST_MATCHES}"
            return (
                ours.seq <= theirs.seq
                and (ours.identity, ours.unused, ours.shelved)
                == (theirs.identity, theirs.unused, theirs.shelved)
                and copy.execute(newest).fetchall() == database.execute(newest).fetchall()
            )
