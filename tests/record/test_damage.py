"""SD cards rot: what is given back, what is said, and that no number is used twice."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from benchmarks.damage import damage, damage_often, play_folder
from benchmarks.harness.play import lumiboard
from benchmarks.harness.record import full_disk
from controller.commands._spare_calibration import load_calibration
from controller.simulator.bench import Bench
from controller.storage import StorageError, Store, checks
from controller.storage.archive import open_archive
from engine import LumiboardError

FORMAT_1 = Path(__file__).with_name("format-1") / "lumiboard.db"
PAGE = 4096


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return play_folder(tmp_path_factory.mktemp("played") / "data", 0, killed=True)


@pytest.fixture
def folder(played, tmp_path):
    return shutil.copytree(played.folder, tmp_path / "data")


@pytest.fixture
def closed(folder):
    """As a board leaves it when it is stopped properly: with no write-ahead log."""
    Store.open(folder).close()
    return folder


def contents(store):
    stored = [store.archive.match(summary.match) for summary in store.archive.latest(100)]
    return {match.summary.match: (match.summary.status, match.actions) for match in stored}


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def test_seeded_damage_never_stops_a_start_nor_loses_in_silence(tmp_path):
    counts, faults = damage_often(tmp_path, 40, seed=1)
    assert faults == []
    assert counts["One file, no loss"] and counts["Several files, a loss"]


def test_a_sound_folder_left_by_a_kill_opens_with_no_notice(folder, played):
    with closing(Store.open(folder)) as store:
        assert (store.load()[0], contents(store), store.notice) == (played.table, played.matches, "")


@pytest.mark.parametrize(
    "harm",
    [
        lambda folder: overwrite(folder / "lumiboard.db-wal", 200, b"rot"),
        lambda folder: (folder / "lumiboard.db-wal").unlink(),
        lambda folder: (folder / "lumiboard.db").write_bytes(b""),
        lambda folder: (folder / "lumiboard.db").unlink(),
    ],
    ids=["damaged log", "lost log", "emptied", "deleted"],
)
def test_the_spares_give_back_every_action_and_seat(folder, played, harm):
    harm(folder)
    with closing(Store.open(folder)) as store:
        table, _ = store.load()
        assert (contents(store), table.seats) == (played.matches, played.table.seats)
        assert table.seq > played.table.seq
        assert ("Nothing was lost" in store.notice, store.notice_code) == (True, "record_mended")
    assert store.notice in (folder / "damage.txt").read_text()


def test_the_damaged_file_is_kept_as_it_was(closed):
    (closed / "lumiboard.db").write_bytes(noise := Random(0).randbytes(9000))
    with closing(Store.open(closed)) as store:
        assert "damaged-1.db" in store.notice
    assert (closed / "damaged-1.db").read_bytes() == noise


def test_a_changed_action_that_is_still_legal_is_found(closed, played):
    other = "first blue" if played.matches[7][1][0] == "first red" else "first red"
    run_sql(closed / "lumiboard.db", f"UPDATE actions SET action = '{other}' WHERE number = 1")
    with closing(Store.open(closed)) as store:
        assert store.load()[1].actions() == played.matches[7][1]


def test_a_match_lost_from_both_databases_is_named_and_its_number_retired(closed):
    for name in ("lumiboard.db", "last-good.db"):
        run_sql(closed / name, "UPDATE matches SET started = 'rot' WHERE id IN (1, 3, 4, 7)")
    refused = lumiboard("history", "--data-dir", closed)
    assert (refused.returncode, "history --repair" in refused.stderr) == (1, True)
    repaired = lumiboard("history", "--repair", "--json", "--data-dir", closed)
    assert "Lost: matches 1, 3 to 4, 7." in repaired.stderr
    assert [match["match"] for match in json.loads(repaired.stdout)] == [6, 5, 2]
    with closing(Store.open(closed)) as store:
        assert store.next_match_number() == 8


def test_a_match_too_old_for_the_check_at_start_is_mended_when_it_is_read(closed, played, monkeypatch):
    monkeypatch.setattr(checks, "NEWEST_MATCHES", 1)
    run_sql(closed / "lumiboard.db", "UPDATE matches SET actions = 'rot' WHERE id = 1")
    with closing(Store.open(closed)) as store:
        assert store.notice == ""
        assert store.archive.match(1).actions == played.matches[1][1]
        assert "Nothing was lost" in store.notice


def test_readers_do_not_take_an_emptied_database_for_a_new_one(closed):
    (closed / "lumiboard.db").write_bytes(b"")
    with pytest.raises(StorageError, match=r"it is empty.*--repair"), open_archive(closed):
        pass


@pytest.mark.parametrize("page", [0, 3], ids=["the schema", "the root of the matches"])
def test_a_bad_page_loses_no_match_even_with_no_spare(tmp_path, page):
    path = tmp_path / "lumiboard.db"
    path.write_bytes(FORMAT_1.read_bytes())
    overwrite(path, page * PAGE, bytes(PAGE))
    with closing(Store.open(tmp_path)) as store:
        assert [(match.match, match.steps) for match in store.archive.latest(9)[1:]] == [(2, 132), (1, 107)]
        assert (Bench(store=store).public.roll, "damaged-1.db" in store.notice) == (6, True)


@pytest.mark.parametrize("word", [b"players TEXT", b"record TEXT", b"action TEXT"])
def test_a_garbled_column_name_loses_nothing(tmp_path, word):
    (tmp_path / "lumiboard.db").write_bytes(FORMAT_1.read_bytes().replace(word, b"\xe5" + word[1:]))
    with closing(Store.open(tmp_path)) as store:
        assert (len(store.archive.latest(9)), Bench(store=store).public.roll) == (3, 6)


def test_a_damaged_database_of_format_1_starts(tmp_path):
    for seed in range(30):
        (folder := tmp_path / str(seed)).mkdir()
        (folder / "lumiboard.db").write_bytes(FORMAT_1.read_bytes())
        damage(folder, rng := Random(seed), how_many=1)
        with closing(Store.open(folder, repair=rng.random() < 0.5)) as store:
            bench = Bench(store=store)
            bench.press("ok")
            bench.frame()
            if len(store.archive.latest(9)) < 3 and (folder / "damaged-1.db").exists():
                assert "lost" in store.notice.lower().replace("nothing was lost", "")


def test_a_flipped_bit_in_the_format_number_is_not_a_newer_format(closed, played):
    overwrite(closed / "lumiboard.db", 63, bytes([2 | 16]))
    with closing(Store.open(closed)) as store:
        assert contents(store) == played.matches


def test_a_database_put_in_by_hand_is_taken_whole_and_the_last_record_kept(closed, played):
    (closed / "lumiboard.db").write_bytes(FORMAT_1.read_bytes())
    with closing(Store.open(closed)) as store:
        assert (list(contents(store)), store.next_match_number()) == ([3, 2, 1], 8)
    with closing(Store.open(closed / "replaced-1")) as store:
        assert contents(store) == played.matches


@pytest.mark.parametrize("harm", [False, True], ids=["sound", "damaged too"])
def test_a_full_disk_does_not_stop_the_record_from_being_read(folder, played, harm):
    if harm:
        (folder / "lumiboard.db").write_bytes(b"rot")
    with full_disk():
        store = Store.open(folder)
        table, match = store.load()
        with pytest.raises(StorageError, match="Free some space"):
            store.save(table, match)
    with closing(store):
        assert match.actions() == played.matches[7][1]
        store.save(table, match)
    with closing(Store.open(folder)) as store:
        assert (contents(store), store.notice) == (played.matches, "")


def test_a_match_whose_game_is_uninstalled_is_shelved_whole(closed, played, monkeypatch):
    def uninstalled(name):
        raise LumiboardError(f"There is no game {name}.")

    with closing(Store.open(closed)) as store, monkeypatch.context() as patch:
        patch.setattr("controller.model.records.game_type", uninstalled)
        bench = Bench(store=store)
        assert (bench.table.prompt.code, bench.table.record.seq > played.table.seq) == ("lobby", True)
        assert store.notice == "Match 7 cannot go on (There is no game quartier). It is shelved."
        assert contents(store)[7] == ("shelved", played.matches[7][1])
    assert not list(closed.glob("damage*"))


def test_a_damaged_calibration_gives_way_to_the_last_good_one_but_a_newer_one_does_not(tmp_path):
    path, told = tmp_path / "calibration.json", []
    path.write_bytes(sound := FORMAT_1.with_name(path.name).read_bytes())
    calibration = load_calibration(path, told.append)
    path.write_bytes(sound[:3000])
    assert [load_calibration(path, told.append) for _ in range(2)] == [calibration] * 2
    assert (len(told), (tmp_path / "damaged-calibration-1.json").read_bytes()) == (1, sound[:3000])
    path.write_text('{"format": 99}')
    with pytest.raises(LumiboardError, match="upgrade"):
        load_calibration(path, told.append)
