"""The script that falls back to a hotspot, against a stand-in for nmcli and a clock that does not wait."""

import os
import subprocess

import pytest

from benchmarks.harness.programs import ROOT

NMCLI = """#!/bin/bash
cd "$(dirname "$0")"
if [ "$1" = connection ]; then echo "$* after $(cat seconds) s" >started; exit; fi
[ "$*" = "--terse --fields TYPE,STATE device status" ] || exit 2
printf 'ethernet:connected\\nloopback:connected (externally)\\nwifi-p2p:disconnected\\n'
awk -F= -v now="$(cat seconds)" '$1 <= now { state = $2 } END { if (state) print "wifi:" state }' states
"""
SLEEP = """#!/bin/bash
cd "$(dirname "$0")"
echo $(($(cat seconds) + $1)) >later && mv later seconds
"""


@pytest.mark.parametrize(
    ("states", "status", "starts_after"),
    [
        ({0: "connected"}, 0, None),
        ({0: "unavailable", 6: "disconnected", 26: "connecting (configuring)", 50: "connected"}, 0, None),
        ({0: "disconnected"}, 0, 30),
        ({0: "connecting (need authentication)"}, 0, 120),
        ({0: "unavailable"}, 1, None),
        ({}, 1, None),
    ],
)
def test_the_hotspot_starts_only_when_no_known_wifi_answers(tmp_path, states, status, starts_after):
    for name, text in {"nmcli": NMCLI, "sleep": SLEEP, "seconds": "0"}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    (tmp_path / "states").write_text("".join(f"{second}={state}\n" for second, state in states.items()))
    (tmp_path / "started").touch()
    environment = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run([ROOT / "systemd/hotspot/fall-back.sh"], env=environment, check=False)
    expected = f"connection up lumiboard-hotspot after {starts_after} s\n" if starts_after else ""
    assert (done.returncode, (tmp_path / "started").read_text()) == (status, expected)
