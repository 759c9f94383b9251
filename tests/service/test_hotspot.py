"""The hotspot's units, and its script against stand-ins for nmcli and iw and a clock that does not wait."""

import os
import re
import subprocess
import sys

import pytest

from benchmarks.harness.programs import ROOT, program

FOLDER = ROOT / "systemd/hotspot"
HOTSPOT, TRIAL = "connected:lumiboard-hotspot", "connecting (configuring):lumiboard-trial"
IDLE, HOME = "disconnected:", "connected:Home"
# Functions, which bash reads before the script. A file has a line `SECOND=VALUE` for each change.
STAND_INS = r"""
now=0
sleep() { now=$((now + $1)); }
at() { while IFS== read -r second later; do ((second > now)) || value=$later; done <"$1"; }
nmcli() {
  local value=
  at states
  case "$*" in
  "--terse --fields TYPE,STATE,CONNECTION,DEVICE device status")
    printf 'ethernet:connected:Wired:eth0\nwifi-p2p:disconnected::p2p-dev-wlan0\n'
    [ -z "$value" ] || echo "wifi:$value:wlan0" ;;
  "--terse --fields TYPE,AUTOCONNECT connection show")
    printf '802-3-ethernet:yes\n802-11-wireless:no\n%s\n' "$KNOWN" ;;
  "connection down lumiboard-hotspot")
    [ "$value" = connected:lumiboard-hotspot ] && echo "down $now" >>acts && sleep 1 ;;
  "connection up lumiboard-hotspot") echo "up $now" >>acts ;;
  *) return 2 ;;
  esac
}
iw() {
  local value=
  at phones
  [ "$*" = "dev wlan0 station dump" ] && [ "$value" != broken ] && echo -n "$value"
}
"""


@pytest.fixture
def fall_back(tmp_path):
    """Runs the script once. Returns its status, and each thing that it did to the hotspot with its second."""

    def run(states, phones=None, known="802-11-wireless:yes"):
        for name, changes in {"states": states, "phones": phones or {}, "acts": {}}.items():
            (tmp_path / name).write_text("".join(f"{second}={value}\n" for second, value in changes.items()))
        (tmp_path / "stand-ins").write_text(STAND_INS)
        environment = {"PATH": os.environ["PATH"], "BASH_ENV": str(tmp_path / "stand-ins"), "KNOWN": known}
        done = subprocess.run(
            [FOLDER / "fall-back.sh"], env=environment, cwd=tmp_path, stdin=subprocess.DEVNULL, check=False
        )
        return done.returncode, *(tmp_path / "acts").read_text().splitlines()

    return run


@pytest.mark.parametrize(
    ("states", "outcome"),
    [
        ({0: HOME}, (0,)),
        ({0: "unavailable:", 6: IDLE, 26: "connecting (configuring):Home", 50: HOME}, (0,)),
        ({0: IDLE}, (0, "up 30")),
        ({0: "connecting (need authentication):Home"}, (0, "up 120")),
        ({0: "unavailable:"}, (1,)),
        ({}, (1,)),
    ],
)
def test_the_hotspot_starts_only_when_no_known_wifi_answers(fall_back, states, outcome):
    assert fall_back(states) == outcome


@pytest.mark.parametrize(
    "states",
    [{0: TRIAL}, {0: "connecting (configuring):Home", 120: TRIAL}, {0: HOTSPOT, 295: TRIAL, 302: IDLE}],
)
def test_a_join_from_the_owners_page_is_never_interrupted(fall_back, states):
    assert fall_back(states) == (0,)


def test_a_hotspot_with_no_phone_looks_for_the_known_wifi_and_comes_back_without_it(fall_back):
    assert fall_back({0: HOTSPOT, 301: IDLE, 310: HOME}) == (0, "down 300")
    assert fall_back({0: HOTSPOT, 301: IDLE}) == (0, "down 300", "up 331")


def test_the_hotspot_stays_for_a_phone_or_a_doubt_or_if_no_wifi_is_known(fall_back):
    for phones in ({0: "Station"}, {100: "Station", 120: ""}, {300: "Station"}):
        assert fall_back({0: HOTSPOT}, phones) == (0,)
    assert fall_back({0: HOTSPOT}, {0: "broken"}) == (1,)
    assert fall_back({0: HOTSPOT}, known="") == (0,)


def test_the_hotspot_is_on_a_channel_that_every_country_allows():
    assert re.search(r"(?m)^channel=(1|6|11)$", (FOLDER / "lumiboard-hotspot.nmconnection").read_text())


def test_the_units_verify_and_the_portal_is_confined(tmp_path):
    units = [
        tmp_path / path.name for path in FOLDER.iterdir() if path.suffix in (".service", ".socket", ".timer")
    ]
    for unit in units:
        text = (FOLDER / unit.name).read_text()
        for installed in ("/usr/local/lib/lumiboard/hotspot-fall-back", "/opt/lumiboard/bin/python"):
            text = text.replace(installed, sys.executable)
        unit.write_text(text)
    analyse = program("systemd-analyze")
    subprocess.run([analyse, "verify", "--recursive-errors=no", *units], check=True)
    portal = tmp_path / "lumiboard-portal.service"
    assert "\nUser=lumiboard\n" in portal.read_text()
    subprocess.run([analyse, "security", "--offline=true", "--threshold=15", portal], check=True)
