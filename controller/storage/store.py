"""The one writer of a data folder."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from types import MappingProxyType

from filelock import BaseFileLock
from msgspec.structs import replace

from controller.model.records import MATCH_FORMAT, MatchStatus, TableRecord
from controller.model.resuming import new_names, with_new_names
from controller.model.seat_history import players_of
from controller.model.seat_rights import with_clients
from controller.payloads import MatchSummary
from controller.storage import schema
from controller.storage.archive import Archive, summary_of, with_latest_actions
from controller.storage.folder import DataFolder
from controller.storage.recovery import Finding, NoticeCode, examine, mend
from controller.storage.schema import FILE_ERRORS, ActionList, MatchRow, Record, Snapshot, StorageError, Tally
from controller.storage.spares import Spares
from engine import Match, plugins
from engine.atomic_file import finish_replacing


class Store:
    """Saves the table and its match, and mends damage wherever it meets any.

    On a disk that cannot be written it still opens and reads, and each `save` tries the disk again. Other
    threads may use `archive`, which holds a save up for no longer than it takes to read one row.
    """

    notice = ""
    """What was done about damage and what was lost, for the players to read."""
    notice_code: NoticeCode = ""
    shelved: tuple[MatchSummary, ...] = ()
    """The matches on the shelf, the newest first."""
    shelved_tables: Mapping[int, TableRecord] = MappingProxyType({})
    history_version = 0
    """Changes whenever the finished or the abandoned matches may have."""
    revisions = 0
    """How often a match that had ended has been taken up again, or has had a player renamed."""

    def __init__(self, folder: DataFolder | None) -> None:
        self.archive = Archive(self._read_tally, self._read_match)
        self._folder = folder
        self._folder_lock: BaseFileLock | None = None
        self._next_in_line, self._busy = threading.Lock(), threading.Lock()
        self._opened = ExitStack()
        self._database: sqlite3.Connection | None = None
        """None while the record can only be read, for the reason in `_failure`."""
        self._failure = ""
        self._spares: Spares | None = None
        self._record, self._actions = Record.empty(), ActionList()
        self._saved: Match | None = None
        """The match that the file is known to hold. Without it, the next save writes every action."""
        self._unplayable: int | None = None
        self._takes_restored = self._is_in_play = self._is_closed = False

    @classmethod
    def open(cls, path: Path, *, repair: bool = False) -> "Store":
        """Opens a data folder. `repair` checks every match, and fails if the folder cannot be written."""
        store = cls(folder := DataFolder(path))
        try:
            store._prepare(folder)
            store._attach(folder, thorough=repair)
            store._is_in_play = True
            if repair and store._database is None:
                raise StorageError(store._failure)
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    def in_memory(cls) -> "Store":
        store = cls(None)
        store._database = store._opened.enter_context(closing(schema.create(None, store._record)))
        store._use(schema.read_record(store._database))
        return store

    def close(self) -> None:
        with suppress(StorageError), self._turn():
            if self._database and self._folder:
                snapshot = self._record.snapshot.with_tally(is_open=False)
                with suppress(*FILE_ERRORS):
                    schema.commit(self._database, snapshot, len(snapshot.actions))
            self._detach()
            self._is_closed = True
            if self._folder_lock:
                self._folder_lock.release()

    def first_seq(self) -> int:
        """Returns the highest `seq` that the board may have published, for when `load` gives no table."""
        return self._record.snapshot.tally.seq

    def next_match_number(self) -> int:
        return self._record.snapshot.tally.highest_match + 1

    def load(self) -> tuple[TableRecord, Match | None] | None:
        """Returns the table and its match as they were last saved.

        A match that this Lumiboard cannot play, as when its game is uninstalled, is left out, and the next
        `save` shelves it.
        """
        table = self._record.snapshot.table
        stored = self.archive.match(table.match) if table and table.match else None
        if table is None or stored is None:
            return (table, None) if table else None
        failures: list[BaseException] = []
        with plugins.catching(failures.append):
            self._saved = match = Match.replay(stored.start().game, stored.actions)
            is_over = match.state.actor is None
        if failures:
            if stored.summary.status == "playing":
                self._unplayable = table.match
                cause = f"{failures[0]!s:.200}".rstrip(".")
                self._tell(f"Match {table.match} cannot go on ({cause}). It is shelved.", "match_unplayable")
            return replace(table, match=None, errands=()), None
        if is_over and stored.summary.status == "playing":
            # Its last action was given back after damage, but not its result.
            self._saved = None
            with suppress(StorageError):
                self.save(table, match)
        return table, match

    def save(self, table: TableRecord, match: Match | None, *, shelve: bool = False) -> None:
        """Stores one change in one transaction, which is on the disk when this returns.

        An unfinished match that leaves the table is abandoned, or with `shelve` put on the shelf.
        """
        with self._turn():
            if self._folder is None:
                return self._commit(table, match, shelve)
            try:
                if self._database is None:
                    self._attach(self._folder)
                try:
                    return self._commit(table, match, shelve)
                except FILE_ERRORS as error:
                    if not schema.is_damage(error):
                        raise
                    self._attach(self._folder, damage=error)
                return self._commit(table, match, shelve)
            except FILE_ERRORS as error:
                raise self._folder.cannot_write(error) from error

    def _commit(self, table: TableRecord, match: Match | None, shelve: bool) -> None:
        if self._database is None:
            raise StorageError(self._failure)
        old, rows = self._record.snapshot, []
        saved = self._saved if old.match == table.match else None
        if old.table and old.match and old.match != table.match:
            leaving = self._record.read_match(old.match)
            if leaving.status == "playing":
                is_kept = shelve or old.match == self._unplayable
                rows.append(_updated(leaving, old.table, old.actions, "shelved" if is_kept else "abandoned"))
        # A match that is resumed brings its own names, so only those within one match or lobby are new.
        names = new_names(old.table, table) if old.table and old.match == table.match else {}
        rows += self._renamed_shelf(names, table.seq)
        was_over = saved is not None and saved.state.actor is None
        steps = match.since(saved) if match else []
        kept = match.length - len(steps) if match else 0
        dropped = self._actions.replace_end(kept, [step.action for step in steps])
        try:
            if match and table.match is not None:
                was = old.table or table
                has_new_players = (was.seats, was.tenures) != (table.seats, table.tenures)
                if saved is None or has_new_players or was_over or match.state.actor is None:
                    rows += self._changed_row(table.match, table, match, is_renamed=bool(names))
            tally = replace(old.tally, seq=table.seq, actions_checksum=self._actions.checksum())
            for row in rows:
                tally = _counting(tally, row)
            snapshot = Snapshot(tally, table, self._actions.actions)
            schema.commit(self._database, snapshot, kept, rows)
        except BaseException:
            self._actions.replace_end(kept, dropped)
            raise
        self._record, self._saved, self._unplayable = Record(snapshot, self._record.read_match), match, None
        has_finished = any(row.status == "finished" for row in rows)
        was_stored = old.tally.has_match(table.match or 0)
        is_revived = was_stored and table.match != old.match and table.match not in old.tally.shelved
        is_revised = is_revived or (was_over and any(row.id == table.match for row in rows))
        self.revisions += is_revised
        self.history_version += is_revised or any(row.status in ("finished", "abandoned") for row in rows)
        if names or tally.shelved != old.tally.shelved:
            self._update_shelf(rows)
        if self._spares:
            self._spares.follow(snapshot, kept, rows, flush=has_finished or old.match != table.match)

    def _update_shelf(self, rows: Iterable[MatchRow]) -> None:
        """Describes the shelved matches again, given the rows of those that are new."""
        summaries, tables = {each.match: each for each in self.shelved}, dict(self.shelved_tables)
        for row in rows:
            if table := row.table():
                summaries[row.id], tables[row.id] = summary_of(row), table
        numbers = self._record.snapshot.tally.shelved
        self.shelved = tuple(summaries[number] for number in reversed(numbers))
        self.shelved_tables = {number: tables[number] for number in numbers}

    def _renamed_shelf(self, names: Mapping[tuple[str, str], str], seq: int) -> Iterator[MatchRow]:
        """Yields the shelved matches of the players who have taken these names."""
        for number, stored in self.shelved_tables.items() if names else ():
            if (table := with_new_names(stored, names)) is not stored:
                row = self._record.read_match(number)
                yield _updated(row, replace(table, seq=seq), row.actions.splitlines(), "shelved")

    def _changed_row(
        self, number: int, table: TableRecord, match: Match, *, is_renamed: bool
    ) -> list[MatchRow]:
        """Returns the match's own row, which changes at its start, at its end, and with its players."""
        is_known = self._record.snapshot.tally.has_match(number)
        row = self._record.read_match(number) if is_known else _first_row(number, match)
        if match.state.actor is not None:
            return [_updated(row, table, self._actions.actions, "playing")._replace(winners="[]")]
        if row.status == "finished" and not is_renamed:
            return []
        winners = schema.as_json(match.state.view().public.winners)
        return [_updated(row, table, self._actions.actions, "finished")._replace(winners=winners)]

    def _read_tally(self) -> Tally:
        with self._turn():
            return self._record.snapshot.tally

    def _read_match(self, number: int) -> MatchRow:
        with self._turn():
            try:
                row = self._record.read_match(number)
            except FILE_ERRORS as error:
                row = self._read_spare_match(number, error)
            return with_latest_actions(row, self._record.snapshot)

    def _read_spare_match(self, number: int, error: Exception) -> MatchRow:
        """Reads a match from the copy. Writing a new database takes seconds, so that waits for a start."""
        if self._folder and self._spares and schema.is_damage(error):
            self._folder.check_at_next_start()
            self._tell(f"{self._folder.database} is damaged, and will be mended when the board next starts.")
            with suppress(*FILE_ERRORS):
                return self._spares.read_match(number)
            self._tell("Its spare copy is damaged too, so some matches are lost.", "record_incomplete")
        raise StorageError(f"Match {number} cannot be read ({schema.cause_of(error)}).") from error

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Keeps other threads out. With two locks, a busy reader cannot get in twice ahead of a save."""
        with self._next_in_line:
            self._busy.acquire()
        try:
            if self._is_closed:
                raise StorageError("The record has been closed.")
            yield
        finally:
            self._busy.release()

    def _prepare(self, folder: DataFolder) -> None:
        """Takes the lock, and finishes a restore that was cut short."""
        try:
            self._folder_lock = folder.lock()
        except OSError as error:
            # A worn card turns read-only, and its match can still be shown.
            with suppress(OSError):
                if folder.has_record:
                    return
            raise StorageError(
                f"{folder.path} cannot be the data folder ({error.strerror}). "
                "Choose a folder that can be written."
            ) from error
        with suppress(OSError):
            finish_replacing(folder.restore_journal)
        # A later restore waits for the next start, since the table in memory belongs to this record.
        self._takes_restored = folder.restored.exists()

    def _attach(self, folder: DataFolder, *, thorough: bool = False, damage: Exception | None = None) -> None:
        """Mends the folder and opens it for writing, or else for reading."""
        self._detach()
        thorough = thorough or folder.damage_found.exists()
        finding = self._examine(folder, thorough, damage)
        try:
            self._folder_lock = self._folder_lock or folder.lock()
            mend(folder, self._opened, finding)
            self._takes_restored = False
            self._tell(finding.notice, finding.code)
            self._connect(folder, thorough)
        except FILE_ERRORS as error:
            if schema.is_damage(error) and damage is None:
                return self._attach(folder, damage=error)
            self._detach()
            self._failure = str(folder.cannot_write(error))
            finding = self._examine(folder, False, None)
            self._tell(finding.notice, finding.code)
            self._use(finding.record)
        return None

    def _examine(self, folder: DataFolder, thorough: bool, damage: Exception | None) -> Finding:
        found = examine(folder, self._opened, thorough, self._takes_restored, damage)
        # A table that is in play goes on counting from its own `seq`.
        return found._replace(record=found.record.at_seq(self.first_seq())) if self._is_in_play else found

    def _connect(self, folder: DataFolder, thorough: bool) -> None:
        self._database = database = self._opened.enter_context(closing(schema.connect(folder.database)))
        snapshot, read_match = schema.read_record(database)
        self._use(Record(snapshot.with_tally(is_open=True), read_match))
        self._spares = Spares(folder, snapshot, self._tell)
        schema.commit(database, self._record.snapshot, len(snapshot.actions))
        # The mark that the record is open must outlast the loss of the log.
        database.execute("PRAGMA wal_checkpoint(FULL)")
        folder.damage_found.unlink(missing_ok=True)
        self._spares.open_copy(self._record, thorough=thorough)

    def _use(self, record: Record) -> None:
        self._actions, self._saved = ActionList(record.snapshot.actions), None
        self._record = record._replace(snapshot=record.snapshot._replace(actions=self._actions.actions))
        self._update_shelf(map(record.read_match, record.snapshot.tally.shelved))
        self.history_version += 1

    def _detach(self) -> None:
        if self._spares:
            self._spares.close(self._record.snapshot)
        self._opened.close()
        self._database = self._spares = None

    def _tell(self, notice: str, code: NoticeCode = "record_mended") -> None:
        if notice not in self.notice:
            self.notice = f"{self.notice} {notice}".strip()
            if code and self.notice_code != "record_incomplete":
                self.notice_code = code


def _first_row(number: int, match: Match) -> MatchRow:
    started = datetime.now().astimezone().isoformat(timespec="seconds")
    setup = schema.as_json(match.game.setup())
    return MatchRow(
        number, MATCH_FORMAT, match.game.name, started, "{}", "playing", "[]", 0, setup, "", "null"
    )


def _updated(row: MatchRow, table: TableRecord, actions: Sequence[str], status: MatchStatus) -> MatchRow:
    if status == "finished":
        # A phone's id still opens its seat in later matches.
        table = with_clients(table, lambda *_: None)
    return row._replace(
        players=schema.as_json(players_of(table)),
        status=status,
        steps=len(actions),
        actions="\n".join(actions),
        record=schema.as_json(table),
    )


def _counting(tally: Tally, row: MatchRow) -> Tally:
    """Returns the tally once this row is stored."""
    if row.id == tally.highest_match + 1:
        tally = replace(tally, highest_match=row.id)
    elif not tally.has_match(row.id):
        tally = tally.listing([*tally.numbers(), row.id], max(tally.highest_match, row.id))
    shelved = {*tally.shelved, row.id} if row.status == "shelved" else set(tally.shelved) - {row.id}
    return replace(tally, shelved=tuple(sorted(shelved)))
