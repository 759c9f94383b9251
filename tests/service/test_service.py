"""The service's unit, and the install script as a whole, with a stand-in for pip."""

import configparser
import fcntl
import os
import re
import shutil
import socket
import subprocess
import sys

import pytest

from benchmarks.harness.mqtt import run_install_script
from benchmarks.harness.programs import ROOT, program
from tests.service.scratch_pi import ScratchPi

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


def test_the_units_exposure_is_under_four(unit):
    assert analyse("security", "--offline=true", "--threshold=39", unit) == 0


def test_the_service_may_write_its_settings_and_ask_about_the_supply(unit):
    settings = dict(re.findall(r"(?m)^(\w+)=(.*)", unit.read_text()))
    assert (settings["ReadWritePaths"], "video" in settings["SupplementaryGroups"]) == (
        "/etc/lumiboard",
        True,
    )


def test_the_script_installs_upgrades_and_uninstalls(tmp_path):
    pi = ScratchPi(tmp_path)
    printed = run_install_script(pi.root)
    password, profile = pi.path("/etc/lumiboard/owner-password"), configparser.ConfigParser()
    profile.read(path := pi.path("/etc/NetworkManager/system-connections/lumiboard-hotspot.nmconnection"))
    hotspot = f"the hotspot Lumiboard, with the password {profile['wifi-security']['psk']}."
    for words in (
        f"https://{socket.gethostname().partition('.')[0]}.local:8443/owner",
        f"The password is {password.read_text()}",
        hotspot,
        "THE PI MUST RESTART",
        "enable --now lumiboard-hotspot.timer lumiboard-portal.socket",
        f"chown -R -P --no-dereference lumiboard: {password.parent}",
    ):
        assert words in printed
    assert not re.search("(restart|reload) NetworkManager", printed)
    modes = [each.stat().st_mode & 0o777 for each in (password, path, pi.path("/opt/lumiboard"), pi.config)]
    assert modes == [0o600, 0o600, 0o755, 0o644]
    assert {
        "etc/NetworkManager/conf.d/lumiboard-wifi.conf",
        "etc/NetworkManager/dnsmasq-shared.d/lumiboard.conf",
        "etc/systemd/system/lumiboard-portal.service",
    } < (installed := pi.files()).keys()

    printed = run_install_script(pi.root)
    assert password.read_text().strip() not in printed
    assert all(words in printed for words in (hotspot, "`sudo lumiboard password`", "THE PI MUST RESTART"))
    # The hash in the first has a new salt.
    assert {name for name, content in pi.files().items() if installed.get(name) != content} == {
        "etc/mosquitto/lumiboard.passwd"
    }
    assert [each.name for each in pi.path("/opt/lumiboard-versions").iterdir()] == ["2"]

    assert "config.txt is left as it is" in run_install_script(pi.root, "--uninstall")
    kept = ("var/", "etc/lumiboard/", "boot/", "proc/", "run/")
    assert pi.files() == {name: content for name, content in installed.items() if name.startswith(kept)}
    assert not [*pi.path("/opt").iterdir(), *pi.path("/usr/local/bin").iterdir()]


def test_an_older_hotspot_keeps_its_password_and_gets_a_channel(tmp_path):
    pi, old = ScratchPi(tmp_path), "[wifi]\nssid=Mine\nband=bg\n[wifi-security]\npsk=as before\n"
    profile = pi.write("/etc/NetworkManager/system-connections/lumiboard-hotspot.nmconnection", old)
    assert all("Mine, with the password as before" in pi.install() for _ in range(2))
    assert profile.read_text() == old.replace("bg", "bg\nchannel=6")


def test_no_hotspot_is_remembered_until_the_hotspot_is_asked_for(tmp_path):
    (pi := ScratchPi(tmp_path)).install()
    assert "disable --now lumiboard-portal.socket" in run_install_script(pi.root, "--no-hotspot")
    assert [name for name in pi.files() if re.search("hotspot|portal|dnsmasq", name)] == [
        "etc/lumiboard/no-hotspot"
    ]
    assert "becomes the hotspot" not in pi.install()
    assert "becomes the hotspot" in pi.install(hotspot=True)
    assert "becomes the hotspot" in pi.install()


def test_a_failed_build_leaves_the_working_version_and_the_checkout_alone(tmp_path):
    (pi := ScratchPi(tmp_path)).install()
    checkout, before = tmp_path / "checkout", pi.files()
    for folder in ("systemd", "controller/commands/installing"):
        shutil.copytree(ROOT / folder, checkout / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in ("build", ".venv"):
        (checkout / folder).mkdir()
    own = set(checkout.rglob("*"))
    pip = 'for last; do :; done; cd "${last%"[pi]"}" && echo $(umask) $(ls -A) && touch left-by-root; exit 1'
    printed = run_install_script(pi.root, status=1, checkout=checkout, pip=pip)
    assert "0022 controller systemd" in printed.splitlines() and "is as it was" in printed
    assert (set(checkout.rglob("*")), pi.files(), "systemctl stop" in printed) == (own, before, False)
    assert [each.name for each in pi.path("/opt/lumiboard-versions").iterdir()] == ["1"]


def test_a_package_that_was_removed_but_not_purged_is_installed_again(tmp_path):
    entry = "Package: {}\nStatus: {}\nVersion: 1\nArchitecture: all\nMaintainer: m\nDescription: d\n\n"
    states = {"gcc": "install ok installed", "mosquitto": "deinstall ok config-files"}
    (pi := ScratchPi(tmp_path)).write(
        "/var/lib/dpkg/status", "".join(map(entry.format, states, states.values()))
    )
    packages = re.search("apt-get install.*", run_install_script(pi.root, status=1, pip="exit 1"))[0].split()
    assert ("mosquitto" in packages, "gcc" in packages) == (True, False)


def test_two_installations_cannot_run_at_once(tmp_path):
    (tmp_path / "opt").mkdir()
    fcntl.flock(folder := os.open(tmp_path / "opt", os.O_RDONLY), fcntl.LOCK_EX)
    assert "already being installed" in run_install_script(tmp_path, status=1)
    os.close(folder)
