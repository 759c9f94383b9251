"""An upgrade leaves one whole version, and all that the board's owner has."""

import errno
import itertools
import os
import pwd
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest

from benchmarks.harness.mqtt import run_install_script
from benchmarks.harness.programs import ROOT
from controller.commands.installing import system, versions
from controller.commands.installing.system import Changes, InstallError
from controller.config import load_config
from controller.storage.store import Store
from engine import LumiboardError
from tests.service.scratch_pi import ScratchPi

RECORDS = ROOT / "tests/record"


def first_release(folder):
    """Its program is a folder, its config has no [owner], and its record has format 1."""
    pi = ScratchPi(folder)
    pi.write("/opt/lumiboard/bin/lumiboard", "old")
    pi.write("/etc/systemd/system/lumiboard.service", "old")
    pi.write("/etc/lumiboard/mqtt-password", "secret\n")
    shutil.copy(RECORDS / "format-1/lumiboard.toml", pi.config)
    for name in ("lumiboard.db", "calibration.json"):
        shutil.copy(RECORDS / "format-1" / name, pi.path("/var/lib/lumiboard"))
    return pi


def kept_files(pi):
    """Leaves out what may be added: a certificate, and the files through which SQLite's readers share."""
    return {
        name: content for name, content in pi.files().items() if not re.search(r"(\.pem|-shm|-wal)$", name)
    }


@pytest.fixture
def pi(tmp_path):
    return first_release(tmp_path)


def test_the_first_release_gets_the_owners_page_and_its_record_is_not_touched(pi):
    config, record = pi.config.read_text(), pi.path("/var/lib/lumiboard/lumiboard.db").read_bytes()
    told = pi.install()
    assert pi.config.read_text() == f'{config}\n[owner]\npassword_file = "owner-password"\n'
    assert f"The password is {pi.path('/etc/lumiboard/owner-password').read_text()}" in told
    assert pi.path("/var/lib/lumiboard/lumiboard.db").read_bytes() == record
    assert (pi.version, os.listdir(pi.path("/opt/lumiboard-versions"))) == ("new", ["1"])


def test_the_record_is_checked_while_a_board_has_it_open(pi):
    with closing(Store.open(pi.path("/var/lib/lumiboard"))):
        pi.install()
    assert pi.version == "new"


def test_damage_that_the_board_can_mend_does_not_stop_an_upgrade(pi):
    Store.open(pi.path("/var/lib/lumiboard")).close()
    pi.write("/var/lib/lumiboard/lumiboard.db", "damaged")
    pi.install()
    assert (pi.version, pi.path("/var/lib/lumiboard/lumiboard.db").read_text()) == ("new", "damaged")


def newer_record(pi):
    with closing(sqlite3.connect(pi.path("/var/lib/lumiboard/lumiboard.db"))) as database:
        database.execute("PRAGMA user_version = 3")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (newer_record, "format 3"),
        (lambda pi: pi.write("/var/lib/lumiboard/calibration.json", '{"format": 99}'), "format 99"),
        (lambda pi: pi.config.write_text("[web]\ntls = maybe"), "line 2"),
        (lambda pi: pi.config.write_text('[web]\ncert_file = "gone.pem"'), "gone.pem"),
        (lambda pi: pi.config.write_text('[game]\nmap = "gone.txt"'), "gone.txt"),
    ],
)
def test_what_the_new_version_cannot_read_leaves_the_old_one_running(pi, spoil, cause):
    spoil(pi)
    before = kept_files(pi)
    with pytest.raises(LumiboardError, match=cause):
        pi.install()
    assert (pi.version, kept_files(pi)) == ("old", before)
    assert not any("lumiboard" in command for command in pi.commands)


def test_the_script_deletes_a_version_that_was_refused(pi):
    newer_record(pi)
    assert re.search(r"(?s)format 3.*is as it was", run_install_script(pi.root, status=1))
    assert (pi.version, os.listdir(pi.path("/opt/lumiboard-versions"))) == ("old", [])


def failing_at(number, function, error):
    calls = itertools.count()

    def call(*arguments, **options):
        if next(calls) == number:
            raise error
        return function(*arguments, **options)

    return call


def test_a_disk_that_is_full_at_any_file_leaves_the_old_version_with_all_its_files(pi):
    before, full = kept_files(pi), OSError(errno.ENOSPC, "No space left")
    for number in itertools.count():
        try:
            with mock.patch.object(system, "open", failing_at(number, open, full), create=True):
                pi.install()
            break
        except InstallError as error:
            assert ("No space left" in str(error), pi.version, kept_files(pi)) == (True, "old", before)
    assert (number > 20, pi.version, pi.has_failed) == (True, "new", False)


def test_a_kill_at_any_rename_leaves_a_board_that_starts_and_the_next_run_finishes(tmp_path):
    for number in itertools.count():
        pi = first_release(tmp_path / str(number))
        try:
            with (
                mock.patch.object(Path, "replace", failing_at(number, Path.replace, KeyboardInterrupt)),
                mock.patch.object(Changes, "__exit__", return_value=None),
            ):
                pi.install()
            break
        except KeyboardInterrupt:
            pass
        password_file = load_config(pi.config).owner.password_file
        assert pi.version in ("old", "new")
        assert not password_file or (pi.version == "new" and Path(password_file).exists())
        assert "core_freq" not in pi.boot.read_text() or pi.path("/run/lumiboard-needs-reboot").exists()
        for conf in pi.path("/etc/mosquitto/conf.d").glob("*.conf"):
            assert all(pi.path(name).exists() for name in re.findall(r"file (/\S+)", conf.read_text()))
        pi.install()
        assert [name for name in pi.files() if name.endswith(".installing")] == []
    assert number > 20


def test_the_service_is_started_again_even_if_a_later_step_fails(pi):
    with mock.patch("controller.commands.installing.pico.flash", side_effect=OSError("Input/output error")):
        told = pi.install()
    assert pi.commands[-1] == "systemctl restart --no-block lumiboard"
    assert all(words in told for words in ("Input/output error", "not every step worked", "The password is"))


def test_with_no_network_manager_only_a_hotspot_that_was_asked_for_is_an_error(pi):
    pi.failing = ("systemctl is-active", "nmcli")
    with pytest.raises(InstallError, match="needs NetworkManager"):
        pi.install(hotspot=True)
    assert "No hotspot was set up" in pi.install()
    assert (pi.has_failed, [name for name in pi.files() if "hotspot" in name]) == (False, [])


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ('[web]\nhost = "192.0.2.7"\nhttps_port = 9443', "https://192.0.2.7:9443/owner"),
        (
            '[web]\nhost = "0.0.0.0"\ntls = false\nport = 81',
            "only on the Pi itself, at http://localhost:81/owner",
        ),
        ("[owner]", "The owner's page is off"),
    ],
)
def test_the_last_words_follow_the_config(pi, config, words):
    pi.config.write_text(config)
    assert words in pi.install()


def test_the_settings_are_opened_with_their_owners_rights_and_not_roots(tmp_path):
    # This imports what is imported late, which another user may not be able to read.
    first_release(tmp_path).install()
    user = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else os.geteuid()
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        pi = first_release(Path(folder))
        for path in [*pi.root.glob("etc/lumiboard/**/*"), *pi.root.glob("var/lib/lumiboard/*")]:
            os.chown(path, user, -1)
            os.chown(path.parent, user, -1)
        pi.install()
        assert {path.stat().st_uid for path in pi.config.parent.iterdir()} == {user}
        (closed := pi.write("/closed", "for root alone")).chmod(0)
        (link := pi.path("/etc/lumiboard/mqtt-password")).unlink()
        link.symlink_to(closed)
        with pytest.raises(LumiboardError, match="mqtt-password"):
            pi.install()


def add_plug_in(site, tag="py3-none-any"):
    """Lays a package out as pip does."""
    files = {
        "dice/__init__.py": "def main(): print('six')",
        "../../../bin/dice": "#!/gone/python",
        "../../../share/dice.txt": "faces",
        "dice-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: dice\nVersion: 1\n",
        "dice-1.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        "dice-1.dist-info/entry_points.txt": "[console_scripts]\ndice = dice:main\n",
        "dice-1.dist-info/direct_url.json": '{"url": "file:///home/pi/dice", "dir_info": {}}',
        "dice-1.dist-info/REQUESTED": "",
    }
    files["dice-1.dist-info/RECORD"] = "".join(f"{name},,\n" for name in [*files, "dice-1.dist-info/RECORD"])
    files["unasked-1.dist-info/METADATA"] = "Name: unasked\nVersion: 1\n"
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)


def test_a_plug_in_outlives_its_folder_and_the_python_that_it_was_installed_for(pi):
    add_plug_in(pi.path("/opt/lumiboard/lib/python3.9/site-packages"))
    real = f'exec "{sys.executable}" -m pip --python "$(dirname "$0")/python" "$@" --no-index --no-deps'
    run_install_script(pi.root, pip=f'case "$*" in *.whl) {real} ;; esac')
    assert subprocess.check_output([pi.path("/opt/lumiboard/bin/dice")], text=True) == "six\n"
    assert pi.path("/opt/lumiboard/share/dice.txt").read_text() == "faces"
    (site,) = pi.path(versions.LINK).glob("lib/*/site-packages")
    assert "/home/pi/dice" in (site / "dice-1.dist-info/direct_url.json").read_text()
    assert (site / "dice-1.dist-info/RECORD").read_text().count("REQUESTED") == 1
    assert not list(site.glob("unasked*"))


def test_a_compiled_plug_in_is_built_again_and_one_that_fails_stops_the_upgrade(pi):
    add_plug_in(pi.path("/opt/lumiboard/lib/python3.9/site-packages"), "cp39-cp39-linux_aarch64")
    printed = run_install_script(pi.root, status=1, pip='case "$*" in *dice*) echo "$*"; exit 1 ;; esac')
    assert re.search(r"lumiboard==\S+ dice @ file:///home/pi/dice\npip could not add dice", printed)
    assert pi.version == "old"
