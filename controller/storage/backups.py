"""A backup: one ZIP file with a board's record and the files that go with it."""

import shutil
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple

import msgspec

from controller.storage.archive import open_for_reading
from controller.storage.checks import refuse_newer
from controller.storage.database import (
    READ_ERRORS,
    cannot_read,
    connect_read_only,
    connect_untouched,
    is_damage,
    newer_format,
)
from controller.storage.folder import DataFolder, FolderInUseError, give_to_owner, replace_database, sync
from controller.storage.recovery import read_whole
from controller.storage.salvage import salvage
from controller.storage.salvaged import Salvaged, empty_record
from controller.storage.store import Store
from engine import LumiboardError
from engine.textfile import printable

FORMAT: Final = 1
MAX_BYTES: Final = 128 << 20
"""Packed or unpacked. Ten thousand matches take under half of it."""
MAX_FILES: Final = 64

_MANIFEST = "lumiboard-backup.json"
_DATABASE = "lumiboard.db"
_FIRST_NAME_AT = 30
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OverflowError)


class Backup(NamedTuple):
    """The contents of a backup."""

    record: Salvaged
    files: Mapping[str, bytes]
    """By their names in the ZIP file."""


class _Manifest(msgspec.Struct):
    """The file in a backup that lists the others."""

    format: int
    made: str = ""
    files: list[str] = []


def read_record(path: Path) -> Salvaged:
    """One instant of a record that may be in use. Of a damaged one, all that can be read."""
    folder = DataFolder(path)
    if not folder.has_record:
        return empty_record()
    try:
        with ExitStack() as opened:
            return read_whole(open_for_reading(folder, opened))
    except READ_ERRORS as error:
        if not is_damage(error):
            raise cannot_read(path, error) from error
    return salvage(folder, connect_read_only)


def write_backup(path: Path, backup: Backup) -> None:
    """To a new file, which only its owner can read: it holds the secrets of unfinished matches."""
    made = datetime.now().astimezone().isoformat(timespec="seconds")
    with TemporaryDirectory() as scratch:
        replace_database(
            database := Path(scratch, _DATABASE), backup.record.snapshot, backup.record.rows, None
        )
        if database.stat().st_size + sum(map(len, backup.files.values())) > MAX_BYTES:
            raise LumiboardError(
                f"A backup holds at most {MAX_BYTES >> 20} MiB. Stop the board, and copy its data folder."
            )
        path.touch(0o600, exist_ok=False)
        try:
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
                packed.writestr(_MANIFEST, msgspec.json.encode(_Manifest(FORMAT, made, list(backup.files))))
                packed.write(database, _DATABASE)
                for name, content in backup.files.items():
                    packed.writestr(name, content)
            sync(path)
        except BaseException:
            path.unlink()
            raise


def read_backup(path: Path) -> Backup:
    """Checks all of it. No name in the file is ever used as a path."""
    name = printable(str(path))
    if not path.is_file():
        raise LumiboardError(
            f"The backup {name} {'is not a file' if path.exists() else 'does not exist'}: check its path."
        )
    _check_size(name, path.stat().st_size)
    with path.open("rb") as file:
        if not file.read(256)[_FIRST_NAME_AT:].startswith(_MANIFEST.encode()):
            raise LumiboardError(f"{name} is not a Lumiboard backup. Give a file made by `lumiboard backup`.")
        try:
            with zipfile.ZipFile(file) as packed:
                return _unpack(packed, name)
        except (*_ZIP_ERRORS, *READ_ERRORS) as error:
            if isinstance(error, OSError) and error.filename:
                raise
            cause = printable(f"{error!s:.100}")
            raise LumiboardError(
                f"The backup {name} is damaged or cut short ({cause}). Copy it again, or use another. "
                "Nothing was changed."
            ) from error


def restore_record(path: Path, record: Salvaged) -> str | None:
    """Returns what became of the record that was there, or None if a running board has yet to swap them."""
    staged = DataFolder(DataFolder(path).restored)
    staged.path.mkdir(0o700, exist_ok=True)
    give_to_owner(staged.path)
    replace_database(staged.database, record.snapshot, record.rows, None)
    with suppress(FolderInUseError), closing(Store.open(path, repair=True)) as store:
        return store.notice
    return None


def _unpack(packed: zipfile.ZipFile, name: str) -> Backup:
    members = packed.infolist()
    _check_size(name, sum(member.file_size for member in members))
    if len(members) > MAX_FILES or any(member.compress_type != zipfile.ZIP_DEFLATED for member in members):
        raise zipfile.BadZipFile("it is not packed as Lumiboard packs one")

    def read(member: str) -> bytes:
        # With a size, no more is unpacked than the file has declared.
        with packed.open(member) as file:
            return file.read(packed.getinfo(member).file_size + 1)

    manifest = msgspec.json.decode(read(_MANIFEST), type=_Manifest)
    if manifest.format > FORMAT:
        raise newer_format(f"The backup {name}", manifest.format, FORMAT)
    with TemporaryDirectory() as scratch:
        with packed.open(_DATABASE) as source, (path := Path(scratch, _DATABASE)).open("wb") as target:
            shutil.copyfileobj(source, target)
        with closing(connect_untouched(path)) as database:
            refuse_newer(database, f"The record in {name}", None)
            return Backup(read_whole(database), {member: read(member) for member in set(manifest.files)})


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise LumiboardError(
            f"The backup {name} is too large: the limit is {MAX_BYTES >> 20} MiB, packed or unpacked. "
            "Check that it is the right file."
        )
