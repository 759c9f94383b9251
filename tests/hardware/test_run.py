"""`lumiboard run`, with the shipped config."""

import os
import re
import socket
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

from tests.support.mqtt import Client, Mosquitto, free_port
from tests.support.play import lumiboard, wait_for
from tests.support.programs import ROOT


def shipped_config(folder, **keys):
    """`sensors_kind="hall"` changes [sensors] kind. All else is as shipped, but for the places."""
    text = (ROOT / "systemd" / "lumiboard.toml").read_text()
    for name, value in ({"board_data_dir": str(folder / "data"), "web_host": "127.0.0.1"} | keys).items():
        section, key = name.split("_", 1)
        text, count = re.subn(
            rf"(?ms)(^\[{section}\].*?^)(?:# )?{key} = [^\n]*", rf"\g<1>{key} = {value!r}", text
        )
        assert count == 1
    (folder / "lumiboard.toml").write_text(text)
    return folder / "lumiboard.toml"


@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    ("kind", "library", "model"),
    [("reed", "lgpio", "5B"), ("reed", "rpigpio", "3B+"), ("hall", "lgpio", "Zero2W")],
)
def test_a_whole_game_through_the_real_drivers(tmp_path, kind, library, model):
    with Mosquitto(tmp_path) as broker, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        config = shipped_config(
            tmp_path,
            sensors_kind=kind,
            sensors_pin_factory=library,
            sensors_serial_device=str(tmp_path / "pico"),
            game_players=2,
            timing_pace_ms=0,
            timing_ok_guard_ms=0,
            mqtt_broker=f"127.0.0.1:{broker.mqtt_port}",
            web_port=(port := free_port()),
        )
        systemd.bind(f"\0lumiboard-test-{port}")
        systemd.settimeout(60)
        environment = os.environ | {"NOTIFY_SOCKET": f"@lumiboard-test-{port}", "WATCHDOG_USEC": "2000000"}
        command = [sys.executable, "-m", "tests.hardware.on_a_pi", config, model]
        broker.stop()
        with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True) as pi:
            try:
                assert [systemd.recv(64) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
                for path in ("/sim/ws", "/static/table/main.js"):
                    with pytest.raises(urllib.error.HTTPError, match="404"):
                        urllib.request.urlopen(f"http://127.0.0.1:{port}{path}")
                broker.start()
                with Client(broker) as watcher:
                    wait_for(lambda: pi.poll() is not None or watcher.state["winners"], "the win", 240)
                    assert all(
                        watcher.latest("status")[part]["ok"] for part in ("sensors", "lights", "storage")
                    )
            finally:
                pi.terminate()
            output = pi.stdout.read()
    assert (pi.returncode, f":{port}/phone" in output) == (0, True)
    assert int(re.search(r"LED frames: (\d+)", output)[1]) > 20


def test_with_no_usable_sensors_it_exits_and_says_why(tmp_path):
    done = lumiboard("run", "--config", shipped_config(tmp_path, mqtt_password_file="", web_port=0))
    assert (done.returncode, "not a Raspberry Pi" in done.stderr) == (1, True)
