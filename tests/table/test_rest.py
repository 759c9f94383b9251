"""The board dims, sleeps and wakes."""

import pytest

from controller import requests as ops
from controller.config import Config
from controller.config.devices import LightSettings
from controller.inputs import Brightness
from controller.runtime.recording.playback import replay_readings
from controller.simulator.bench import Bench
from engine import new_game
from hw_sim import Piece
from tests.support.tables import SETTLED, published, race, record, rolled

SOON = Config(lights=LightSettings(dim_after_s=10, sleep_after_s=20))


def light(bench):
    """The mean of the LEDs' summed levels over six seconds."""
    sums = []
    for _ in range(12):
        bench.wait(500)
        sums.append(sum(bench.frame()))
    return sum(sums) / len(sums)


def test_an_unused_board_dims_and_then_only_winks():
    bench = Bench("reed", config=SOON)
    awake = light(bench)
    bench.wait(5000)
    dim = light(bench)
    bench.wait(5000)
    assert awake / 3 > dim > 50 * light(bench) > 0


@pytest.mark.parametrize("button", ["ok", "next", "back"])
@pytest.mark.parametrize("ms", [100, 3000])
@pytest.mark.parametrize("is_switched_off", [False, True])
def test_the_press_that_wakes_it_does_nothing_else(button, ms, is_switched_off):
    bench = race("reed", bench={"config": SOON})
    bench.post(Brightness(40))
    if is_switched_off:
        bench.post(Brightness(0))
    bench.wait(1000 if is_switched_off else 21_000)
    before = bench.table.prompt
    assert sum(bench.frame()) < 200
    bench.press(button, ms)
    assert (bench.table.prompt, bench.table.scene().scoreboard, record(bench)) == (before, False, [])
    assert sum(bench.frame()) > 2000 and published(bench, "status")[-1]["brightness"] == 40
    bench.press("ok")
    assert record(bench) == ["roll"]


@pytest.mark.parametrize("switch_on", [lambda bench: bench.post(Brightness(None)), lambda b: b.press("ok")])
def test_switched_on_after_a_restart_it_is_as_bright_as_before(switch_on, tmp_path):
    bench = race("none", bench={"record": tmp_path / "readings.gz"})
    for percent in 30, None, 0, 0:
        bench.post(Brightness(percent))
    bench.restart()
    assert bench.table.scene().rest == "asleep"
    switch_on(bench)
    assert published(bench, "status")[-1]["brightness"] == bench.table.scene().brightness == 30
    bench.press("ok")
    bench.close()
    replayed = replay_readings(tmp_path / "readings.gz")
    assert (replayed["difference"], replayed["actions"][0]["action"]) == (None, "roll")


def test_a_piece_wakes_it_and_a_move_made_in_the_dark_does_not_count(kind):
    bench = rolled(kind, bench={"config": SOON})
    bench.wait(21_000)
    bench.move("A1", "D1")
    bench.wait(SETTLED)
    assert sum(bench.frame()) > 2000 and record(bench) == ["roll"]
    for source, target in ("D1", "A1"), ("A1", "D1"):
        bench.move(source, target)
        bench.wait(SETTLED)
    assert record(bench) == ["roll", "move D1"]


def test_a_phone_wakes_an_idle_board_but_not_one_whose_brightness_is_0():
    bench = Bench("reed", config=SOON)
    bench.wait(21_000)
    bench.ask("a" * 20, ops.Join())
    assert light(bench) > 2000
    bench.post(Brightness(0))
    bench.ask("b" * 20, ops.Join())
    assert 0 < light(bench) < 200


@pytest.mark.parametrize("in_the_air", [200, 1500, 9000, 19_000])
@pytest.mark.parametrize("way", [["D1"], ["B1", "C1", "D1"]])
def test_the_lift_and_landing_that_wake_it_play_nothing_however_slow(kind, in_the_air, way):
    bench = rolled(kind, bench={"config": SOON})
    bench.wait(21_000)
    for source, target in zip(["A1", *way], way, strict=False):
        bench.move(source, target, in_the_air)
        bench.wait(400)
    bench.wait(SETTLED)
    assert (record(bench), bench.table.wrong) == (["roll"], ["A1", "D1"])


def test_a_pawn_that_wakes_it_and_is_put_back_can_move_at_once(kind):
    bench = rolled(kind, bench={"config": SOON})
    bench.wait(21_000)
    bench.move("A1", "A1")
    bench.wait(300)
    bench.move("A1", "D1")
    bench.wait(SETTLED)
    assert record(bench) == ["roll", "move D1"]


def test_a_piece_that_wakes_it_does_not_change_the_last_move(kind):
    bench = rolled(kind, bench={"config": SOON})
    bench.move("A1", "D1")
    bench.wait(25_000)
    bench.move("D1", "C1", 2500)
    bench.wait(SETTLED)
    assert (record(bench), bench.table.wrong) == (["roll", "move D1"], ["C1", "D1"])


def test_a_block_that_wakes_it_is_asked_back(kind):
    bench = Bench(kind, new_game("quartier", 2), config=SOON)
    bench.wait(21_000)
    bench.world.drop("B2", Piece("block", "4"))
    bench.wait(SETTLED)
    assert (bench.table.prompt.answers, bench.table.wrong) == ((), ["B2"])


def test_a_pawn_that_wakes_the_lobby_takes_no_seat(kind):
    bench = Bench(kind, config=SOON)
    bench.world.drop("C5", Piece("pawn", "blue"))
    bench.wait(21_000)
    for source, target, holder in ("C5", "P16", "bot"), ("P16", "P16", "open"):
        bench.move(source, target, 2500)
        bench.wait(1000)
        assert bench.table.record.seats["blue"].holder == holder


@pytest.mark.parametrize("percents", [(60,), (60, 40), (0, 60)])
def test_an_automations_brightness_does_not_keep_it_awake(percents):
    bench = race("none", bench={"config": SOON})
    for percent in percents * 6:
        bench.post(Brightness(percent))
        bench.wait(4000)
    assert bench.table.scene().rest == "asleep"


def test_an_automations_brightness_leaves_a_phones_action_good():
    bench = race("none")
    bench.ask("a" * 20, ops.Join(seat="red"))
    seq = bench.table.record.seq
    for percent in 60, 60, 40:
        bench.post(Brightness(percent))
    assert bench.ask("a" * 20, ops.Act(seq=seq, action="roll")).ok
