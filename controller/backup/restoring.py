"""Puts the record and the files of a backup in place, whole or not at all, and keeps whatever was there."""

import os
import sqlite3
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from controller.backup.making import CALIBRATION, Warn
from controller.backup.spare_calibration import read_if_sound
from controller.storage.backups import Backup, stage_record
from controller.storage.folder import DataFolder
from controller.storage.schema import cause_of
from engine.atomic_file import PRIVATE, FileSet, finish_replacing, free_name
from engine.errors import LumiboardError
from engine.textfile import printable

UNREADABLE_FOLDER = "from-backup"


class NewFile(NamedTuple):
    """A file to write, and whether only the data folder's owner may read it."""

    content: bytes
    is_secret: bool = False


def calibration_to_restore(backup: Backup, folder: DataFolder, warn: Warn) -> dict[Path, NewFile]:
    if (saved := backup.files.get(CALIBRATION)) is None:
        return {}
    path = folder.calibration if read_if_sound(saved) else folder.path / UNREADABLE_FOLDER / CALIBRATION
    if path != folder.calibration:
        warn(f"The backup's calibration cannot be read, so it goes to {path}, and is not used.")
    return {path: NewFile(saved.read_bytes())}


def put_in_place(
    backup: Backup, folder: DataFolder, settings: Mapping[Path, NewFile], calibration: Mapping[Path, NewFile]
) -> list[str]:
    """Commits the restore, or changes nothing. Returns what there is to say of each file.

    The config comes first and so decides for all, since a board reads it before it can find the journal.
    The data folder's files come next, since the service may write nowhere else.
    """
    config, named = list(settings.items())[:1], list(settings.items())[1:]
    try:
        with ExitStack() as held:
            held.callback(folder.lock("restore-lock").release)
            held.callback((files := FileSet(folder.restore_journal)).discard)
            lines = [_stage(files, path, new, folder) for path, new in config]
            stage_record(backup, folder, files)
            lines += [_stage(files, path, new, folder) for path, new in (*calibration.items(), *named)]
            files.commit()
    except (OSError, sqlite3.Error) as error:
        where = printable(str(Path(getattr(error, "filename", None) or folder.database).parent))
        raise LumiboardError(
            f"The backup cannot be restored ({cause_of(error)}): check the free space and the rights in "
            f"{where}. Nothing was changed."
        ) from error
    return lines


def _stage(files: FileSet, path: Path, new: NewFile, folder: DataFolder) -> str:
    old_mode = path.stat().st_mode & 0o777 if path.exists() else None
    if old_mode is not None and path.read_bytes() == new.content:
        return f"{path} is as in the backup already."
    path.parent.mkdir(parents=True, exist_ok=True)
    owned_like = folder.path if new.is_secret else path if path.exists() else path.parent
    with files.writing(path, PRIVATE, owned_like) as draft:
        draft.write_bytes(new.content)
        draft.chmod(PRIVATE if new.is_secret else old_mode or 0o644)
    if old_mode is None:
        return f"Restored {path}."
    files.keep(path, kept_as := free_name(path.parent, f"{path.name}.before-restore"))
    return f"Restored {path}. What was there is kept as {kept_as.name}."


def finish_restore(path: Path) -> str:
    """Puts in place the files of a restore that was cut short. Returns a notice if it cannot."""
    journal = DataFolder(path).restore_journal
    try:
        if os.path.exists(journal):
            finish_replacing(journal)
    except OSError as error:
        return (
            f"A restore is unfinished: {error.filename2 or error.filename} cannot be used ({error.strerror})."
            " Run `lumiboard history` with the right to write there, and restart the board."
        )
    return ""
