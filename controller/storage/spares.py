"""The two files that repeat the database, so that losing any one file loses nothing.

The copy is a second database. It gets every match at once, and the table now and then. `last-move` gets
the table and the latest actions after every commit, outside SQLite: SQLite drops the damaged end of its
log without a word, and this file shows that the end is missing, and gives it back.
"""

import os
import sqlite3
import struct
import threading
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from controller.model.records import TableRecord
from controller.storage import schema
from controller.storage.folder import DataFolder, replacing_database
from controller.storage.schema import FILE_ERRORS, MatchRow, Record, Snapshot, Tally
from engine.atomic_file import PRIVATE, free_name, writing_whole

_CHANGES_BETWEEN_COPIES = 32
_LATEST_ACTIONS = 128
"""`last-move` has this many, even if the copy has them too: a power cut may take the copy's last commits."""
_FLUSH_SECONDS = 0.5
_HEADER = struct.Struct("<II")
"""The length and the CRC-32 of the JSON that follows."""
_PAGE_BYTES = 4096
_MAX_BYTES = 64 << 20


class LastMove(NamedTuple):
    """The contents of `last-move`."""

    tally: Tally
    table: TableRecord | None
    actions: Sequence[str]
    skipped: int = 0
    """How many earlier actions of the match are left to the databases."""

    def completed(self, earlier: Sequence[str]) -> Snapshot | None:
        """Returns the whole snapshot, or None if `earlier` does not start with the skipped actions."""
        actions = [*earlier[: self.skipped], *self.actions]
        is_whole = schema.checksum(actions) == self.tally.actions_checksum
        return Snapshot(self.tally, self.table, actions) if is_whole else None


def read_last_move(path: Path) -> LastMove | None:
    """Returns None if the file is missing or damaged."""
    with suppress(OSError, struct.error, msgspec.DecodeError), path.open("rb") as file:
        length, checksum = _HEADER.unpack(file.read(_HEADER.size))
        if zlib.crc32(body := file.read(min(length, _MAX_BYTES))) == checksum:
            return msgspec.json.decode(body, type=LastMove)
    return None


def _encode_last_move(snapshot: Snapshot, skipped: int = 0) -> bytes:
    tally, table, actions = snapshot
    body = msgspec.json.encode((tally, table, actions[skipped:], skipped) if skipped else snapshot)
    data = _HEADER.pack(len(body), zlib.crc32(body)) + body
    # To write part of a page, the system would first have to read it.
    return data + bytes(-len(data) % _PAGE_BYTES)


class Spares:
    """Keeps both files up to date. The database has each change already, so play goes on if they fail."""

    def __init__(self, folder: DataFolder, snapshot: Snapshot, tell: Callable[[str], None]) -> None:
        """Writes `last-move` anew. `tell` is given any notice about the copy."""
        self._folder, self._tell = folder, tell
        with writing_whole(folder.last_move, PRIVATE, folder.path) as draft:
            draft.write_bytes(_encode_last_move(snapshot))
        self._last_move = folder.last_move.open("r+b", buffering=0)
        self._copy: sqlite3.Connection | None = None
        self._copied_actions = self._uncopied_changes = 0
        self._uncopied_rows: dict[int, MatchRow] = {}
        self._needs_flush, self._closing = False, threading.Event()
        self._flusher = threading.Thread(target=self._flush_often, name="last-move", daemon=True)
        self._flusher.start()

    def open_copy(self, record: Record, *, thorough: bool) -> None:
        """Opens the copy, after making it again if it is missing, damaged or out of date.

        If `record` turns out to be damaged, this raises the error and leaves the copy as it is.
        """
        path, kept_as = self._folder.copy, None
        try:
            is_current = path.exists() and _has_same_matches(path, record, thorough)
        except FILE_ERRORS:
            is_current, kept_as = False, free_name(path.parent, "damaged", ".db")
        try:
            if not is_current:
                with replacing_database(path, kept_as) as draft:
                    schema.create(draft, record).close()
            self._copy = schema.connect(path)
            # A save waits neither for this file's disk nor for its readers.
            self._copy.executescript("PRAGMA synchronous = NORMAL; PRAGMA busy_timeout = 0")
        except FILE_ERRORS as error:
            if schema.is_damage(error):
                raise
            self._give_up_copy(error)
        if kept_as and self._copy:
            self._folder.note_damage(notice := f"The spare copy {path} was damaged, and has been made again.")
            self._tell(notice)
        self._write_copy(record.snapshot, flush=False)

    def follow(self, snapshot: Snapshot, kept: int, rows: Sequence[MatchRow], *, flush: bool) -> None:
        """Repeats a commit that left the first `kept` actions alone. `flush` waits for the copy's disk."""
        self._copied_actions = min(self._copied_actions, kept)
        self._uncopied_changes += 1
        self._uncopied_rows.update((row.id, row) for row in rows)
        if self._uncopied_rows or self._uncopied_changes >= _CHANGES_BETWEEN_COPIES:
            self._write_copy(snapshot, flush=flush)
        skipped = max(0, min(self._copied_actions, len(snapshot.actions) - _LATEST_ACTIONS))
        self._write_last_move(snapshot, skipped)

    def read_match(self, number: int) -> MatchRow:
        """Returns a match from the copy, for when the database's own row is damaged."""
        if self._copy is None:
            raise schema.DamageError(f"match {number} has no spare copy")
        return self._uncopied_rows.get(number) or schema.read_match(self._copy, number)

    def close(self, snapshot: Snapshot) -> None:
        self._write_copy(snapshot, flush=False)
        self._write_last_move(snapshot, 0)
        if self._copy:
            self._copy.close()
        self._closing.set()
        self._flusher.join()
        self._last_move.close()

    def _write_copy(self, snapshot: Snapshot, *, flush: bool) -> None:
        if self._copy is None:
            return
        try:
            schema.commit(self._copy, snapshot, self._copied_actions, self._uncopied_rows.values())
            self._copied_actions, self._uncopied_changes = len(snapshot.actions), 0
            self._uncopied_rows.clear()
            if flush:
                self._copy.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except FILE_ERRORS as error:
            # A full disk is tried again at the next change.
            if schema.is_damage(error):
                self._give_up_copy(error)

    def _give_up_copy(self, error: Exception) -> None:
        if self._copy:
            self._copy.close()
        self._copy, self._copied_actions = None, 0
        self._folder.check_at_next_start()
        self._tell(
            f"The spare copy {self._folder.copy} cannot be written ({schema.cause_of(error)}). "
            "Check the free space, and restart the board to make it again."
        )

    def _write_last_move(self, snapshot: Snapshot, skipped: int) -> None:
        with suppress(OSError):
            self._last_move.seek(0)
            self._last_move.write(_encode_last_move(snapshot, skipped))
        self._needs_flush = True

    def _flush_often(self) -> None:
        """Sends `last-move` to the disk, which the system might put off for half a minute."""
        is_last = False
        while not is_last:
            is_last = self._closing.wait(_FLUSH_SECONDS)
            if self._needs_flush:
                self._needs_flush = False
                with suppress(OSError):
                    os.fsync(self._last_move.fileno())


def _has_same_matches(path: Path, record: Record, thorough: bool) -> bool:
    schema.check_writable(path)
    with closing(schema.connect_untouched(path)) as database:
        copy = schema.check(database, thorough=thorough)
        found, wanted = copy.snapshot.tally, record.snapshot.tally
        numbers = copy.snapshot.numbers_to_check() | record.snapshot.numbers_to_check()
        return (
            (found.identity, found.highest_match) == (wanted.identity, wanted.highest_match)
            and found.unused == wanted.unused
            and all(copy.read_match(number) == record.read_match(number) for number in numbers)
        )
