import configparser
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from benchmarks.harness.mqtt import run_install_script
from benchmarks.harness.programs import ROOT, program
from controller.config import load_config
from tests.support.certificates import make_certificate

SYSTEMD = ROOT / "systemd"


@pytest.fixture
def unit(tmp_path):
    """`verify` wants the program to exist."""
    text = (SYSTEMD / "lumiboard.service").read_text().replace("/opt/lumiboard/bin/lumiboard", sys.executable)
    (tmp_path / "lumiboard.service").write_text(text)
    return tmp_path / "lumiboard.service"


def analyse(*arguments):
    return subprocess.run(
        [program("systemd-analyze"), *arguments], capture_output=True, check=False
    ).returncode


def test_the_unit_and_its_drop_in_verify_and_a_misspelt_key_would_not(unit):
    text = unit.read_text()
    for more, status in (("", 0), ((SYSTEMD / "leds-as-root.conf").read_text(), 0), ("[Service]\nUsr=x", 1)):
        unit.write_text(f"{text}\n{more}\n")
        assert analyse("verify", "--recursive-errors=no", unit) == status


def test_the_unit_waits_for_nothing_that_may_wait_for_a_network(unit):
    assert not re.search(r"(?m)^(After|Requires|Requisite|BindsTo)=", unit.read_text())


def test_the_hotspots_units_verify(tmp_path):
    script = "/usr/local/lib/lumiboard/hotspot-fall-back"
    assert script in (SYSTEMD / "install.sh").read_text()
    units = [tmp_path / f"lumiboard-hotspot.{kind}" for kind in ("service", "timer")]
    for path in units:
        path.write_text((SYSTEMD / "hotspot" / path.name).read_text().replace(script, sys.executable))
    assert analyse("verify", "--recursive-errors=no", *units) == 0


@pytest.fixture
def install(tmp_path):
    """Runs the script on tmp_path, where pip does nothing. Returns what it printed."""
    program("mosquitto_passwd")
    pip = tmp_path / "opt/lumiboard/bin/pip"
    pip.parent.mkdir(parents=True)
    pip.symlink_to(shutil.which("true"))
    command = [SYSTEMD / "install.sh", "--root", tmp_path, "--package", "nothing"]
    return lambda *options: subprocess.check_output([*command, *options], text=True)


def test_the_acl_becomes_mosquittos_alone_even_over_an_older_installation(tmp_path, install):
    acl = tmp_path / "etc/mosquitto/lumiboard.acl"
    acl.parent.mkdir(parents=True)
    acl.touch(0o644)
    assert re.search(r"(?s)chown mosquitto: [^\n]*lumiboard\.acl\n.*restart mosquitto", install())
    assert acl.stat().st_mode & 0o777 == 0o600


def test_mosquitto_gets_the_certificate_and_the_id_that_the_config_asks_for(tmp_path):
    etc, config = tmp_path / "etc/mosquitto", tmp_path / "etc/lumiboard/lumiboard.toml"
    assert "chown mosquitto: /etc/mosquitto/lumiboard.pem" in run_install_script(tmp_path)
    pem, own = etc / "lumiboard.pem", (tmp_path / "var/lib/lumiboard/certificate.pem").read_text()
    assert (pem.read_text().startswith(own), pem.stat().st_mode & 0o777) == (True, 0o600)

    certificate, _ = make_certificate(config.parent)
    config.write_text(
        '[board]\nid = "attic"\ndata_dir = "data"\n[web]\ncert_file = "own.crt"\nkey_file = "own.key"'
    )
    run_install_script(tmp_path)
    rules = (etc / "lumiboard_tls.acl").read_text()
    assert pem.read_text().startswith(certificate.read_text())
    assert "attic/client/%c/request" in rules and "/table/" not in rules + (etc / "lumiboard.acl").read_text()

    run_install_script(tmp_path, "--uninstall")
    assert [path.name for path in etc.rglob("*")] == ["conf.d"]


def test_with_a_config_that_cannot_be_read_mosquitto_carries_no_seat(tmp_path):
    run_install_script(tmp_path)
    (tmp_path / "etc/lumiboard/lumiboard.toml").write_text("[web]\ntls = maybe")
    printed = run_install_script(tmp_path)
    assert "line 2" in printed and "no port 8883" in printed and "Traceback" not in printed
    files = {path.name: path.read_text() for path in (tmp_path / "etc/mosquitto").rglob("lumiboard*")}
    assert set(files) == {"lumiboard.conf", "lumiboard.acl", "lumiboard.passwd"}
    assert "client/" not in files["lumiboard.acl"]


def test_the_hotspot_is_an_option_that_keeps_its_password_until_it_is_removed(tmp_path, install):
    path = tmp_path / "etc/NetworkManager/system-connections/lumiboard-hotspot.nmconnection"
    assert "hotspot" not in install().replace(str(tmp_path), "")
    printed, profile = install("--hotspot"), configparser.ConfigParser()
    profile.read(path)
    password = profile["wifi-security"]["psk"]
    assert (len(password), profile["wifi"]["mode"], path.stat().st_mode & 0o777) == (12, "ap", 0o600)
    assert all(
        words in printed for words in (password, "dnsmasq-base", "enable --now lumiboard-hotspot.timer")
    )
    assert password in install()
    assert "disable --now lumiboard-hotspot.timer" in install("--no-hotspot")
    assert not list(tmp_path.rglob("*hotspot*"))
    assert password not in install("--hotspot")


def test_the_units_exposure_is_under_four(unit):
    assert analyse("security", "--offline=true", "--threshold=39", unit) == 0


def test_the_script_builds_a_clean_copy_that_the_services_user_can_read(tmp_path):
    program("mosquitto_passwd")
    checkout, pip = tmp_path / "checkout", tmp_path / "root/opt/lumiboard/bin/pip"
    shutil.copytree(SYSTEMD, checkout / "systemd")
    for folder in (checkout / "build", checkout / ".venv", pip.parent):
        folder.mkdir(parents=True)
    pip.write_text(
        '#!/bin/bash\n[ "$1" = install ] || exit 0\n'
        'given=${!#}; cd "${given%"[pi]"}" && echo "$(umask) $(ls -A)" && touch left-by-root\n'
    )
    pip.chmod(0o755)
    command = [checkout / "systemd/install.sh", "--root", tmp_path / "root"]
    assert "0022 systemd" in subprocess.check_output(command, text=True, umask=0o077).splitlines()
    assert not (checkout / "left-by-root").exists()


def test_the_script_installs_twice_keeps_what_is_saved_and_uninstalls(tmp_path):
    program("mosquitto_passwd")
    root, wheel = tmp_path / "root", tmp_path / "small-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as packed:
        packed.writestr("small-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: small\nVersion: 1\n")
        packed.writestr("small-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        packed.writestr("small-1.dist-info/RECORD", "")

    def script(*options):
        subprocess.run([SYSTEMD / "install.sh", "--root", root, "--package", wheel, *options], check=True)
        files = (
            path for path in root.rglob("*") if path.is_file() and "opt" not in path.relative_to(root).parts
        )
        return {str(path.relative_to(root)): path.read_text() for path in files}

    script("--hotspot")
    config = root / "etc/lumiboard/lumiboard.toml"
    config.write_text(config.read_text().replace('"reed"\n', '"hall"\n'))
    (root / "var/lib/lumiboard/lumiboard.db").write_text("saved")
    installed = script()
    assert (script(), load_config(config).sensors.kind) == (installed, "hall")
    assert list(root.glob("opt/lumiboard/lib/*/site-packages/small-1.dist-info"))
    assert installed["etc/lumiboard/mqtt-password"].strip() not in installed["etc/mosquitto/lumiboard.passwd"]
    assert (root / "etc/lumiboard/mqtt-password").stat().st_mode & 0o077 == 0
    kept = {name: text for name, text in installed.items() if name.startswith(("var/", "etc/lumiboard/"))}
    assert (script("--uninstall"), len(installed) - len(kept), (root / "opt/lumiboard").exists()) == (
        kept,
        10,
        False,
    )
