"""Writes files so that a kill, a power cut or a full disk leaves the old ones, or the whole new ones."""

import itertools
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

PRIVATE = 0o600


@contextmanager
def writing_whole(path: Path, mode: int = 0o666, owned_like: Path | None = None) -> Iterator[Path]:
    """Yields an empty draft to fill and close, which then takes the place of `path`.

    The umask applies to `mode`. With `owned_like`, the new file gets the owner of that file or folder.
    """
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    try:
        draft.touch(mode, exist_ok=False)
        with draft.open("r+b") as file:
            yield draft
            os.fsync(file.fileno())
        if owned_like:
            copy_owner(owned_like, draft)
        move(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


class FileSet:
    """Replaces several files, in any folders, all or none.

    Each is first written beside its place, and a journal lists them. Renaming the first decides for all:
    from then on, `finish_replacing` renames the rest, even after a kill, and needs no room to do so.
    """

    def __init__(self, journal: Path) -> None:
        finish_replacing(journal)
        journal.unlink(missing_ok=True)
        self._journal = journal
        self._targets: list[Path] = []
        self._kept: list[Path] = []
        self._is_listed = False

    def writing(self, path: Path, mode: int, owned_like: Path) -> AbstractContextManager[Path]:
        """Like `writing_whole`, but the file waits for `commit`."""
        self._targets.append(path.absolute())
        return writing_whole(_waiting(path), mode, owned_like)

    def keep(self, path: Path, kept_as: Path) -> None:
        """Like `keep`, but `discard` takes the second name away again."""
        self._kept.append(kept_as)
        keep(path, kept_as)

    def commit(self) -> None:
        """Replaces the file that was written first."""
        with writing_whole(self._journal, PRIVATE, self._journal.parent) as draft:
            draft.write_text(json.dumps(list(map(str, self._targets))), "ascii")
        self._is_listed = True
        move(_waiting(self._targets[0]), self._targets[0])

    def discard(self) -> None:
        """Deletes all that was written, unless `commit` has taken effect."""
        if not self._is_listed or _waiting(self._targets[0]).exists():
            self._journal.unlink(missing_ok=True)
            for path in (*map(_waiting, self._targets), *self._kept):
                with suppress(OSError):
                    path.unlink()


def finish_replacing(journal: Path) -> None:
    """Puts the other files of a committed `FileSet` in place. Without one, it does nothing."""
    try:
        first, *others = map(Path, json.loads(journal.read_bytes()))
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return
    if not _waiting(first).exists():
        for path in others:
            if _waiting(path).exists():
                move(_waiting(path), path)
        journal.unlink(missing_ok=True)


def _waiting(path: Path) -> Path:
    return path.with_name(f".{path.name}.waiting")


def keep(path: Path, kept_as: Path) -> None:
    """Gives a second name to a file that is about to be replaced, if it exists."""
    if path.exists():
        try:
            # A link needs no room, and no sector to be readable. A FAT disk has none.
            os.link(path, kept_as)
        except OSError:
            with writing_whole(kept_as, PRIVATE, path) as draft:
                shutil.copyfile(path, draft)


def free_name(folder: Path, before: str, after: str = "") -> Path:
    """Returns the first path such as `damaged-1.db`, `damaged-2.db`… that begins no other file's name."""
    taken = [path.name for path in folder.iterdir()]
    names = (f"{before}-{number}{after}" for number in itertools.count(1))
    return folder / next(name for name in names if not any(other.startswith(name) for other in taken))


def move(source: Path, target: Path) -> None:
    """Renames a file or a folder, and waits until the disk has the new name."""
    source.replace(target)
    # Windows cannot open a folder, and leaves this to its file system's journal.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def copy_owner(model: Path, path: Path) -> None:
    """Gives `path` the owner of `model` if it may, so that the service can use what `sudo` has written."""
    with suppress(OSError):
        wanted = model.stat()
        # Windows has no `chown`, and reports the same owner for every file.
        if path.lstat().st_uid != wanted.st_uid:
            os.chown(path, wanted.st_uid, wanted.st_gid, follow_symlinks=False)
