"""Settings, game files and backups through the owner's page, on a board that is playing."""

import io
import tomllib
import zipfile

import pytest
import tomlkit
from msgspec.structs import replace

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, lumiboard, wait_for
from benchmarks.harness.programs import ROOT
from benchmarks.harness.record import stored_match
from controller.model.records import SeatRecord, TableRecord
from controller.owner import settings
from controller.storage import Store
from controller.words import OWNER_WORDS, load_words
from engine import new_game
from engine.match import Match
from tests.support.own_box import own_files
from tests.support.owner import PASSWORD, OwnerClient, config_with_password, history

BROKER_PASSWORD = "for-the-broker"
NAMING = {
    "speech": {"command": "touch ran", "device": "file:'|touch ran',raw", "voice": {"en": "voice.onnx"}},
    "game": {"bot_level": "evil:Bot", "map": "/etc/hostname", "data_files": {"map": "/etc/hostname"}},
    "board": {"data_dir": "elsewhere"},
    "sensors": {"serial_device": "/dev/zero"},
    "mqtt": {"password_file": "password", "broker": "127.0.0.1:1", "ca_file": "ca.pem"},
    "web": {"cert_file": "cert.pem", "tls": False},
    "owner": {"password_file": ""},
}


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    folder = tmp_path_factory.mktemp("changes")
    config = config_with_password(folder, f'[mqtt]\nuser = "me"\npassword = "{BROKER_PASSWORD}"')
    options = "--sensors", "none", "--players", 2, "--bots", 1, "--pace", 0, "--config", config
    with Play(folder, *options) as play, Client(play) as player:
        play.config, play.player, play.owner = (
            config,
            player.join("red", "Ada"),
            OwnerClient(play.url).log_in(),
        )
        player.act()
        yield play


def kept(play):
    """All that a refused change must leave alone."""
    wait_for(lambda: play.player.view["actions"])
    files = {path: path.read_bytes() for path in play.config.parent.glob("[bpu]*[ld]") if path.is_file()}
    return files, sorted(play.config.parent.rglob("*.csv")), history(play), play.player.state["seq"]


def with_members(backup, **members):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(backup)) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            new.writestr(name, members.get(name.replace(".", "_"), old.read(name)))
    return packed.getvalue()


def test_every_setting_on_the_page_is_harmless_and_has_words():
    words = load_words("en", OWNER_WORDS)
    for section, key in settings.keys_of(*settings.FORMS):
        assert settings.is_harmless(section, key) and words.has(f"owner.setting.{section}.{key}")
    harmless = {
        (section, key) for section in NAMING for key in NAMING[section] if settings.is_harmless(section, key)
    }
    assert harmless == {("web", "tls")}


def test_a_setting_is_kept_and_applied_and_the_match_goes_on(play):
    before = wait_for(lambda: play.player.view["actions"]), stored_match(play.data_dir, 1).actions()
    play.player.paho.publish("lumiboard/v1/table/brightness/set", "30")
    play.owner.ask("PUT", "/settings", {"mqtt": {"home_assistant": True}})
    assert play.player.latest("homeassistant/light/lumiboard_table/light/config")
    play.player.paho.publish("lumiboard/v1/table/brightness/set", "40")
    wait_for(lambda: play.owner.ask("GET", "/settings")["lights"]["brightness"] == 40)

    values = play.owner.ask("PUT", "/settings", {"board": {"language": "FR"}, "lights": {"brightness": 100}})
    assert (values["board"], values["sensors"]) == ({"language": "fr"}, {"kind": "none"})
    wait_for(lambda: play.player.latest("status")["brightness"] == 100)
    text = play.config.read_text()
    assert (tomllib.loads(text)["board"], "# Keep this." in text) == ({"language": "fr"}, True)
    assert (play.player.view["actions"], stored_match(play.data_dir, 1).actions()) == before
    assert play.player.act()["ok"]
    wait_for(lambda: play.player.all("speech")[-1]["language"] == "fr")
    assert play.owner.ask("PUT", "/settings", values) == values


def test_the_match_goes_on_through_every_kind_of_board(play):
    for kind in "reed", "hall", "none":
        before = wait_for(lambda: play.player.view["actions"]) and stored_match(play.data_dir, 1).actions()
        play.owner.ask("PUT", "/settings", {"sensors": {"kind": kind}})
        wait_for(
            lambda kind=kind: (
                (kind == "none") == (play.owner.state["piles"] is None) and play.player.state["ready"]
            )
        )
        assert stored_match(play.data_dir, 1).actions() == before
    assert play.player.act()["ok"]


def test_a_wrong_setting_or_one_that_names_anything_changes_nothing(play):
    before = kept(play)
    wrong = [{section: {key: value}} for section, keys in NAMING.items() for key, value in keys.items()]
    wrong += [{"lights": {"brightness": value}} for value in (101, "50", None, [], 1.5)]
    wrong += [
        {"sensors": {"kind": "hall"}, "buttons": {"fitted": False}},
        {"__class__": {"x": 1}},
        {"board": 1},
    ]
    for values in wrong:
        assert play.owner.send("PUT", "/settings", {"timing": {"hold_ms": 999}} | values).status == 400, (
            values
        )
    assert kept(play) == before


def test_a_config_that_was_broken_by_hand_is_named_and_not_overwritten(play):
    sound = play.config.read_text()
    play.config.write_text(broken := f"{sound}\n[strip]\nskip = two")
    answer = play.owner.send("PUT", "/settings", {"board": {"language": "en"}})
    backup = play.owner.send("GET", "/backup").body
    assert ("not TOML at line" in answer.json["detail"], play.config.read_text()) == (True, broken)
    play.config.write_text(sound)
    assert "lumiboard.toml" not in zipfile.ZipFile(io.BytesIO(backup)).namelist()


@pytest.mark.parametrize("key", ["map", "missions", "deck", "box", "cards"])
def test_each_built_in_file_can_be_fetched_and_previewed_and_junk_changes_nothing(play, key):
    before, file = kept(play), play.owner.send("GET", f"/file?key={key}").body
    shown = play.owner.ask("POST", f"/preview?key={key}&language=fr", file)
    assert shown["lines"] and len(shown["squares"]) == (256 if key in ("map", "missions") else 0)
    for junk in b"", b"\x89PNG", file[: len(file) // 2] + b"\n[[":
        answer = play.owner.send("PUT", f"/file?key={key}&name=mine.txt", junk)
        assert (answer.status, " mine.txt " in answer.json["detail"]) == (400, True), answer
    assert kept(play) == before


def test_an_uploads_name_leads_nowhere_and_a_match_in_play_keeps_its_city(play, tmp_path):
    city, before = own_files(tmp_path)["map"].read_bytes(), play.player.latest("setup")["data"]["map"]
    play.owner.ask("PUT", "/file?key=map&name=..%2F..%5C%00board%22.toml", city)
    written = tomllib.loads(play.config.read_text())["game"]["map"]
    assert (play.config.parent / written).read_bytes() == city
    assert (written[:8], written[16:]) == ("uploads/", "-_board_.toml")
    assert (
        wait_for(lambda: play.player.view["actions"]) and play.player.latest("setup")["data"]["map"] == before
    )
    assert play.owner.send("GET", "/file?key=map").body == city
    assert play.owner.send("PUT", "/file?key=../map", city).status == 400


def test_a_backup_has_no_password_and_the_command_restores_it(play, tmp_path):
    backup = play.owner.send("GET", "/backup").body
    with zipfile.ZipFile(io.BytesIO(backup)) as packed:
        everything = b"".join(map(packed.read, packed.namelist()))
    assert not any(each.encode() in everything for each in (PASSWORD, BROKER_PASSWORD))
    (tmp_path / "backup.zip").write_bytes(backup)
    (config := tmp_path / "new.toml").write_text('[board]\ndata_dir = "data"\n[owner]\npassword_file = "own"')
    assert lumiboard("restore", tmp_path / "backup.zip", "--config", config).returncode == 0
    restored = tomllib.loads(config.read_text())
    assert (restored["owner"], restored["mqtt"]["user"]) == ({"password_file": "own"}, "me")
    assert stored_match(tmp_path / "data", 1).actions() == stored_match(play.data_dir, 1).actions()


def test_a_bad_backup_changes_nothing(play):
    backup, before = play.owner.send("GET", "/backup").body, kept(play)
    for bad in (
        b"",
        b"text",
        backup[:-200],
        with_members(backup, lumiboard_db=b"SQLite format 3\0" + bytes(9000)),
    ):
        answer = play.owner.send("PUT", "/backup", bad)
        assert (answer.status, "/tmp" in answer.json["detail"]) == (400, False)
    assert kept(play) == before


@pytest.mark.parametrize("is_shelved", [False, True])
def test_a_backup_whose_bot_is_a_module_is_refused(play, tmp_path, is_shelved):
    store, game = Store.open(tmp_path / "data"), new_game("quartier", 2)
    table = TableRecord("quartier", dict.fromkeys(game.seats, SeatRecord("bot", level="evil:Bot")), match=1)
    store.save(table, Match.start(game))
    if is_shelved:
        store.save(
            replace(table, match=None, seats=dict.fromkeys(game.seats, SeatRecord())), None, shelve=True
        )
    store.close()
    lumiboard("backup", tmp_path / "backup.zip", "--data-dir", tmp_path / "data")
    before = kept(play)
    assert (
        play.owner.send("PUT", "/backup", (tmp_path / "backup.zip").read_bytes()).json["error"]
        == "outside_bot"
    )
    assert kept(play) == before


def test_the_config_in_a_backup_gives_its_plain_settings_and_nothing_that_it_names(play):
    backup, before = play.owner.send("GET", "/backup").body, tomllib.loads(play.config.read_text())
    hostile = {section: dict(keys) for section, keys in NAMING.items()}
    hostile["speech"]["volume"], hostile["sensors"]["kind"], hostile["strip"] = 10, "none", {"zigzag": False}
    answer = play.owner.ask("PUT", "/backup", with_members(backup, lumiboard_toml=tomlkit.dumps(hostile)))
    after = {section: keys for section, keys in tomllib.loads(play.config.read_text()).items() if keys}
    assert answer == {"matches": 1, "warnings": []}
    assert after == {
        **{
            section: keys
            for section, keys in before.items()
            if section not in hostile or section in ("owner", "game")
        },
        "mqtt": {"user": "me", "password": BROKER_PASSWORD},
        "speech": {"volume": 10},
        "sensors": {"kind": "none"},
        "strip": {"zigzag": False},
    }

    answer = play.owner.ask(
        "PUT", "/backup", with_members(backup, lumiboard_toml="[lights]\nbrightness = 500")
    )
    assert (
        "settings stay" in answer["warnings"][0],
        play.owner.ask("GET", "/settings")["speech"]["volume"],
    ) == (True, 10)


def test_a_released_backup_opens_whole_and_play_keeps_the_pages_settings_with_no_config(tmp_path):
    backup = ROOT / "tests/record/format-2/backup.zip"
    lumiboard("restore", backup, "--data-dir", tmp_path / "by command/data")
    with Play(tmp_path / "by page", "--sensors", "reed", "--pace", 3600) as play:
        answer = OwnerClient(play.url).ask("PUT", "/backup", backup.read_bytes())
        assert (answer["warnings"], history(play)) == ([], history(Play(tmp_path / "by command")))
        panel = {"sensors": {"kind": "none"}, "buttons": {"fitted": False}}
        OwnerClient(play.url).ask("PUT", "/settings", {"board": {"language": "fr"}} | panel)
        play.stop()
        play.start()
        assert OwnerClient(play.url).ask("GET", "/settings")["board"] == {"language": "fr"}
        assert "owner-settings.toml" in play.output
    assert (
        "owner-settings.toml"
        in lumiboard("backup", tmp_path / "again.zip", "--data-dir", play.data_dir).stdout
    )
