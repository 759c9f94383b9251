"""How well the voices are understood, and how soon they speak: python -m benchmarks.voice [VOICE ...]

It needs `pip install '.[dev,voice]' torch transformers jiwer scipy`. Simulated people walk the menus and play
both games, and a seeded sample is drawn from the different English sentences that the board said. Each goes
through the board's own speaker and the real aplay to a stand-in sound card, and whisper-base transcribes what
the card played.

Both texts go through Whisper's English normaliser, which drops case and punctuation and writes numbers as
digits. Words in brackets are kept, and a square is split into its letter and its number, since "H13" and
"H 13" sound the same. The share misheard is the word error rate: words changed, lost or added, over the words
said. A second share forgives a word that espeak-ng pronounces like the right one: "cells" for "sells".
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from msgspec.json import decode

from benchmarks.harness.loudspeaker import Loudspeaker, speech
from benchmarks.harness.sound_card import RATE
from controller import requests as ops
from controller.config import Config
from controller.config.devices import SpeechSettings
from controller.config.table import BoardSettings, GameSettings
from controller.payloads import Speech
from controller.present.speech.pace import speaking_ms
from controller.runtime.devices.voice_files import DEFAULT_VOICES
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine.bots import make_bot

MOST_MISHEARD, LATEST_SOUND_SECONDS = 0.05, 0.5
_MENU_WORDS = 12
_THINKING_MS = 4000


class Utterance(NamedTuple):
    text: str
    samples: Sequence[int]
    delay: float
    """Seconds from the message to the first audible sample."""


def sentences(seed, language="en"):
    """Returns the different sentences of the menus, and of one match of each game."""
    said = {"menus": set()}
    for game in ("quartier", "caylus"):
        config = Config(
            board=BoardSettings(language=language), game=GameSettings(name=game, players=3, bots=1)
        )
        said["menus"] |= _menu_words(Bench("none", config=config, seed=seed))
        said[game] = _match(Bench("none", config=config, seed=seed), Random(seed), guided=game == "quartier")
    return {source: sorted(texts) for source, texts in said.items()}


def _drain(bench):
    said = {decode(each.payload, type=Speech).text for each in bench.messages if each.topic == "speech"}
    bench.messages.clear()
    return said


def _menu_words(bench):
    """Steps through the lobby's menu and then the table's."""
    for _ in range(2):
        bench.wait(1000)
        for _ in range(_MENU_WORDS):
            bench.press("next")
        bench.hold("ok")
    return _drain(bench)


def _match(bench, rng, *, guided):
    """People play from their phones, as the greedy bot would, and carry what the lights ask for."""
    phones = {seat: seat.ljust(32, "0") for seat, held in bench.table.record.seats.items() if not held.level}
    for seat, phone in phones.items():
        assert bench.ask(phone, ops.Join(seat=seat)).ok
    assert bench.ask(phones["red"], ops.Start(guided=guided)).ok
    player, bot, said = Player(bench), make_bot(bench.match.game, "greedy", rng), set()
    while bench.match.state.actor:
        bench.wait(_THINKING_MS)
        player.follow_lights()
        said |= _drain(bench)
        if bench.table.prompt.code in ("decide", "phone"):
            seat = bench.table.prompt.seat
            action = bot.choose(bench.match.state.view(seat))
            assert bench.ask(phones[seat], ops.Act(seq=bench.table.record.seq, action=action)).ok
    return said


def sample(seed, count):
    """A fifth from the menus, and two fifths from each game."""
    said, rng = sentences(seed), Random(seed)
    shares = {"menus": count // 5, "quartier": 2 * count // 5, "caylus": 2 * count // 5}
    return [
        text
        for source, share in shares.items()
        for text in rng.sample(said[source], min(share, len(said[source])))
    ]


def _processor_seconds():
    """Of the programs that the speaker has run, whether or not they have ended."""
    me = psutil.Process()
    return sum(me.cpu_times()[2:4]) + sum(sum(child.cpu_times()[:2]) for child in me.children())


def record(voice, texts):
    """Returns the utterances, the processor seconds that they took, and the most memory in use."""
    with TemporaryDirectory() as folder, Loudspeaker(Path(folder), voice={"en": voice}) as board:
        board.play(speech("Ready."))
        if voice != "espeak-ng":
            board.wait_for_piper()
        before, memory, utterances = _processor_seconds(), 0, []
        for text in texts:
            if board.reports:
                sys.exit(board.reports[0])
            utterances.append(Utterance(text, board.play(speech(text)), board.delay))
            memory = max(memory, sum(program.memory_info().rss for program in board.programs()))
        return utterances, _processor_seconds() - before, memory


class Transcriber:
    """whisper-base, told only that the language is English."""

    def __init__(self):
        from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

        logging.set_verbosity_error()
        self._processor = WhisperProcessor.from_pretrained("openai/whisper-base")
        self._model = WhisperForConditionalGeneration.from_pretrained("openai/whisper-base")

    def transcribe(self, samples):
        import numpy
        from scipy.signal import resample_poly

        sound = resample_poly(numpy.pad(numpy.array(samples) / 32768, RATE // 4), 16_000, RATE)
        features = self._processor(sound, sampling_rate=16_000, return_tensors="pt").input_features
        tokens = self._model.generate(features, language="en", task="transcribe", max_new_tokens=80)
        return self._processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()

    def normalised(self, text):
        plain = self._processor.tokenizer.normalize(re.sub("[()]", "", text).replace("’", "'"))
        return re.sub(r"\b([a-p])(\d+)\b", r"\1 \2", plain)


@cache
def _phonemes(word):
    return "".join(subprocess.check_output(["espeak-ng", "-q", "-x"], input=word, text=True).split()) or word


def _as_sounds(texts):
    return [" ".join(map(_phonemes, text.split())) for text in texts]


def main():
    import jiwer

    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("voices", nargs="*", default=[DEFAULT_VOICES["en"], "espeak-ng"])
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--sentences", type=int, default=100)
    parser.add_argument("--errors", action="store_true", help="list the sentences that were misheard")
    options = parser.parse_args()
    texts = sample(options.seed, options.sentences)
    # All the timing is done before Whisper takes the processor.
    recordings = {voice: record(voice, texts) for voice in options.voices}
    transcriber, is_met = Transcriber(), True
    said = [transcriber.normalised(text) for text in texts]
    print(f"Seed {options.seed}: {len(texts)} sentences, {len(' '.join(said).split())} words")
    for voice, (utterances, processor_seconds, memory) in recordings.items():
        heard = [transcriber.normalised(transcriber.transcribe(each.samples)) for each in utterances]
        misheard, delays = jiwer.wer(said, heard), [each.delay for each in utterances]
        seconds = sum(len(each.samples) for each in utterances) / RATE
        allowed = sum(speaking_ms(text, SpeechSettings().words_per_minute) for text in texts) / 1000
        by_sound = jiwer.wer(_as_sounds(said), _as_sounds(heard))
        print(f"{voice}\n  Words misheard: {misheard:.1%}, or {by_sound:.1%} by their sound")
        print(f"  First sound: median {median(delays):.2f} s, worst {max(delays):.2f} s")
        print(f"  Processor: {processor_seconds / seconds:.2f} s for a second of sound")
        print(f"  Memory of the programs that stay running: {memory / 2**20:.0f} MB")
        print(f"  Length: {seconds / allowed:.0%} of what the board allows", flush=True)
        for text, transcript in zip(said, heard, strict=True):
            if options.errors and text != transcript:
                print(f"    {text}  ->  {transcript}")
        if voice != "espeak-ng":
            is_met &= misheard <= MOST_MISHEARD and max(delays) <= LATEST_SOUND_SECONDS
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
