import struct
from random import Random

import pytest

from controller.config.devices import SensingSettings
from controller.inputs import Scan
from controller.recognition.sensing import Calibration, HallLevels, Reading, Sensors
from engine.squares import NAMES
from tests.sensing.probe import BLOCK, KINDS, PAWN, Probe


def crowd(probe, seed=1):
    """Thirty blocks and four pawns, two of them on blocks."""
    squares = Random(seed).sample(NAMES, 32)
    blocks, pawns = set(squares[:30]), set(squares[28:])
    probe.world.arrange([*((square, BLOCK) for square in blocks), *((square, PAWN) for square in pawns)])
    return (pawns, blocks) if probe.world.kind == "hall" else (pawns | blocks, set())


def hall_scan(first, rest=2048):
    return Scan(struct.pack("<256H", first, *[rest] * 255))


def feed(sensors, scans):
    return [sensors.feed(scan, 20 * n) for n, scan in enumerate(scans)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("wiring", ["straight", "rotated", "mirrored", "zigzag"])
def test_a_crowded_board_is_read_whatever_its_wiring(kind, wiring):
    probe = Probe(kind, f"wiring sensors {wiring}")
    expected = crowd(probe)
    assert probe.sensors.reading is None
    assert probe.wait(5000) == 1
    assert (probe.pawns, probe.blocks) == expected


def test_a_change_needs_three_scans_that_span_the_debounce_time():
    sensors = Sensors("reed", SensingSettings(), Calibration())
    feed(sensors, [Scan(0)] * 5)
    assert feed(sensors, map(Scan, [1, 1, 0, 1, 1, 1, 1])) == [False] * 5 + [True, False]
    assert not any(sensors.feed(Scan(0), 200 + ms) for ms in range(30))
    assert sensors.reading == Reading(1, 0)


def test_a_square_that_never_settles_holds_up_no_other():
    sensors = Sensors("reed", SensingSettings(), Calibration())
    feed(sensors, [Scan(0)] * 5)
    assert feed(sensors, map(Scan, [0b11, 0b01, 0b11])) == [False, False, True]
    assert sensors.reading == Reading(1, 0)


@pytest.mark.parametrize("kind", KINDS)
def test_single_scan_flips_never_reach_the_reading(kind):
    probe = Probe(kind, seed=2)
    pawns, _ = crowd(probe)
    probe.wait(200)
    for fault in ("noise on", "flicker A1", f"flicker {min(pawns)}"):
        probe.world.inject(fault)
    assert probe.wait(60_000) == 0


def test_a_value_that_wavers_at_a_threshold_keeps_its_state():
    threshold = 2048 + 78
    wavering = [hall_scan(threshold + step) for step in (-8, 8, -8, 8) for _ in range(5)]
    for hysteresis, changes in ((6, 0), (0, 3)):
        sensors = Sensors("hall", SensingSettings(hysteresis_percent=hysteresis), Calibration())
        feed(sensors, [hall_scan(2048)] * 5)
        assert sum(feed(sensors, wavering)) == changes


@pytest.mark.parametrize(("drift_seconds", "steady"), [(15, True), (0, False)])
def test_drift_is_followed_under_pieces_too(drift_seconds, steady):
    probe = Probe("hall", "drift on", drift_seconds=drift_seconds)
    expected = crowd(probe)
    assert (probe.wait(300_000) == 1) is steady
    assert ((probe.pawns, probe.blocks) == expected) is steady
    probe.world.arrange([])
    probe.wait(200)
    assert (probe.sensors.reading == Reading(0, 0)) is steady


def test_a_board_that_starts_warm_is_read_with_its_cold_calibration():
    probe = Probe("hall", "drift on")
    probe.now += 3_600_000
    expected = crowd(probe)
    probe.wait(200)
    assert (probe.pawns, probe.blocks) == expected


def test_pawns_all_round_a_square_leave_no_phantom_when_they_go():
    probe = Probe("hall")
    probe.world.arrange((square, PAWN) for square in ("D3", "D4", "D5", "E3", "E5", "F3", "F4", "F5"))
    probe.wait(120_000)
    probe.world.arrange([])
    assert probe.wait(5000) == 1
    assert probe.sensors.reading == Reading(0, 0)


@pytest.mark.parametrize("pile", [[], [BLOCK]])
def test_a_pawn_three_millimetres_off_centre_is_still_a_pawn(pile):
    probe = Probe("hall")
    squares = set(NAMES[::3])
    probe.world.arrange((square, piece) for square in squares for piece in pile)
    for square in squares:
        probe.world.drop(square, PAWN, ms=0, off_centre=3)
    probe.wait(200)
    assert (probe.pawns, probe.blocks) == (squares, squares if pile else set())


def test_magnets_may_face_the_other_way():
    levels = HallLevels(*((level,) * 256 for level in (2048, 1830, 1480, 410)))
    sensors = Sensors("hall", SensingSettings(), Calibration(hall=levels))
    for value, reading in [(2048, (0, 0)), (1850, (0, 1)), (1500, (1, 1)), (500, (1, 0)), (2300, (0, 0))]:
        feed(sensors, [hall_scan(value)] * 5)
        assert sensors.reading == reading


def test_sensors_without_power_are_not_an_empty_board():
    sensors = Sensors("hall", SensingSettings(), Calibration())
    assert not any(feed(sensors, [hall_scan(0, 0)] * 20))
    feed(sensors, [hall_scan(3600)] * 5)
    assert not any(feed(sensors, [hall_scan(0, 0)] * 200))
    assert sensors.reading == Reading(1, 0)


@pytest.mark.parametrize("kind", KINDS)
def test_after_a_reset_the_board_is_read_afresh(kind):
    probe = Probe(kind)
    probe.world.arrange([("A1", PAWN)])
    probe.wait(200)
    probe.sensors.reset()
    assert probe.sensors.reading is None
    probe.world.arrange([("D1", PAWN)])
    assert (probe.wait(200), probe.pawns) == (1, {"D1"})
