"""`lumiboard restore`: puts a backup in place, and keeps whatever was there."""

import itertools
import os
import shutil
import sqlite3
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import typer

from controller.commands._backup import (
    CALIBRATION,
    CONFIG,
    PASSWORD_KEY,
    named_files,
    service_config,
    settings_in,
    with_paths,
)
from controller.commands._record import Board, ConfigFile, DataDir, counted, data_folder
from controller.config import load_config
from controller.storage.backups import Backup, read_backup, restore_record
from controller.storage.folder import drafting, keep
from engine.errors import LumiboardError
from engine.textfile import printable

_SETTINGS_FOLDER = "settings"


class _File(NamedTuple):
    """A file to write, and whether only its owner may read it."""

    content: bytes
    is_secret: bool = False


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Made by backup.", readable=False)],
    data_dir: DataDir = None,
    board: Board = None,
    config_file: ConfigFile = None,
) -> None:
    """Put a backup in place. What was there is kept, and a board that is playing is not interrupted."""
    backup = read_backup(file)
    config_file = config_file or service_config(data_dir, board)
    with TemporaryDirectory() as scratch:
        saved = _checked_config(backup, Path(scratch, CONFIG), file)
        folder = _target_folder(data_dir, board, config_file, saved)
        files = (
            {folder / CALIBRATION: _File(backup.files[CALIBRATION])} if CALIBRATION in backup.files else {}
        )
        if saved:
            files |= _settings_files(backup, saved, config_file or folder / _SETTINGS_FOLDER / CONFIG, folder)
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with ExitStack() as drafts:
            # No file is replaced until all are written, and the record is in place.
            lines = [_draft(drafts, path, new, folder) for path, new in files.items()]
            notice = restore_record(folder, backup.record)
    except (OSError, sqlite3.Error) as error:
        cause = f"{error.filename or folder}: {error.strerror}" if isinstance(error, OSError) else str(error)
        raise LumiboardError(
            f"The backup cannot be restored ({printable(cause)}). Check the rights and the free space. "
            "Nothing that was there is lost."
        ) from error
    matches = counted(len(backup.record.rows))
    if notice is None:
        lines.append(f"A board is playing on {folder}. Restart it to take in the {matches} of the backup.")
        lines.append("It will then keep its present record in a folder named replaced-N.")
    else:
        lines.append(f"Restored {matches} in {folder}. {notice}".strip())
    if saved and config_file is None:
        lines.append(f"To use the settings, give --config {folder / _SETTINGS_FOLDER / CONFIG}.")
    print(*map(printable, lines), sep="\n")


def _checked_config(backup: Backup, path: Path, file: Path) -> Path | None:
    if CONFIG not in backup.files:
        return None
    path.write_bytes(backup.files[CONFIG])
    try:
        load_config(path)
    except LumiboardError as error:
        cause = str(error).replace(str(path), f"of the backup {printable(str(file))}")
        raise LumiboardError(f"{cause} Nothing was changed.") from error
    return path


def _target_folder(
    data_dir: str | None, board: str | None, config_file: Path | None, saved: Path | None
) -> Path:
    """As the options or the present settings say, and else as the backup's do."""
    if data_dir is None and config_file:
        with suppress(LumiboardError):
            return data_folder(None, board, config_file)
        if saved is None:
            return data_folder(None, board, config_file)
        folder = data_folder(None, board, saved)
        is_relative = folder.is_relative_to(saved.parent)
        return config_file.parent / folder.relative_to(saved.parent) if is_relative else folder
    return data_folder(data_dir, board, None)


def _settings_files(backup: Backup, saved: Path, config_file: Path, folder: Path) -> Mapping[Path, _File]:
    """Every file goes in or below the config's folder, whatever path the backup's settings give it."""
    settings, home = settings_in(saved), Path(os.path.abspath(config_file.parent))
    files: dict[Path, _File] = {}
    moved: dict[tuple[str, ...], str] = {}
    for named in named_files(settings):
        path = Path(os.path.abspath(named.path(config_file)))
        # This machine's broker may have another password than the one that the backup was made with.
        if named.member not in backup.files or (named.key == PASSWORD_KEY and path.exists()):
            continue
        if home not in path.parents:
            moved[named.key] = f"{named.key[-1]}-{path.name}".replace("/", "-")
            path = home / moved[named.key]
        files[path] = _File(backup.files[named.member], named.key == PASSWORD_KEY)
    written = settings.get("board", {}).get("data_dir")
    if written and (home / Path(written).expanduser()).resolve() != folder.resolve():
        moved["board", "data_dir"] = str(folder.absolute())
    mqtt = settings.get("mqtt", {})
    has_password = bool(mqtt.get("password")) or "@" in mqtt.get("broker", "")
    return files | {config_file: _File(with_paths(saved, moved), has_password)}


def _draft(drafts: ExitStack, path: Path, new: _File, folder: Path) -> str:
    """Returns what to tell of it."""
    if path.exists() and path.read_bytes() == new.content:
        return f"{path} is as in the backup already."
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = drafts.enter_context(
        drafting(path, owned_like=path if path.exists() else folder if new.is_secret else None)
    )
    draft.write_bytes(new.content)
    if not path.exists():
        draft.chmod(0o600 if new.is_secret else 0o644)
        return f"Restored {path}."
    shutil.copymode(path, draft)
    names = (path.with_name(f"{path.name}.before-restore-{number}") for number in itertools.count(1))
    keep(path, kept_as := next(name for name in names if not name.exists()))
    return f"Restored {path}. What was there is kept as {kept_as.name}."
