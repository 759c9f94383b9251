"""The files of a data folder, and how one is replaced so that a power cut leaves the old or the new."""

import fcntl
import itertools
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from controller.storage.database import StorageError, create, log_of
from controller.storage.rows import MatchRow, Snapshot, write_all


class DataFolder:
    """Names the files in which one board keeps its record."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = path / "lumiboard.db"
        self.copy = path / "last-good.db"
        """A second database with the same matches. Its table may be a few actions behind."""
        self.last_move = path / "last-move"
        self.spare_calibration = path / "last-good-calibration.json"
        self.damage_log = path / "damage.txt"
        self.restored = path / "restored"
        """What `lumiboard restore` has left for the board to take in."""

    @property
    def has_record(self) -> bool:
        return any(
            file.exists() for file in (self.database, log_of(self.database), self.copy, self.last_move)
        )

    def lock(self) -> IO[bytes]:
        """The system drops the lock when the process ends, however it ends."""
        path = self.path / "lock"
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            # A worn card turns read-only, and its match can still be shown.
            lock = path.open("rb" if path.exists() else "ab")
        except OSError as error:
            raise StorageError(
                f"{self.path} cannot be the data folder ({error.strerror}). "
                "Choose a folder that can be written."
            ) from error
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            lock.close()
            raise FolderInUseError(
                f"Another Lumiboard is using the data folder {self.path}. "
                "Stop it, or give this one its own folder."
            ) from error
        give_to_owner(path)
        return lock

    def free_name(self, pattern: str) -> Path:
        """The first of `pattern.format(1)`, `pattern.format(2)`... that no file has."""
        names = (self.path / pattern.format(number) for number in itertools.count(1))
        return next(name for name in names if not name.exists() and not log_of(name).exists())


class FolderInUseError(StorageError):
    """A board is running on the folder."""


@contextmanager
def drafting(path: Path, owned_like: Path | None = None) -> Iterator[Path]:
    """An empty private file to fill, which then takes the place of `path`."""
    draft = path.with_name(f"{path.name}.new")
    draft.unlink(missing_ok=True)
    try:
        draft.touch(0o600)
        yield draft
        give_to_owner(draft, owned_like)
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def replace_database(path: Path, snapshot: Snapshot, rows: Iterable[MatchRow], kept_as: Path | None) -> None:
    """The old file is untouched until the new one is whole, and is then kept under another name."""
    with drafting(path) as draft:
        with closing(create(draft)) as database:
            write_all(database, snapshot, rows)
        if kept_as:
            keep(path, kept_as)
            keep(log_of(path), log_of(kept_as))
        for suffix in ("-wal", "-shm", "-journal"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)


def keep(path: Path, kept_as: Path) -> None:
    """For a file that is about to be replaced. A link needs no room, and no sector to be readable."""
    if path.exists():
        try:
            os.link(path, kept_as)
        except OSError:
            shutil.copy2(path, kept_as)


def give_to_owner(path: Path, owned_like: Path | None = None) -> None:
    """What `sudo lumiboard` writes in the service's folder must stay usable by the service."""
    if os.geteuid() == 0:
        with suppress(OSError):
            model = (owned_like or path.parent).stat()
            os.chown(path, model.st_uid, model.st_gid, follow_symlinks=False)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
