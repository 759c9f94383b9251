import errno
import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

import psutil
import pytest
from msgspec.structs import replace
from typer import Typer
from typer.testing import CliRunner

from benchmarks.harness.play import lumiboard
from benchmarks.harness.record import full_disk
from benchmarks.kills import kill_often
from benchmarks.record import fill, long_match, table_for
from controller.commands import backup, matches, stored_matches
from controller.model.position import Position
from controller.storage import StorageError, Store, schema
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


def test_a_read_only_folder_is_shown_and_is_locked_once_it_can_be_written(tmp_path, monkeypatch):
    with closing(Store.open(tmp_path)) as store:
        rolled(bench={"store": store})

    def open_on_a_worn_card(path, flags, *others, real=os.open, **options):
        if flags & (os.O_RDWR | os.O_WRONLY):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), path)
        return real(path, flags, *others, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", open_on_a_worn_card)
        store = Store.open(tmp_path)
        table, match = store.load()
        with pytest.raises(StorageError, match="Read-only"):
            store.save(table, match)
    with closing(store):
        assert match.actions() == ["roll", "die 3"]
        store.save(table, match)
        with pytest.raises(StorageError, match="Another Lumiboard is using"):
            Store.open(tmp_path)


def test_the_running_checksum_is_the_stored_one_through_every_length_and_undo():
    rng, running, plain = Random(0), schema.ActionList(), []
    for added in [*[1] * 40, 65_450, *[1] * 300]:
        kept = max(0, len(plain) - (rng.random() < 0.2) * rng.randint(1, 2))
        plain[kept:] = new = ["é" * rng.randrange(40) for _ in range(added)]
        running.replace_end(kept, new)
        assert running.checksum() == schema.checksum(plain)
    assert len(plain) > 1 << 16


def test_an_action_writes_no_more_in_a_long_match_than_in_a_short_one(store):
    steps = long_match(4064).since(None)
    table = table_for(steps[0], 1)

    def bytes_written(start):
        # The actions that were skipped must first have passed through both databases' logs.
        for step in steps[start - 150 : start]:
            store.save(replace(table, seq=step.length), step)
        before = psutil.Process().io_counters().write_chars
        for step in steps[start : start + 64]:
            store.save(replace(table, seq=step.length), step)
        return psutil.Process().io_counters().write_chars - before

    short = bytes_written(200)
    assert bytes_written(4000) < 1.5 * short


@pytest.mark.parametrize("on_disk", [False, True], ids=["in memory", "on disk"])
def test_other_threads_read_whole_matches_during_saves_and_are_refused_after_closing(store, on_disk):
    store = store if on_disk else Store.in_memory()
    match = long_match(300)
    table, actions = table_for(match, 1), match.actions()
    store.save(table, match.since(None)[0])

    def read_until_closed():
        lengths = set()
        with pytest.raises(StorageError, match="closed"):
            while stored := store.archive.match(1):
                assert stored.actions == actions[: stored.summary.steps]
                lengths.add(stored.summary.steps)
        return lengths

    with ThreadPoolExecutor(2) as pool, closing(store):
        readers = [pool.submit(read_until_closed) for _ in range(2)]
        for step in match.since(None):
            store.save(replace(table, seq=step.length), step)
    assert len(set().union(*(reader.result() for reader in readers))) > 1


def test_the_shelf_and_the_history_version_follow_the_saves(tmp_path):
    fill(tmp_path, 2)
    match = long_match(20)
    with closing(Store.open(tmp_path)) as store:
        _, finished = store.load()
        for number in (3, 4, 5, 3):
            store.save(table_for(match, number), match, shelve=True)
        assert ([each.match for each in store.shelved], list(store.shelved_tables)) == ([5, 4], [4, 5])
        assert [each.match for each in store.archive.ended(9)] == [2, 1]
        version = store.history_version
        store.save(table_for(finished, 6), finished)
        assert [(each.match, each.status) for each in store.archive.ended(2)] == [
            (6, "finished"),
            (3, "abandoned"),
        ]
        assert [each.match for each in store.archive.ended(9, before=3)] == [2, 1]
        assert store.history_version != version
        shelved = store.shelved
    with closing(Store.open(tmp_path)) as store:
        assert store.shelved == shelved


def test_the_history_reads_no_more_matches_than_it_lists(tmp_path):
    fill(tmp_path, 1)
    match = long_match(20)
    with closing(Store.open(tmp_path)) as store:
        for number in (2, 3, 4, 5):
            store.save(table_for(match, number), match)
        with closing(sqlite3.connect(tmp_path / "lumiboard.db")) as database, database:
            database.execute("DELETE FROM matches WHERE id < 3")
        assert ([each.match for each in store.archive.ended(2)], store.notice) == ([4, 3], "")


@pytest.mark.parametrize(
    ("command", "arguments", "said"),
    [
        (matches.history, ["--json"], '"match":1'),
        (matches.history, ["--repair"], "The record is sound"),
        (matches.standings, [], "Ben"),
        (matches.export_match, ["-o", "match.jsonl"], ""),
        (matches.replay, ["1", "--quiet"], "actions are legal"),
        (backup.command, ["board.zip"], "holds 1 match"),
    ],
    ids=["history", "repair", "standings", "export", "replay", "backup"],
)
def test_on_a_board_every_command_finds_the_services_record(tmp_path, monkeypatch, command, arguments, said):
    fill(tmp_path / "data", 1)
    (config_file := tmp_path / "lumiboard.toml").write_text('[board]\ndata_dir = "data"\n')
    monkeypatch.setattr(stored_matches, "DEFAULT_CONFIG", config_file)
    monkeypatch.chdir(tmp_path)
    (app := Typer()).command()(command)
    done = CliRunner().invoke(app, arguments)
    assert (done.exit_code, said in done.output) == (0, True)


def test_a_repair_that_finds_no_record_fails(tmp_path):
    done = lumiboard("history", "--repair", "--data-dir", tmp_path / "typo")
    assert (done.returncode, "no record" in done.stderr, (tmp_path / "typo").exists()) == (1, True, False)


def test_unseeded_dice_differ_from_table_to_table_and_seeded_ones_repeat():
    position = Position(race().match.play("roll"))

    def rolls(seed):
        return [Chance(seed).outcome(position, number) for number in range(40)]

    assert rolls(1) == rolls(1)
    assert rolls(None) != rolls(None)
