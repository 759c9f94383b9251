"""Sensors, wiring and power."""

import pytest

from controller.simulator.players import Player
from tests.support.tables import SETTLED, published, race, record, rolled


def two_moves(bench):
    for source, target in (("A1", "D1"), ("P16", "P14")):
        bench.wait(1000)
        bench.press("ok")
        bench.wait(500)
        bench.move(source, target)
        bench.wait(SETTLED)
    return record(bench)


CLEAN = ["roll", "move D1", "roll", "move P14"]


@pytest.mark.parametrize("seed", range(4))
def test_chatter_and_flips_give_the_same_record(kind, seed):
    faults = ["noise on", "flicker B1", "flicker D1", *(["chatter on"] if kind == "reed" else [])]
    bench = race(kind, dice=(3, 2), bench={"faults": faults, "seed": seed})
    assert (two_moves(bench), bench.table.wrong) == (CLEAN, [])


@pytest.mark.parametrize("square", ["A1", "P16", "B2"])
@pytest.mark.parametrize("ms", [200, 8000])
def test_a_weak_magnet_is_no_move_and_no_jam(kind, square, ms):
    bench = rolled(kind, blocks={"B2": 3})
    bench.world.inject(f"weak {square} {ms}")
    bench.wait(ms + SETTLED)
    assert (record(bench), bench.table.wrong) == (["roll"], [])
    bench.move("A1", "D1")
    bench.wait(SETTLED)
    assert record(bench) == ["roll", "move D1"]


@pytest.mark.parametrize("from_boot", [True, False])
def test_a_square_stuck_on_is_named_and_is_never_a_move(kind, from_boot):
    bench = rolled(kind, bench={"faults": ["stuck B1 on"] * from_boot})
    bench.world.inject("stuck B1 on")
    bench.wait(SETTLED)
    assert "B1" in bench.table.wrong
    bench.move("A1", "D1", ms=3000)
    bench.wait(SETTLED)
    assert record(bench) == ["roll", "move D1"]


@pytest.mark.parametrize("state", ["on", "off"])
def test_a_game_is_finished_over_a_masked_square(kind, state):
    square = "G7" if state == "on" else "H7"
    pawns = {"red": "H7", "blue": "P16"}
    bench = race(kind, dice=[6], pawns=pawns, found=["red"], bench={"faults": [f"stuck {square} {state}"]})
    bench.wait(SETTLED)
    assert bench.table.wrong == [square]
    bench.hold("ok")
    player = Player(bench)
    player.choose("mask", square)
    assert (published(bench, "status")[-1]["masked"], bench.table.wrong) == ([square], [])
    bench.restart()
    bench.wait(SETTLED)
    player.play("roll")
    player.play("move H8")
    assert bench.public.winners == ("red",)


def test_a_move_onto_a_dead_square_is_made_with_the_buttons(kind):
    bench = rolled(kind, bench={"faults": ["stuck D1 off"]})
    player = Player(bench)
    player.play("move D1")
    player.follow_lights()
    player.play("roll")
    assert record(bench) == ["roll", "move D1", "roll"]


def test_warm_leds_do_not_upset_hall_sensors():
    bench = race(dice=(3, 2), blocks={"B2": 3}, bench={"faults": ["drift on"]})
    assert not bench.wait(600_000, lambda: bench.table.prompt.fixes)
    assert two_moves(bench) == CLEAN


def test_the_fourth_corner_of_a_matrix_without_diodes_is_no_move():
    pawns = {"red": "B1", "blue": "D3"}
    bench = rolled("reed", pawns=pawns, blocks={"B3": 2}, bench={"faults": ["ghost on"]})
    bench.wait(SETTLED)
    assert (record(bench), "D1" in bench.table.wrong) == (["roll"], True)
    bench.move("B1", "B1", ms=SETTLED)
    bench.wait(SETTLED)
    assert record(bench) == ["roll"]


@pytest.mark.parametrize("how", ["rotated", "mirrored", "zigzag"])
def test_any_wiring_order_plays_once_calibrated(kind, how):
    assert two_moves(race(kind, dice=(3, 2), bench={"faults": [f"wiring sensors {how}"]})) == CLEAN


@pytest.mark.parametrize(("target", "moved", "wrong"), [("D1", ["move D1"], []), ("A8", [], ["A1", "A8"])])
def test_a_pulled_cable_is_an_outage_and_what_moved_meanwhile_is_judged_after(target, moved, wrong):
    bench = rolled()
    bench.world.inject("unplug")
    bench.wait(SETTLED)
    assert (bench.table.prompt.code, bench.table.wrong) == ("outage", [])
    assert not published(bench, "status")[-1]["sensors"]["ok"]
    bench.move("A1", target)
    bench.wait(1000)
    bench.world.inject("replug")
    bench.wait(SETTLED)
    assert (record(bench), bench.table.wrong) == (["roll", *moved], wrong)


@pytest.mark.parametrize(("target", "moved", "wrong"), [("D1", ["move D1"], []), ("A8", [], ["A1", "A8"])])
def test_after_a_power_cut_the_same_roll_comes_back(kind, target, moved, wrong):
    bench = rolled(kind)
    bench.power_off()
    bench.move("A1", target)
    bench.wait(1000)
    bench.power_on()
    assert (bench.public.turn, bench.public.roll) == ("red", 3)
    bench.wait(SETTLED)
    assert (record(bench), bench.table.wrong) == (["roll", *moved], wrong)
