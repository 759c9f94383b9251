"""Reads stored matches: from the board's own store on any thread, or from its folder while it plays."""

from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from controller.model.records import MATCH_FORMAT, Player, StoredMatch
from controller.payloads import MatchSummary
from controller.storage import schema
from controller.storage.folder import DataFolder
from controller.storage.migrate import is_format_1, read_format_1
from controller.storage.recovery import check_mendable
from controller.storage.schema import FILE_ERRORS, DamageError, MatchRow, Record, Snapshot, Tally
from controller.storage.spares import read_last_move


class Archive:
    """The stored matches of one board. Any thread may call any method, and each may raise `StorageError`."""

    def __init__(self, read_tally: Callable[[], Tally], read_match: Callable[[int], MatchRow]) -> None:
        self._read_tally, self._read_match = read_tally, read_match

    def latest(self, limit: int) -> list[MatchSummary]:
        """Returns up to `limit` matches, the newest first."""
        return [summary_of(self._read_match(n)) for n in islice(self._read_tally().numbers(), limit)]

    def ended(self, limit: int, before: int | None = None) -> list[MatchSummary]:
        """Returns up to `limit` finished or abandoned matches, numbered below `before`, the newest first."""
        tally = self._read_tally()
        shelved = set(tally.shelved)
        rows = (
            self._read_match(n)
            for n in tally.numbers()
            if n not in shelved and (before is None or n < before)
        )
        return [summary_of(row) for row in islice((row for row in rows if row.status != "playing"), limit)]

    def last_finished(self) -> int | None:
        return next(
            (n for n in self._read_tally().numbers() if self._read_match(n).status == "finished"), None
        )

    def all_but(self, known: Container[int]) -> list[MatchSummary]:
        """Returns the matches whose numbers are not among `known`, the newest first."""
        return [summary_of(self._read_match(n)) for n in self._read_tally().numbers() if n not in known]

    def match(self, number: int) -> StoredMatch | None:
        if not self._read_tally().has_match(number):
            return None
        row = self._read_match(number)
        if row.format > MATCH_FORMAT:
            raise schema.newer_format(f"Match {number}", row.format, MATCH_FORMAT)
        setup = msgspec.json.decode(row.setup, type=dict[str, Any])
        return StoredMatch(summary_of(row), players_in(row), setup, row.actions.splitlines(), row.table())


def summary_of(row: MatchRow) -> MatchSummary:
    players = players_in(row)
    names = {seat: player.name for seat, player in players.items()}
    holders = {seat: player.holders for seat, player in players.items() if player.holders}
    winners = msgspec.json.decode(row.winners, type=list[str])
    return MatchSummary(row.id, row.game, row.started, names, row.status, winners, row.steps, holders)


def with_latest_actions(row: MatchRow, snapshot: Snapshot) -> MatchRow:
    """Returns the row as it is, or for the match being played with all its actions so far."""
    if row.status != "playing":
        return row
    return row._replace(steps=len(snapshot.actions), actions="\n".join(snapshot.actions))


@contextmanager
def open_archive(path: Path) -> Iterator[Archive | None]:
    """Yields a folder's matches as they are at this instant, or None if nothing has been played there."""
    folder = DataFolder(path)
    with ExitStack() as opened:
        with _explaining(folder):
            record = read_beside_board(folder, opened) if folder.has_record else None

        def read_match(found: Record, number: int) -> MatchRow:
            with _explaining(folder):
                return with_latest_actions(found.read_match(number), found.snapshot)

        yield record and Archive(lambda: record.snapshot.tally, partial(read_match, record))


def has_unfinished_match(path: Path) -> bool:
    """Returns whether a match is on the table or shelved, or may be once a start has mended or restored."""
    folder = DataFolder(path)
    with suppress(DamageError), _explaining(folder), ExitStack() as opened:
        snapshot, read_match = read_beside_board(folder, opened) if folder.has_record else Record.empty()
        is_playing = snapshot.match is not None and read_match(snapshot.match).status == "playing"
        return is_playing or bool(snapshot.tally.shelved) or folder.restored.exists()
    return True


def read_beside_board(folder: DataFolder, opened: ExitStack) -> Record:
    """Returns one instant of a record that a board may be writing. Raises one of `FILE_ERRORS` for damage."""
    # Read first, because the board writes it last.
    last_move = read_last_move(folder.last_move)
    database = opened.enter_context(closing(schema.connect_read_only(folder.database)))
    schema.refuse_newer(database, folder.database, last_move.tally if last_move else None)
    record = read_format_1(database) if is_format_1(database) else schema.read_record(database)
    tally = record.snapshot.tally
    if last_move and last_move.tally.identity == tally.identity and last_move.tally.seq > tally.seq:
        raise DamageError("its latest changes are missing")
    return record


@contextmanager
def _explaining(folder: DataFolder) -> Iterator[None]:
    try:
        yield
    except FILE_ERRORS as error:
        check_mendable(folder, error)
        raise DamageError(
            f"{folder.database} is damaged ({schema.cause_of(error)}). Stop the board and run `lumiboard "
            "history --repair`: it keeps the damaged file, and makes a new one from it and from the spares."
        ) from error


def players_in(row: MatchRow) -> dict[str, Player]:
    return msgspec.json.decode(row.players, type=dict[str, Player])
