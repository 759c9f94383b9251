"""Which device plays, going by a stand-in for /proc/asound."""

from contextlib import closing

import pytest

from benchmarks.harness.play import wait_for
from benchmarks.harness.programs import program
from benchmarks.harness.sound_card import SoundCard
from controller.runtime.devices import playback, sound_cards
from controller.runtime.devices.sound_cards import sound_device

USB = "sysdefault:CARD=Speaker"


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """A Pi with its headphone socket and a USB microphone. Returns what plugs in a USB speaker."""

    def add_card(number, name, *entries):
        (card := tmp_path / f"asound/card{number}").mkdir(parents=True)
        for entry in ("id", *entries):
            (card / entry).write_text(f"{name}\n")

    monkeypatch.setattr(sound_cards, "_CARDS", tmp_path / "asound")
    monkeypatch.setattr(sound_cards, "_SYSTEM_SETTINGS", tmp_path / "asound.conf")
    for name in ("ALSA_CARD", "ALSA_PCM_CARD", "ALSA_CONFIG_PATH", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "XDG_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    add_card(0, "Headphones", "pcm0p")
    add_card(1, "Microphone", "usbid", "pcm0c")
    return lambda: add_card(2, "Speaker", "usbid", "pcm0p")


@pytest.mark.parametrize(
    ("file", "text", "device"),
    [
        ("asound.conf", "# defaults.pcm.card 0\nctl.!default { type hw card 0 }", USB),
        ("asound.conf", "defaults.pcm.card 0", ""),
        (".asoundrc", "pcm.!default {\n type hw\n card 0\n}", ""),
        (".config/alsa/asoundrc", 'pcm.default "hdmi"', ""),
        ("pipewire-0", "", ""),
    ],
)
def test_a_usb_speaker_plays_unless_the_owner_has_chosen(tmp_path, plug_in, file, text, device):
    assert sound_device("") == ""
    plug_in()
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(text)
    assert (sound_device(""), sound_device("hdmi")) == (device, "hdmi")


def test_a_card_that_the_environment_names_is_the_owners_choice(plug_in, monkeypatch):
    plug_in()
    monkeypatch.setenv("ALSA_CARD", "Headphones")
    assert sound_device("") == ""


def test_a_speaker_that_is_plugged_in_while_the_socket_is_open_gets_the_next_sound(
    tmp_path, plug_in, monkeypatch
):
    program("aplay")
    monkeypatch.setattr(playback, "_FASTEST_PACE", 4)
    (tmp_path / "usb").mkdir()
    failures, tone = [], b"\0\x20" * 4000
    with closing(SoundCard(tmp_path, pace=4)) as socket, closing(SoundCard(tmp_path / "usb", pace=4)) as usb:
        # An included file stands in for ALSA's own, so it does not count as the owner's choice.
        (tmp_path / ".asoundrc").write_text(f"<{tmp_path}/cards.conf>")
        (tmp_path / "cards.conf").write_text(
            f'pcm.!default {{ type empty slave.pcm "{socket.device}" }}\n'
            "pcm.!sysdefault { @args [ CARD ] @args.CARD { type string } "
            f'type empty slave.pcm "{usb.device}" }}\n'
        )
        with closing(playback.Playback("", failures.append, is_shared=False)) as sound:
            sound.add(tone)
            wait_for(lambda: failures or socket.heard_times(), "the socket")
            plug_in()
            sound.add(tone)
            wait_for(lambda: failures or usb.heard_times(), "the speaker")
    assert not failures
