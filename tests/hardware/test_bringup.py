import json
from pathlib import Path

import pytest
from rich.console import Console

from benchmarks.harness.play import lumiboard
from controller.bringup.calibration import calibrate_sensors
from controller.bringup.diagnosis import check_calibration
from controller.bringup.probe import CHAIN_ORDER, Probe
from controller.bringup.selftest import SelfTest
from controller.bringup.simulated import SimulatedMaker, simulated_board
from controller.commands.terminal_maker import TerminalMaker
from controller.config import Config
from controller.config.devices import SensorSettings
from controller.recognition.sensing import Calibration
from controller.runtime.devices import Devices
from engine import LumiboardError
from hw_sim import Piece, World


def simulated(kind, *faults):
    return "--simulate", kind, *(word for fault in faults for word in ("--fault", fault))


@pytest.mark.parametrize(
    ("options", "failures"),
    [
        (simulated("hall"), []),
        (simulated("reed", "chatter on"), []),
        (simulated("hall", "stuck F9 off", "dark on"), ["did not start", "F9"]),
        (simulated("reed", "stuck D4 on", "ghost on"), ["D4", "ghost"]),
        ((*simulated("reed", "cross rows 1 3"), "--rows", 3), ["rows 1 and 3 are crossed"]),
        ((*simulated("hall"), "--rows", 1), []),
        ((*simulated("hall", "cross columns B D"), "--rows", 1), ["columns B and D are crossed"]),
        ((*simulated("reed", "stuck F1 off", "stuck A9 on"), "--rows", 1), ["Never answered: F1."]),
        ((*simulated("reed", "ghost on"), "--rows", 2), ["ghost"]),
    ],
)
def test_doctor_names_each_fault(options, failures):
    done = lumiboard("doctor", "--json", *options)
    found = [finding["detail"] for finding in json.loads(done.stdout) if finding["result"] == "failed"]
    assert (len(found), done.returncode) == (len(failures), int(bool(failures)))
    assert all(word in detail for word, detail in zip(failures, found, strict=True))


@pytest.mark.parametrize("kind", ["reed", "hall"])
def test_calibrate_learns_sensors_and_leds_wired_each_their_own_way(tmp_path, kind):
    faults = "wiring sensors zigzag", "wiring sensors rotated", "wiring leds mirrored"
    done = lumiboard("calibrate", "--output", tmp_path / "learnt", *simulated(kind, *faults))
    learnt, world = Calibration.load(tmp_path / "learnt"), World(kind)
    for fault in faults:
        world.inject(fault)
    assert (learnt.sensor_order, learnt.led_order) == (world.sensor_order, world.led_order)
    assert (bool(learnt.hall), "Margin" in done.stdout) == (kind == "hall",) * 2


@pytest.mark.parametrize(("kind", "rows"), [("reed", 3), ("hall", 1)])
def test_an_unfinished_board_is_calibrated_but_not_played_on(tmp_path, kind, rows):
    options = "--rows", rows, *simulated(kind, "wiring sensors mirrored", "cross columns B D")
    done = lumiboard("calibrate", "--output", tmp_path / "learnt", *options)
    assert "columns B and D are crossed" in done.stdout
    learnt, built = Calibration.load(tmp_path / "learnt"), 16 * rows
    with simulated_board(kind, options[5::2], rows) as rig:
        assert learnt.sensor_order[:built] == rig.world.sensor_order[:built]
        assert learnt.led_order[:built] == rig.world.led_order[:built]
        config = rig.configure(Config())
        with Probe(config, learnt, rig.pin_factory, rows) as probe:
            test = SelfTest(config, learnt, probe.fresh_scans(10), rows)
            rig.world.drop("M1", Piece("pawn", "red"), ms=0)
            for scan in probe.fresh_scans(12):
                test.feed(scan)
        assert (test.reading, test.stuck) == ((1 << 12, 0), set())
        with pytest.raises(LumiboardError, match=f"ended at row {rows}"):
            Devices(config, learnt, print, bytes, pin_factory=rig.pin_factory).start()
    assert [check_calibration(config, tmp_path / "learnt", n).result for n in (rows, 16)] == [
        "ok",
        "failed",
    ]


def test_leds_that_stay_dark_do_not_cost_what_the_sensors_showed(capsys):
    with simulated_board("reed", ["wiring sensors mirrored"], 16) as rig:

        class SeesNoLight(SimulatedMaker):
            def ask(self, ask):
                if ask.square is None:
                    rig.press("next", True)
                    rig.press("next", False)
                else:
                    super().ask(ask)

        config = rig.configure(Config(sensors=SensorSettings(scan_hz=200)))
        with Probe(config, CHAIN_ORDER, rig.pin_factory) as probe:
            learnt = calibrate_sensors(
                probe, Calibration(), SeesNoLight(rig, TerminalMaker(Console())), every_square=False
            )
    assert learnt == Calibration(sensor_order=rig.world.sensor_order)
    assert "data wire" in capsys.readouterr().out


@pytest.mark.parametrize(("output", "words"), [("file/learnt", "cannot write in"), (".", "is a folder")])
def test_calibrate_asks_for_no_placement_that_it_could_not_save(tmp_path, output, words):
    (tmp_path / "file").touch()
    done = lumiboard("calibrate", "--output", tmp_path / output, *simulated("reed"))
    assert (done.stdout, words in done.stderr) == ("", True)


def test_an_irregular_wiring_is_refused_until_every_square_is_visited(tmp_path):
    (tmp_path / "fast.toml").write_text("[sensors]\nscan_hz = 200")
    world, faults = World("reed"), ("wiring sensors rotated", "wiring sensors zigzag")
    options = "--config", tmp_path / "fast.toml", "--output", tmp_path / "learnt", *simulated("reed", *faults)
    assert "--every-square" in lumiboard("calibrate", *options).stderr
    assert lumiboard("calibrate", "--every-square", *options).returncode == 0
    for fault in faults:
        world.inject(fault)
    assert Calibration.load(tmp_path / "learnt").sensor_order == world.sensor_order


def test_doctor_says_where_the_firmware_is():
    assert "machine.ADC" in Path(lumiboard("doctor", "--firmware").stdout.strip()).read_text()
