"""The board's own speaker, playing to a stand-in sound card."""

import time

import psutil
from msgspec.json import encode

from benchmarks.harness.play import wait_for
from benchmarks.harness.programs import program
from benchmarks.harness.sound_card import SoundCard
from controller.config.devices import SpeechSettings
from controller.payloads import Message, Sound, Speech
from controller.present.speech.script import NOTES
from controller.runtime.devices import playback
from controller.runtime.devices.speaker import Speaker

_SILENCE_SECONDS = 0.5


def speech(text, language="en"):
    return Message("speech", encode(Speech(text, language)))


def sound(name):
    return Message("sound", encode(Sound(name, NOTES[name])))


def is_idle(speaker):
    """It waits for work only when it has none."""
    return not speaker._waiting and bool(speaker._changed._waiters) and not speaker._playback._unplayed


class Loudspeaker:
    """`with Loudspeaker(folder, **settings) as board:` speaks with espeak-ng unless a voice is named."""

    def __init__(self, folder, *, wakes_in=0.0, pace=None, **settings):
        """The card keeps the pace at which it is fed, unless it is given its own."""
        pace = pace or round(playback._FASTEST_PACE)
        program("espeak-ng"), program("aplay")
        if not settings.get("command"):
            settings.setdefault("voice", {"en": "espeak-ng"})
        self._strangers = psutil.Process().children()
        self.card, self.reports = SoundCard(folder, wakes_in=wakes_in, pace=pace), []
        self.speaker = Speaker(SpeechSettings(device=self.card.device, **settings), self.reports.append)
        self.delay = None
        """Seconds from the last message played to its first audible sample."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.speaker.close()
        self.card.close()

    def play(self, message, volume=75):
        """Returns the samples that the card played."""
        asked_at = time.monotonic()
        self.speaker.hear(message, volume)
        self.wait_for_silence()
        self.delay = next((at - asked_at for at in self.card.heard_times()), None)
        return self.card.take()

    def wait_for_silence(self):
        wait_for(lambda: is_idle(self.speaker), "the speaker to finish")
        played = self.card.seconds_played
        wait_for(lambda: self.card.seconds_played > played + _SILENCE_SECONDS or not self.card.is_open)

    def wait_for_piper(self):
        wait_for(lambda: self.reports or self.speaker._piper.is_ready, "Piper", 600)

    def programs(self, word=""):
        """The speaker's running programs that have this word in their command."""
        children = [child for child in psutil.Process().children() if child not in self._strangers]
        return [child for child in children if word in ["", *child.cmdline()]]
