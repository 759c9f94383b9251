"""A peek is for its owner."""

import pytest

from controller.inputs import Button
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from tests.lighting.reader import Film
from tests.support.tables import race, record, rolled


def keys_seen(bench, ms):
    """What shows, every 50 ms, while Next is held."""
    bench.post(Button("next", True))
    seen = []
    for _ in range(ms // 50):
        bench.wait(50)
        seen.append(getattr(bench.table.scene().peek, "key", None))
    bench.post(Button("next", False))
    return seen


def just_moved(**options):
    bench = rolled(**options)
    bench.move("A1", "D1")
    assert bench.wait(4000, lambda: len(bench.actions) == 2)
    return bench


@pytest.mark.parametrize("pause", [0, 800, 20_000])
def test_once_the_turn_has_passed_its_owner_is_named_for_two_seconds_first(pause):
    bench = just_moved()
    bench.wait(pause)
    bench.post(Button("next", True))
    bench.wait(300)
    warning = Film(bench, 1900)
    assert warning.shows("blue") and warning.shows("eye") and bench.table.scene().peek is None
    bench.wait(400)
    assert bench.table.scene().peek.key == "C9"


def test_letting_go_in_time_shows_nothing_and_leaves_the_seat_open():
    bench = just_moved()
    assert not any(keys_seen(bench, 2200))
    bench.wait(3000)
    assert bench.table.scene().peek is None and not bench.table.record.seats["blue"].used
    assert bench.table.prompt.menu.cursor is None


def test_nobody_peeks_during_a_countdown_nor_as_it_ends():
    bench = rolled()
    bench.move("A1", "B1")
    bench.wait(200)
    assert not any(keys_seen(bench, 8000)) and bench.table.scene().refusal == "move_under_way"


def test_a_peek_ends_when_the_turn_does():
    bench = rolled()
    bench.post(Button("next", True))
    bench.wait(3000)
    bench.move("A1", "D1")
    bench.wait(4000)
    assert bench.public.turn == "blue" and bench.table.scene().peek is None


def test_each_player_is_invited_to_look_at_their_mission_before_their_first_block():
    bench = Bench("hall", new_game("quartier", 3))
    for squares in ("B2 C2 B3", "N2 O2 O3", "B15 C15 B14"):
        seat = bench.public.turn
        assert Film(bench, 5000).shows("eye")
        assert set(keys_seen(bench, 3000)) == {None, bench.match.state.view(seat).private.key}
        assert not Film(bench, 5000).shows("eye")
        for height, square in enumerate(squares.split(), 2):
            Player(bench).play(f"block {height} {square}")


def drawing(**options):
    """Red draws a card to keep, and the turn passes."""
    for seed in range(50):
        bench = race(dice=[1], pawns={"red": "B5", "blue": "P16"}, bench={"seed": seed, **options})
        Player(bench).play("roll")
        Player(bench).play("move C5")
        if bench.public.players["red"].cards:
            return bench
    raise AssertionError("no seed draws a card to keep")


def test_a_drawn_card_is_for_the_drawer_to_see_and_bots_wait_for_that():
    bench = drawing(bots={"blue": "greedy"})
    assert Film(bench, 3000).shows("eye")
    assert set(keys_seen(bench, 8000)) == {None, "N8"} and record(bench) == ["roll", "move C5"]
    assert bench.wait(3000, lambda: len(bench.actions) > 2)


def test_a_drawer_who_is_slow_can_still_look_during_a_bots_turn():
    bench = drawing(bots={"blue": "greedy"})
    assert bench.wait(15_000, lambda: len(bench.actions) > 2)
    assert "N8" in keys_seen(bench, 3000)


def test_the_drawers_look_is_over_once_the_next_player_has_rolled():
    bench = drawing()
    Player(bench).choose("roll")
    assert set(keys_seen(bench, 3000)) == {None, "C9"}
