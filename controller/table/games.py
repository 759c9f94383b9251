"""Loads the game that a lobby would start, and the match that it would resume. Both can take seconds."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from controller.config.table import GameSettings
from controller.model.position import Position
from controller.model.records import StoredMatch, TableRecord
from controller.model.refusal import RefusalError, game_failed, refused_if_failing
from controller.model.resuming import stored_table
from controller.storage import StorageError, Store
from controller.table.slow_work import SlowWork
from engine import LumiboardError, Match, game_type, new_game
from engine.protocol import Game


class Games:
    """Each method raises `NotReadyError` until its result is loaded, and `RefusalError` if it cannot be."""

    def __init__(self, settings: GameSettings, store: Store, slow_work: SlowWork) -> None:
        self._settings, self._store, self._slow_work = settings, store, slow_work
        self._stand_ins: dict[Hashable, Game] = {}

    def to_play(self, lobby: TableRecord) -> Game:
        """Returns the game with the owner's files. A broken file is read again each time it is asked for."""
        game = self._slow_work.result("games", _key(lobby), partial(self._make, lobby))
        self._stand_ins.pop(_key(lobby), None)
        return game

    def to_show(self, lobby: TableRecord) -> Game:
        """Returns the same, or while a file is broken the game's own data, so that the lobby still opens."""
        if _key(lobby) not in self._stand_ins:
            with suppress(RefusalError):
                return self.to_play(lobby)
            self._stand_ins[_key(lobby)] = self._make(lobby, {})
        return self._stand_ins[_key(lobby)]

    def to_play_again(self, finished: Position) -> Game:
        """Returns the game of a rematch that keeps the board of a finished match."""
        game = finished.match.game
        keep_board = game_type(game.name).keep_board
        assert keep_board
        return keep_board(game, finished.public)

    def table_of(self, number: int) -> TableRecord:
        """Returns the table of a shelved or abandoned match, as it was then."""
        key, read = ("table", number, self._store.history_version), partial(self._read_unfinished, number)
        return self._store.shelved_tables.get(number) or self._slow_work.result("answers", key, read)[0]

    def to_resume(self, number: int) -> tuple[TableRecord, Match]:
        """Returns that table, and the match itself."""
        load = partial(self._replay_unfinished, number)
        return self._slow_work.result("games", ("unfinished", number), load, is_reusable=False)

    def _make(self, lobby: TableRecord, files: Mapping[str, Path] | None = None) -> Game:
        with refused_if_failing(lobby.game, "game"):
            try:
                files = self._settings.files(lobby.game) if files is None else files
                return new_game(lobby.game, len(lobby.seats), lobby.options, files)
            except LumiboardError as error:
                raise RefusalError("bad_setting", str(error)) from error

    def _read_unfinished(self, number: int) -> tuple[TableRecord, StoredMatch]:
        stored = read_match(self._store, number, "shelved", "abandoned")
        with _refused_if_unplayable(stored):
            return stored_table(stored), stored

    def _replay_unfinished(self, number: int) -> tuple[TableRecord, Match]:
        table, stored = self._read_unfinished(number)
        with _refused_if_unplayable(stored):
            return table, Match.replay(stored.start().game, stored.actions)


def read_match(store: Store, number: int, *statuses: str) -> StoredMatch:
    """Returns the stored match with that number, and refuses one with another status."""
    with refused_if_damaged():
        stored = store.archive.match(number)
    if stored is None or stored.summary.status not in statuses:
        raise RefusalError("no_such_match", f"No {' or '.join(statuses)} match has that number.")
    return stored


@contextmanager
def _refused_if_unplayable(stored: StoredMatch) -> Iterator[None]:
    with refused_if_failing(stored.summary.game, "replays"):
        try:
            yield
        except LumiboardError as error:  # The game is not installed, or its rules have changed.
            raise game_failed() from error


@contextmanager
def refused_if_damaged() -> Iterator[None]:
    """Refuses the request in hand if the record cannot be read, or a stored match does not replay."""
    try:
        yield
    except StorageError as error:
        raise RefusalError("storage", "The board cannot read its record.") from error
    except LumiboardError as error:
        raise RefusalError("storage", "That match does not replay: its record is damaged.") from error


def _key(lobby: TableRecord) -> Hashable:
    return "game", lobby.game, len(lobby.seats), tuple(lobby.options.items())
