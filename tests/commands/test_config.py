import re

import msgspec
import pytest

from benchmarks.harness.programs import ROOT
from controller.config import Config, load_config
from engine import LumiboardError

SHIPPED = (ROOT / "systemd" / "lumiboard.toml").read_text()


def loaded(tmp_path, text, **how):
    (tmp_path / "config.toml").write_text(text, **how)
    return load_config(tmp_path / "config.toml")


def test_the_shipped_config_shows_every_key_and_its_true_default(tmp_path):
    uncommented = re.sub(r"(?m)^# (\w+ = )", r"\1", SHIPPED)
    assert loaded(tmp_path, uncommented) == loaded(tmp_path, SHIPPED)
    assert {name: set(keys) for name, keys in msgspec.toml.decode(uncommented).items()} == {
        name: set(keys) for name, keys in msgspec.to_builtins(Config()).items()
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_windows_editors_file_loads(tmp_path, encoding):
    config = loaded(tmp_path, '# Réglages\n[mqtt]\nuser = "Zoé"\n', encoding=encoding, newline="\r\n")
    assert config.mqtt.user == "Zoé"


def test_a_config_of_only_comments_has_the_defaults(tmp_path):
    assert loaded(tmp_path, "# Nothing is changed yet.") == Config()


def test_letter_case_is_forgiven_and_a_password_is_kept_as_it_is(tmp_path):
    assert loaded(tmp_path, "[sensors]\nkind = 'Hall'").sensors.kind == "hall"
    assert loaded(tmp_path, '[mqtt]\npassword = "l’été"').mqtt.password == "l’été"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[lights]\nbrigtness = 5", "Did you mean brightness"),
        ("[lights]\nbrightness = 500", "from 0 to 100"),
        ("[web]\nkind = 'hall'", r"belongs in \[sensors\]"),
        ("[sensors]\nkind = 'laser'", '"hall" or "none" or "reed"'),
        ("[sensors]\nkind = «hall»", "straight quotes"),
        ("[buttons]\nok_pin = 5", "GPIO5 is both"),
        ("[buttons]\nok_pin = 9", "SPI takes as MISO"),
        ("[strip]\nspi_chip_selects = 2", "spi0-1cs"),
        ("[game]\nplayers = '4'", "from 2 to 4, with no quotes"),
        ("[strip]\nzigzag = True", "true or false, in lower case"),
        ("[lights]\ngamma = 2,2\n", "no unit, spaces or commas"),
        ("[board]\ndata_dir = '~nobody-here/x'", "nobody-here.* no known home"),
        ('[game]\nmap = "C:\\temp\\new"', "map cannot be .* single quotes"),
        ("x = " + "[" * 5000, "nested too deeply"),
        ("#" * 70_000, "64"),
        ("\n", "is empty"),
        (f"[game]\nplayers = 0x{'f' * 5000}", "line 2.*too large"),
    ],
    ids=range(17),
)
def test_a_wrong_key_is_named_with_what_is_allowed(tmp_path, text, words):
    with pytest.raises(LumiboardError, match=words):
        loaded(tmp_path, text)
