"""Reading stored matches. It needs no lock, so it works while the board plays."""

import sqlite3
from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

import msgspec

from controller.model.records import MATCH_FORMAT, Player, StoredMatch
from controller.payloads import MatchSummary
from controller.storage.checks import refuse_newer
from controller.storage.database import (
    READ_ERRORS,
    DamageError,
    cannot_read,
    connect_read_only,
    is_damage,
    newer_format,
)
from controller.storage.folder import DataFolder
from controller.storage.last_move import read_last_move
from controller.storage.rows import MatchRow, read_head, read_match, read_snapshot
from controller.storage.upgrade import from_format_1, is_format_1

T = TypeVar("T")


class Reader(Protocol):
    """Runs a query on a database, and deals with any damage that it meets."""

    def __call__(self, query: Callable[[sqlite3.Connection], T], /) -> T: ...


class Archive:
    """The stored matches of one board."""

    def __init__(self, read: Reader) -> None:
        self._read = read

    def latest(self, limit: int, *, finished_only: bool = False) -> list[MatchSummary]:
        """The newest first."""

        def query(database: sqlite3.Connection) -> list[MatchSummary]:
            rows = (_row(database, number) for number in read_head(database).tally.numbers())
            wanted = (row for row in rows if row.status == "finished" or not finished_only)
            return [_summary(row) for row in islice(wanted, limit)]

        return self._read(query)

    def all_but(self, known: Container[int]) -> list[MatchSummary]:
        """The matches whose numbers are not among `known`, the newest first."""
        return self._read(
            lambda db: [_summary(read_match(db, n)) for n in read_head(db).tally.numbers() if n not in known]
        )

    def shelved(self) -> list[MatchSummary]:
        """The matches that can be taken up again, the newest first."""
        return self._read(lambda db: [_summary(_row(db, n)) for n in reversed(read_head(db).tally.shelved)])

    def has_unfinished_match(self) -> bool:
        def query(database: sqlite3.Connection) -> bool:
            head = read_head(database)
            is_playing = head.match is not None and read_match(database, head.match).status == "playing"
            return is_playing or bool(head.tally.shelved)

        return self._read(query)

    def match(self, number: int) -> StoredMatch | None:
        row = self._read(lambda db: _row(db, number) if read_head(db).tally.has_match(number) else None)
        if row is None:
            return None
        if row.format > MATCH_FORMAT:
            raise newer_format(f"Match {number}", row.format, MATCH_FORMAT)
        setup = msgspec.json.decode(row.setup, type=dict[str, Any])
        return StoredMatch(_summary(row), _players(row), setup, row.actions.splitlines(), row.table())


@contextmanager
def open_archive(path: Path) -> Iterator[Archive | None]:
    """The record as it is at this instant. None if nothing has been played there."""
    folder = DataFolder(path)
    with ExitStack() as opened:
        with _explaining(folder):
            database = open_for_reading(folder, opened) if folder.has_record else None

        def read(query: Callable[[sqlite3.Connection], T]) -> T:
            assert database is not None
            with _explaining(folder):
                return query(database)

        yield Archive(read) if database else None


def has_unfinished_match(path: Path) -> bool:
    """On the table or shelved. A damaged record counts, since mending it may give one back."""
    try:
        with open_archive(path) as archive:
            return archive is not None and archive.has_unfinished_match()
    except DamageError:
        return True


def open_for_reading(folder: DataFolder, opened: ExitStack) -> sqlite3.Connection:
    """One instant of the database, in the present format. Raises one of `READ_ERRORS` if it is behind."""
    # Read first, because the board writes it last.
    last_move = read_last_move(folder.last_move)
    database = opened.enter_context(closing(connect_read_only(folder.database)))
    database.execute("BEGIN")
    refuse_newer(database, folder.database, last_move)
    if is_format_1(database):
        upgraded = from_format_1(folder.database, connect_read_only, replay=False)
        if upgraded.losses:
            raise DamageError("some of it makes no sense")
        return opened.enter_context(closing(upgraded.in_memory()))
    tally = read_head(database).tally
    if last_move and last_move.tally.identity == tally.identity and last_move.tally.seq > tally.seq:
        raise DamageError("its latest changes are missing")
    return database


@contextmanager
def _explaining(folder: DataFolder) -> Iterator[None]:
    try:
        yield
    except READ_ERRORS as error:
        if not is_damage(error):
            raise cannot_read(folder.path, error) from error
        raise DamageError(
            f"{folder.database} is damaged ({error!s:.100}). Stop the board and run `lumiboard history "
            "--repair`: it keeps the damaged file, and makes a new one from it and from the spare copy."
        ) from error


def _row(database: sqlite3.Connection, number: int) -> MatchRow:
    row = read_match(database, number)
    if row.status != "playing":
        return row
    actions = read_snapshot(database).actions
    return row._replace(steps=len(actions), actions="\n".join(actions))


def _players(row: MatchRow) -> dict[str, Player]:
    return msgspec.json.decode(row.players, type=dict[str, Player])


def _summary(row: MatchRow) -> MatchSummary:
    players = _players(row)
    names = {seat: player.name for seat, player in players.items()}
    holders = {seat: player.holders for seat, player in players.items() if player.holders}
    winners = msgspec.json.decode(row.winners, type=list[str])
    return MatchSummary(row.id, row.game, row.started, names, row.status, winners, row.steps, holders)
