"""Reading stored matches. It needs no lock, so it works while the board plays."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from controller.payloads import MatchSummary
from controller.storage.database import (
    FILE_NAME,
    DamageError,
    StorageError,
    check_format,
    connect_read_only,
    is_damage,
    newer_format,
)
from controller.storage.records import MATCH_FORMAT, Player, StoredMatch

_SUMMARY = """id, game, started, players, status, winners,
    CASE status WHEN 'playing' THEN (SELECT count(*) FROM actions) ELSE steps END"""


class Archive:
    def __init__(self, database: sqlite3.Connection, path: Path | None) -> None:
        self._database = database
        self._path = path

    def latest(self, limit: int, *, finished_only: bool = False) -> list[MatchSummary]:
        """The newest first."""
        where = "WHERE status = 'finished'" if finished_only else ""
        with _reading(self._path):
            query = f"SELECT {_SUMMARY} FROM matches {where} ORDER BY id DESC LIMIT ?"
            return [_summary(row) for row in self._database.execute(query, (limit,))]

    def match(self, number: int) -> StoredMatch | None:
        with _reading(self._path):
            query = f"SELECT {_SUMMARY}, format, setup, actions FROM matches WHERE id = ?"
            row = self._database.execute(query, (number,)).fetchone()
            if row is None:
                return None
            summary, (version, setup, actions) = _summary(row), row[7:]
            if version > MATCH_FORMAT:
                raise newer_format(f"Match {number}", version, MATCH_FORMAT)
            return StoredMatch(
                summary,
                _players(row),
                msgspec.json.decode(setup, type=dict[str, Any]),
                self._live_actions() if summary.status == "playing" else actions.splitlines(),
            )

    def _live_actions(self) -> list[str]:
        rows = self._database.execute("SELECT action FROM actions ORDER BY number")
        return [str(action) for (action,) in rows]


@contextmanager
def open_archive(folder: Path) -> Iterator[Archive | None]:
    """None if nothing has been played there."""
    path = folder / FILE_NAME
    with _reading(path):
        if not path.exists():
            yield None
            return
        with closing(connect_read_only(path)) as database:
            yield Archive(database, path) if check_format(database, path) else None


@contextmanager
def _reading(path: Path | None) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, msgspec.DecodeError, PermissionError) as error:
        if isinstance(error, msgspec.DecodeError) or is_damage(error):
            raise DamageError(
                f"{path} is damaged ({error}). Stop the board and run `lumiboard history --repair`: it keeps "
                "the damaged file, and copies all that can be read to a new one."
            ) from error
        raise StorageError(f"{path} cannot be read ({error}). Run this as the user that owns it.") from error


def _players(row: tuple[Any, ...]) -> dict[str, Player]:
    return msgspec.json.decode(row[3], type=dict[str, Player])


def _summary(row: tuple[Any, ...]) -> MatchSummary:
    number, game, started, _, status, winners, steps = row[:7]
    names = {seat: player.name for seat, player in _players(row).items()}
    fields = {"match": number, "game": game, "started": started, "names": names, "status": status}
    return msgspec.convert(fields | {"winners": msgspec.json.decode(winners), "steps": steps}, MatchSummary)
