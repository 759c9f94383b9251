"""A backup: one ZIP file with a board's record and the files that go with it."""

import errno
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Final, NamedTuple

import msgspec

from controller.storage import schema
from controller.storage.archive import read_beside_board
from controller.storage.folder import DataFolder
from controller.storage.recovery import check_mendable, salvage
from controller.storage.schema import FILE_ERRORS, Record
from engine import LumiboardError
from engine.atomic_file import PRIVATE, FileSet, copy_owner, writing_whole
from engine.textfile import printable

FORMAT: Final = 1
MAX_BYTES: Final = 128 << 20
"""Packed or unpacked. Ten thousand matches take under half of it."""

_MANIFEST = "lumiboard-backup.json"
_DATABASE = "lumiboard.db"
_MAX_MEMBERS = 1000
_ROOM_FOR_LOGS = 256 << 10
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


class _Manifest(msgspec.Struct):
    """The file in a backup that lists the others."""

    format: int
    made: str = ""
    files: list[str] = []


class Backup(NamedTuple):
    """A backup that has been unpacked and checked."""

    record: Record
    database: Path
    files: Mapping[str, Path]
    """The others, by their names in the ZIP file."""


def write_backup(path: Path, folder: DataFolder, files: Mapping[str, bytes]) -> tuple[int, str]:
    """Packs one instant of a record that may be in use. Returns how many matches it has, and any losses."""
    made = datetime.now().astimezone().isoformat(timespec="seconds")
    with TemporaryDirectory() as scratch, ExitStack() as opened:
        try:
            record, losses = read_beside_board(folder, opened) if folder.has_record else Record.empty(), ""
            for number in record.snapshot.tally.numbers():
                record.read_match(number)
        except FILE_ERRORS as error:
            check_mendable(folder, error)
            record, losses = salvage(folder, opened, schema.connect_read_only)
        (database := Path(scratch, _DATABASE)).touch(PRIVATE)
        schema.create(database, record._replace(snapshot=record.snapshot.with_tally(is_open=False))).close()
        if database.stat().st_size + sum(map(len, files.values())) > MAX_BYTES:
            raise LumiboardError(
                f"A backup holds at most {MAX_BYTES >> 20} MiB. Stop the board, and copy its data folder."
            )
        with (
            writing_whole(path, PRIVATE) as draft,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed,
        ):
            packed.writestr(_MANIFEST, msgspec.json.encode(_Manifest(FORMAT, made, list(files))))
            packed.write(database, _DATABASE)
            for name, content in files.items():
                packed.writestr(name, content)
    return record.snapshot.tally.count, losses


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    """Opens and checks a ZIP file, or the folder that it was unpacked to."""
    name = printable(str(path))
    if not path.is_file() and not path.is_dir():
        raise LumiboardError(f"The backup {name} does not exist, or is not a file: check its path.")
    with TemporaryDirectory() as scratch, ExitStack() as opened:
        try:
            if path.is_file():
                _unpack(path, scratch, name)
            backup = _read(path if path.is_dir() else Path(scratch), name, opened)
        except PermissionError:
            raise
        except (*_ZIP_ERRORS, *FILE_ERRORS) as error:
            cause = printable(schema.cause_of(error))
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
                fault = f"cannot be unpacked in {gettempdir()} ({cause}). Free some space, or set TMPDIR."
            else:
                fault = f"is damaged or cut short ({cause}). Copy it again, or use another."
            raise LumiboardError(f"The backup {name} {fault} Nothing was changed.") from error
        yield backup


def stage_record(backup: Backup, folder: DataFolder, files: FileSet) -> None:
    """Adds the backup's record to the files that a restore replaces, if there is room for it and its copy."""
    needed = 2 * backup.database.stat().st_size + _ROOM_FOR_LOGS
    if shutil.disk_usage(folder.path).free < needed:
        raise OSError(errno.ENOSPC, f"its matches need {needed >> 10:,} KiB of free space")
    folder.restored.parent.mkdir(0o700, exist_ok=True)
    copy_owner(folder.path, folder.restored.parent)
    # An earlier restore may have been cut short while it was given its numbers.
    schema.log_of(folder.restored).unlink(missing_ok=True)
    with files.writing(folder.restored, PRIVATE, folder.path) as draft:
        schema.create(draft, backup.record).close()


def _unpack(path: Path, scratch: str, name: str) -> None:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return
        with zipfile.ZipFile(file) as packed:
            members = packed.infolist()
            if sum(each.file_size for each in members) > MAX_BYTES or len(members) > _MAX_MEMBERS:
                raise LumiboardError(
                    f"The backup {name} is too large: the limit is {MAX_BYTES >> 20} MiB, packed or "
                    "unpacked. Check that it is the right file."
                )
            # The other methods unpack without a limit on memory.
            if {each.compress_type for each in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise zipfile.BadZipFile("it is packed in an unusual way: unpack it, and give the folder")
            for each in members:
                each.filename = each.filename.replace("\\", "/")
                packed.extract(each, scratch)


def _read(unpacked: Path, name: str, opened: ExitStack) -> Backup:
    manifests = [*unpacked.glob(_MANIFEST)] or [*unpacked.glob(f"*/{_MANIFEST}")]
    if len(manifests) != 1:
        what = "holds several backups" if manifests else "is not a Lumiboard backup"
        raise LumiboardError(f"{name} {what}. Give the ZIP file of one, or the folder that it unpacks to.")
    manifest, root = msgspec.json.decode(manifests[0].read_bytes(), type=_Manifest), manifests[0].parent
    if manifest.format > FORMAT:
        raise schema.newer_format(f"The backup {name}", manifest.format, FORMAT)
    present = {file for file in root.rglob("*") if file.is_file() and not file.is_symlink()}

    def find(listed: str) -> Path:
        if (path := root / listed) in present:
            return path
        # Packing again may garble the accents in a name, but such a file is alone in its folder.
        beside = [file for file in present if file.parent == path.parent != root and file.name[0] != "."]
        if len(beside) != 1:
            raise zipfile.BadZipFile(f"it lacks {listed}")
        return beside[0]

    database = opened.enter_context(closing(schema.connect_untouched(find(_DATABASE))))
    schema.refuse_newer(database, f"The record in {name}", None)
    files = {listed: find(listed) for listed in manifest.files}
    return Backup(schema.check(database, thorough=True), root / _DATABASE, files)
