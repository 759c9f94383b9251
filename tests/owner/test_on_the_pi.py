"""The owner's page of `lumiboard run`, with the shipped config, on a stand-in Pi."""

import subprocess
import sys

import pytest

from benchmarks.harness.play import wait_for
from controller.recognition.sensing import Calibration
from controller.runtime.devices.strip import Wiring
from tests.hardware.standin import ZERO_2_W, StandInPi
from tests.hardware.standin.logind import logind_of
from tests.hardware.standin.network_manager import HOTSPOT, network_manager_of
from tests.support.owner import installed


@pytest.fixture
def pi(tmp_path):
    return StandInPi(tmp_path, ZERO_2_W)


def trouble(owner, part):
    return (health := owner.state["health"][part])["ok"] is False and health["detail"]


def test_a_new_board_is_a_bare_panel_and_is_set_up_and_heard(pi, tmp_path):
    sound, wiring = tmp_path / "sound", Wiring("P16", "columns", zigzag=True)
    with installed(pi, speech_device=f"file:{sound},raw", speech_talk="off") as owner:
        assert [owner.state[key] for key in ("sensors", "is_set_up")] == ["none", False]
        owner.ask("POST", "/check", {"name": "calibrate"})
        assert owner.send("PUT", "/settings", {"board": {"language": "fr"}}).status == 409
        for _ in range(3):
            check = owner.step("question")
            led = next(at for at, level in enumerate(pi.led_bytes()) if level) // 3
            corner = {0: "A1", 15: "P1", 240: "A16", 255: "P16"}[wiring.squares()[led]]
            owner.reply(check, answer=corner)
            owner.ask("POST", "/reply", {"action": "answer", "step": check["step"], "answer": "A1"})
        assert (owner.outcome()["outcome"], owner.state["is_set_up"]) == ("done", True)
        assert Calibration.load(tmp_path / "data/calibration.json").led_order == wiring.squares()

        owner.ask("POST", "/check?language=fr", {"name": "doctor"})
        owner.reply(owner.step("question"), answer="yes")
        check = owner.step("question")
        pi.click("ok")
        pi.click("back")
        owner.reply(check)
        check = owner.step("question")
        assert "Voici la voix" in check["question"]["text"] and len(sound.read_bytes().strip(b"\0")) > 20_000
        owner.reply(check, answer="no")
        failures = [each["detail"] for each in owner.outcome()["findings"] if each["result"] == "failed"]
        assert ["next (GPIO15)" in failures[0], "pas entendu" in failures[1]] == [True, True]


def test_a_board_that_cannot_play_stays_up_to_be_mended(pi, tmp_path):
    (tmp_path / "city.csv").write_text("no city")
    pi.wires.kernel_pins |= 1 << 18
    with installed(
        pi, sensors_kind="hall", sensors_serial_device=str(tmp_path / "pico"), game_map="city.csv"
    ) as owner:
        assert "No Pico" in wait_for(lambda: trouble(owner, "sensors"))
        owner.ask("DELETE", "/file?key=map")
        owner.ask("PUT", "/settings", {"sensors": {"kind": "reed"}})
        assert "GPIO18" in wait_for(lambda: trouble(owner, "sensors"))
        pi.wires.kernel_pins &= ~(1 << 18)
        pi.close_reeds(1 << 17)
        assert wait_for(lambda: owner.state["piles"]).index("pawn") == 17
        assert not trouble(owner, "buttons")

        pi.close_reeds(0)
        owner.ask("POST", "/check", {"name": "calibrate"})
        owner.reply(owner.step("question"))
        owner.reply(owner.step("ask"), "skip_square")
        owner.reply(owner.step("ask"), "stop")
        assert owner.outcome()["outcome"] == "stopped" and wait_for(lambda: owner.state["piles"])
        assert not (tmp_path / "data/calibration.json").exists()

        pi.close_reeds(1 << 3)
        owner.ask("POST", "/check", {"name": "doctor", "rows": 1})
        owner.reply(owner.step("question"))
        owner.reply(owner.step("ask"), "skip_step")
        check = owner.step("map")
        pi.close_reeds(0x7FFF)
        wait_for(lambda: owner.step("map")["map"]["looks"].count("pawn") == 14)
        owner.reply(check, "skip_step")
        assert sorted(owner.outcome()["faulty"]) == [3, 15]
        log = owner.ask("GET", "/log")
        assert all(words in log for words in ("city.csv", "No Pico", "GPIO18", "The sensors are back."))


def test_wifi_findings_restart_and_off(pi):
    with network_manager_of(pi) as manager, logind_of(pi) as logind, installed(pi) as owner:

        def join(password):
            owner.ask("PUT", "/wifi", {"name": "Home", "password": password})
            return wait_for(lambda: (outcome := owner.state["joining"]["outcome"]) != "trying" and outcome)

        wifi = owner.ask("GET", "/wifi")
        assert (wifi["is_hotspot"], wifi["networks"][0]["name"]) == (True, "Home")
        assert (
            owner.send("PUT", "/wifi", {"name": "Home", "password": "short"}).json["error"] == "bad_password"
        )
        assert (join("incorrect horse"), manager.connected) == ("wrong_password", HOTSPOT)
        assert (join("correct horse"), owner.ask("GET", "/wifi")["connected_to"]) == ("joined", "Home")
        assert "horse" not in owner.ask("GET", "/log") + str(owner.state)

        findings = {each["check"]: each for each in owner.ask("GET", "/findings?language=fr")}
        assert findings["Power supply"]["detail"].startswith("Ce Pi ne peut pas savoir")
        assert (findings["Wi-Fi"]["result"], findings["Core clock"]["result"]) == ("warning", "ok")

        for action in "restart", "off":
            owner.ask("POST", "/power", {"action": action})
        logind.agrees = False
        assert "not restarted" in owner.send("POST", "/power", {"action": "restart"}).json["detail"]
        assert [call[2] for call in logind.calls] == ["Reboot", "PowerOff", "Reboot"]


def test_with_no_password_file_a_real_board_has_no_page(pi):
    with pytest.raises(AssertionError, match="404"), installed(pi, owner_password_file=""):
        pass


def test_none_of_the_page_is_loaded_until_it_is_opened():
    started = "import sys, controller.commands.serving, controller.runtime.web.pages; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", started], text=True).split()
    ours = {
        name for name in loaded if name.startswith(("controller.owner.", "controller.bringup", "jeepney"))
    }
    assert ours == {f"controller.owner.{name}" for name in ("board", "entrance", "log")}
