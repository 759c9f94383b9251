"""Copying the firmware, through a stand-in for mpremote that runs the Pico's code in real MicroPython."""

import sys

import pytest

from benchmarks.harness.programs import program
from firmware_bridge import FIRMWARE
from tests.service.scratch_pi import ScratchPi

# The Pico's flash is a folder, and a file called `fail` in it names the step that fails.
MPREMOTE = """#!/bin/sh
cd "$2" && shift 2
while [ $# -gt 0 ]; do
  echo "$1" >>../steps
  if [ "$1" = "$(cat fail 2>/dev/null)" ]; then
    [ "$1" != cp ] || echo cut short >"${{3#:}}"
    echo "mpremote: unplugged" >&2 && exit 1
  fi
  case "$1" in
  exec) "{micropython}" -c "$(echo "$2" | sed "s/sys.platform/'$(cat platform)'/")" || exit 1; shift ;;
  cp) cp "$2" "${{3#:}}"; shift 2 ;;
  esac
  shift
done
"""
OWN = b"print('\xc3\xa9')\r\n" * 100


@pytest.fixture
def pi(tmp_path, monkeypatch):
    pi = ScratchPi(tmp_path)
    pi.write("/bin/mpremote", MPREMOTE.format(micropython=program("micropython"))).chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(pi.path("/bin/python")))
    pi.flash = pi.write("/dev/serial/by-id/usb-MicroPython_Board_1-if00/platform", "rp2").parent
    return pi


@pytest.mark.parametrize("old", [None, OWN])
def test_the_firmware_is_copied_once_and_another_main_is_kept(pi, old):
    if old:
        (pi.flash / "main.py").write_bytes(old)
    assert ["has the new firmware" in pi.install() for _ in range(2)] == [True, False]
    assert (pi.flash / "main.py").read_bytes() == FIRMWARE.read_bytes()
    assert [path.read_bytes() for path in pi.path("/var/lib/lumiboard").glob("pico-*")] == [old] * bool(old)


def test_the_service_is_stopped_meanwhile(pi, monkeypatch):
    monkeypatch.setattr("controller.commands.installing.pico.flash", lambda _: pi.commands.append("flash"))
    pi.install()
    steps = ["systemctl stop lumiboard", "flash", "systemctl restart --no-block lumiboard"]
    assert [command for command in pi.commands if command in steps] == steps


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [("fail", "exec", "unplugged"), ("fail", "cp", "unplugged"), ("platform", "pyboard", "not a Pico")],
)
def test_a_failure_is_only_reported_and_the_old_program_runs_again(pi, name, text, cause):
    (pi.flash / "main.py").write_bytes(OWN)
    (pi.flash / name).write_text(text)
    assert (cause in pi.install(), pi.has_failed, (pi.flash / "main.py").read_bytes()) == (True, False, OWN)
    assert (pi.flash.parent / "steps").read_text().endswith("reset\n")


def test_of_two_picos_neither_is_touched(pi):
    pi.write("/dev/serial/by-id/usb-MicroPython_Board_2-if00/platform", "rp2")
    assert "2 boards with MicroPython" in pi.install()
    assert not (pi.flash.parent / "steps").exists()
