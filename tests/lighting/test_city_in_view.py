"""What signs may never hide, over whole matches, and when hints stop."""

from functools import cache
from random import Random
from statistics import mean

import pytest

from benchmarks.signs import WatchedBench, samples_of_race
from controller import requests as ops
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from engine.quartier import game_from_position
from engine.squares import INDEX
from tests.lighting.reader import NEXT, OK, Film, led
from tests.lighting.waits import BLOCKS, act, then
from tests.support.tables import race

HAS_COLOUR = {
    "red": lambda r, g, b: r > 2 * max(g, b),
    "blue": lambda r, g, b: b > 1.5 * g > 2 * r,
}


@cache
def raced(kind, word):
    return samples_of_race(kind, word, 11, every_ms=370)


@cache
def built():
    game = new_game("caylus", 2)
    bench = WatchedBench("hall", game, bots={"red": "greedy"}, bot_pieces="light", carries=True, every_ms=610)
    bench.ask("blue" * 8, ops.Join(seat="blue"))
    bot = game.bot("greedy", Random(1))
    while (state := bench.match.state).actor and bench.public.round < 5:
        # A person with a worker to move is shown signs only after some hesitation.
        bench.wait(9000 if state.actor == "blue" and bench.public.round < 3 else 2500)
        if state is bench.match.state and state.actor == "blue":
            then(bench, act(bot.choose(state.view("blue"))))
    return bench.samples


MATCHES = pytest.mark.parametrize(
    "samples",
    [lambda: raced("hall", "start"), lambda: raced("reed", "quick"), built],
    ids=["full", "quick", "caylus"],
)


@MATCHES
def test_no_sign_hides_a_square_on_offer_or_takes_its_colour(samples):
    both = [each for each in samples() if each.choices and each.under_signs]
    assert both
    for each in both:
        assert not each.choices & each.under_signs
        has_colour = HAS_COLOUR[each.scene.prompt.seat]
        assert not [square for square in each.under_signs if has_colour(*led(each.frame, square))]


@MATCHES
def test_no_sign_hides_a_piece_of_light(samples):
    checked = 0
    for each in (each for each in samples() if each.under_signs):
        scene = each.scene
        last = max([scene.happenings[-1].at, *(glide.at for glide in scene.glides)])
        if each.now > last + 600 and each.now > scene.happenings[0].at + 2500:
            for piece in scene.light_pieces:
                checked += 1
                assert {INDEX[square] for square in scene.game.tabletop.spots[piece.spot]} - each.under_signs
    assert checked > 10


@pytest.mark.parametrize(("kind", "word"), [("hall", "start"), ("reed", "quick")])
def test_the_die_is_large_for_a_moment_and_then_small_and_off_every_pawn_and_possible_key(kind, word):
    large, small = [], []
    for each in raced(kind, word):
        scene, public = each.scene, each.scene.public
        last = scene.happenings[-1]
        if each.choices and last.event.code == "rolled" and scene.prompt.menu.cursor is None:
            deck = () if public.players["red"].found else scene.game.missions["red"]
            assert not each.under_signs & {INDEX[square] for square in (*deck, *public.pawns.values())}
            since = each.now - last.at
            (large if since < 1200 else small if since < 4000 else []).append(len(each.under_signs))
    assert mean(large) > 40 and 9 <= min(small) <= max(small) <= 16


@pytest.mark.parametrize(("kind", "word"), [("hall", "start"), ("reed", "quick")])
def test_most_of_a_race_has_no_large_sign(kind, word):
    assert mean(len(each.under_signs) > 16 for each in raced(kind, word)) < 0.3


def test_a_hint_stops_once_it_is_learnt_and_comes_back_to_someone_who_hesitates():
    bench, seen = race(dice=[1] * 9), []
    for _ in range(3):
        seen.append(Film(then(bench, 1000), 3000).shows(OK))
        for action in ("roll", "stay") * 2:
            Player(bench).play(action)
    assert seen == [True, True, False]
    assert not Film(bench, 11_000).shows(OK) and Film(bench, 4000).shows(OK)


def test_a_hint_is_dropped_where_every_square_is_on_offer(examples):
    bench = WatchedBench("hall", new_game("gomoku", 2))
    bench.wait(5000)
    assert all(len(each.choices) == 225 and not each.under_signs for each in bench.samples[-20:])


def test_a_phones_request_is_shown_even_where_every_square_is_on_offer(examples):
    bench = WatchedBench("hall", new_game("gomoku", 2))
    for client in "ab":
        bench.ask(client * 20, ops.Join(seat="red"))
    film = Film(bench, 5000)
    assert film.shows("phone") and film.shows(OK)


AT_THE_DOOR = {"pawns": {"red": "H7", "blue": "P16"}, "found": ["red"], "blocks": BLOCKS}


def test_the_number_that_opens_the_door_is_shown_only_near_it_and_with_the_key():
    def shows_six(**changes):
        return Film(race(**AT_THE_DOOR | changes), 2000).reads("6")

    assert shows_six()
    assert not shows_six(found=[]) and not shows_six(pawns={"red": "A1", "blue": "P16"})


@pytest.mark.parametrize(("door", "number"), [("six", "6"), ("easing", "5")])
def test_a_failed_roll_shows_the_number_and_that_ok_stays_and_invites_nobody_away(door, number):
    game = game_from_position(AT_THE_DOOR, options={"door": door})
    bench = then(Bench("hall", game, dice=[5]), "ok", 1300)
    film, moves = Film(bench, 4600), bench.public.moves
    assert film.reads(number) and film.shows("stay") and film.shows(OK) and not film.shows(NEXT)
    assert moves and max(red for square in moves for red, _, _ in film.colours(square)) < 80


def test_someone_who_cannot_leave_the_door_is_told_its_number_too():
    bench = then(race(dice=[2], **AT_THE_DOOR), "ok", 1200)
    assert bench.public.turn == "blue" and Film(bench, 1000).reads("6")


def test_an_open_door_outshines_every_other_square():
    bench = then(race(dice=[6], **AT_THE_DOOR), "ok", 1300)
    film, others = Film(bench, 1500), set(bench.public.moves) - {"H8"}
    assert min(red for red, _, _ in film.colours("H8")) > 200
    assert others and max(red for square in others for red, _, _ in film.colours(square)) < 130
