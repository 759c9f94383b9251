"""A Pi and a panel of LEDs, with no sensors: `doctor`, `calibrate` and `run`."""

import json
from types import SimpleNamespace

import pytest
from websockets.sync.client import connect

from benchmarks.harness.mqtt import Client, Mosquitto, free_port
from benchmarks.harness.play import Play, lumiboard, wait_for
from controller.bringup.panel import CORNERS
from controller.recognition.sensing import Calibration
from controller.runtime.devices.strip import WIRINGS
from engine.squares import NAMES
from hw_sim import World
from tests.hardware.service import running, shipped_config
from tests.hardware.standin import ZERO_2_W, StandInPi
from tests.hardware.standin.logind import logind_of

POWER_OFF = ("/org/freedesktop/login1", "org.freedesktop.login1.Manager", "PowerOff", False)


def results(done):
    return {finding["check"]: finding["result"] for finding in json.loads(done.stdout)}


@pytest.mark.parametrize(("faults", "picture"), [((), "ok"), (("--fault", "wiring leds mirrored"), "failed")])
def test_doctor_has_its_test_card_judged(faults, picture):
    found = results(lumiboard("doctor", "--json", "--simulate", "none", *faults))
    assert (found["LEDs"], found["Picture"], "Squares" in found) == ("ok", picture, False)


def test_calibrate_learns_a_panel_from_three_corners(tmp_path):
    lumiboard(
        "calibrate", "--simulate", "none", "--fault", "wiring leds rotated", "--output", tmp_path / "learnt"
    )
    (world := World("none")).inject("wiring leds rotated")
    assert Calibration.load(tmp_path / "learnt").led_order == world.led_order
    corners = {tuple(NAMES[wiring.squares()[led]] for led in (0, 15, 255)) for wiring in WIRINGS}
    assert (len(corners), {name for each in corners for name in each}) == (len(WIRINGS), set(CORNERS))


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("huh\n Top-Left \r\n2\na16\n", "from A1 along the rows, in a zigzag"),
        ("1\n1\n1\n", "no wiring"),
        ("", "No corner"),
    ],
)
def test_corners_are_read_as_people_type_them_and_no_pin_is_needed(tmp_path, typed, words):
    pi = StandInPi(tmp_path, ZERO_2_W)
    (tmp_path / "panel.toml").write_text(
        '[board]\ndata_dir = "data"\n[sensors]\nkind = "none"\n[buttons]\nfitted = false'
    )
    done = lumiboard("calibrate", "--config", tmp_path / "panel.toml", input=typed, env=pi.environment)
    assert words in done.stdout + done.stderr
    assert ((tmp_path / "data/calibration.json").exists(), pi.wires.gpio_ioctls) == (done.returncode == 0, 0)


def choose(pi, watcher, *words):
    def shown():
        menu = watcher.latest("prompt")["menu"]
        return menu and menu["cursor"] is not None and menu["options"][menu["cursor"]]

    def press(button, until):
        pi.click(button)
        wait_for(until)

    pi.press("ok", True)
    wait_for(lambda: watcher.latest("prompt")["code"] == "menu")
    pi.press("ok", False)
    for word in words:
        while (before := shown()) != word:
            press("next", lambda: shown() != before)
        press("ok", lambda: shown() != before)


def test_the_menu_gives_the_address_and_asks_logind_to_power_off(tmp_path):
    pi, port = StandInPi(tmp_path, ZERO_2_W), free_port()
    with Mosquitto(tmp_path) as broker, logind_of(pi) as logind, Client(broker) as watcher:
        address = f"127.0.0.1:{broker.mqtt_port}"
        config = shipped_config(
            tmp_path, sensors_kind="none", mqtt_broker=address, web_port=port, timing_hold_ms=2000
        )
        with running(pi, config) as board:
            watcher.latest("prompt")
            choose(pi, watcher, "address")
            assert watcher.latest("prompt")["detail"] == f"http://127.0.0.1:{port}/phone"
            pi.click("back")
            logind.agrees = False
            choose(pi, watcher, "off", "yes")
            refusal = wait_for(lambda: [p for p in watcher.all("prompt") if p["code"] == "still_on"])
            assert "Access denied" in refusal[0]["detail"]
            pi.click("back")
            logind.agrees = True
            choose(pi, watcher, "off", "yes")
            wait_for(lambda: len(logind.calls) == 2)
            assert (logind.calls, watcher.latest("prompt")["code"]) == ([POWER_OFF] * 2, "off")
    assert (board.returncode, pi.led_bytes()) == (0, bytes(768))


def test_off_on_a_simulated_board_only_ends_the_program(tmp_path, monkeypatch):
    pi = StandInPi(tmp_path, ZERO_2_W)
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", pi.environment["DBUS_SYSTEM_BUS_ADDRESS"])
    (tmp_path / "slow.toml").write_text("[timing]\nhold_ms = 2000")
    with (
        logind_of(pi) as logind,
        Play(tmp_path, "--sensors", "none", "--config", tmp_path / "slow.toml") as play,
        Client(play) as watcher,
        connect(f"ws://127.0.0.1:{play.http_port}/sim/ws", max_queue=None) as page,
    ):

        def press(name, down):
            page.send(json.dumps({"op": "press", "name": name, "down": down}))

        fingers = SimpleNamespace(press=press, click=lambda name: (press(name, True), press(name, False)))
        choose(fingers, watcher, "off", "yes")
        assert (play.wait(), logind.calls) == (0, [])
