import pytest

from controller.simulator.players import Player
from tests.support.tables import SETTLED, race, record, rolled


@pytest.mark.parametrize("rest", [50, 400, 1500])
@pytest.mark.parametrize("flight", [0, 150], ids=["slid", "tapped"])
def test_counting_along_is_one_move_to_the_last_square(kind, rest, flight):
    bench = rolled(kind)
    for source, target in (("A1", "B1"), ("B1", "C1"), ("C1", "D1")):
        assert record(bench) == ["roll"]
        bench.move(source, target, flight)
        bench.wait(rest)
    bench.wait(SETTLED)
    assert record(bench) == ["roll", "move D1"]


def test_a_pawn_lifted_and_put_back_is_no_move(kind):
    bench = rolled(kind)
    bench.move("A1", "A1", ms=5000)
    bench.wait(SETTLED)
    assert (record(bench), bench.table.wrong) == (["roll"], [])


def test_a_second_ok_does_not_lose_the_turn(kind):
    bench = race(kind)
    for pause in (100, 2000, 2000):
        bench.press("ok")
        bench.wait(pause)
    assert record(bench) == ["roll"]
    Player(bench).choose("stay")
    assert record(bench) == ["roll", "stay"]


@pytest.mark.parametrize(("cards", "expected"), [([], ["roll", "stay"]), (["jammer"], ["roll"])])
def test_staying_is_automatic_only_with_no_move_and_no_card_of_any_kind(cards, expected):
    bench = rolled("hall", 1, pawns={"red": "G7", "blue": "P16"}, cards={"red": cards})
    assert record(bench) == expected


@pytest.mark.parametrize("after", [500, 1950, 2100, 2500])
def test_ok_around_the_countdowns_end_never_rolls_for_the_next_player(kind, after):
    bench = rolled(kind)
    bench.move("A1", "B1")
    bench.wait(after)
    bench.press("ok")
    bench.press("ok")
    bench.wait(SETTLED)
    assert record(bench) == ["roll", "move B1"]


@pytest.mark.parametrize(
    ("has_rolled", "source", "target"),
    [(True, "P16", "P15"), (False, "A1", "B1"), (True, "A1", "A8")],
    ids=["out of turn", "before the roll", "too far"],
)
def test_a_wrong_move_is_shown_and_play_resumes_once_it_is_put_right(kind, has_rolled, source, target):
    bench = rolled(kind) if has_rolled else race(kind)
    before = record(bench)
    bench.move(source, target)
    bench.wait(SETTLED)
    (fix,) = bench.table.prompt.fixes
    assert (record(bench), fix.source, fix.target) == (before, (target,), (source,))
    bench.move(target, source)
    bench.wait(SETTLED)
    assert (record(bench), bench.table.prompt.code, bench.table.wrong) == (before, "decide", [])


def test_a_bots_pawn_on_the_wrong_square_is_corrected(kind):
    bench = race(kind, bench={"bots": {"red": "greedy"}})
    assert bench.wait(10_000, lambda: bench.table.prompt.code == "carry")
    target, before = bench.public.pawns["red"], record(bench)
    bench.move("A1", "A2")
    bench.wait(SETTLED)
    bench.press("ok")
    assert (record(bench), set(bench.table.wrong)) == (before, {"A2", target})
    bench.move("A2", target)
    bench.wait(SETTLED)
    assert (bench.table.prompt.code, bench.table.prompt.seat) == ("decide", "blue")


@pytest.mark.parametrize("seed", range(8))
def test_following_the_lights_undoes_a_sleeve(kind, seed):
    pawns, blocks = {"red": "D3", "blue": "D2"}, {"B2": 2, "C2": 3, "B3": 4, "C4": 5}
    bench = rolled(kind, pawns=pawns, blocks=blocks, bench={"seed": seed})
    before = bench.world.pieces()
    bench.world.inject("sweep C3")
    bench.wait(SETTLED)
    assert all(fix.label for fix in bench.table.prompt.fixes if fix.target)
    Player(bench).follow_lights()
    assert (record(bench), bench.table.wrong) == (["roll"], [])
    assert {square: [p.kind for p in pile] for square, pile in bench.world.pieces().items()} == {
        square: [p.kind for p in pile] for square, pile in before.items()
    }


def test_a_block_that_comes_up_with_the_pawn_is_asked_back(kind):
    bench = rolled(kind, 1, pawns={"red": "B2", "blue": "P16"}, blocks={"B2": 4})
    bench.world.inject("cling B2")
    bench.wait(300)
    bench.world.drop("B1")
    bench.wait(SETTLED)
    assert [(fix.label, fix.target) for fix in bench.table.prompt.fixes[:1]] == [("4", ("B2",))]
    bench.world.drop("B2")
    bench.wait(SETTLED)
    assert (record(bench), bench.table.wrong) == (["roll", "move B1"], [])


def test_on_reeds_a_move_onto_a_block_needs_ok_and_next_offers_it():
    bench = rolled("reed", 4, pawns={"red": "B1", "blue": "P16"}, blocks={"B2": 2, "C2": 2})
    assert {"move B2", "move C2"} <= set(bench.table.prompt.menu.options)
    bench.move("B1", "C2")
    bench.wait(SETTLED)
    assert record(bench) == ["roll"]
    Player(bench).choose("move C2")
    assert (record(bench), bench.table.wrong) == (["roll", "move C2"], [])


def test_hall_sensors_see_a_pawn_land_on_a_block():
    bench = rolled("hall", 4, pawns={"red": "B1", "blue": "P16"}, blocks={"B2": 2, "C2": 2})
    bench.move("B1", "C2")
    bench.wait(SETTLED)
    assert record(bench) == ["roll", "move C2"]


def test_a_pawn_that_appears_from_a_block_is_a_move(kind):
    bench = rolled(kind, 1, pawns={"red": "B2", "blue": "P16"}, blocks={"B2": 4})
    bench.move("B2", "B1")
    bench.wait(SETTLED)
    assert record(bench) == ["roll", "move B1"]
