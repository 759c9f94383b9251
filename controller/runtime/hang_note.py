"""The last resort against a plug-in that cannot be interrupted: end, and start again without it.

The file `hung.txt` in the data folder names the code that was running. A plug-in that it names is not
loaded, and the file is removed when the board is next stopped in good order.
"""

import faulthandler
import os
import time
from contextlib import suppress
from typing import TextIO

from controller.config import Config
from controller.runtime.notify import Notifier
from controller.storage.folder import DataFolder
from engine import hangs
from engine.atomic_file import copy_owner

_LONGEST_FREEZE_SECONDS = 10
"""The note must be written before systemd's watchdog ends the process."""


class HangNote:
    """Reads the note of earlier runs, and stands ready to add to it."""

    def __init__(self) -> None:
        self._folder: DataFolder | None = None
        self._file: TextIO | None = None
        self._size = 0
        self._renew_at = 0.0
        self._notifier = Notifier()

    def open(self, config: Config) -> None:
        """Must be called before any plug-in is loaded."""
        self._folder = DataFolder(config.board.folder)
        with suppress(OSError):
            hangs.settings.earlier_hangs = self._folder.hang_note.read_text(errors="replace")
        hangs.settings.on_look, hangs.settings.last_resort = self._keep_watch, self._give_up

    def remove(self) -> None:
        """Gives every plug-in another chance at the next start."""
        if self._folder:
            with suppress(OSError):
                self._folder.hang_note.unlink()

    def _keep_watch(self, is_call_in_time: bool) -> None:
        # A call may be allowed more time than the watchdog would give it.
        if is_call_in_time:
            self._notifier.watchdog()
        if time.monotonic() < self._renew_at:
            return
        seconds = max(2, min(hangs.settings.limit_ms / 1000, _LONGEST_FREEZE_SECONDS))
        self._renew_at = time.monotonic() + seconds / 4
        with suppress(OSError):
            file = self._opened()
            # Native code can keep all of Python from running. This timer needs no Python to write its stacks.
            faulthandler.dump_traceback_later(seconds, file=file)
            # If it has written any, the process was only paused, since it has gone on.
            if os.fstat(file.fileno()).st_size > self._size:
                file.truncate(self._size)

    def _give_up(self, error: hangs.HangError, source: str) -> None:
        with suppress(OSError):
            print(f'  File "{source}"', file=self._opened(), flush=True)
        hangs.end_process(error)

    def _opened(self) -> TextIO:
        if self._file is None:
            assert self._folder
            self._folder.path.mkdir(0o700, parents=True, exist_ok=True)
            self._file = self._folder.hang_note.open("a", encoding="ascii", errors="backslashreplace")
            self._size = self._file.tell()
            copy_owner(self._folder.path, self._folder.hang_note)
        return self._file
