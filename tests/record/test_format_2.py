"""What Lumiboard stored at commit 2bdec12 must always open. The files in format-2 are never made again.

`killed` is a data folder as SIGKILL left it, and `backup.zip` was made from it. It has a finished race, a
finished card game, an abandoned one, a shelved one and a race in play. `expected.json` is what that
version said about them.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.harness.play import lumiboard
from controller import requests as ops
from controller.config import load_config
from controller.recognition.sensing import Calibration
from controller.runtime.recording.playback import replay_readings
from controller.simulator.bench import Bench
from controller.storage import Store
from engine.caylus.layout import CAMPS
from tests.support.seats import ADA, ZOE, grant, refusal, state, view

STORED = Path(__file__).with_name("format-2")
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))
RECORD_FILES = sorted(file.name for file in (STORED / "killed").iterdir() if "calibration" not in file.name)


@pytest.fixture(params=["killed", "backup"])
def data_dir(request, tmp_path):
    if request.param == "killed":
        return shutil.copytree(STORED / "killed", tmp_path / "data")
    assert lumiboard("restore", STORED / "backup.zip", "--data-dir", tmp_path / "data").returncode == 0
    return tmp_path / "data"


def as_today(offer):
    """That version knew no routes, and took a worker from the box."""
    drop = offer["drop"]
    lift = drop | {"spot": CAMPS[drop["label"]][0]} if offer["path"][0] == "worker" else offer["lift"]
    return offer | {"route": [], "lift": lift}


def assert_table_is(bench, expected):
    assert bench.match.actions() == expected["actions"]
    assert state(bench)["seats"] == {seat: info | {"wins": 0} for seat, info in expected["seats"].items()}
    assert state(bench)["bot_pieces"] == "carried"
    for client, seen in expected["views"].items():
        bench.ask(client, ops.Sync())
        assert view(bench, client)["seq"] > seen["seq"]
        # The news of a request for a seat is not stored.
        for key in seen.keys() - {"seq", "seat_claim"}:
            wanted = list(map(as_today, seen[key])) if key == "offers" else seen[key]
            assert view(bench, client)[key] == wanted, key
    log = [[each["code"], each["args"]] for each in bench.ask(ADA, ops.Log()).result]
    assert [each for each in log if each[0] not in ("shelve_voted", "resumed")] == [
        each[:2] for each in expected["log"]
    ]


def test_the_match_in_play_and_the_shelved_one_go_on(data_dir):
    with closing(Store.open(data_dir)) as store:
        bench = Bench("none", store=store)
        assert (store.notice, bench.table.record.brightness) == ("", 75)
        assert_table_is(bench, EXPECTED["playing"])
        for client, op in (ADA, ops.Shelve()), (ZOE, ops.Shelve()), (ADA, ops.Resume(4)):
            assert bench.ask(client, op).ok
        assert_table_is(bench, EXPECTED["shelved"])


def test_the_abandoned_match_goes_on_once_the_table_grants_it(data_dir):
    with closing(Store.open(data_dir)) as store:
        bench = Bench("none", store=store)
        for client in ADA, ZOE:
            assert bench.ask(client, ops.Shelve()).ok
        assert refusal(bench, ADA, ops.Resume(3)) == "approval_needed"
        grant(bench)
        assert (state(bench)["match"], bench.match.length, view(bench, ADA)["seat"]) == (3, 12, "red")
        assert (view(bench, ZOE)["seat"], bench.table.prompt.away) == (None, ("blue",))


def test_the_history_the_standings_and_the_exports_are_the_same(data_dir):
    for command in "history", "standings":
        assert json.loads(lumiboard(command, "--json", "--data-dir", data_dir).stdout) == EXPECTED[command]
    for number, export in EXPECTED["exports"].items():
        assert lumiboard("export", number, "--data-dir", data_dir).stdout == export


@pytest.mark.parametrize("name", RECORD_FILES)
def test_nothing_is_lost_with_any_one_file_spoilt(tmp_path, name):
    folder = shutil.copytree(STORED / "killed", tmp_path / "data")
    (folder / name).write_bytes(b"\xa5" * (folder / name).stat().st_size)
    with closing(Store.open(folder)) as store:
        assert Bench("none", store=store).match.actions() == EXPECTED["playing"]["actions"]
    assert json.loads(lumiboard("history", "--json", "--data-dir", folder).stdout) == EXPECTED["history"]


def test_the_backup_gives_back_the_settings_and_the_calibration(tmp_path):
    config_file = tmp_path / "lumiboard.toml"
    done = lumiboard(
        "restore", STORED / "backup.zip", "--data-dir", tmp_path / "data", "--config", config_file
    )
    config = load_config(config_file)
    assert (done.returncode, config.board.id, config.lights.brightness) == (0, "den", 60)
    assert sorted(path.name for path in config.game.files("quartier").values() if path.exists()) == [
        "my-city.csv",
        "my-missions.toml",
    ]
    restored = Calibration.load(tmp_path / "data/calibration.json")
    assert restored.hall and restored == Calibration.load(STORED / "killed/calibration.json")


def test_readings_of_workers_that_came_from_the_box_replay_to_their_end():
    replayed = replay_readings(STORED / "readings-caylus.jsonl.gz")
    assert (replayed["difference"], len(replayed["actions"]), replayed["wrong"]) == (None, 24, [])


def test_the_readings_replay_to_their_end():
    assert replay_readings(STORED / "readings.jsonl.gz") == EXPECTED["readings"]
