"""What an earlier Lumiboard stored must always open. The files in format-1 are never made again."""

import itertools
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.harness.play import lumiboard
from benchmarks.harness.record import is_killed_at, no_file_over
from controller import requests as ops
from controller.config import load_config
from controller.recognition.sensing import Calibration
from controller.runtime.recording.playback import replay_readings
from controller.simulator.bench import Bench
from controller.storage import Store
from controller.storage.exports import read_export
from engine import LumiboardError
from tests.support.seats import ADA, ZOE, grant, play_on, refusal, state, take_over, view
from tests.support.tables import published

STORED = Path(__file__).with_name("format-1")
RACE = STORED / "quartier.jsonl"


@pytest.fixture
def data_dir(tmp_path):
    shutil.copy(STORED / "lumiboard.db", tmp_path)
    return tmp_path


def test_the_database_resumes_with_its_roll_and_its_seat(data_dir):
    with closing(Store.open(data_dir)) as store:
        bench = Bench(store=store)
        bench.ask("a" * 20, ops.Sync())
    assert (bench.public.roll, published(bench, f"client/{'a' * 20}/view")[-1]["key"]) == (6, "H13")


def test_a_match_that_was_abandoned_goes_on_once_the_table_grants_its_seats(tmp_path):
    shutil.copy(STORED / "abandoned.db", tmp_path / "lumiboard.db")
    with closing(Store.open(tmp_path)) as store:
        bench = Bench("none", store=store)
        assert refusal(bench, ADA, ops.Resume(1)) == "approval_needed"
        grant(bench)
        assert (bench.match.length, view(bench, ADA)["hand"]) == (27, ["large_quarry", "large_sawmill"])
        assert (state(bench)["options"]["rules"], state(bench)["seats"]["green"]["level"]) == (
            "advanced",
            "greedy",
        )
        assert refusal(bench, ZOE, ops.Join(seat="blue", ask=False)) == "seat_taken"
        take_over(bench, ZOE, "blue", "Zoé")
        play_on(bench)
        assert {each["name"] for each in bench.ask(ADA, ops.Standings()).result["caylus"]} == {"Ada", "Zoé"}


def cut_off(data_dir, folder):
    """Copies the database as a power cut leaves it, with its actions in the log alone. Returns them."""
    with closing(sqlite3.connect(data_dir / "lumiboard.db", isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        rows = database.execute("SELECT * FROM actions").fetchall()
        database.executescript("DELETE FROM actions; PRAGMA wal_checkpoint(TRUNCATE)")
        database.executemany("INSERT INTO actions VALUES (?, ?)", rows)
        folder.mkdir()
        for name in ("lumiboard.db", "lumiboard.db-wal"):
            shutil.copy(data_dir / name, folder)
    return [action for _, action in rows]


def test_an_upgrade_that_is_killed_at_any_step_loses_nothing_and_keeps_a_whole_old_file(data_dir):
    for step in itertools.count(1):
        actions = cut_off(data_dir, folder := data_dir / str(step))
        was_killed = is_killed_at(step, folder, "history", "--repair", "--data-dir", folder)
        with closing(Store.open(folder)) as store:
            assert (store.load()[1].actions(), store.notice) == (actions, ""), step
        with closing(sqlite3.connect(shutil.copy(folder / "format-1-1.db", data_dir / f"{step}.db"))) as old:
            assert [action for (action,) in old.execute("SELECT action FROM actions")] == actions
        if not was_killed:
            break
    assert step > 2


def test_an_upgrade_with_no_room_fails_and_leaves_format_1(data_dir):
    before = (data_dir / "lumiboard.db").read_bytes()
    done = lumiboard("history", "--repair", "--data-dir", data_dir, **no_file_over(20_000))
    assert (done.returncode, "Free some space" in done.stderr) == (1, True)
    assert ((data_dir / "lumiboard.db").read_bytes(), list(data_dir.glob("*format*"))) == (before, [])


def test_history_lists_and_export_writes_what_is_finished(data_dir):
    listed = json.loads(lumiboard("history", "--json", "--data-dir", data_dir).stdout)
    assert [(m["match"], m["status"], m["winners"]) for m in listed] == [
        (3, "playing", []),
        (2, "finished", ["red", "blue"]),
        (1, "finished", ["red"]),
    ]
    assert lumiboard("export", 1, "--data-dir", data_dir).stdout == RACE.read_text()
    for command in ("export", "replay"):
        refused = lumiboard(command, 3, "--data-dir", data_dir)
        assert (refused.returncode, refused.stdout) == (1, "")


@pytest.mark.parametrize(("game", "actions"), [("quartier", 107), ("caylus", 132)])
def test_the_exports_replay(game, actions):
    assert f"all {actions} actions are legal" in lumiboard("replay", STORED / f"{game}.jsonl").stdout


def test_the_config_the_calibration_and_the_readings_open():
    assert load_config(STORED / "lumiboard.toml").mqtt.user == "lumiboard"
    assert Calibration.load(STORED / "calibration.json").hall
    replayed = replay_readings(STORED / "readings.jsonl.gz")
    assert (replayed["actions"][-1]["action"], replayed["difference"]) == ("roll", None)


def test_readings_of_moves_that_were_timed_differently_open_and_say_where_they_differ():
    done = lumiboard("readings", STORED / "readings-by-hand.jsonl.gz")
    replayed = json.loads(done.stdout)
    assert replayed["difference"] == {"ms": 23520, "recorded": [], "replayed": ["block 2 I14"]}
    later = [each["action"] for each in replayed["recorded_later"]]
    assert (len(replayed["actions"]), len(later), later[0], later[-1]) == (8, 61, "block 2 I14", "move I9")
    assert done.returncode == 1 and "23,520 ms" in done.stderr


@pytest.mark.parametrize(
    ("line", "text", "cause"),
    [
        (1, '{"kind": "lumiboard-match", "format": 2}', "Upgrade"),
        (1, "[" * 100_000, "line 1"),
        (20, "", "line 21.*lost or repeated"),
        (20, "{oops", "line 20"),
        (108, '{"step": 107, "by": "red", "action": "move A1"}', "line 108.*not allowed"),
        (109, '{"winners": ["blue"]}', "line 109.*another result"),
        (109, "", "line 108.*before the match's result"),
    ],
    ids=range(7),
)
def test_a_bad_export_names_its_line(tmp_path, line, text, cause):
    lines = RACE.read_text().splitlines()
    lines[line - 1] = text
    (tmp_path / "bad").write_text("\n".join(lines))
    with pytest.raises(LumiboardError, match=cause):
        read_export(tmp_path / "bad")


def test_an_export_resaved_on_windows_replays(tmp_path):
    (tmp_path / "saved").write_text(RACE.read_text() + "\n", encoding="utf-16", newline="\r\n")
    assert read_export(tmp_path / "saved").match.length == 107
