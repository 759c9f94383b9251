"""Loads the game that a lobby would start, and the match that it would resume. Both can take seconds."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from controller.config.table import GameSettings
from controller.model.records import StoredMatch, TableRecord
from controller.model.refusal import RefusalError, game_failed, refused_if_failing
from controller.storage import StorageError, Store
from controller.table.slow_work import SlowWork
from engine import LumiboardError, Match, new_game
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

    def shelved(self, number: int) -> tuple[TableRecord, Match]:
        """Returns a shelved match, with the table as it was then."""
        load = partial(self._replay_shelved, number)
        return self._slow_work.result("games", ("shelved", number), load, is_reusable=False)

    def _make(self, lobby: TableRecord, files: Mapping[str, Path] | None = None) -> Game:
        with refused_if_failing(lobby.game, "game"):
            try:
                files = self._settings.files(lobby.game) if files is None else files
                return new_game(lobby.game, len(lobby.seats), lobby.options, files)
            except LumiboardError as error:
                raise RefusalError("bad_setting", str(error)) from error

    def _replay_shelved(self, number: int) -> tuple[TableRecord, Match]:
        stored = read_match(self._store, number, "shelved")
        if stored.table is None:
            raise RefusalError("no_such_match", "No shelved match has that number.")
        with refused_if_failing(stored.summary.game, "replays"):
            try:
                return stored.table, Match.replay(stored.start().game, stored.actions)
            except LumiboardError as error:  # The game is not installed, or its rules have changed.
                raise game_failed() from error


def read_match(store: Store, number: int, status: str) -> StoredMatch:
    """Returns the stored match with that number, and refuses one with another status."""
    with refused_if_damaged():
        stored = store.archive.match(number)
    if stored is None or stored.summary.status != status:
        raise RefusalError("no_such_match", f"No {status} match has that number.")
    return stored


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
