"""The real Piper, with a voice from Hugging Face, and what the board does when it cannot have one."""

import json
import socket
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from importlib.util import find_spec
from types import SimpleNamespace

import psutil
import pytest

from benchmarks.harness.loudspeaker import Loudspeaker, sound, speech
from benchmarks.harness.play import Play, wait_for
from benchmarks.harness.programs import missing
from benchmarks.harness.sound_card import RATE, SoundCard
from controller.bringup.host import check_voices
from controller.config import Config
from controller.config.devices import SpeechSettings
from controller.payloads import HUSH
from controller.present.speech.pace import speaking_ms
from controller.runtime.devices import piper, playback, speaker, voice_files
from controller.runtime.devices.voice_files import DEFAULT_VOICES, chosen_voices, download, model_on_disk

VOICE = "en_US-ljspeech-medium"
SENTENCE = "Climbing from the street needs an even die, and this is a 3."


@pytest.fixture(autouse=True)
def _piper_and_a_cache_of_its_own(tmp_path_factory, monkeypatch):
    if not find_spec("piper"):
        missing("Piper", "pip install '.[voice]'")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "user-cache"))
    monkeypatch.setattr(playback, "_FASTEST_PACE", 4)


def test_a_named_voice_is_fetched_and_stays_loaded_through_a_hush_and_odd_names(tmp_path):
    with Loudspeaker(tmp_path, voice={"en": VOICE}) as board:
        espeak = board.play(speech("Red."))
        board.wait_for_piper()
        (program,) = board.programs("piper")
        quiet, loud = board.play(speech("Red."), 25), board.play(speech("Red."), 100)
        assert len(espeak) > 0
        assert len(loud) != len(espeak)
        assert 1000 < max(map(abs, quiet)) < max(map(abs, loud)) / 3
        # On a busy machine there is silence between its clauses.
        sounding = sum(map(bool, board.play(speech(SENTENCE))))
        assert 0.75 < sounding / RATE * 1000 / speaking_ms(SENTENCE, 160) < 1.2

        board.speaker.hear(speech(SENTENCE), 75)
        wait_for(lambda: not board.speaker._waiting)
        board.speaker.hear(sound(HUSH), 75)
        assert len(board.play(sound("done"))) / RATE < 0.2

        # A second line would leave every later sentence one behind, and a line with no sound ends Piper.
        for name in ("A\n--help", "… ! [[a]]", "\u0870"):
            board.play(speech(name))
        assert len(board.play(sound("done"))) / RATE < 0.2
        assert (board.programs("piper"), board.reports) == ([program], [])
    assert not program.is_running()
    assert "piper" not in sys.modules


def test_one_voice_is_loaded_at_a_time_with_no_network_and_again_after_a_failure(tmp_path, monkeypatch):
    model = model_on_disk(VOICE, "en") or download(VOICE)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It used the network."))
    monkeypatch.setattr(piper, "_FIRST_RETRY_SECONDS", 0)
    # The same model at half its rate stands for a voice of low quality, and speaks half as fast.
    config = json.loads(model.with_suffix(".onnx.json").read_text("utf-8"))
    (tmp_path / "fr_FR-slow.onnx.json").write_text(json.dumps(config | {"audio": {"sample_rate": RATE // 2}}))
    (tmp_path / "fr_FR-slow.onnx").symlink_to(model)
    text = "Red, your turn."
    with Loudspeaker(tmp_path, voice={"en": VOICE, "fr": str(tmp_path)}, words_per_minute=300) as board:
        espeak = board.play(speech(text))
        board.wait_for_piper()
        english = board.play(speech(text))
        assert len(english) / RATE * 1000 < 1.4 * speaking_ms(text, 300)

        board.programs("piper")[0].kill()
        assert board.play(speech(text)) == espeak
        assert [f"in place of the voice {VOICE}: Piper stopped" in report for report in board.reports] == [
            True
        ]
        board.reports.clear()
        board.play(speech("Red."))
        board.wait_for_piper()

        board.play(speech("Rouge.", "fr"))
        board.wait_for_piper()
        assert len(board.play(speech(text, "fr"))) > 1.5 * len(english)
        assert (len(board.programs("piper")), board.reports) == (1, [])

        monkeypatch.setattr(piper, "_SAYING_SECONDS", 0.6)
        monkeypatch.setattr(speaker, "_STALE_SECONDS", 0.5)
        board.programs("piper")[0].suspend()
        assert not board.play(speech(text, "fr"))
        assert "took too long" in board.reports[0]


@pytest.mark.parametrize(
    ("files", "voice", "cause"),
    [
        ([], "en_US-ljspeech", "en_US-ljspeech cannot be read (No such file or directory)"),
        (["a.onnx"], "a.onnx", "a.onnx.json cannot be read"),
        (["a.onnx", "b.onnx", "._b.onnx"], ".", "holds 2 .onnx files"),
        (["a.onnx", "a.onnx.json"], "a.onnx.json", "Piper stopped (json.decoder.JSONDecodeError"),
    ],
)
def test_wrong_files_are_named_once_and_espeak_speaks(tmp_path, files, voice, cause):
    for name in files:
        (tmp_path / name).touch()
    with Loudspeaker(tmp_path, voice={"en": str(tmp_path / voice)}) as board:
        assert board.play(speech("Red."))
        wait_for(lambda: board.reports, "a report")
    assert [cause in report for report in board.reports] == [True], board.reports


def test_doctor_names_a_wrong_path():
    config = Config(speech=SpeechSettings(voice={"en": "/no/voice.onnx", "fr": "fr_FR-siwis-medium"}))
    english, french = check_voices(config)
    assert (english.result, french.result) == ("failed", "skipped")
    assert "/no/voice.onnx cannot be read" in english.detail


def test_the_default_voices_need_piper_and_memory_and_give_way_to_the_config(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=906 * 2**20))
    assert chosen_voices(SpeechSettings()) == DEFAULT_VOICES
    assert chosen_voices(SpeechSettings(voice={"en": "espeak-ng"})) == {}
    assert chosen_voices(SpeechSettings(command="say")) == {}
    with monkeypatch.context() as patch:
        patch.setattr(voice_files, "find_spec", lambda _: None)
        assert chosen_voices(SpeechSettings()) == {}
        assert (
            "install.sh --voice"
            in next(check_voices(Config(speech=SpeechSettings(voice={"en": VOICE})))).detail
        )
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=416 * 2**20))
    assert chosen_voices(SpeechSettings()) == {}
    assert chosen_voices(SpeechSettings(voice={"en": VOICE})) == {"en": VOICE}


def test_play_speaks_when_a_voice_is_set_and_says_that_the_hub_lacks_it(tmp_path, monkeypatch):
    card = SoundCard(tmp_path)
    hub = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=hub.serve_forever, daemon=True).start()
    (tmp_path / ".asoundrc").write_text(f'pcm.!default "{card.device}"')
    (tmp_path / "voice.toml").write_text('[speech]\nvoice = { en = "en_US-nobody-medium" }')
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
    try:
        with Play(tmp_path, "--config", tmp_path / "voice.toml", "--players", 2, "--bots", 2) as play:
            wait_for(lambda: card.heard_times() and "en_US-nobody-medium: it could not be" in play.errors)
            assert "404" in play.errors
    finally:
        hub.shutdown()
        card.close()
