"""The install script's --voice, with a stand-in pip."""

import shutil
import subprocess

from benchmarks.harness.programs import ROOT, program

SYSTEMD = ROOT / "systemd"


def test_the_script_adds_the_voice_when_asked_and_keeps_it(tmp_path):
    program("mosquitto_passwd")
    shutil.copytree(SYSTEMD, tmp_path / "checkout/systemd")
    pip = tmp_path / "root/opt/lumiboard/bin/pip"
    pip.parent.mkdir(parents=True)
    pip.write_text('#!/bin/bash\necho "${!#}"\n')
    pip.chmod(0o755)
    command = [tmp_path / "checkout/systemd/install.sh", "--root", tmp_path / "root"]
    assert "[pi,voice]" in subprocess.check_output([*command, "--voice"], text=True)
    (pip.parents[1] / "lib/python3.11/site-packages/piper").mkdir(parents=True)
    assert "[pi,voice]" in subprocess.check_output(command, text=True)
