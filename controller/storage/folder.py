"""The files of a data folder, its lock, and how a database in it is replaced."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from controller.storage.schema import StorageError, cause_of, log_of
from engine.atomic_file import PRIVATE, copy_owner, keep, writing_whole


class DataFolder:
    """The files in which one board keeps its record."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = path / "lumiboard.db"
        self.copy = path / "last-good.db"
        """A second database with the same matches. Its table may be a few actions behind."""
        self.last_move = path / "last-move"
        self.calibration = path / "calibration.json"
        self.spare_calibration = path / "last-good-calibration.json"
        self.damage_log = path / "damage.txt"
        self.damage_found = path / "damage-found"
        """An empty file, which makes the next start check every match."""
        self.hang_note = path / "hung.txt"
        self.log = path / "log.txt"
        self.page_settings = path / "owner-settings.toml"
        """What the owner's page has changed, when `play` is given no config."""
        self.restored = path / "restored" / "lumiboard.db"
        """A restored record, which replaces the present one at the next start."""
        self.restore_journal = path / "restoring.json"
        """The journal of the `FileSet` that a restore is putting in place."""

    @property
    def has_spares(self) -> bool:
        return self.copy.exists() or self.last_move.exists()

    @property
    def has_record(self) -> bool:
        return self.database.exists() or log_of(self.database).exists() or self.has_spares

    def lock(self, name: str = "lock") -> BaseFileLock:
        """Makes the folder if need be, and locks it. The system unlocks it however the process ends."""
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        lock = FileLock(self.path / name, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout as error:
            raise StorageError(
                f"Another Lumiboard is using the data folder {self.path}. "
                "Stop it, or give this one its own folder."
            ) from error
        copy_owner(self.path, self.path / name)
        return lock

    def note_damage(self, notice: str) -> None:
        """Adds any notice to the log of damage, since a board may start twice before anyone looks."""
        if notice:
            with suppress(OSError), self.damage_log.open("a", encoding="utf-8", errors="replace") as log:
                log.write(f"{datetime.now():%Y-%m-%d %H:%M} {notice}\n")
            copy_owner(self.path, self.damage_log)

    def check_at_next_start(self) -> None:
        with suppress(OSError):
            self.damage_found.touch()

    def cannot_read(self, error: Exception) -> StorageError:
        return StorageError(
            f"The record in {self.path} cannot be read ({cause_of(error)}). "
            "Run this as the user that owns it, or on a board with sudo."
        )

    def cannot_write(self, error: Exception) -> StorageError:
        return StorageError(
            f"The record in {self.path} cannot be written ({cause_of(error)}). Free some space on that disk, "
            "or check that the folder can be written. No saved move is lost."
        )


@contextmanager
def replacing_database(path: Path, kept_as: Path | None = None) -> Iterator[Path]:
    """Yields a draft for a new database. The old one must be closed when the block ends, and may be kept."""
    # It holds missions, hands and the phones' ids.
    with writing_whole(path, PRIVATE, path.parent) as draft:
        yield draft
        if kept_as:
            keep(path, kept_as)
            keep(log_of(path), log_of(kept_as))
        for log in with_logs(path)[:-1]:
            log.unlink(missing_ok=True)


def with_logs(database: Path) -> list[Path]:
    """Returns the files that SQLite keeps beside a database, and then the database."""
    return [Path(f"{database}{suffix}") for suffix in ("-shm", "-journal", "-wal", "")]
