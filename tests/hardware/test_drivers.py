"""The real drivers over simulated pins and a captured LED write."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from benchmarks.harness.play import wait_for
from controller.bringup.probe import Probe
from controller.config import Config
from controller.config.devices import ButtonSettings, SensorSettings, StripSettings
from controller.runtime.devices.buttons import Buttons
from controller.runtime.devices.gpio import Pins
from controller.runtime.devices.lights import Pacer
from controller.runtime.devices.reed import ReedMatrix, SinglePins
from controller.runtime.devices.strip import Strip, Wiring
from controller.simulator.rig import Rig
from engine.squares import INDEX, mask_of
from hw_sim import Piece


def running():
    return Rig("reed", seed=1).connected()


@pytest.mark.parametrize(("fault", "ghosts"), [("ghost off", []), ("ghost on", ["P16"])])
def test_the_matrix_reads_its_reeds_and_without_diodes_a_fourth_corner(fault, ghosts):
    rig, squares = Rig("reed", seed=1), ["A1", "P1", "A16"]
    rig.world.arrange((square, Piece("pawn", "red")) for square in squares)
    rig.world.inject(fault)
    with closing(Pins(rig.pin_factory)) as pins:
        matrix = ReedMatrix(SinglePins(SensorSettings(), pins), settle_us=20)
        wait_for(lambda: matrix.scan() == mask_of(squares + ghosts))


@pytest.mark.parametrize(("order", "wire"), [("GRB", b"\2\1\3"), ("RGB", b"\1\2\3"), ("BGR", b"\3\2\1")])
@pytest.mark.parametrize(("wiring", "led"), [(("A1", "rows", True), 31), (("A16", "columns", False), 14)])
def test_the_bytes_that_the_real_library_emits(order, wire, wiring, led):
    frame = bytearray(768)
    frame[3 * INDEX["A2"] : 3 * INDEX["B2"]] = b"\1\2\3"
    with running() as rig:
        Strip(StripSettings(colour_order=order), Wiring(*wiring).squares()).show(bytes(frame))
        assert rig.strip.wire == (bytes(3 * led) + wire).ljust(768, b"\0")


def test_a_still_picture_is_sent_again_after_a_garbled_frame():
    with running() as rig, Probe(rig.configure(Config()), rig.calibration, rig.pin_factory) as probe:
        probe.show({0: (255, 0, 0)})
        picture = wait_for(lambda: any(rig.strip.frame) and rig.strip.frame)
        writes = rig.strip.writes
        rig.world.inject("corrupt")
        wait_for(lambda: rig.strip.writes > writes and rig.strip.frame == picture)


def test_an_led_driver_that_does_not_start_is_reported_and_the_sensors_go_on():
    with running() as rig:
        rig.world.inject("dark on")
        config = rig.configure(Config())
        with Probe(config, rig.calibration, rig.pin_factory) as probe:
            assert "did not start on GPIO10" in probe.lights().detail
            assert probe.scan().raw == 0


@pytest.mark.parametrize("start", range(100, 120, 3))
def test_a_brief_tap_is_one_press_whenever_it_comes(start):
    heard, pin, now = [], SimpleNamespace(state=True), 0
    levels = iter([pin, SimpleNamespace(state=True), SimpleNamespace(state=True)])
    pins = SimpleNamespace(pulled_up=lambda *_: next(levels))
    buttons = Buttons(ButtonSettings(), pins, lambda edge: heard.append((edge.name, edge.down)) or True)
    while now < 300:
        pin.state = not start <= now < start + 45
        buttons.poll(now)
        now += round(1000 * buttons.poll_seconds)
    assert heard == [("ok", True), ("ok", False)]


def test_a_board_at_rest_draws_half_as_often_and_a_change_still_shows_at_once():
    pacer = Pacer(25)
    pacer.drew(10_000)
    assert [pacer.wait_ms(10_000, urgent=urgent) for urgent in (False, True, False)] == [80, 0, 40]


def test_however_often_the_picture_changes_thirty_frames_a_second_is_the_most():
    pacer, frames = Pacer(30), 0
    for now in range(10_000):
        if not pacer.wait_ms(now, urgent=True):
            pacer.drew(now)
            frames += 1
    assert 300 <= frames <= 302
