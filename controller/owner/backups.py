"""Backups by the owner's page. None leaves with a password, and none brings in a program or a path."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import tomlkit

from controller.backup.making import CONFIG, SECRET_KEYS, Warn, files_to_save, make_backup, read_files
from controller.backup.restoring import NewFile, calibration_to_restore, finish_restore, put_in_place
from controller.backup.spare_calibration import read_if_sound
from controller.config import MAX_BYTES, Config
from controller.owner import game_files, settings
from controller.owner.answers import PageError
from controller.owner.board import OwnedBoard
from controller.owner.game_files import Upload
from controller.storage.archive import players_in
from controller.storage.backups import Backup, open_backup
from engine.bots import is_outside
from engine.defaults import FILE_ALIASES
from engine.errors import LumiboardError
from engine.textfile import read_start, read_toml

_SECRET_FOLDERS = tuple(f"{'/'.join(key)}/" for key in SECRET_KEYS)
# The first lobby is in the record. The rest say how this machine is reached, which a restore must not cut.
_SECTIONS_THAT_STAY = ("game", "mqtt", "web", "owner")


class Restored(NamedTuple):
    """How many matches came back, and what could not."""

    matches: int
    warnings: list[str]


def make(board: OwnedBoard, path: Path, warn: Warn) -> None:
    """Writes what `lumiboard backup` would, but for passwords and keys, since it goes to a phone."""
    config_file = board.settings_file if board.settings_file.exists() else None
    paths = files_to_save(board.folder, config_file, warn)
    files = read_files(
        {name: each for name, each in paths.items() if not name.startswith(_SECRET_FOLDERS)}, warn
    )
    if files.pop(CONFIG, None):
        with suppress(LumiboardError):
            files[CONFIG] = _without_passwords(board)
    make_backup(path, board.folder, files, warn)


def restore(board: OwnedBoard, path: Path) -> Restored:
    """Takes the record, the calibration, the game files and the harmless settings, all or none."""
    warnings: list[str] = []
    folder = board.folder
    try:
        with open_backup(path) as backup:
            _refuse_outside_bots(backup, board.config)
            config, files = board.config, dict[Path, NewFile]()
            try:
                config, files = _settings_to_restore(board, backup, warnings.append)
            except LumiboardError as error:
                reason = str(error).replace(str(backup.files.get(CONFIG)), "of the backup")
                warnings.append(f"The settings stay as they were. {reason}")
            put_in_place(backup, folder, files, calibration_to_restore(backup, folder, warnings.append))
            matches = backup.record.snapshot.tally.count
    except LumiboardError as error:
        error.args = (str(error).replace(f"backup {path}", "backup").replace(str(path), "That file"),)
        raise
    warnings += filter(None, [finish_restore(folder.path)])
    board.config = config
    # A simulated board keeps the calibration of its own sensors.
    board.calibration = (not board.rig and read_if_sound(folder.calibration)) or board.calibration
    board.reopen()
    if folder.restored.exists():
        warnings.append("The matches wait, because the card is full. Free some space, and restart the board.")
    return Restored(matches, warnings)


def _without_passwords(board: OwnedBoard) -> bytes:
    document = settings.read_document(board)
    written = document.get("mqtt", {})
    if written.get("password"):
        del document["mqtt"]["password"]
    if "@" in (broker := str(written.get("broker"))):
        scheme, slashes, _ = broker.partition("://")
        is_url = slashes and scheme.replace("+", "").isalpha()
        document["mqtt"]["broker"] = (scheme + slashes if is_url else "") + broker.rpartition("@")[2]
    return tomlkit.dumps(document).encode()


def _refuse_outside_bots(backup: Backup, config: Config) -> None:
    """Refuses a record with a seat whose bot is a module, which the board would import to play on."""
    snapshot = backup.record.snapshot
    rows = [
        row for row in map(backup.record.read_match, snapshot.tally.numbers()) if row.status != "finished"
    ]
    tables = filter(None, (snapshot.table, *(row.table() for row in rows)))
    levels = {held.level for table in tables for held in table.seats.values()}
    # A match of format 1 has no table, and resumes with the bots that its players name.
    levels |= {player.bot for row in rows if not row.table() for player in players_in(row).values()}
    if any(level and is_outside(level) and level != config.game.bot_level for level in levels):
        message = (
            "A match in this backup is played by a bot from another package, and this page never runs "
            "code that a file names. Nothing was changed. If you trust the backup, use `lumiboard restore`."
        )
        raise PageError(400, "outside_bot", message)


def _settings_to_restore(board: OwnedBoard, backup: Backup, warn: Warn) -> tuple[Config, dict[Path, NewFile]]:
    """Returns the config to run with, and its file followed by the game files that it names."""
    if CONFIG not in backup.files:
        return board.config, {}
    # It is never loaded as a config, so nothing that it names is opened.
    saved = read_toml(backup.files[CONFIG], MAX_BYTES, "config")
    present = settings.read_document(board)
    edits = {}
    for section, key in _keys_to_restore():
        # A section is taken whole or not at all, so a simulator's backup leaves a real board's wiring alone.
        if not isinstance(values := saved.get(section), dict):
            continue
        if key in values:
            edits[section, key] = settings.checked(section, key, values[key])
        elif key in present.get(section, ()):
            edits[section, key] = None
    uploads = _game_files(backup, warn)
    new = game_files.edited(board, edits, uploads)
    files = {
        board.settings_file.parent / each.kept_as: NewFile(each.content) for each in uploads.values() if each
    }
    return new.config, {board.settings_file.resolve(): NewFile(new.content)} | files


def _keys_to_restore() -> Iterator[settings.Key]:
    on_the_page = set(settings.keys_of(*settings.FORMS))
    for section in Config.__struct_fields__:
        for key in getattr(Config(), section).__struct_fields__:
            is_of_the_board = section not in _SECTIONS_THAT_STAY and settings.is_harmless(section, key)
            if is_of_the_board or (section, key) in on_the_page:
                yield section, key


def _game_files(backup: Backup, warn: Warn) -> Mapping[str, Upload | None]:
    """Returns each file of the games that can be played with the backup's. None is the built-in one."""
    found: dict[str, Upload | None] = {}
    for game in dict.fromkeys(alias.game for alias in FILE_ALIASES.values()):
        keys = [key for key, alias in FILE_ALIASES.items() if alias.game == game]
        uploads = {
            key: Upload(path.name, read_start(path, game_files.MAX_BYTES + 1, "file"))
            for key in keys
            for folder in (f"game/{key}/", f"game/data_files/{key}/")
            for member, path in backup.files.items()
            if member.startswith(folder)
        }
        try:
            game_files.game_with(game, {}, uploads)
        except LumiboardError as error:
            warn(f"The backup's files for {game} are left out. {error}")
        else:
            found |= {key: uploads.get(key) for key in keys}
    return found
