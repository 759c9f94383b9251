"""The real espeak-ng and aplay, with a stand-in for the sound card."""

import shlex
import subprocess
import sys

import pytest
from msgspec.json import encode

from benchmarks.harness.loudspeaker import Loudspeaker, is_idle, sound, speech
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.programs import program
from benchmarks.harness.sound_card import RATE
from controller.config import load_config
from controller.config.devices import SpeechSettings
from controller.payloads import HUSH
from controller.present.speech.pace import speaking_ms
from controller.runtime.devices import playback
from controller.runtime.devices.pronunciation import parts_of, respelt
from controller.runtime.devices.speaker import Speaker
from engine.errors import LumiboardError

SENTENCES = {
    "en": "Climbing from the street needs an even die, and this is a 3.",
    "fr": "Pour monter depuis la rue, il faut un chiffre pair, et vous avez un 3.",
}


@pytest.fixture(autouse=True)
def _sound_plays_quickly(monkeypatch):
    monkeypatch.setattr(playback, "_FASTEST_PACE", 4)


def samples_of(folder, message, volume=75):
    with Loudspeaker(folder) as board:
        samples = board.play(message, volume)
    assert not board.reports
    return samples


def script(folder, source):
    (folder / "say it.py").write_text(source)
    return shlex.join([sys.executable, str(folder / "say it.py")])


@pytest.mark.parametrize("language", SENTENCES)
def test_espeak_makes_sound_in_each_language_for_about_as_long_as_the_board_allows(tmp_path, language):
    text = SENTENCES[language]
    samples = samples_of(tmp_path, speech(text, language))
    assert sum(abs(sample) > 1000 for sample in samples) > RATE / 2
    assert 0.7 < len(samples) / RATE * 1000 / speaking_ms(text, 160, language) < 1.2


def test_espeak_speaks_the_language_of_each_message(tmp_path):
    with Loudspeaker(tmp_path) as board:
        assert board.play(speech("3")) == board.play(speech("3")) != board.play(speech("3", "fr"))


@pytest.mark.parametrize("message", [speech("Red."), sound("done")])
def test_volume_is_obeyed(tmp_path, message):
    quiet, loud = (max(samples_of(tmp_path, message, volume)) for volume in (25, 100))
    assert 1000 < quiet < loud / 2


def test_a_name_cannot_command_espeak(tmp_path):
    assert samples_of(tmp_path, speech("[[h@l'oU]] you")) == samples_of(tmp_path, speech("h@l'oU you"))


@pytest.mark.parametrize(
    ("language", "text", "sounds"),
    [
        ("en", "2 deniers.", "dɛnˈiəz"),
        ("en", "Magna Carta.", "nʌ kˈɑːtʌ"),
        ("en", "Small sawmill.", "sˈɔː mˈɪl"),
        ("en", "Go to A3.", "ˈeɪ"),
        ("en", "Red rolls a 5.", "lz ˈeɪ f"),
        ("en", "Red, put down a block.", "n ɐ b"),
        ("fr", "Un bot.", "bˈɔt"),
        ("fr", "Un tour de plus.", "plˈys"),
        ("fr", "2 points de plus pour ce lancer.", "plˈys "),
        ("fr", "Vous ne ferez plus d’action.", "ply d"),
        ("fr", "Rien de plus simple.", "ply s"),
    ],
)
def test_words_that_espeak_misreads_are_respelt(language, text, sounds):
    command = [program("espeak-ng"), "-q", "--ipa", "-v", language, respelt(text, language)]
    assert sounds in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_speaker_says_the_respelt_text(tmp_path):
    with Loudspeaker(tmp_path) as board:
        assert board.play(speech("Denier.")) == board.play(speech("Deneer."))


def test_a_long_sentence_is_split_at_its_pauses_and_loses_nothing():
    text = "Go! Your goal: fetch your magnetic key, which is hidden in the city, then go to the centre."
    assert [part.split()[-1] for part in parts_of(text)] == ["Go!", "key,", "city,", "centre."]
    for text in ("word " * 60 + "end.", "x" * 200, "At 192.168.1.20, port 8080."):
        assert " ".join(parts_of(text)) == text


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("Anyone can ride a zipline", "for 1 point."),
        ("Green, your worker", "may use the Large sawmill."),
        ("Red, you must move:", "a rival’s key may be on your square."),
        ("Green sends a worker", "to card 3, Peddler."),
        ("Votre clé est cachée", "sur une case secrète."),
    ],
)
def test_the_first_part_is_short_and_ends_with_a_phrase(first, rest):
    assert list(parts_of(f"{first} {rest}")) == [first, rest]


@pytest.mark.parametrize("message", [speech("Start."), sound("done")])
def test_a_sleeping_device_loses_nothing_and_is_closed_after_a_silence(tmp_path, monkeypatch, message):
    whole = samples_of(tmp_path, message)
    monkeypatch.setattr(playback, "_KEPT_OPEN_SECONDS", 2.0)
    with Loudspeaker(tmp_path, wakes_in=0.5) as board:
        assert [board.play(message), board.play(message)] == [whole, whole]
        assert board.card.openings == 1
        wait_for(lambda: not board.card.is_open and not board.programs(), "aplay to end")
        assert (board.play(message), board.card.openings) == (whole, 2)


def test_hush_is_quick_even_if_the_card_is_slower_than_the_clock(tmp_path):
    with Loudspeaker(tmp_path, pace=0.6) as board:
        board.speaker.hear(speech(SENTENCES["en"] * 2), 75)
        board.speaker.hear(sound("win"), 75)
        wait_for(lambda: len(board.card.heard_times()) > 100, "a second of sound")
        board.speaker.hear(sound(HUSH), 75)
        board.card.take()
        board.wait_for_silence()
        # A third of this is the stand-in's own pipe.
        assert len(board.card.take()) / RATE < 0.4
        assert board.card.openings == 1


def test_a_device_that_was_pulled_out_is_reported_and_opened_again(tmp_path, monkeypatch):
    monkeypatch.setattr("controller.runtime.devices.speaker._RETRY_SECONDS", 0)
    with Loudspeaker(tmp_path) as board:
        whole = board.play(sound("done"))
        board.programs()[0].kill()
        wait_for(lambda: board.reports and not board.card.is_open, "a report")
        assert "aplay failed" in board.reports[0]
        assert board.play(sound("done")) == whole


def test_an_owners_command_has_the_device_to_itself(tmp_path):
    seen = tmp_path / "seen"
    others = "[each.name() for each in psutil.Process().parent().children() if each.name() == 'aplay']"
    command = script(tmp_path, f"import psutil; print({others}, file=open({str(seen)!r}, 'w'))")
    with Loudspeaker(tmp_path, command=command) as board:
        board.speaker.hear(sound("done"), 75)
        board.play(speech("Red."))
    assert seen.read_text() == "[]\n"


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
    wait_for(lambda: reports and is_idle(speaker), "the speaker to give up")
    speaker.close()
    assert len(reports) == 1
    assert cause in reports[0]


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ('command = "piper | aplay"', "in a script"),
        ('command = "say {text}"', "standard input"),
        ('command = "say \'x"', "not closed"),
        ('voice = { english = "en_US-john-medium" }', "a name or a path for en or fr"),
        ('voice = { en = "" }', "a name or a path"),
        ('command = "say"\nvoice.en = "en_US-john-medium"', "keep one"),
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
    (tmp_path / "voice.toml").write_text(
        f"[speech]\ntalk = 'all'\nsounds = false\ncommand = {encode(command).decode()}"
    )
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


def test_a_voices_path_is_relative_to_the_config(tmp_path):
    (tmp_path / "config.toml").write_text('[speech]\nvoice = { en = "en_US-john-medium", fr = "voices" }')
    voices = load_config(tmp_path / "config.toml").speech.voice
    assert voices == {"en": "en_US-john-medium", "fr": str(tmp_path / "voices")}
