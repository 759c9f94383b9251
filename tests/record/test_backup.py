import itertools
import json
import shutil
import zipfile
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from benchmarks.harness.play import lumiboard
from benchmarks.harness.programs import ROOT
from benchmarks.harness.record import files_in, full_disk, is_killed_at, no_file_over
from controller.config import load_config
from controller.simulator.bench import Bench
from controller.storage import Store, backups
from controller.storage.backups import open_backup
from engine import LumiboardError
from tests.support.certificates import make_certificate
from tests.support.tables import SETTLED, rolled

STORED = Path(__file__).with_name("format-1")
MAP = ROOT / "engine" / "quartier" / "data" / "map.csv"


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """Made while a board holds the folder, which is then thrown away."""
    old = tmp_path_factory.mktemp("old")
    (data := old / "data").mkdir()
    (home := old / "etc").mkdir()
    for name in ("lumiboard.db", "calibration.json"):
        shutil.copy(STORED / name, data)
    shutil.copy(MAP, home / "ma ville.csv")
    shutil.copy(MAP.with_name("box.toml"), old)
    (home / "secret").write_text("old password")
    (home / "board.toml").write_text(
        f'# Mine\n[board]\ndata_dir = "{data}"\n[game]\nmap = "ma ville.csv"\n'
        'box = "../box.toml"  # More ladders\n[mqtt]\npassword_file = "secret"\n'
    )
    file = tmp_path_factory.mktemp("usb") / "board.zip"
    with closing(Store.open(data)):
        assert "3 matches" in lumiboard("backup", file, "--config", home / "board.toml").stdout
    shutil.rmtree(old)
    return file


def read_backup(path):
    with open_backup(path) as backup:
        matches = list(map(backup.record.read_match, backup.record.snapshot.tally.numbers()))
        return (
            backup.record.snapshot,
            matches,
            {name: file.read_bytes() for name, file in backup.files.items()},
        )


def repacked(backup, path, members):
    """Returns a copy of a backup in which some members have other contents."""
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, members.get(name, old.read(name)))
    return path


def count_matches(*where):
    return len(json.loads(lumiboard("history", "--json", *where).stdout))


def board_with_one_match(home):
    """Makes a board whose config, map and calibration all differ from the backup's. Returns its config."""
    with closing(Store.open(home / "data")) as store:
        rolled(bench={"store": store})
    (home / "data" / "calibration.json").write_text('{"format": 1}')
    (home / "ma ville.csv").write_bytes(MAP.read_bytes() + b"\n")
    (home / "board.toml").write_text('[board]\ndata_dir = "data"\n[game]\nmap = "ma ville.csv"\n')
    return home / "board.toml"


def test_a_new_card_gets_the_matches_the_calibration_the_settings_and_the_game_files(backup, tmp_path):
    data, config_file = tmp_path / "data", tmp_path / "etc" / "board.toml"
    assert lumiboard("restore", backup, "--data-dir", data, "--config", config_file).returncode == 0
    config = load_config(config_file)
    files = config.game.files("quartier")
    assert (config.board.folder, files["map"].read_bytes()) == (data, MAP.read_bytes())
    assert files["box"].parent == config_file.parent, "no file is written outside the config's folder"
    assert ("# Mine" in config_file.read_text(), "# More ladders" in config_file.read_text()) == (True, True)
    assert config.board.calibration_file.read_bytes() == (STORED / "calibration.json").read_bytes()
    assert [path.stat().st_mode & 0o77 for path in (backup, config_file.with_name("secret"))] == [0, 0]
    assert lumiboard("export", 1, "--data-dir", data).stdout == (STORED / "quartier.jsonl").read_text()
    with closing(Store.open(data)) as store:
        bench = Bench(store=store)
        assert (bench.public.roll, bench.table.record.seats["red"].client, store.notice) == (6, "a" * 20, "")


def test_a_restore_keeps_what_was_there_and_lets_a_board_play_on(backup, tmp_path):
    data, config_file = tmp_path / "data", tmp_path / "board.toml"
    config_file.write_text(present := '[board]\ndata_dir = "data"')
    (tmp_path / "secret").write_text("new password")
    with closing(Store.open(data)) as store:
        bench = rolled(bench={"store": store})
        assert "Restart it" in lumiboard("restore", backup, "--config", config_file).stdout
        bench.move("A1", "D1")
        bench.wait(SETTLED)
    with closing(Store.open(data)) as store:
        assert (store.load()[0].match, store.first_seq() > bench.table.record.seq) == (3, True)
        assert "replaced-1" in store.notice
    with closing(Store.open(data / "replaced-1")) as store:
        assert (store.load()[1].actions()[-1], store.notice) == ("move D1", "")
    assert (tmp_path / "board.toml.before-restore-1").read_text() == present
    assert (tmp_path / "secret").read_text() == "new password"


def test_a_backup_overwrites_nothing_and_a_bad_file_changes_nothing(backup, tmp_path):
    before = backup.read_bytes()
    assert "exists already" in lumiboard("backup", backup, "--data-dir", STORED).stderr
    assert backup.read_bytes() == before
    (tmp_path / "half").write_bytes(before[: len(before) // 2])
    refused = lumiboard("restore", tmp_path / "half", "--data-dir", tmp_path / "data")
    assert (refused.returncode, "cut short" in refused.stderr) == (1, True)
    assert not (tmp_path / "data").exists()


def test_a_backup_with_a_flipped_bit_is_refused_or_reads_the_same(backup, tmp_path):
    whole, rng, refused = read_backup(backup), Random(0), 0
    for case in range(200):
        data = bytearray(backup.read_bytes())
        data[rng.randrange(-500 if case % 2 else -len(data), 0)] ^= 1 << rng.randrange(8)
        (tmp_path / "bad").write_bytes(data)
        try:
            assert read_backup(tmp_path / "bad") == whole
        except LumiboardError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"holiday.jpg": ""}, "not a Lumiboard backup"),
        ({"lumiboard-backup.json": '{"format": 2}'}, "Upgrade"),
        ({"lumiboard-backup.json": '{"format": 1}', "lumiboard.db": "rot"}, "damaged"),
        ({"lumiboard-backup.json": '{"format": 1}', "lumiboard.db": "0" * 2**21}, "too large.*1 MiB"),
    ],
)
def test_a_wrong_or_oversized_file_is_named_as_such(tmp_path, monkeypatch, members, cause):
    monkeypatch.setattr(backups, "MAX_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "bad", "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    with pytest.raises(LumiboardError, match=cause):
        read_backup(tmp_path / "bad")


def test_a_damaged_record_is_backed_up_from_its_spares(tmp_path):
    with closing(Store.open(tmp_path)) as store:
        rolled(bench={"store": store})
    (tmp_path / "lumiboard.db").write_bytes(b"")
    assert "Nothing was lost" in lumiboard("backup", tmp_path / "b.zip", "--data-dir", tmp_path).stderr
    assert read_backup(tmp_path / "b.zip")[0].actions == ["roll", "die 3"]


def test_a_restore_that_is_killed_at_any_step_happens_whole_or_not_at_all(backup, tmp_path):
    board_with_one_match(tmp_path / "before")
    outcomes = set()
    for step in itertools.count(1):
        home = shutil.copytree(tmp_path / "before", tmp_path / str(step))
        if not is_killed_at(step, home, "restore", backup, "--config", home / "board.toml"):
            break
        has_new_config = "# Mine" in (home / "board.toml").read_text()
        with closing(Store.open(home / "data")) as store:
            is_new = [
                len(store.archive.latest(9)) == 3,
                (home / "ma ville.csv").read_bytes() == MAP.read_bytes(),
                (home / "data/calibration.json").read_bytes() == (STORED / "calibration.json").read_bytes(),
            ]
            assert (is_new, store.notice_code in ("", "record_replaced")) == ([has_new_config] * 3, True), (
                step
            )
        with closing(Store.open(home / "data" / ("replaced-1" if has_new_config else ""))) as store:
            assert (store.load()[1].actions(), store.notice) == (["roll", "die 3"], ""), step
        outcomes.add(has_new_config)
    assert outcomes == {False, True}


@pytest.mark.parametrize("obstacle", ["no room to unpack", "a folder in the way of its last file"])
def test_a_restore_that_fails_says_why_and_changes_nothing(backup, tmp_path, obstacle):
    config_file = board_with_one_match(tmp_path)
    (tmp_path / "box-box.toml").mkdir()
    before, options = files_in(tmp_path), no_file_over(9000) if "room" in obstacle else {}
    done = lumiboard("restore", backup, "--config", config_file, **options)
    assert (done.returncode, "Nothing was changed" in done.stderr, "damaged" in done.stderr) == (
        1,
        True,
        False,
    )
    assert files_in(tmp_path) == before


def test_a_restore_that_waits_on_a_full_disk_is_shown_and_then_taken_in(backup, tmp_path):
    with closing(Store.open(tmp_path)) as store:
        rolled(bench={"store": store})
        assert lumiboard("restore", backup, "--data-dir", tmp_path).returncode == 0
    for _ in range(2):
        with full_disk():
            store = Store.open(tmp_path)
            table, match = store.load()
            store.close()
        assert (table.match, match.length > 2, list(tmp_path.glob("replac*"))) == (3, True, [])
    assert count_matches("--data-dir", tmp_path) == 3
    assert [path.name for path in tmp_path.glob("replac*")] == ["replaced-1"]


def test_a_waiting_restore_that_is_damaged_leaves_the_board_its_own_record(backup, tmp_path):
    with closing(Store.open(tmp_path)) as store:
        rolled(bench={"store": store})
        lumiboard("restore", backup, "--data-dir", tmp_path)
    (tmp_path / "restored" / "lumiboard.db").write_bytes(b"rot")
    with closing(Store.open(tmp_path)) as store:
        assert (store.load()[1].actions(), "Restore the backup again" in store.notice) == (
            ["roll", "die 3"],
            True,
        )


@pytest.mark.parametrize("login", ['password = "fig"', 'broker = "mqtt://den:fig@localhost"'])
def test_a_password_is_restored_privately_and_the_config_leads_to_the_matches(backup, tmp_path, login):
    (config_file := board_with_one_match(tmp_path)).chmod(0o644)
    file = repacked(backup, tmp_path / "b.zip", {"lumiboard.toml": f"[mqtt]\n{login}\n"})
    assert lumiboard("restore", file, "--config", config_file).returncode == 0
    assert (login in config_file.read_text(), config_file.stat().st_mode & 0o77) == (True, 0)
    assert count_matches("--config", config_file) == 3


@pytest.mark.parametrize("form", ["folder", "its parent", "zip", "zip of the folder", "garbled names"])
def test_a_backup_that_was_unpacked_or_packed_again_reads_the_same(backup, tmp_path, form):
    shutil.unpack_archive(backup, inner := tmp_path / "downloads" / "board")
    (inner / "game/map/.DS_Store").write_text("x")
    if form == "garbled names":
        (inner / "game/map/ma ville.csv").rename(inner / "game/map/ma├⌐ville.csv")
    given = inner if form in ("folder", "zip") else inner.parent
    if "zip" in form:
        given = Path(shutil.make_archive(tmp_path / "again", "zip", given))
    assert read_backup(given) == read_backup(backup)


def test_an_unreadable_config_and_calibration_are_given_back_beside_those_in_use(backup, tmp_path):
    config_file = board_with_one_match(tmp_path)
    in_use = [config_file, tmp_path / "ma ville.csv", tmp_path / "data/calibration.json"]
    before, broken = [path.read_bytes() for path in in_use], "[board]\nid = den’s\n".encode()
    file = repacked(backup, tmp_path / "b.zip", {"lumiboard.toml": broken, "calibration.json": b""})
    done = lumiboard("restore", file, "--config", config_file)
    assert (done.returncode, "line 2" in done.stderr, "calibration cannot be read" in done.stderr) == (
        0,
        True,
        True,
    )
    assert [path.read_bytes() for path in in_use] == before
    assert (tmp_path / "from-backup/board.toml").read_bytes() == broken
    assert (tmp_path / "from-backup/ma ville.csv").read_bytes() == MAP.read_bytes()
    assert count_matches("--config", config_file) == 3


def test_a_backup_names_each_file_that_cannot_be_read_and_prefers_a_sound_spare(tmp_path):
    config_file, data = board_with_one_match(tmp_path), tmp_path / "data"
    shutil.copy(STORED / "calibration.json", data / "last-good-calibration.json")
    (data / "calibration.json").write_bytes(b"")
    (tmp_path / "ma ville.csv").write_bytes(bytes(500))
    told = lumiboard("backup", tmp_path / "a.zip", "--config", config_file).stderr
    assert ("spare copy" in told, "ma ville.csv" in told) == (True, True)
    assert (
        read_backup(tmp_path / "a.zip")[2]["calibration.json"] == (STORED / "calibration.json").read_bytes()
    )
    assert "ma ville.csv" in lumiboard("restore", tmp_path / "a.zip", "--data-dir", tmp_path / "new").stderr
    config_file.write_text("[board")
    done = lumiboard("backup", tmp_path / "b.zip", "--config", config_file, "--data-dir", data)
    _, matches, files = read_backup(tmp_path / "b.zip")
    assert ("copied as it is" in done.stderr, len(matches), files["lumiboard.toml"]) == (True, 1, b"[board")


@pytest.mark.parametrize("command", [("backup",), ("export", "-o")], ids=["backup", "export"])
def test_a_killed_or_failed_command_leaves_nothing_under_its_name(tmp_path, command):
    shutil.copy(STORED / "lumiboard.db", tmp_path)
    (out := tmp_path / "out").mkdir()
    arguments = (*command, out / "file", "--data-dir", tmp_path)
    assert (lumiboard(*arguments, **no_file_over(4000)).returncode, files_in(out)) == (1, {})
    assert (is_killed_at(1, out, *arguments), (out / "file").exists()) == (True, False)
    assert (lumiboard(*arguments).returncode, list(files_in(out))) == (0, [out / "file"])


def test_the_owners_certificate_comes_back_with_its_key_private(tmp_path):
    (old := tmp_path / "old").mkdir()
    certificate, key = make_certificate(old)
    (old / "board.toml").write_text('[web]\ncert_file = "own.crt"\nkey_file = "own.key"')
    options = "--data-dir", old / "data", "--config", old / "board.toml"
    assert lumiboard("backup", tmp_path / "board.zip", *options).returncode == 0
    assert lumiboard("restore", tmp_path / "board.zip", "--data-dir", tmp_path / "new").returncode == 0
    restored = [tmp_path / "new/settings" / path.name for path in (certificate, key)]
    assert [path.read_text() for path in restored] == [certificate.read_text(), key.read_text()]
    assert restored[1].stat().st_mode & 0o777 == 0o600
