"""Gathers all that a board keeps, and packs it."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from tempfile import gettempdir
from typing import Any, NamedTuple

from controller.backup.spare_calibration import read_if_sound, sound_calibration_file
from controller.config import load_config
from controller.storage.backups import MAX_BYTES, write_backup
from controller.storage.folder import DataFolder
from controller.storage.schema import cause_of
from engine import LumiboardError, game_names, new_game, plugins
from engine.defaults import FILE_ALIASES
from engine.textfile import parse_toml, printable, read_text

Warn = Callable[[str], None]

CONFIG = "lumiboard.toml"
CALIBRATION = "calibration.json"
PASSWORD_KEY = ("mqtt", "password_file")
# A certificate's file may hold its key too.
SECRET_KEYS = (PASSWORD_KEY, ("web", "cert_file"), ("web", "key_file"))


class NamedFile(NamedTuple):
    """A file that a config names."""

    key: tuple[str, ...]
    """Such as `("game", "map")`."""
    written: str

    @property
    def member(self) -> str:
        """Its name in a backup."""
        return f"{'/'.join(self.key)}/{Path(self.written).name}"

    def path(self, config_file: Path) -> Path:
        return config_file.absolute().parent / Path(self.written).expanduser()


def files_to_save(folder: DataFolder, config_file: Path | None, warn: Warn) -> dict[str, Path]:
    """Returns the files that go with the record, by their names in a backup."""
    return _calibration(folder, warn) | (_settings(config_file, warn) if config_file else {})


def read_files(paths: Mapping[str, Path], warn: Warn) -> dict[str, bytes]:
    """Returns the contents of those that can be read: a missing map must not stop the backup."""
    files = {}
    for member, path in paths.items():
        try:
            with path.open("rb") as file:
                files[member] = file.read(MAX_BYTES + 1)
        except OSError as error:
            warn(f"{path} is left out: it cannot be read ({error.strerror}).")
    return files


def make_backup(path: Path, folder: DataFolder, files: Mapping[str, bytes], warn: Warn) -> int:
    """Writes the backup, and returns how many matches it holds."""
    try:
        count, losses = write_backup(path, folder, files)
    except (OSError, sqlite3.Error) as error:
        raise LumiboardError(
            f"No backup was made ({cause_of(error)}): check the folder of {printable(str(path))}, and the "
            f"free space there and in {gettempdir()}."
        ) from error
    if losses:
        warn(f"The record is damaged, and the backup has what is left. {losses}")
    return count


def read_settings(config_file: Path) -> dict[str, Any]:
    """Returns a config's keys as they are written, once it has passed every check."""
    load_config(config_file)
    return parse_toml(read_text(config_file, MAX_BYTES, "config"))


def named_files(settings: Mapping[str, Any]) -> Iterator[NamedFile]:
    keys: list[tuple[str, ...]] = [("game", key) for key in FILE_ALIASES]
    keys += [("game", "data_files", key) for key in settings.get("game", {}).get("data_files", {})]
    for key in (*keys, ("mqtt", "ca_file"), *SECRET_KEYS):
        value: Any = settings
        for part in key:
            value = value.get(part, {})
        if value:
            yield NamedFile(key, value)


def warn_of_bad_game_files(config_file: Path, warn: Warn) -> None:
    """Says which of the maps and cards that a sound config names cannot be played with."""
    settings = load_config(config_file).game.fitted()
    for game in game_names():
        try:
            with plugins.named_if_failing(game):
                if files := settings.files(game):
                    chosen = settings.for_game(game).fitted()
                    new_game(game, chosen.players, chosen.options, files)
        except LumiboardError as error:
            warn(f"A game file is copied as it is, but needs mending. {error}")


def _calibration(folder: DataFolder, warn: Warn) -> dict[str, Path]:
    path = sound_calibration_file(folder.calibration)
    if path != folder.calibration:
        warn(f"{folder.calibration} is damaged or missing, so the backup has its spare copy.")
    elif path.exists() and not read_if_sound(path):
        warn(f"{path} cannot be read, and is copied as it is. Run `lumiboard calibrate`.")
    return {CALIBRATION: path} if path.exists() else {}


def _settings(config_file: Path, warn: Warn) -> dict[str, Path]:
    try:
        settings = read_settings(config_file)
    except LumiboardError as error:
        if not config_file.is_file():
            raise
        warn(f"The config is copied as it is, without the files that it names. {error}")
        return {CONFIG: config_file}
    warn_of_bad_game_files(config_file, warn)
    return {CONFIG: config_file} | {named.member: named.path(config_file) for named in named_files(settings)}
