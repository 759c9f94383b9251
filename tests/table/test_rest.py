"""The board dims, sleeps and wakes."""

import pytest

from controller import requests as ops
from controller.config import Config
from controller.config.devices import LightSettings
from controller.inputs import Brightness
from controller.simulator.bench import Bench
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
