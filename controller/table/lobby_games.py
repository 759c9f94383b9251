"""The game that a lobby would start, made from the owner's data files."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from controller.config.table import GameSettings
from controller.model.records import TableRecord
from controller.table import failing_games
from controller.table.effects import RefusalError
from engine import LumiboardError, new_game
from engine.protocol import Game


class LobbyGames:
    """Makes each game once. Both methods raise `RefusalError` for one that cannot be made."""

    def __init__(self, settings: GameSettings) -> None:
        self._settings = settings
        self._games: dict[object, Game] = {}

    def to_play(self, record: TableRecord) -> Game:
        """A broken file is read again each time, so mending it needs no restart."""
        key = _key(record)
        if key not in self._games:
            self._games[key] = self._make(record)
        return self._games[key]

    def to_show(self, record: TableRecord) -> Game:
        """While a file is broken the lobby opens with the game's own data, so shelved matches can go on."""
        key = _key(record)
        stand_in = key, "without the owner's files"
        if key not in self._games and stand_in not in self._games:
            with suppress(RefusalError):
                return self.to_play(record)
            self._games[stand_in] = self._make(record, {})
        return self._games[key if key in self._games else stand_in]

    def _make(self, record: TableRecord, files: Mapping[str, Path] | None = None) -> Game:
        with failing_games.refused_if_failing(record.game, "game"):
            try:
                files = self._settings.files(record.game) if files is None else files
                return new_game(record.game, len(record.seats), record.options, files)
            except LumiboardError as error:
                raise RefusalError("bad_setting", str(error)) from error


def _key(record: TableRecord) -> object:
    return record.game, len(record.seats), tuple(record.options.items())
