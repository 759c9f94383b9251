"""The install script's --voice, with a stand-in for pip that stops the script once it has been asked."""

from benchmarks.harness.mqtt import run_install_script
from tests.service.scratch_pi import ScratchPi

PIP = 'case "$*" in *"lumiboard[voice]"*) exit 1 ;; esac'


def test_the_script_adds_the_voice_when_asked_and_keeps_it(tmp_path):
    pi = ScratchPi(tmp_path)
    assert "could not add the voice" in run_install_script(pi.root, "--voice", status=1, pip=PIP)
    pi.write("/opt/lumiboard/lib/python3.9/site-packages/piper_tts-1.8.dist-info/METADATA", "Name: piper-tts")
    assert "could not add the voice" in run_install_script(pi.root, status=1, pip=PIP)
