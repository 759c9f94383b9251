"""Reading a database of format 1. It has no checksums, so its values are judged by their sense."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from controller.model.records import Player, SeatRecord, TableRecord
from controller.storage.database import READ_ERRORS
from controller.storage.loose_pages import readable_rows
from controller.storage.rows import MatchRow, as_json
from engine import LumiboardError, Match, game_type
from engine.catalogue import complete_options
from engine.protocol import BOT_LEVELS, SEATING
from engine.squares import INDEX

WIDTH = 10
SCHEMA = (
    "CREATE TABLE board (id INTEGER PRIMARY KEY, record)",
    "CREATE TABLE actions (number INTEGER PRIMARY KEY, action)",
    "CREATE TABLE matches (id INTEGER PRIMARY KEY, format, game, started, players, status, winners, steps,"
    " setup, actions)",
)
_LARGEST_NUMBER = 10**7


def read_row(values: Sequence[Any]) -> MatchRow | None:
    """None for anything but a whole match of format 1."""
    if len(values) < WIDTH or any(value is not None for value in values[WIDTH:]):
        return None
    with suppress(msgspec.DecodeError, RecursionError):
        row = msgspec.convert((*values[:WIDTH], "null"), MatchRow)
        msgspec.json.decode(row.winners, type=list[str])
        msgspec.json.decode(row.setup, type=dict[str, Any])
        seats = tuple(_players(row))
        if 0 < row.id < _LARGEST_NUMBER and row.format == 1 and seats in SEATING.values():
            return row
    return None


def read_table(database: sqlite3.Connection) -> TableRecord | None:
    for values in readable_rows(database, "board"):
        with suppress(*READ_ERRORS, LumiboardError, TypeError):
            table = msgspec.json.decode(values[1], type=TableRecord)
            complete_options(table.game, table.options)
            if _makes_sense(table):
                return table
    return None


def table_for(row: MatchRow) -> TableRecord:
    """For a match whose table is lost. People take their seats again."""
    seats = {
        seat: SeatRecord("bot", level=player.bot) if player.bot in BOT_LEVELS else SeatRecord()
        for seat, player in _players(row).items()
    }
    return TableRecord(row.game, seats, match=row.id)


def read_actions(database: sqlite3.Connection) -> tuple[list[str], bool]:
    """Those of the match being played, up to the first that is missing, and whether they are all there."""
    actions: list[str] = []
    with suppress(*READ_ERRORS):
        for number, action in database.execute("SELECT * FROM actions ORDER BY rowid"):
            if number != len(actions) + 1 or not isinstance(action, str):
                return actions, False
            actions.append(action)
        return actions, True
    return actions, False


def replayed(row: MatchRow, actions: Sequence[str]) -> Match | None:
    """The match up to its first illegal action, or None if it cannot even start."""
    match = None
    # Rules that are given damaged data may fail in any way.
    with suppress(Exception):
        match = Match.start(game_type(row.game).restore(msgspec.json.decode(row.setup)))
        for action in actions:
            match = match.play(action)
    return match


def replays_to_its_result(row: MatchRow) -> bool:
    match = replayed(row, row.actions.splitlines())
    if match is None or match.length != row.steps:
        return False
    return row.status != "finished" or as_json(match.state.view().public.winners) == row.winners


def seated_at(table: TableRecord, row: MatchRow) -> TableRecord:
    """The table, unless it disagrees with its match."""
    is_alike = (table.game, list(table.seats)) == (row.game, list(_players(row)))
    return table if is_alike else replace(table_for(row), seq=table.seq)


def _players(row: MatchRow) -> Mapping[str, Player]:
    return msgspec.json.decode(row.players, type=dict[str, Player])


def _makes_sense(table: TableRecord) -> bool:
    spots = [spot for errand in table.errands for spot in (errand.source, errand.target) if spot]
    return (
        tuple(table.seats) in SEATING.values()
        and all(seat.holder != "bot" or seat.level in BOT_LEVELS for seat in table.seats.values())
        and all(square in INDEX for square in (*table.masked, *spots))
        and 0 <= (table.brightness or 0) <= 100
    )
