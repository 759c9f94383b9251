"""Keeps a copy of all that the board complains of, for the owner's page. It outlasts a crash."""

import logging
from contextlib import suppress
from pathlib import Path

from controller.storage.folder import DataFolder
from engine.atomic_file import PRIVATE, copy_owner

_MOST_BYTES = 64 << 10
REPORTS = logging.getLogger("lumiboard.reports")
"""For what is printed anyway, and so goes only to the file."""
REPORTS.propagate = False
REPORTS.addHandler(logging.NullHandler())


class _LogFile(logging.Handler):
    """Adds to a file, and drops its older half when it is full. A disk that fails is told of elsewhere."""

    def __init__(self, path: Path) -> None:
        super().__init__(logging.WARNING)
        self._path = path
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._path.touch(PRIVATE)
            copy_owner(self._path.parent, self._path)
            with self._path.open("a", encoding="utf-8", errors="replace") as file:
                print(self.format(record).replace(" lumiboard: ", " ", 1), file=file)
            if self._path.stat().st_size > _MOST_BYTES:
                self._path.write_bytes(self._path.read_bytes()[-_MOST_BYTES // 2 :].partition(b"\n")[2])


def keep_log(folder: DataFolder) -> None:
    """Copies every report and warning to the folder's log, from now on."""
    REPORTS.addHandler(file := _LogFile(folder.log))
    # A library's lines are left out, since they may quote a client's id.
    for logger in map(logging.getLogger, ("controller", "engine")):
        logger.addHandler(file)
        # Python prints warnings by itself only for as long as nothing else handles them.
        logger.addHandler(logging.StreamHandler())


def read_log(folder: DataFolder) -> str:
    with suppress(OSError):
        return folder.log.read_text("utf-8", "replace")
    return ""
