"""The board's own loudspeaker: espeak-ng or the owner's command for sentences, and aplay for all sound."""

import io
import math
import os
import signal
import subprocess
import threading
import time
import wave
from array import array
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache

from msgspec.json import decode

from controller.config.devices import SpeechSettings
from controller.payloads import HUSH, Message, Sound, Speech
from engine.errors import LumiboardError
from engine.textfile import printable

_PAYLOADS: dict[str, type[Speech | Sound]] = {"speech": Speech, "sound": Sound}
_SAMPLE_RATE = 22_050
_MOST_WAITING = 8
_STALE_SECONDS = 6.0
_LONGEST_SECONDS = 30.0
_RETRY_SECONDS = 20.0


class Speaker:
    """Plays the `speech` and `sound` messages on a thread of its own. The table never waits for it."""

    def __init__(self, settings: SpeechSettings, report: Callable[[str], None]) -> None:
        self._settings, self._report = settings, report
        self._changed = threading.Condition()
        self._waiting: deque[tuple[Speech | Sound, int, float]] = deque(maxlen=_MOST_WAITING)
        """What to play, how loud, and when it was asked for."""
        self._process: subprocess.Popen[bytes] | None = None
        self._is_hushed = self._is_closed = False
        self._failed_at: dict[type, float] = {}
        self._reported: set[str] = set()
        self._thread = threading.Thread(target=self._work, name="speaker", daemon=True)
        self._thread.start()

    def hear(self, message: Message, volume: int) -> None:
        """Queues a `speech` or `sound` message, and ignores any other."""
        if message.topic not in _PAYLOADS:
            return
        heard = decode(message.payload, type=_PAYLOADS[message.topic])
        with self._changed:
            if isinstance(heard, Sound) and heard.name == HUSH:
                self._hush()
            elif volume:
                self._waiting.append((heard, volume, time.monotonic()))
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._hush()
            self._changed.notify()
        self._thread.join(timeout=2)

    def _hush(self) -> None:
        self._waiting.clear()
        self._is_hushed = True
        if self._process:
            _kill(self._process)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._is_closed)
                if self._is_closed:
                    return
                heard, volume, asked_at = self._waiting.popleft()
                self._is_hushed = False
            now, failed_at = time.monotonic(), self._failed_at.get(type(heard), -math.inf)
            if now - asked_at > _STALE_SECONDS or now - failed_at < _RETRY_SECONDS:
                continue
            try:
                self._play(heard, volume)
            except LumiboardError as error:
                self._note_failure(type(heard), str(error))

    def _play(self, heard: Speech | Sound, volume: int) -> None:
        settings = self._settings
        if isinstance(heard, Sound):
            sound = _wave_of(heard.notes, volume)
        elif words := settings.command_words():
            filled = [
                word.replace("{language}", heard.language).replace("{volume}", str(volume)) for word in words
            ]
            self._run(filled, _as_input(heard.text))
            return
        else:
            voice = ["-v", heard.language, "-a", str(volume * 3 // 2), "-s", str(settings.words_per_minute)]
            sound = self._run(["espeak-ng", "--stdout", "-b", "1", "-z", *voice], _as_input(heard.text))
        self._run(["aplay", "--quiet", *([f"--device={settings.device}"] if settings.device else [])], sound)

    def _run(self, command: Sequence[str], given: bytes) -> bytes:
        """Runs a program and returns its output. A failure raises `LumiboardError`, unless it was hushed."""
        if self._is_hushed:
            return b""
        pipe = subprocess.PIPE
        try:
            # In a group of its own, so that a script's children are hushed with it.
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
        except OSError as error:
            raise LumiboardError(f"{command[0]} cannot be run ({error.strerror})") from error
        with process:
            with self._changed:
                self._process = process
                if self._is_hushed:
                    _kill(process)
            try:
                output, complaint = process.communicate(given, _LONGEST_SECONDS)
            except subprocess.TimeoutExpired:
                _kill(process)
                raise LumiboardError(f"{command[0]} did not finish a sentence") from None
            finally:
                with self._changed:
                    self._process = None
        if process.returncode and not self._is_hushed:
            last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise LumiboardError(f"{command[0]} failed ({last_line[:200] or f'status {process.returncode}'})")
        return output

    def _note_failure(self, kind: type, cause: str) -> None:
        self._failed_at[kind] = time.monotonic()
        if cause not in self._reported and len(self._reported) < _MOST_WAITING:
            self._reported.add(cause)
            self._report(
                f"The board's speaker is silent: {printable(cause)}. Play goes on, and any page can speak. "
                "Check [speech] device and command, or set [speech] volume = 0 for a board with no speaker."
            )


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            if hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)
            else:  # Windows has no process groups
                process.kill()


def _as_input(text: str) -> bytes:
    """Encodes a sentence without the [[phonemes]], <markup> or control characters that a voice would obey."""
    return (
        "".join(char if char.isprintable() and char not in "[]<>" else " " for char in text).encode() + b"\n"
    )


@lru_cache(maxsize=32)
def _wave_of(notes: tuple[tuple[int, int], ...], volume: int) -> bytes:
    """Returns the notes as a WAV file. Each rises at once and dies away, so that it does not click."""
    samples = array("h")
    for hertz, ms in notes:
        count = _SAMPLE_RATE * ms // 1000
        for n in range(count):
            loudness = min(1, n / 100) * (1 - n / count) * 160 * volume
            samples.append(round(loudness * math.sin(math.tau * hertz * n / _SAMPLE_RATE)))
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, _SAMPLE_RATE, 0, "NONE", ""))
        sound.writeframes(samples)
    return file.getvalue()
