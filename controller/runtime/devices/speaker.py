"""The board's own loudspeaker: it chooses a voice for each sentence, and plays all sound in order."""

import math
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec.json import decode

from controller.config.devices import SpeechSettings
from controller.payloads import HUSH, Message, Sound, Speech
from controller.runtime.devices.piper import Piper
from controller.runtime.devices.playback import Playback
from controller.runtime.devices.programs import Program, failure_of, kill, start_program
from controller.runtime.devices.pronunciation import parts_of, plain_line, respelt
from controller.runtime.devices.samples import samples_of_notes, samples_of_wave
from controller.runtime.devices.voice_files import chosen_voices, model_on_disk
from engine.errors import LumiboardError
from engine.textfile import printable

_PAYLOADS: dict[str, type[Speech | Sound]] = {"speech": Speech, "sound": Sound}
_MOST_WAITING = 8
_MOST_REPORTS = 16
_STALE_SECONDS = 6.0
_LONGEST_SECONDS = 30.0
_RETRY_SECONDS = 20.0
_AHEAD_SECONDS = 0.5
"""How long before the end of one sound the work on the next begins."""


class Speaker:
    """Plays the `speech` and `sound` messages on a thread of its own. The table never waits for it."""

    def __init__(self, settings: SpeechSettings, report: Callable[[str], None]) -> None:
        self._settings, self._report = settings, report
        self._changed = threading.Condition()
        self._waiting: deque[tuple[Speech | Sound, int, float]] = deque(maxlen=_MOST_WAITING)
        """What to play, how loud, and when it was asked for."""
        self._playback = Playback(
            settings.device, partial(self._note_failure, "aplay"), is_shared=bool(settings.command)
        )
        self._voices: Mapping[str, str] = {}
        self._piper: Piper | None = None
        self._program: Program | None = None
        self._is_hushed = self._is_closed = False
        self._failed_at: dict[str, float] = {}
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
        self._playback.close()
        if self._piper:
            self._piper.close()
        self._thread.join(timeout=2)

    def _hush(self) -> None:
        self._waiting.clear()
        self._is_hushed = True
        self._playback.hush()
        if self._program:
            kill(self._program)

    def _work(self) -> None:
        self._find_voices()
        while True:
            self._playback.wait(_AHEAD_SECONDS)
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._is_closed)
                if self._is_closed:
                    return
                heard, volume, asked_at = self._waiting.popleft()
                self._is_hushed = False
            if time.monotonic() > (stale_at := asked_at + _STALE_SECONDS):
                continue
            if isinstance(heard, Speech) and self._settings.command:
                self._run_command(heard, volume)
            elif self._has_failed("aplay"):
                continue
            elif isinstance(heard, Sound):
                self._play(samples_of_notes(heard.notes, volume))
            # A board with no speaker never loads a voice.
            elif self._playback.open():
                self._say(heard, volume, stale_at)

    def _find_voices(self) -> None:
        """Tells of a wrong path at once, and not on the evening when its language is first chosen."""
        self._voices = chosen_voices(self._settings)
        for language, voice in self._voices.items():
            try:
                model_on_disk(voice, language)
            except LumiboardError as error:
                self._note_voice_failure(voice, error)

    def _say(self, speech: Speech, volume: int, stale_at: float) -> None:
        piper, pace = self._piper_for(speech.language), self._settings.words_per_minute
        espeak = ["espeak-ng", "--stdout", "-b", "1", "-z", "-v", speech.language, "-s", str(pace)]
        text = respelt(plain_line(speech.text), speech.language)
        for part in parts_of(text) if piper and piper.is_ready else [text]:
            if self._is_hushed:
                return
            if piper and (made := piper.wave_of(part)):
                self._play(samples_of_wave(made, volume / 100))
            elif time.monotonic() > stale_at:  # Piper hung before it failed.
                return
            elif made := self._run([*espeak, "-a", str(volume * 3 // 2)], part):
                self._play(samples_of_wave(made))

    def _piper_for(self, language: str) -> Piper | None:
        """Returns the language's voice, loaded or not. It takes the place of any other, to spare memory."""
        if not (voice := self._voices.get(language)):
            return None
        if not self._piper or self._piper.language != language:
            if self._piper:
                self._piper.close()
            on_failure = partial(self._note_voice_failure, voice)
            self._piper = Piper(voice, language, self._settings.words_per_minute, on_failure)
        with self._changed:
            if not self._is_closed:
                self._piper.load()
        return self._piper

    def _play(self, samples: bytes) -> None:
        with self._changed:
            if not self._is_hushed:
                self._playback.add(samples)

    def _run_command(self, speech: Speech, volume: int) -> None:
        command = [
            word.replace("{language}", speech.language).replace("{volume}", str(volume))
            for word in self._settings.command_words()
        ]
        self._run(command, plain_line(speech.text))

    def _run(self, command: Sequence[str], line: str) -> bytes:
        """Gives a program one line, and returns its output, or nothing if it fails or is hushed."""
        if self._is_hushed or self._has_failed("voice"):
            return b""
        try:
            with start_program(command) as program:
                with self._changed:
                    self._program = program
                    if self._is_hushed:
                        kill(program)
                try:
                    output, complaint = program.communicate(f"{line}\n".encode(), _LONGEST_SECONDS)
                except subprocess.TimeoutExpired:
                    kill(program)
                    raise LumiboardError(f"{command[0]} did not finish a sentence") from None
            if program.returncode and not self._is_hushed:
                raise failure_of(command[0], program, complaint)
        except LumiboardError as error:
            self._note_failure("voice", error)
            return b""
        return b"" if self._is_hushed else output

    def _has_failed(self, part: str) -> bool:
        return time.monotonic() - self._failed_at.get(part, -math.inf) < _RETRY_SECONDS

    def _note_failure(self, part: str, error: LumiboardError) -> None:
        self._failed_at[part] = time.monotonic()
        self._report_once(
            str(error),
            f"The board's speaker is silent: {error}. Play goes on, and any page can speak. "
            "Check [speech] device and command, or set [speech] volume = 0 for a board with no speaker.",
        )

    def _note_voice_failure(self, voice: str, error: LumiboardError) -> None:
        self._report_once(voice, f"espeak-ng speaks in place of the voice {voice}: {error}")

    def _report_once(self, subject: str, text: str) -> None:
        if subject not in self._reported and len(self._reported) < _MOST_REPORTS:
            self._reported.add(subject)
            self._report(printable(text))
