"""The real espeak-ng and aplay, with ALSA writing to a file in place of a sound card."""

import array
import shlex
import subprocess
import sys

import pytest
from msgspec.json import encode

from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.programs import program
from controller.config import load_config
from controller.config.devices import SpeechSettings
from controller.payloads import HUSH, Message, Sound, Speech
from controller.present.speech.script import NOTES, speaking_ms
from controller.runtime.devices.speaker import Speaker
from engine.errors import LumiboardError

RATE = 22_050
SENTENCES = {
    "en": "Climbing from the street needs an even die, and this is a 3.",
    "fr": "Pour monter depuis la rue, il faut un chiffre pair, et vous avez un 3.",
}


def speech(text, language="en"):
    return Message("speech", encode(Speech(text, language)))


def sound(name):
    return Message("sound", encode(Sound(name, NOTES[name])))


def is_idle(speaker):
    """It waits for work only when it has none."""
    return not speaker._waiting and bool(speaker._changed._waiters)


def samples_of(folder, message, volume=75):
    program("espeak-ng"), program("aplay")
    file, reports = folder / "card.raw", []
    speaker = Speaker(SpeechSettings(device=f"file:'{file}',raw"), reports.append)
    speaker.hear(message, volume)
    wait_for(lambda: is_idle(speaker), "the speaker to finish")
    speaker.close()
    assert not reports
    return array.array("h", file.read_bytes())


def script(folder, source):
    (folder / "say it.py").write_text(source)
    return shlex.join([sys.executable, str(folder / "say it.py")])


@pytest.mark.parametrize("language", SENTENCES)
def test_espeak_makes_sound_in_each_language_for_about_as_long_as_the_board_allows(tmp_path, language):
    text = SENTENCES[language]
    samples = samples_of(tmp_path, speech(text, language))
    assert sum(abs(sample) > 1000 for sample in samples) > RATE / 2
    assert 0.7 < len(samples) / RATE * 1000 / speaking_ms(text, 160) < 1.2
    assert samples != samples_of(tmp_path, speech(text, "fr" if language == "en" else "en"))


@pytest.mark.parametrize("message", [speech("Red rolls a 3."), sound("win")])
def test_volume_is_obeyed(tmp_path, message):
    quiet, loud = (max(samples_of(tmp_path, message, volume)) for volume in (25, 100))
    assert 1000 < quiet < loud / 2


def test_a_name_cannot_command_espeak(tmp_path):
    assert samples_of(tmp_path, speech("[[h@l'oU]] you")) == samples_of(tmp_path, speech("h@l'oU you"))


def test_an_owners_command_gets_the_sentence_as_text(tmp_path):
    said = tmp_path / "said"
    command = script(
        tmp_path,
        f"import sys; open({str(said)!r}, 'wb').write(repr(sys.argv[1:]).encode() + sys.stdin.buffer.read())",
    )
    speaker = Speaker(SpeechSettings(command=command + " --voice={language} {volume}"), pytest.fail)
    text = "--Zoé $(touch x); `id` {language}, à vous."
    speaker.hear(speech(text, "fr"), 50)
    wait_for(lambda: is_idle(speaker), "the command")
    speaker.close()
    assert said.read_text() == f"['--voice=fr', '50']{text}\n"


def test_a_command_that_hangs_is_hushed_and_what_waited_is_dropped(tmp_path):
    said = tmp_path / "said"
    command = script(
        tmp_path, f"import time; print(input(), file=open({str(said)!r}, 'a'), flush=True); time.sleep(600)"
    )
    speaker = Speaker(SpeechSettings(command=command), pytest.fail)
    speaker.hear(speech("first"), 50)
    speaker.hear(speech("stale"), 50)
    wait_for(lambda: said.exists() and said.read_text(), "the first sentence")
    speaker.hear(sound(HUSH), 50)
    speaker.hear(speech("fresh"), 50)
    wait_for(lambda: "fresh" in said.read_text(), "the fresh sentence")
    speaker.close()
    assert said.read_text().split() == ["first", "fresh"]
    assert not speaker._thread.is_alive()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"device": "no_such_card"}, "aplay failed"), ({"command": "/no/voice"}, "cannot be run")],
)
def test_a_missing_device_or_program_is_reported_once(settings, cause):
    reports = []
    speaker = Speaker(SpeechSettings(**settings), reports.append)
    for _ in range(3):
        speaker.hear(speech("Red, your turn."), 75)
    wait_for(lambda: is_idle(speaker), "the speaker to give up")
    speaker.close()
    assert len(reports) == 1
    assert cause in reports[0]


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ('command = "piper | aplay"', "in a script"),
        ('command = "say {text}"', "standard input"),
        ('command = "say \'x"', "not closed"),
        ("volume = 150", "from 0 to 100"),
        ('talk = "lots"', '"little"'),
    ],
)
def test_a_wrong_setting_names_its_remedy(tmp_path, line, remedy):
    (tmp_path / "config.toml").write_text(f"[speech]\n{line}")
    with pytest.raises(LumiboardError, match=remedy):
        load_config(tmp_path / "config.toml")


def test_a_running_board_speaks_through_its_command_and_on_mqtt(tmp_path):
    said = tmp_path / "said"
    command = script(tmp_path, f"print(input(), file=open({str(said)!r}, 'a'))")
    (tmp_path / "voice.toml").write_text(f"[speech]\nsounds = false\ncommand = {encode(command).decode()}")
    with Play(
        tmp_path, "--config", tmp_path / "voice.toml", "--language", "fr", "--players", 2, "--bots", 2
    ) as play:
        subscribe = [
            "-h",
            "127.0.0.1",
            "-p",
            str(play.mqtt_port),
            "-t",
            "lumiboard/v1/table/speech",
            "-C",
            "1",
        ]
        heard = subprocess.run(
            [program("mosquitto_sub"), *subscribe], capture_output=True, timeout=60, check=True
        )
        assert b'"language":"fr"' in heard.stdout
        wait_for(lambda: said.exists() and "pose un" in said.read_text(), "a sentence")
