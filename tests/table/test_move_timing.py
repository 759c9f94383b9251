"""When is a move over?"""

import pytest
from msgspec.structs import replace

from controller.config import Config
from controller.config.table import TimingSettings
from tests.support.tables import SETTLED, record, rolled


def delay_of(bench, source, target):
    bench.move(source, target)
    start = bench.now
    assert bench.wait(SETTLED, lambda: f"move {target}" in record(bench))
    return bench.now - start


def test_a_landing_that_could_go_no_further_is_taken_quickly(kind):
    assert 300 <= delay_of(rolled(kind), "A1", "D1") < 500


def test_any_other_landing_shows_a_countdown(kind):
    bench = rolled(kind)
    bench.move("A1", "B1")
    bench.wait(1900)
    assert (bench.table.prompt.countdown.squares, record(bench)) == (("B1",), ["roll"])
    bench.wait(300)
    assert record(bench) == ["roll", "move B1"]


def test_ok_ends_the_countdown_and_lifting_cancels_it(kind):
    bench = rolled(kind)
    bench.move("A1", "B1")
    bench.wait(1500)
    bench.move("B1", "C1", ms=1500)
    bench.wait(500)
    assert record(bench) == ["roll"]
    bench.press("ok")
    assert record(bench) == ["roll", "move C1"]


@pytest.mark.parametrize(
    ("start", "end", "ladders"), [("B1", "B2", 1), ("B5", "C5", 0), ("P2", "O2", 1), ("N2", "O2", 0)]
)
def test_ladders_mysteries_and_the_whole_mission_deck_always_count_down(kind, start, end, ladders):
    bench = rolled(kind, 1, pawns={"red": start, "blue": "P16"}, ladders={"red": ladders})
    assert delay_of(bench, start, end) >= 2000


def test_the_timing_does_not_single_out_the_key(kind):
    pawns = {"red": "N2", "blue": "P16"}
    benches = [rolled(kind, 1, pawns=pawns, keys={"red": key}) for key in ("O2", "N8")]
    assert len({delay_of(bench, "N2", "O2") for bench in benches}) == 1


def test_the_delays_are_settings():
    config = replace(Config(), timing=TimingSettings(quick_ms=1000, countdown_ms=3500))
    assert 1000 <= delay_of(rolled(bench={"config": config}), "A1", "D1") < 1200
    assert 3500 <= delay_of(rolled(bench={"config": config}), "A1", "B1") < 3700


def test_moving_again_amends_until_the_next_roll(kind):
    bench = rolled(kind)
    delay_of(bench, "A1", "D1")
    delay_of(bench, "D1", "A4")
    assert record(bench) == ["roll", "move A4"]
    bench.wait(1000)
    bench.press("ok")
    bench.move("A4", "A3")
    bench.wait(SETTLED)
    assert (record(bench), bench.table.wrong) == (["roll", "move A4", "roll"], ["A3", "A4"])


def test_a_bot_leaves_time_to_amend(kind):
    bench = rolled(kind, bench={"bots": {"blue": "greedy"}})
    delay_of(bench, "A1", "D1")
    bench.wait(2000)
    delay_of(bench, "D1", "A4")
    bench.wait(SETTLED)
    assert record(bench)[:3] == ["roll", "move A4", "roll"]


def test_undo_takes_back_a_move_but_never_the_roll(kind):
    bench = rolled(kind)
    delay_of(bench, "A1", "D1")
    bench.hold("back")
    assert (record(bench), bench.table.wrong) == (["roll"], ["A1", "D1"])
    bench.move("D1", "A1")
    bench.wait(SETTLED)
    bench.hold("back")
    assert (record(bench), bench.public.roll, bench.table.wrong) == (["roll"], 3, [])


@pytest.mark.parametrize(("start", "end"), [("B5", "C5"), ("N2", "O2")], ids=["draw", "reveal"])
def test_undo_never_crosses_a_draw_or_a_reveal(start, end):
    bench = rolled("hall", 1, pawns={"red": start, "blue": "P16"}, keys={"red": "O2"})
    delay_of(bench, start, end)
    length = bench.match.length
    bench.hold("back")
    assert bench.match.length == length
