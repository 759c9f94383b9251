import pytest

from controller.api.testing import play_by_hand
from engine.properties import check_game


def test_the_rules_are_sound():
    check_game("gomoku")


@pytest.mark.parametrize("sensors", ["hall", "reed"])
def test_five_stones_in_a_line_win(make_bench, sensors):
    bench = make_bench("gomoku", sensors=sensors)
    for square in ("D4", "D5", "E5", "E6", "F6", "F7", "G7", "G8", "H8"):
        play_by_hand(bench, f"place {square}")
    assert bench.public.winners == ("red",)


def test_a_stone_glows_in_its_colour(make_bench):
    bench = make_bench("gomoku")
    play_by_hand(bench, "place H8")
    red, green, blue = bench.leds["H8"]
    assert red > green + blue
