"""What single signs and menus say, read from the frames."""

import pytest

from controller.config import Config
from controller.config.table import BoardSettings
from controller.inputs import Brightness, Button
from controller.present.lighting.glyphs import lettering
from controller.simulator.bench import Bench
from engine.squares import NAMES
from tests.lighting.reader import OK, Film
from tests.lighting.waits import (
    ON_A_ROOF,
    THREE,
    ZIPLINE,
    browse,
    choose,
    city,
    hold,
    lift,
    moving,
    then,
    workers_due_back,
)


def count(frame, is_wanted):
    return sum(is_wanted(*led) for led in frame)


def is_white(*led):
    return min(led) > 150


def is_red(red, green, blue):
    return red > 60 + 4 * max(green, blue)


def test_the_die_and_the_legal_squares_stay_while_the_pawn_is_in_the_air():
    bench = moving("reed", 2, **ON_A_ROOF)
    before = Film(bench, 1000)
    pips = [s for s in NAMES[32:] if all(is_white(*led) for led in before.colours(s))]
    lifted = Film(then(bench, lift("B1")), 5000)
    assert len(pips) == 2 and all(lifted.colours(square) == before.colours(square) for square in pips)
    assert all(min(map(sum, lifted.colours(square))) > 150 for square in ("A1", "C1", "D1"))


def test_a_slowed_roll_takes_turns_with_its_points_and_has_only_as_many_white_pips():
    film = Film(moving("hall", 5, slowed=["red"], blocks={}), 2000)
    digit = "".join(lettering("3").rows).count("#")
    assert {count(frame, is_white) for frame in film.frames} == {3, digit} and film.shows(lettering("3"))


def test_a_rival_is_drawn_in_its_own_colour():
    bench = then(city("hall", **THREE, cards={"red": ["jammer"]}), choose("play", "jammer"))
    frame = Film(bench, 500).frames[0]
    assert count(frame, lambda r, g, b: g > 100 > r) >= 20 and not count(frame, is_red)


def test_workers_that_are_due_back_are_no_mistake():
    bench = workers_due_back("hall")
    assert len(bench.table.prompt.fixes) > 1
    assert not any(count(frame, lambda r, g, b: r > 10 and g < 4 and not b) for frame in Film(bench).frames)


def test_the_first_step_of_a_zipline_leaves_the_city_in_view():
    bench = city("hall", **ZIPLINE)
    streets_and_roofs = ("B3", "C3", "C14", "D15", "M2")
    before, choosing = Film(bench, 500), Film(then(bench, "next"))
    assert all(before.colours(square) <= choosing.colours(square) for square in streets_and_roofs)


@pytest.mark.parametrize(("word", "is_present"), [("3", False), ("4", True)])
def test_a_menu_marks_the_present_value(word, is_present):
    frame = Film(then(Bench(), choose("players"), browse(word)), 500).frames[0]
    assert (count(frame, lambda r, g, b: g > 30 + 2 * r) > 16) == is_present


@pytest.mark.parametrize(("language", "word", "other"), [("en", "die", "de"), ("fr", "de", "die")])
def test_words_follow_the_language(language, word, other):
    film = Film(then(Bench(config=Config(board=BoardSettings(language=language))), browse("die")), 1000)
    assert film.shows(lettering(word)) and not film.shows(lettering(other))


def test_a_long_word_never_stands_still_on_its_first_letters():
    frames = Film(then(Bench(), browse("players"))).frames
    assert all(map(tuple.__ne__, frames, frames[1:]))


def test_every_dot_of_a_menus_word_comes_out_from_under_the_pieces():
    def most_white(bench):
        frames = Film(then(bench, hold("ok"), browse("die")), 3000).frames
        return max(count(frame, lambda *led: min(led) > 100) for frame in frames)

    assert most_white(city("hall")) >= 0.9 * most_white(city("hall", blocks={}))


def test_no_rematch_is_offered_while_ok_would_not_start_one():
    bench = moving("hall", 6, pawns={"red": "H7", "blue": "P16"}, found=["red"])
    bench.move("H7", "H8")
    assert bench.wait(3000, lambda: bench.table.prompt.code == "over")
    assert not Film(bench, 3400).shows(OK)


@pytest.mark.parametrize("percent", [1, 5, 10, 25])
def test_low_brightness_keeps_the_citys_colours_apart(percent):
    bench = city("hall", blocks={"B2": 2})
    bench.post(Brightness(percent))
    white, low, tall, mystery, block, street = "O15", "N14", "I10", "K14", "B2", "A8"
    assert len({bench.leds[square] for square in (white, low, tall, mystery, block, street)}) == 6


def test_a_peek_names_each_card_and_points_to_the_centre_once_the_key_is_found():
    bench = city("hall", blocks={}, found=["red"], cards={"red": ["hack"]})
    bench.post(Button("next", True))
    film = Film(then(bench, 1000))
    assert film.shows(lettering("hack")) and film.marks("H7")
    assert film.shows("crown") and not film.shows("key")
