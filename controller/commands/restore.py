"""`lumiboard restore`: puts a backup in place, with all of its settings and files."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import tomlkit
import typer

from controller.backup.making import (
    CONFIG,
    PASSWORD_KEY,
    SECRET_KEYS,
    named_files,
    read_settings,
    warn_of_bad_game_files,
)
from controller.backup.restoring import (
    UNREADABLE_FOLDER,
    NewFile,
    calibration_to_restore,
    finish_restore,
    put_in_place,
)
from controller.commands.stored_matches import (
    Board,
    ConfigFile,
    DataDir,
    config_in_use,
    counted,
    data_folder,
    take_in_restored,
    warn,
)
from controller.storage.backups import MAX_BYTES, Backup, open_backup
from controller.storage.folder import DataFolder
from engine.errors import LumiboardError
from engine.textfile import printable, read_text


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Made by backup.", readable=False)],
    data_dir: DataDir = None,
    board: Board = None,
    config_file: ConfigFile = None,
) -> None:
    """Put a backup in place. What was there is kept, and a board that is playing is not interrupted."""
    config_file = config_in_use(data_dir, board, config_file)
    with open_backup(file) as backup:
        saved, fault = backup.files.get(CONFIG), ""
        try:
            settings = read_settings(saved) if saved else None
        except LumiboardError as error:
            settings, fault = None, str(error).replace(str(saved), "of the backup")
        folder = DataFolder(_target_folder(data_dir, board, config_file, None if fault else saved))
        target = config_file or folder.path / "settings" / CONFIG
        files: dict[Path, NewFile] = {}
        if fault:
            # The board must go on starting with the config that it has.
            target = target.parent / UNREADABLE_FOLDER / target.name if target.exists() else target
            files = _unreadable_settings(backup, target)
        elif settings is not None:
            files = _settings_files(backup, settings, target, folder.path)
        lines = put_in_place(backup, folder, files, calibration_to_restore(backup, folder, warn))
    if unfinished := finish_restore(folder.path):
        raise LumiboardError(printable(unfinished))
    notice, matches = take_in_restored(folder.path), backup.record.snapshot.tally.count
    lines.append(f"Restored {counted(matches)} in {folder.path}. {notice}".strip())
    if saved and config_file is None:
        lines.append(f"To use the settings, give --config {target}.")
    print(*map(printable, lines), sep="\n")
    if fault:
        warn(f"{target} is as the backup had it, and cannot be used until it is mended. {fault}")
    elif saved:
        warn_of_bad_game_files(target, warn)


def _target_folder(
    data_dir: str | None, board: str | None, config_file: Path | None, saved: Path | None
) -> Path:
    """Returns the data folder that the options or the present config name, or else the backup's config."""
    if data_dir is not None or config_file is None:
        return data_folder(data_dir, board, None)
    try:
        return data_folder(None, board, config_file)
    except LumiboardError as error:
        if saved is None:
            raise LumiboardError(f"{error} Or give --data-dir. Nothing was changed.") from error
    folder = data_folder(None, board, saved)
    return (
        config_file.parent / folder.relative_to(saved.parent)
        if folder.is_relative_to(saved.parent)
        else folder
    )


def _unreadable_settings(backup: Backup, config_file: Path) -> dict[Path, NewFile]:
    """Returns the config with the files that it names beside it. Any of them may hold a password."""
    named = {
        config_file.with_name(Path(name).name): path for name, path in backup.files.items() if "/" in name
    }
    paths = {config_file: backup.files[CONFIG]} | {
        to: path for to, path in named.items() if to != config_file
    }
    return {to: NewFile(path.read_bytes(), is_secret=True) for to, path in paths.items()}


def _settings_files(
    backup: Backup, settings: Mapping[str, Any], config_file: Path, folder: Path
) -> dict[Path, NewFile]:
    """Returns the config, and then the files that it names, which all go in or below its folder."""
    home, saved = Path(os.path.abspath(config_file.parent)), backup.files[CONFIG]
    files: dict[Path, NewFile] = {}
    moved: dict[tuple[str, ...], str] = {}
    for named in named_files(settings):
        path = Path(os.path.abspath(named.path(config_file)))
        # This machine's broker may have another password than the one that the backup was made with.
        if named.member not in backup.files or (named.key == PASSWORD_KEY and path.exists()):
            continue
        if home not in path.parents:
            moved[named.key] = f"{named.key[-1]}-{path.name}".replace("/", "-")
            path = home / moved[named.key]
        files[path] = NewFile(backup.files[named.member].read_bytes(), named.key in SECRET_KEYS)
    # The restored config must lead to the restored matches, if it or the present one names a folder.
    written = settings.get("board", {}).get("data_dir")
    leads_to = home / Path(written).expanduser() if written else data_folder(None, None, saved)
    with suppress(LumiboardError):
        if leads_to.resolve() != folder.resolve() and (
            written or data_folder(None, None, config_file) == folder
        ):
            moved["board", "data_dir"] = str(folder.absolute())
    # The owner's password is in no backup, so the page stays as it is on this machine.
    with suppress(LumiboardError):
        if (present := read_settings(config_file).get("owner")) and present != settings.get("owner"):
            moved["owner", "password_file"] = present["password_file"]
    mqtt = settings.get("mqtt", {})
    has_password = bool(mqtt.get("password")) or "@" in mqtt.get("broker", "")
    return {config_file: NewFile(_with_paths(saved, moved), has_password)} | files


def _with_paths(config_file: Path, paths: Mapping[tuple[str, ...], str]) -> bytes:
    """Returns the config with other paths at these keys, and its comments and layout as they were."""
    if not paths:
        return config_file.read_bytes()
    document = tomlkit.parse(read_text(config_file, MAX_BYTES, "config"))
    for (*tables, last), path in paths.items():
        table: Any = document
        for name in tables:
            table = table.setdefault(name, {})
        table[last] = path
    return tomlkit.dumps(document).encode()
