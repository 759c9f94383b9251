import json
import sqlite3
from contextlib import closing

import pytest

from benchmarks.harness.record import full_disk
from benchmarks.kills import kill_often
from controller.model.position import Position
from controller.storage import StorageError, Store
from controller.storage.archive import open_archive
from controller.table.journal import Chance
from tests.support.tables import SETTLED, published, race, record, rolled


@pytest.fixture
def store(tmp_path):
    with closing(Store.open(tmp_path)) as store:
        yield store


def test_sigkill_loses_no_published_action(tmp_path):
    states, faults = kill_often(tmp_path, 5)
    assert (states > 0, faults) == (True, [])


def test_an_action_is_on_disk_before_it_is_published(tmp_path, store):
    bench = race(bench={"store": store})
    on_disk = []

    class Spy(list):
        def extend(self, messages):
            if any(b'"rolled"' in message.payload for message in messages):
                with open_archive(tmp_path) as archive:
                    on_disk.append(archive.match(1).actions)

    bench.messages = Spy()
    bench.press("ok")
    assert on_disk == [["roll", "die 3"]]


def test_a_state_that_is_sent_at_once_is_already_on_disk(tmp_path, store):
    bench = race(bench={"store": store})
    states = []

    def send(message):
        if message.topic == "state":
            with open_archive(tmp_path) as archive:
                states.append((json.loads(message.payload)["roll"], archive.match(1).actions))

    bench.table.send_at_once(send)
    bench.press("ok")
    assert states == [(3, ["roll", "die 3"])]


def test_a_full_disk_shows_nothing_unsaved_and_play_goes_on_once_there_is_room(store):
    bench = rolled(bench={"store": store})
    with full_disk():
        bench.move("A1", "D1")
        bench.wait(SETTLED)
    assert (record(bench), published(bench, "state")[-1]["pawns"]["red"]) == (["roll"], "A1")
    assert (bench.table.prompt.code, "Free some space" in bench.table.prompt.detail) == ("storage", True)
    bench.wait(10_000)
    assert (record(bench), bench.table.prompt.code) == (["roll", "move D1"], "decide")


def test_two_controllers_cannot_share_a_folder(tmp_path, store):
    with pytest.raises(StorageError, match="Another Lumiboard is using"):
        Store.open(tmp_path)


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "lumiboard.db")) as database:
        database.execute("PRAGMA user_version = 3")
    before = path.read_bytes()
    with pytest.raises(StorageError, match=r"format 3.*Upgrade"):
        Store.open(tmp_path)
    assert path.read_bytes() == before


def test_unseeded_dice_differ_from_table_to_table_and_seeded_ones_repeat():
    position = Position(race().match.play("roll"))

    def rolls(seed):
        return [Chance(seed).outcome(position, number) for number in range(40)]

    assert rolls(1) == rolls(1)
    assert rolls(None) != rolls(None)
