"""Piper's own command line, kept running with one voice loaded. It is under the GPL: never import it."""

import io
import math
import re
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from controller.runtime.devices.programs import Program, kill, start_program
from controller.runtime.devices.voice_files import download, model_on_disk
from engine.errors import LumiboardError

_OWN_WORDS_PER_MINUTE = 150
"""The setting at which a voice that keeps its own pace takes as long as the board allows."""
# With less chance in its sound and rhythm than a voice has by default, fewer words are slurred.
_STEADY = ("--noise-scale=0.3", "--noise-w-scale=0.1")
_LOADING_SECONDS, _SAYING_SECONDS = 60.0, 15.0
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 20.0, 600.0


class Piper:
    """One voice, which loads on a thread of its own. `load` and `wave_of` belong to the speaker's thread."""

    _program: Program
    _log: BinaryIO
    _model: Path
    _folder: Path

    def __init__(
        self, voice: str, language: str, words_per_minute: int, on_failure: Callable[[LumiboardError], None]
    ) -> None:
        self.language = language
        self.is_ready = False
        self._voice, self._on_failure = voice, on_failure
        self._length_scale = _OWN_WORDS_PER_MINUTE / words_per_minute
        self._lock = threading.Lock()
        self._running = ExitStack()
        self._is_closed = False
        self._load_at, self._retry_seconds = -math.inf, _FIRST_RETRY_SECONDS

    def load(self) -> None:
        """Begins to load the voice, unless that has begun or has lately failed. It never waits."""
        if time.monotonic() >= self._load_at:
            self._load_at = math.inf
            threading.Thread(target=self._load, name="piper", daemon=True).start()

    def wave_of(self, line: str) -> bytes | None:
        """Returns one line of text as a WAV file, or None if the voice is not ready or has just failed."""
        if self.is_ready:
            # A line with no sound in it would end Piper, so a doubtful one gets a silent phoneme.
            filler = "" if re.search("[A-Za-z0-9]", line) else "[[_]]"
            try:
                return self._ask(line + filler, _SAYING_SECONDS)
            except LumiboardError as error:
                self._fail(error)
        return None

    def close(self) -> None:
        self._is_closed = True
        self._stop()

    def _load(self) -> None:
        try:
            self._start(model_on_disk(self._voice, self.language) or download(self._voice))
            # The first answer shows that the model works, and is slower than the rest.
            self._ask("1, 2.", _LOADING_SECONDS)
            self.is_ready = True
        except LumiboardError as error:
            self._fail(error)

    def _start(self, model: Path) -> None:
        with self._lock:
            if self._is_closed:
                raise LumiboardError("it is no longer wanted.")
            try:
                folder = self._running.enter_context(TemporaryDirectory(prefix="lumiboard-voice-"))
            except OSError as error:
                raise LumiboardError(f"it has no temporary folder ({error.strerror}).") from error
            options = [f"--model={model}", f"--length-scale={self._length_scale}", f"--output-dir={folder}"]
            program = start_program([sys.executable, "-P", "-X", "utf8", "-m", "piper", *_STEADY, *options])
            self._running.enter_context(program)
            self._running.callback(kill, program)
            assert isinstance(program.stderr, io.RawIOBase)
            self._log = io.BufferedReader(program.stderr)
            self._program, self._model, self._folder = program, model, Path(folder)

    def _ask(self, line: str, seconds: float) -> bytes:
        """Piper writes a file for each line of its input, and then logs that it has."""
        program, last_words = self._program, b""
        assert program.stdin
        watchdog = threading.Timer(seconds, kill, [program])
        watchdog.daemon = True
        watchdog.start()
        try:
            # ValueError comes from a pipe that `close` has closed.
            with suppress(OSError, ValueError):
                program.stdin.write(f"{line}\n".encode())
                for logged in self._log:
                    if b":Wrote " in logged:
                        (file,) = self._folder.iterdir()
                        made = file.read_bytes()
                        file.unlink()
                        return made
                    last_words = logged.strip() or last_words
        finally:
            watchdog.cancel()
        cause = last_words.decode(errors="replace") or "it was killed, or took too long"
        raise LumiboardError(
            f"Piper stopped ({cause:.300}). Check that 400 MB of memory are free, and that {self._model} and "
            "its .json are whole. A downloaded voice is fetched again if you delete it."
        )

    def _fail(self, error: LumiboardError) -> None:
        self._stop()
        self._load_at = time.monotonic() + self._retry_seconds
        self._retry_seconds = min(2 * self._retry_seconds, _LAST_RETRY_SECONDS)
        if not self._is_closed:
            self._on_failure(error)

    def _stop(self) -> None:
        with self._lock:
            self.is_ready = False
            self._running.close()
