"""SD cards rot: what is given back, what is said, and that no number is used twice."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from benchmarks.damage import LONG, damage_often, play_folder
from benchmarks.harness.play import lumiboard
from benchmarks.harness.record import files_in, full_disk
from controller.backup.spare_calibration import load_calibration
from controller.simulator.bench import Bench
from controller.storage import StorageError, Store, schema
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


def test_a_match_too_old_for_the_check_at_start_comes_from_the_copy_and_is_mended(
    closed, played, monkeypatch
):
    monkeypatch.setattr(schema, "NEWEST_MATCHES", 1)
    oldest = min(number for number, (status, _) in played.matches.items() if status == "finished")
    run_sql(closed / "lumiboard.db", f"UPDATE matches SET actions = 'rot' WHERE id = {oldest}")
    with closing(Store.open(closed)) as store:
        assert store.notice == ""
        assert store.archive.match(oldest).actions == played.matches[oldest][1]
        assert ("is damaged" in store.notice, store.notice_code) == (True, "record_mended")
    with closing(Store.open(closed)) as store:
        assert "Nothing was lost" in store.notice
    (closed / "last-good.db").unlink()
    with closing(Store.open(closed)) as store:
        assert (contents(store), store.notice) == (played.matches, "")


@pytest.mark.parametrize("name", ["last-move", "last-good.db"])
def test_a_missing_spare_is_made_again_and_nothing_else_happens(closed, played, name):
    (closed / name).unlink()
    with closing(Store.open(closed)) as store:
        assert (store.load()[0], store.next_match_number(), store.notice) == (played.table, 8, "")
    (closed / "lumiboard.db").unlink()
    with closing(Store.open(closed)) as store:
        assert (contents(store), "Nothing was lost" in store.notice) == (played.matches, True)


def test_without_last_move_a_board_that_was_cut_off_keeps_its_database_and_its_numbers(folder, played):
    (folder / "last-move").unlink()
    with closing(Store.open(folder)) as store:
        assert (contents(store), store.next_match_number()) == (played.matches, 8)
        assert "damaged" not in store.notice


def test_losing_every_log_and_last_move_together_is_not_silent(folder, played):
    for path in [*folder.glob("*.db-*"), folder / "last-move"]:
        path.unlink()
    with closing(Store.open(folder)) as store:
        assert (store.notice_code, "may be lost" in store.notice) == ("record_incomplete", True)
        assert (store.first_seq() > played.table.seq, store.next_match_number()) == (True, 8)


@pytest.mark.parametrize("name", ["lumiboard.db", "lumiboard.db-wal", "last-good.db", "last-good.db-wal"])
def test_a_match_longer_than_last_move_loses_nothing_with_one_file(tmp_path, name):
    played = play_folder(tmp_path / "data", 2, killed=True, is_last_long=True)
    assert len(played.matches[7][1]) >= LONG
    (played.folder / name).unlink()
    with closing(Store.open(played.folder)) as store:
        assert (contents(store), store.notice_code != "record_incomplete") == (played.matches, True)


def test_readers_do_not_take_an_emptied_database_for_a_new_one(closed):
    (closed / "lumiboard.db").write_bytes(b"")
    with pytest.raises(StorageError, match=r"it is empty.*--repair"), open_archive(closed):
        pass


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: overwrite(path, 0, bytes(PAGE)),
        lambda path: overwrite(path, 3 * PAGE, bytes(PAGE)),
        lambda path: path.write_bytes(path.read_bytes()[: 5 * PAGE]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"players TEXT", b"\xe5layers TEXT")),
        lambda path: run_sql(path, "UPDATE matches SET players = '{' WHERE id = 1"),
        lambda path: run_sql(path, "UPDATE matches SET actions = 'roll' WHERE id = 2"),
        lambda path: run_sql(path, "DELETE FROM matches WHERE id = 3"),
        lambda path: run_sql(path, "DELETE FROM actions WHERE number = 2"),
    ],
    ids=["schema", "page", "cut short", "column", "players", "actions", "match in play", "one action"],
)
def test_a_damaged_database_of_format_1_is_refused_unchanged(tmp_path, harm):
    (path := tmp_path / "lumiboard.db").write_bytes(FORMAT_1.read_bytes())
    harm(path)
    before = files_in(tmp_path)
    with pytest.raises(StorageError, match=r"damaged.*format 1.*Nothing was changed.*Restore a backup"):
        Store.open(tmp_path)
    assert files_in(tmp_path) == before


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
    path.unlink()
    assert (load_calibration(path, told.append), "missing" in told[-1]) == (calibration, True)
    path.write_text('{"format": 99}')
    with pytest.raises(LumiboardError, match="upgrade"):
        load_calibration(path, told.append)
