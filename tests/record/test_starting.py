"""An unfinished match is shown and goes on, whatever else is wrong at start-up."""

import shutil
from contextlib import closing
from datetime import datetime

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, lumiboard, wait_for
from benchmarks.harness.programs import ROOT
from benchmarks.harness.record import full_disk
from controller import requests as ops
from controller.simulator.bench import Bench
from controller.storage import Store
from tests.support.tables import SETTLED, published, race, record

MAP = ROOT / "engine" / "quartier" / "data" / "map.csv"


def test_on_a_full_disk_the_match_is_shown_and_goes_on_once_there_is_room(tmp_path):
    with closing(Store.open(tmp_path)) as store:
        first = race(bench={"store": store})
        assert first.ask("a" * 20, ops.Join(seat="red")).ok
        first.press("ok")
    with full_disk():
        store = Store.open(tmp_path)
        bench = Bench(store=store)
        bench.wait(5000)
        assert bench.ask("a" * 20, ops.Sync()).ok
    with closing(store):
        state, storage = published(bench, "state")[-1], published(bench, "status")[-1]["storage"]
        assert (state["roll"], state["seq"], bench.table.prompt.code) == (
            3,
            first.table.record.seq,
            "storage",
        )
        assert (storage["ok"], storage["code"]) == (False, "record_unwritable")
        assert published(bench, f"client/{'a' * 20}/view")[-1]["key"] == "N8"
        bench.wait(3000)
        bench.move("A1", "D1")
        bench.wait(SETTLED)
        assert record(bench)[-1] == "move D1"


def test_a_broken_map_stops_only_new_matches(tmp_path):
    city = shutil.copy(MAP, tmp_path / "city.csv")
    with Play(tmp_path, "--players", 2, "--bots", 1, "--pace", 0, "--map", city) as play:
        play.stop()
        city.write_text("rot")
        play.start()
        assert "city.csv" in play.errors
        with Client(play) as red:
            assert red.join("red").act()["ok"] and red.ask("shelve")["ok"]
            refusal = red.ask("start")["error"]
            assert (refusal["code"], "city.csv" in refusal["message"]) == ("bad_setting", True)
            assert red.ask("resume", match=1)["ok"] and red.ask("abandon")["ok"]
            shutil.copy(MAP, city)
            assert red.ask("start")["ok"]
            event = wait_for(
                lambda: [event for event in red.all("event") if event["code"] == "match_started"]
            )[0]
            assert event["match"] == 2
            assert (
                abs(datetime.fromisoformat(event["time"]) - datetime.now().astimezone()).total_seconds() < 60
            )
    city.write_text("rot")
    assert lumiboard("play", "--map", city, "--data-dir", tmp_path / "new").returncode == 1
