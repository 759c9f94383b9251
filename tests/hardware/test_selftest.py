"""What `doctor` makes of a reed board's diodes, from its scans alone."""

import pytest

from controller.bringup.selftest import CORNERS, SelfTest
from controller.config import Config
from controller.inputs import Scan
from controller.recognition.sensing import Calibration
from controller.runtime.devices.strip import WIRINGS
from engine.squares import INDEX

A_WHILE, A_MOMENT = 20, 4
STRAIGHT = Calibration()


def diodes(*steps, calibration=STRAIGHT):
    test = SelfTest(Config(), calibration, [Scan(0)] * 10)
    for squares, scans in steps:
        closed = sum(1 << calibration.sensor_order.index(INDEX[square]) for square in squares.split())
        for _ in range(scans):
            test.feed(Scan(closed))
    return next(found.result for found in test.findings(walked=True, held=set()) if found.check == "Diodes")


@pytest.mark.parametrize(
    ("first", "second", "scans", "result"),
    [
        ("B2 F2", "B2 F2 B6", A_WHILE, "ok"),
        ("B2 F2", "B2 F2 B6 F6", A_WHILE, "failed"),
        ("B2 F2 B6", "B2 F2 B6 F6", A_WHILE, "ok"),
        ("B2 F2", "B2 F2 B3 F3", A_MOMENT, "skipped"),
        ("B2 C2", "B2 C2 B3 C3", A_WHILE, "skipped"),
    ],
    ids=["three corners", "a ghost", "a real fourth", "two pawns sliding", "one magnet on four reeds"],
)
def test_only_a_ghost_is_taken_for_one(first, second, scans, result):
    assert diodes((first, A_WHILE), (second, scans), ("", A_WHILE)) == result


def test_the_corners_asked_for_try_the_diodes_in_every_wiring():
    step = " ".join(CORNERS), A_WHILE
    results = {diodes(step, calibration=Calibration(sensor_order=wiring.squares())) for wiring in WIRINGS}
    assert results == {"ok"}
