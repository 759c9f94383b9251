"""The machine that is installed on: its commands and its files."""

import os
import pwd
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

SETTINGS, DATA = "/etc/lumiboard", "/var/lib/lumiboard"
_HOME = {"HOME": DATA, "XDG_DATA_HOME": ""}


class InstallError(Exception):
    """Names the cause and the remedy. The first stage cannot import `LumiboardError`."""


def execute(*command: str | Path) -> None:
    """Runs a program, which may print. Raises `InstallError` if it fails."""
    if status := subprocess.call(command, stdin=subprocess.DEVNULL):
        raise InstallError(f"This failed with status {status}: {' '.join(map(str, command))}")


class System:
    """This machine, or with a `root` a folder that stands for it."""

    def __init__(self, root: Path = Path("/")) -> None:
        self.root = root.resolve()
        self.is_real = self.root == Path("/")
        self.notes: list[str] = []
        """What the owner is told at the end."""
        self.has_failed = False

    def path(self, name: str | Path) -> Path:
        path = Path(name)
        return path if path.is_relative_to(self.root) else self.root / path.relative_to(path.anchor)

    def run(self, *command: str | Path) -> None:
        """Runs a command that concerns the whole system. Under a `root`, it is only listed."""
        if self.is_real:
            execute(*command)
        else:
            print("Left out:", *command, flush=True)

    def succeeds(self, *command: str | Path) -> bool:
        try:
            self.run(*command)
        except (InstallError, OSError):
            return False
        return True

    def attempt(self, *command: str | Path) -> None:
        """Like `run`, for when the installation must go on. A failure is noted."""
        try:
            self.run(*command)
        except (InstallError, OSError) as error:
            self.note_failure(str(error))

    def note_failure(self, note: str) -> None:
        self.notes.append(note)
        self.has_failed = True

    @contextmanager
    def as_service(self) -> Iterator[None]:
        """Takes the rights and the home of the user who owns the settings.

        That user can put a link anywhere in them, or name any path, so root itself must open neither.
        """
        owner = self.path(SETTINGS).stat().st_uid
        before = {name: os.environ.get(name, "") for name in _HOME}
        is_other, group, groups = os.geteuid() == 0 != owner, os.getegid(), os.getgroups()
        try:
            os.environ.update(_HOME)
            if is_other:
                user = pwd.getpwuid(owner)
                os.initgroups(user.pw_name, user.pw_gid)
                os.setegid(user.pw_gid)
                os.seteuid(owner)
            yield
        finally:
            if is_other:
                os.seteuid(0)
                os.setegid(group)
                os.setgroups(groups)
            os.environ.update(before)


class _Change(NamedTuple):
    """A file that waits to be replaced or removed, and with whose rights."""

    path: Path
    draft: Path | None
    """None removes the file."""
    rights: Callable[[], AbstractContextManager[None]]


class Changes:
    """Files to replace or remove, in order. Each waits beside its place, so `commit` needs no room.

    At the end of a `with` block, whatever was not committed is discarded.
    """

    def __init__(self, system: System) -> None:
        self._system = system
        self._changes: list[_Change] = []

    def __enter__(self) -> "Changes":
        return self

    def __exit__(self, *_: object) -> None:
        for change in self._changes:
            if change.draft:
                with suppress(OSError), change.rights():
                    change.draft.unlink()

    def write(self, name: str | Path, content: bytes, mode: int = 0o644, *, as_service: bool = False) -> Path:
        """Writes the draft of a file, and returns its path."""
        path = self._system.path(name)
        draft = path.with_name(f".{path.name}.installing")
        self._changes.append(change := _Change(path, draft, self._rights(as_service)))
        try:
            with change.rights():
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.unlink(missing_ok=True)
                with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                    file.write(content)
        except OSError as error:
            raise InstallError(f"{path} cannot be written ({error.strerror}).") from error
        return draft

    def remove(self, name: str | Path, *, as_service: bool = False) -> None:
        self._changes.append(_Change(self._system.path(name), None, self._rights(as_service)))

    def flush(self) -> None:
        """Waits until the disks hold all that was written, so that a power cut leaves no empty file."""
        self._system.run("sync")

    def commit(self) -> None:
        for path, draft, rights in self._changes:
            with rights():
                if draft:
                    draft.replace(path)
                else:
                    path.unlink(missing_ok=True)
        self._changes.clear()
        self.flush()

    def _rights(self, as_service: bool) -> Callable[[], AbstractContextManager[None]]:
        return self._system.as_service if as_service else nullcontext
