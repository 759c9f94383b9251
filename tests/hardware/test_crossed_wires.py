"""The steps of `calibrate` and `doctor` that try the wires, fed raw scans on a virtual clock."""

from itertools import combinations

import pytest

from controller.bringup.placements import Placements
from controller.bringup.wiring import Orders, check_wires
from controller.inputs import Scan
from engine import LumiboardError
from engine.squares import NAMES
from hw_sim import Piece, World
from hw_sim.grid import STRAIGHT, WIRES

PAIRS = [(wires, *pair) for wires, names in WIRES.items() for pair in combinations(names, 2)]
PAWN = Piece("pawn", "red")


class Workshop:
    """Stands for the drivers, and for a maker who presses Next when a square does not answer."""

    built_rows = 16

    def __init__(self, kind, *faults, slips=()):
        self.now, self.presses, self._waited, self._slips = 0, [], 0, dict(slips)
        self.world = World(kind, 0, lambda: self.now)
        for fault in faults:
            self.world.inject(fault)
        self.placements = Placements(self, self)

    def scan(self):
        self.now += 20
        self._waited += 1
        if self._waited > 60:
            self.presses.append("next")
        return Scan(self.world.scan())

    def fresh_scans(self, count):
        return [self.scan() for _ in range(count)]

    def ask(self, ask):
        square, self._waited = NAMES[ask.square], 0
        self.world.arrange([])
        self.world.drop(self._slips.pop(square, square), PAWN, ms=200 if "lift" in ask.text else 0)

    def skips_square(self):
        return False

    def calibrate(self):
        return Orders(self, self.placements).sample_sensors()

    def doctor(self, order=STRAIGHT):
        return check_wires(self.placements, order, 16)


@pytest.mark.parametrize("half", ["rows", "columns"])
def test_every_crossed_pair_is_learnt_by_calibrate_and_named_by_doctor(half):
    assert len(PAIRS) == 240
    for number, (wires, one, other) in enumerate(pair for pair in PAIRS if pair[0] == half):
        shop = Workshop("hall" if number % 8 == 0 else "reed", f"cross {wires} {one} {other}")
        learnt, finding = shop.calibrate(), shop.doctor()
        named = f"The wires of {wires} {one} and {other} are crossed"
        assert learnt.squares == shop.world.sensor_order
        assert named in learnt.remarks[0]
        assert (finding.result, named in finding.detail) == ("failed", True)


@pytest.mark.parametrize("kind", ["reed", "hall"])
@pytest.mark.parametrize("wiring", ["straight", "zigzag", "mirrored", "zigzag rotated", "rotated rotated"])
def test_several_crossings_are_learnt_in_any_regular_wiring_and_then_pass(kind, wiring):
    faults = [f"wiring sensors {how}" for how in wiring.split()]
    shop = Workshop(kind, *faults, "cross rows 1 2", "cross rows 2 16", "cross columns A K")
    learnt = shop.calibrate()
    assert learnt.squares == shop.world.sensor_order
    assert "rows 1, 2 and 16, and of columns A and K" in learnt.remarks[0]
    assert shop.doctor(learnt.squares).result == "ok"


def test_dead_squares_on_the_edges_hide_no_crossing():
    dead = (f"stuck {square} off" for square in ("A1", "A9", "A10", "B9", "B1", "D1"))
    shop = Workshop("reed", *dead, "cross rows 9 10", "cross columns B D")
    assert shop.calibrate().squares == shop.world.sensor_order
    assert "rows 9 and 10, and of columns B and D" in shop.doctor().detail


def test_a_wire_on_which_nothing_answers_is_named():
    shop = Workshop("reed", *(f"stuck {column}7 off" for column in WIRES["columns"]))
    assert "No square answered on row 7" in shop.calibrate().fault
    assert shop.doctor().detail == "No square answered on row 7."


def test_a_pawn_put_on_the_wrong_squares_is_not_taken_for_crossed_wires():
    slips = {"A7": "A8", "A8": "A7"}
    with pytest.raises(LumiboardError, match="two different answers"):
        Workshop("reed", slips=slips).calibrate()
    assert Workshop("reed", slips=slips).doctor().result == "warning"


def test_doctor_tries_every_wire_of_an_irregular_board():
    faults = "wiring sensors rotated", "wiring sensors zigzag"
    order = Workshop("reed", *faults).world.sensor_order
    for wires, one, other in PAIRS[::20]:
        assert Workshop("reed", *faults, f"cross {wires} {one} {other}").doctor(order).result == "failed"


def test_doctor_sees_a_wiring_that_is_not_the_calibrations():
    assert "P1 reads as A1" in Workshop("reed", "wiring sensors mirrored").doctor().detail
