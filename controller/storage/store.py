"""The one writer of a data folder."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal, TypeVar

from msgspec.structs import replace

from controller.model.records import TableRecord
from controller.payloads import MatchSummary
from controller.storage.archive import Archive
from controller.storage.changes import plan_change
from controller.storage.database import (
    READ_ERRORS,
    StorageError,
    cannot_write,
    connect,
    connect_untouched,
    is_damage,
    transaction,
)
from controller.storage.folder import DataFolder
from controller.storage.last_good import LastGoodCopy
from controller.storage.last_move import LastMoveWriter
from controller.storage.recovery import Finding, examine, mend, note_damage
from controller.storage.rows import read_snapshot, write_match, write_snapshot
from controller.storage.salvaged import empty_record
from engine import Match

T = TypeVar("T")
NoticeCode = Literal["", "record_mended", "record_incomplete", "record_replaced", "match_unplayable"]


class Store:
    """Saves the table and its match, and mends damage wherever it meets any.

    On a disk that cannot be written it still opens and reads, and each `save` tries the disk again.
    """

    notice = ""
    """What was done about damage and what was lost, for the players to read."""
    notice_code: NoticeCode = ""

    def __init__(self, folder: DataFolder | None, lock: IO[bytes] | None) -> None:
        self._folder, self._lock = folder, lock
        empty = empty_record()
        self._database, self._snapshot = empty.in_memory(), empty.snapshot
        self._copy = LastGoodCopy(folder) if folder else None
        self._last_move: LastMoveWriter | None = None
        self._failure: StorageError | None = None
        """Why the folder could only be opened for reading."""
        self._saved: Match | None = None
        """The match that the file is known to hold. Without it, the next save writes every action."""
        self._unplayable: int | None = None
        self._takes_restored = folder is not None and folder.restored.exists()
        """A later restore waits for the next start: the table in memory belongs to the present record."""

    @classmethod
    def open(cls, path: Path, *, repair: bool = False) -> "Store":
        """`repair` checks every match, not only the newest, and fails if the folder cannot be written."""
        folder = DataFolder(path)
        store = cls(folder, folder.lock())
        try:
            store._attach(folder, thorough=repair)
            if repair and store._failure:
                raise store._failure
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    def in_memory(cls) -> "Store":
        return cls(None, None)

    def close(self) -> None:
        self._detach()
        if self._lock:
            self._lock.close()

    @property
    def archive(self) -> Archive:
        return Archive(self._mending)

    @property
    def shelved(self) -> tuple[MatchSummary, ...]:
        """The matches that can be resumed, the newest first."""
        return tuple(self.archive.shelved())

    @property
    def history_version(self) -> int:
        """Changes whenever the finished matches may have."""
        return self._snapshot.tally.seq

    def first_seq(self) -> int:
        """For when `load` gives no table: the board may have published any number up to this one."""
        return self._snapshot.tally.seq

    def next_match_number(self) -> int:
        return self._snapshot.tally.highest_match + 1

    def load(self) -> tuple[TableRecord, Match | None] | None:
        """The table as it was last saved.

        A match that this Lumiboard cannot play, as when its game is uninstalled, is left out, and the next
        `save` shelves it.
        """
        _, table, _ = self._mending(read_snapshot)
        stored = self.archive.match(table.match) if table and table.match else None
        if table is None or stored is None:
            return (table, None) if table else None
        try:
            self._saved = match = Match.replay(stored.start().game, stored.actions)
        except Exception as error:  # Another package's rules may fail in any way.
            if stored.summary.status == "playing":
                self._unplayable = table.match
                cause = f"{error!s:.200}".rstrip(".")
                self._tell("match_unplayable", f"Match {table.match} cannot go on ({cause}). It is shelved.")
            return replace(table, match=None, errands=()), None
        if match.state.actor is None and stored.summary.status == "playing":
            # Its last action was given back after damage, but not its result.
            self._saved = None
            with suppress(StorageError):
                self.save(table, match)
        return table, match

    def save(self, table: TableRecord, match: Match | None, *, shelve: bool = False) -> None:
        """One transaction. It is on the disk when this returns.

        An unfinished match that leaves the table is abandoned, or with `shelve` kept to be taken up again.
        """
        if self._failure and self._folder:
            self._attach(self._folder)
        self._mending(lambda database: self._commit(database, table, match, shelve))

    def _commit(
        self, database: sqlite3.Connection, table: TableRecord, match: Match | None, shelve: bool
    ) -> None:
        if self._failure:
            raise self._failure
        old, saved, self._saved = self._snapshot, self._saved, None
        with transaction(database):
            shelve = shelve or old.match == self._unplayable
            snapshot, kept, rows = plan_change(database, old, saved, table, match, shelve=shelve)
            for row in rows:
                write_match(database, row)
            write_snapshot(database, snapshot, kept)
        self._snapshot, self._saved, self._unplayable = snapshot, match, None
        if self._last_move and self._copy:
            self._last_move.write(snapshot)
            if rows and not self._copy.is_open:
                with suppress(*READ_ERRORS):
                    self._copy.open(database, snapshot, thorough=False)
            self._copy.follow(snapshot, rows)

    def _mending(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """If `work` meets damage, it runs once more on a sound database."""
        try:
            try:
                return work(self._database)
            except READ_ERRORS as error:
                if not is_damage(error) or self._folder is None:
                    raise
                self._attach(self._folder, damage=error)
            return work(self._database)
        except READ_ERRORS as error:
            raise cannot_write(self._folder.path if self._folder else None, error) from error

    def _attach(self, folder: DataFolder, *, thorough: bool = False, damage: Exception | None = None) -> None:
        self._detach()
        self._failure = StorageError(f"The record in {folder.path} could not be opened again.")
        finding = examine(folder, thorough=thorough, damage=damage, take_restored=self._takes_restored)
        self._snapshot, self._saved = finding.snapshot, None
        try:
            mend(folder, finding)
            self._tell_finding(finding)
            self._connect(folder, thorough)
            self._failure, self._takes_restored = None, False
        except READ_ERRORS as error:
            if is_damage(error) and damage is None:
                return self._attach(folder, damage=error)
            self._detach()
            self._failure = cannot_write(folder.path, error)
            self._tell_finding(finding)
            replacement = finding.replacement
            self._database = replacement.in_memory() if replacement else connect_untouched(folder.database)
        return None

    def _connect(self, folder: DataFolder, thorough: bool) -> None:
        self._database = connect(folder.database)
        self._last_move = LastMoveWriter(folder.last_move)
        if self._copy and (notice := self._copy.open(self._database, self._snapshot, thorough=thorough)):
            note_damage(folder, notice)
            self._tell(self.notice_code or "record_mended", notice)

    def _detach(self) -> None:
        self._database.close()
        if self._copy:
            self._copy.close()
        if self._last_move:
            self._last_move.close()
            self._last_move = None

    def _tell_finding(self, finding: Finding) -> None:
        if finding.replacement and finding.replacement.losses:
            self._tell("record_incomplete", finding.notice)
        else:
            self._tell("record_replaced" if finding.is_another_record else "record_mended", finding.notice)

    def _tell(self, code: NoticeCode, notice: str) -> None:
        if notice not in self.notice:
            self.notice = f"{self.notice} {notice}".strip()
            if self.notice_code != "record_incomplete":
                self.notice_code = code
