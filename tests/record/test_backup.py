import shutil
import zipfile
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from benchmarks.harness.play import lumiboard
from benchmarks.harness.programs import ROOT
from controller.config import load_config
from controller.simulator.bench import Bench
from controller.storage import Store, backups
from controller.storage.backups import read_backup
from engine import LumiboardError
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
    assert backups.read_record(tmp_path).snapshot.actions == ["roll", "die 3"]
