"""The one writer of a data folder."""

import fcntl
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import msgspec

from controller.storage.archive import Archive
from controller.storage.database import (
    FILE_NAME,
    DamageError,
    StorageError,
    cannot_write,
    connect,
    is_damage,
)
from controller.storage.records import MATCH_FORMAT, Player, TableRecord
from controller.storage.salvage import salvage
from engine import LumiboardError, Match


class Store:
    notice = ""
    """What was done about damage, for the players to read."""

    def __init__(self, folder: Path | None, lock: IO[bytes] | None) -> None:
        self._folder = folder
        self._path = folder / FILE_NAME if folder else None
        self._lock = lock
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._saved: tuple[TableRecord, Match | None] | None = None
        """What the file is known to hold. Without it, the next save writes the whole match."""

    @classmethod
    def open(cls, folder: Path, *, repair: bool = False) -> "Store":
        """`repair` checks the ended matches too, which takes longer the more there are."""
        store = cls(folder, _lock_folder(folder))
        try:
            with store._mending():
                store._database = connect(store._path)
                if repair and store._database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise DamageError("it fails SQLite's check")
        except StorageError:
            store.close()
            raise
        return store

    @classmethod
    def in_memory(cls) -> "Store":
        store = cls(None, None)
        store._database = connect(None)
        return store

    def close(self) -> None:
        self._database.close()
        if self._lock:
            self._lock.close()

    @property
    def archive(self) -> Archive:
        return Archive(self._database, self._path)

    def first_seq(self) -> int:
        """For a table with no record. One lost to damage may have published any smaller number."""
        return time.time_ns() // 1_000_000 if self.notice else 0

    def next_match_number(self) -> int:
        while True:
            with self._mending():
                return int(
                    self._database.execute("SELECT coalesce(max(id), 0) + 1 FROM matches").fetchone()[0]
                )

    def load(self) -> tuple[TableRecord, Match | None] | None:
        """The table as it was last saved, or as much of it as is sound."""
        if not self.notice:
            with self._mending():
                self._saved = self._read(strict=True)
                return self._saved
        return self._read(strict=False)

    def save(self, table: TableRecord, match: Match | None) -> None:
        """One transaction. It is on the disk when this returns."""
        with self._mending():
            self._transact(table, match)
            return
        try:
            self._transact(table, match)
        except sqlite3.Error as error:
            raise cannot_write(self._folder, error) from error

    def _read(self, *, strict: bool) -> tuple[TableRecord, Match | None] | None:
        table = match = None
        try:
            if row := self._database.execute("SELECT CAST(record AS TEXT) FROM board").fetchone():
                table = msgspec.json.decode(row[0], type=TableRecord)
            if table and table.match is not None:
                stored = self.archive.match(table.match)
                if stored is None:
                    raise DamageError(f"match {table.match} is missing")
                match = stored.start()
                for action in stored.actions:
                    match = match.play(action)
        except (LumiboardError, msgspec.DecodeError) as error:
            if isinstance(error, StorageError) and not is_damage(error):
                raise
            if strict:
                raise DamageError("the match in it does not read back") from error
        if table and match is None:
            table = msgspec.structs.replace(table, match=None, errands=())
        return (table, match) if table else None

    def _transact(self, table: TableRecord, match: Match | None) -> None:
        saved, self._saved = self._saved, None
        self._database.execute("BEGIN IMMEDIATE")
        try:
            if saved is None or saved[0].match != table.match:
                self._change_match(table, match)
                saved = None
            if match and not (saved and saved[0].seats == table.seats):
                self._write_players(table)
            if match and not (saved and saved[1] is match):
                self._write_match(table, match, saved[1] if saved else None)
            self._database.execute("INSERT OR REPLACE INTO board VALUES (1, ?)", (_json(table),))
            self._database.execute("COMMIT")
        finally:
            self._database.rollback()
        self._saved = table, match

    def _change_match(self, table: TableRecord, match: Match | None) -> None:
        """Files away the match that was being played, if it is another, and makes room for this one."""
        run = self._database.execute
        actions = [action for (action,) in run("SELECT action FROM actions ORDER BY number")]
        run(
            """UPDATE matches SET status = 'abandoned', steps = ?, actions = ?
            WHERE id = (SELECT max(id) FROM matches) AND status = 'playing' AND id IS NOT ?""",
            (len(actions), "\n".join(actions), table.match),
        )
        run("DELETE FROM actions")
        if match:
            started = datetime.now().astimezone().isoformat(timespec="seconds")
            run(
                "INSERT OR IGNORE INTO matches VALUES (?, ?, ?, ?, '{}', 'playing', '[]', 0, ?, '')",
                (table.match, MATCH_FORMAT, match.game.name, started, _json(match.game.setup())),
            )

    def _write_players(self, table: TableRecord) -> None:
        players = _json({seat: Player(held.name, held.level) for seat, held in table.seats.items()})
        self._database.execute(
            "UPDATE matches SET players = ?1 WHERE id = ?2 AND status = 'playing' AND players != ?1",
            (players, table.match),
        )

    def _write_match(self, table: TableRecord, match: Match, saved: Match | None) -> None:
        run = self._database.execute
        if match.state.actor is None:
            winners = _json(match.state.view().public.winners)
            run(
                "UPDATE matches SET status = 'finished', winners = ?, steps = ?, actions = ? WHERE id = ?",
                (winners, match.length, "\n".join(match.actions()), table.match),
            )
            run("DELETE FROM actions")
            return
        if saved is None:
            run("UPDATE matches SET status = 'playing' WHERE id = ?", (table.match,))
        steps = match.since(saved)
        kept = match.length - len(steps)
        if saved is None or saved.length > kept:
            run("DELETE FROM actions WHERE number > ?", (kept,))
        self._database.executemany("INSERT INTO actions VALUES (?, ?)", [(s.length, s.action) for s in steps])

    @contextmanager
    def _mending(self) -> Iterator[None]:
        """Damage ends the block early, with a sound database in place of the damaged one."""
        try:
            yield
        except (sqlite3.Error, OSError, DamageError) as error:
            if not is_damage(error) or self._path is None:
                raise cannot_write(self._folder, error) from error
            self._replace_damaged(self._path, error)

    def _replace_damaged(self, path: Path, damage: Exception) -> None:
        self._saved = None
        self._database.close()
        try:
            kept = salvage(path)
            self._database = connect(path)
        except (sqlite3.Error, OSError) as error:
            raise cannot_write(self._folder, error) from error
        self.notice = (
            f"{path} was damaged ({damage}). It is kept as {kept.name}, and play goes on in a new file "
            "with all that could be read of it."
        )


def _lock_folder(folder: Path) -> IO[bytes]:
    """The system drops the lock when the process ends, however it ends."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        lock = (folder / "lock").open("ab")
    except OSError as error:
        raise StorageError(
            f"{folder} cannot be the data folder ({error.strerror}). Choose a folder that can be written."
        ) from error
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        lock.close()
        raise StorageError(
            f"Another Lumiboard is using the data folder {folder}. Stop it, or give this one its own folder."
        ) from error
    return lock


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
