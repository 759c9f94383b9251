"""What the board itself can be used for, and what spares a press."""

import pytest

from benchmarks.presses import TARGETS, Family
from controller import requests as ops
from controller.config import Config
from controller.config.table import GameSettings
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from hw_sim import Piece
from tests.support.tables import SETTLED, race, record, rolled

REAL_DIE = {"config": Config(game=GameSettings(real_die=True))}


def tap(bench, *squares, piece=Piece("block", "2")):  # noqa: B008
    for square in squares:
        bench.world.drop(square, piece)
        bench.wait(300)
        bench.world.lift(square)
        bench.wait(300)


def press(bench, *buttons):
    bench.wait(800)
    for button in buttons:
        bench.press(button)


def holders(bench):
    return [held.level or held.holder for held in bench.table.record.seats.values()]


def test_a_pawn_on_a_corner_takes_the_seat_until_it_is_lifted(kind):
    bench = Bench(kind, config=Config(game=GameSettings(players=2, bots=1, bot_level="expert")))
    for square in ("P16", "P1", "B2"):
        bench.world.drop(square, Piece("pawn", "blue"))
        bench.wait(500)
    assert holders(bench) == ["open", "open", "open"]
    bench.world.lift("P16")
    bench.wait(500)
    assert holders(bench) == ["open", "open", "expert"]


def test_a_pawn_takes_no_seat_from_a_phone():
    bench = Bench()
    bench.ask("a" * 20, ops.Join(seat="blue"))
    tap(bench, "P16", piece=Piece("pawn", "blue"))
    assert holders(bench)[2] == "phone"


@pytest.mark.parametrize("start", [race, rolled])
def test_two_taps_pick_a_zipline_and_only_ok_places_it(kind, start):
    bench = start(kind, zipline_held=["red"])
    before = record(bench)
    tap(bench, "E2", "C2")
    bench.wait(SETTLED)
    assert record(bench) == before
    press(bench, "ok")
    assert record(bench) == [*before, "zipline C2 E2"]


def test_one_tap_is_enough_in_the_menu_even_if_it_could_be_the_last_movers_hidden_pawn(kind):
    pawns = {"red": "B1", "blue": "P16"}
    bench = rolled(kind, 4, pawns=pawns, blocks={"B2": 2, "E2": 3}, zipline_held=["blue"])
    Player(bench).play("move B2")
    Player(bench).choose("zipline")
    tap(bench, "C2")
    menu = bench.table.prompt.menu
    assert "C2" in menu.options[menu.cursor] and record(bench) == ["roll", "move B2"]


def test_blocks_left_standing_on_both_roofs_pick_the_zipline_once_they_are_taken_off(kind):
    bench = race(kind, zipline_held=["red"])
    Player(bench).choose("zipline")
    for square in ("C2", "E2"):
        bench.world.drop(square, Piece("block", "2"))
        bench.wait(8000)
    for square in ("C2", "E2"):
        bench.world.lift(square)
        bench.wait(8000)
    press(bench, "ok")
    assert record(bench) == ["zipline C2 E2"]


def test_ones_own_pawn_can_tap_before_the_roll(kind):
    bench = race(kind, zipline_held=["red"])
    pawn = bench.world.lift("A1")
    bench.wait(300)
    tap(bench, "C2", "E2", piece=pawn)
    bench.world.drop("A1", pawn)
    press(bench, "ok")
    assert record(bench) == ["zipline C2 E2"]


@pytest.mark.parametrize("squares", [("C2",), ("C2", "D2", "E2"), ("C2", "K2")])
def test_other_taps_pick_nothing(kind, squares):
    bench = race(kind, zipline_held=["red"])
    tap(bench, *squares)
    press(bench, "ok")
    assert record(bench) == ["roll"]


def test_a_pawn_that_tries_two_roofs_after_the_roll_picks_no_zipline(kind):
    bench = rolled(kind, 6, zipline_held=["red"], pawns={"red": "D1", "blue": "P16"})
    pawn = bench.world.lift("D1")
    bench.wait(300)
    tap(bench, "C2", "E2", piece=pawn)
    bench.world.drop("D1", pawn)
    bench.wait(SETTLED)
    press(bench, "ok")
    assert record(bench) == ["roll"]


def test_staying_takes_two_presses():
    bench = rolled()
    press(bench, "next", "ok")
    assert record(bench) == ["roll", "stay"]


@pytest.mark.parametrize(
    ("square", "face"), [("B4", 1), ("H4", 2), ("N4", 3), ("A9", 4), ("K16", 5), ("L9", 6)]
)
def test_a_tap_picks_a_real_dies_face(kind, square, face):
    bench = race(kind, bench=REAL_DIE)
    press(bench, "ok")
    tap(bench, square)
    assert bench.public.roll is None
    press(bench, "ok")
    assert bench.public.roll == face


def test_back_counts_a_real_die_down():
    bench = race(bench=REAL_DIE)
    press(bench, "ok", "back", "back")
    press(bench, "ok")
    assert bench.public.roll == 5


def typed(face, **position):
    bench = race(bench=REAL_DIE, **position)
    for word in ("roll", face):
        Player(bench).choose(word)
    return bench


def test_a_mistyped_die_is_corrected_and_stays_so_after_a_restart():
    bench = typed("2")
    bench.hold("back")
    Player(bench).choose("5")
    bench.restart()
    assert bench.public.roll == 5 and sum(bench.public.players["red"].tally) == 1


def test_a_mistyped_die_that_left_no_move_is_corrected_too():
    bench = typed("1", pawns={"red": "H7", "blue": "P16"}, blocks={"G7": 6})
    assert record(bench) == ["roll", "stay"]
    bench.hold("back")
    assert (bench.table.prompt.code, bench.public.turn) == ("die", "red")


def test_a_roll_of_the_boards_is_never_taken_back_whatever_the_setting():
    bench = typed("2")
    Player(bench).play("move B1")
    for word in ("board", "real"):
        bench.hold("ok")
        Player(bench).choose("die", word)
        if word == "board":
            Player(bench).choose("roll")
    before = bench.match
    bench.hold("back")
    assert bench.match is before


def test_ok_just_after_a_win_starts_no_rematch_however_often_it_is_pressed():
    bench = rolled(die=6, pawns={"red": "H7", "blue": "P16"}, found=["red"])
    bench.move("H7", "H8")
    for _ in range(10):
        press(bench, "ok")
    assert bench.table.prompt.code == "over"


def test_the_buttons_start_no_game_that_lacks_its_phones_but_a_phone_may():
    bench = Bench(config=Config(game=GameSettings(name="caylus", players=2, bots=0)))
    bench.ask("a" * 20, ops.Join())
    press(bench, "ok")
    assert (bench.table.prompt.code, bench.table.scene().refusal) == ("lobby", "needs_phones")
    assert bench.ask("a" * 20, ops.Start()).ok and bench.ask("b" * 20, ops.Join()).ok


def test_a_seat_that_no_phone_has_joined_can_go_to_a_bot():
    bench = Bench("hall", new_game("caylus", 2))
    seat = bench.public.turn
    Player(bench).choose("greedy")
    assert bench.wait(5000, lambda: bench.actions) and bench.actions[0].seat == seat


def test_a_whole_race_with_a_real_die_is_recorded_as_meant_in_few_presses():
    family = Family("reed", "real", seed=0)
    family.race()
    assert family.presses.total() < TARGETS["real"]
