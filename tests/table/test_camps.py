"""The workers of Caylus come from sensed camps, and go back to them."""

import shutil
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from benchmarks.accuracy.hands import near
from controller import requests as ops
from controller.model.position import Position
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from controller.storage import Store
from engine import Match, new_game
from engine.caylus.card_file import DEFAULT_PATH
from engine.caylus.layout import CAMP_AT, CAMPS, ROAD, TILE_AT, TOKEN_ROWS
from hw_sim import Piece
from tests.support.listener import Listener, config_of
from tests.support.seats import ADA, ZOE, grant
from tests.support.tables import SETTLED, send_worker, workers_from_the_box
from tests.table.test_impatient_hands import act, card_game, played, put_worker

FROZEN = Path(__file__).parents[1] / "record"


def assert_lights_restore_the_board(bench):
    """Someone does what the lights ask. That ends, records nothing, and leaves each piece in its place."""
    start, spots = bench.match, bench.match.game.tabletop.spots
    bench.wait(SETTLED)
    assert {fix.target for fix in bench.table.prompt.fixes} & set(CAMPS.values())
    # A bot may play on once the board is in order, and its pieces are then carried too.
    for _ in range(3):
        Player(bench).follow_lights()
        bench.wait(SETTLED)
    spot_of = {square: spot for spot, squares in spots.items() for square in squares}
    real = [(*piece, spot_of[square]) for square, pile in bench.world.pieces().items() for piece in pile]
    people = [seat for seat, held in bench.table.record.seats.items() if held.holder != "bot"]
    assert (
        [step.action for step in bench.match.since(start) if step.last_actor in people],
        bench.table.wrong,
    ) == ([], [])
    assert Counter(real) == Counter(bench.table.scene().real_pieces)


def end_the_round(bench):
    while bench.table.prompt.code != "carry":
        act(bench, "pass" if bench.public.phase == "actions" else "skip")


def test_no_square_within_two_of_a_camp_is_on_the_road():
    assert not [other for square in CAMP_AT for other in (square, *near(square, 2)) if other in TILE_AT]


@pytest.mark.parametrize("corner", range(4))
def test_a_worker_from_any_square_of_its_camp_counts_within_400_ms(kind, corner):
    bench, first, _ = card_game(kind)
    bench.move(CAMPS[first][corner], ROAD[0].squares[corner])
    bench.wait(400)
    assert played(bench) == [(first, "worker 1")]


def test_a_piece_from_the_box_is_a_worker_only_if_a_player_says_so(kind):
    bench, first, _ = card_game(kind)
    bench.world.drop(ROAD[0].worker, Piece("pawn", first))
    bench.wait(20_000)
    assert (played(bench), bench.table.prompt.code, bench.table.prompt.default) == ([], "question", None)
    Player(bench).choose("worker 1")
    bench.wait(SETTLED)
    (fix,) = bench.table.prompt.fixes
    assert (played(bench), fix.source, fix.target) == ([(first, "worker 1")], CAMPS[first], ())


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_spare_that_lands_while_a_worker_rests_on_its_way_is_asked_about(kind, goes_on):
    bench, first, _ = card_game(kind)
    send_worker(bench, first, "L5")
    bench.wait(500)
    bench.world.drop(ROAD[0].worker, Piece("pawn", "spare"))
    if goes_on:
        bench.wait(600)
        bench.move("L5", ROAD[1].worker, 500)
    bench.wait(SETTLED)
    assert played(bench) == [] and bench.table.prompt.code == "question"


def test_the_lights_do_not_ask_for_a_worker_to_go_that_may_be_in_its_right_place(kind):
    bench, first, second = card_game(kind)
    bench.world.drop(ROAD[0].worker, bench.world.lift(CAMPS[first][0], ms=0), ms=0)
    bench.wait(100)
    bench.world.drop(ROAD[1].worker, Piece("pawn", "spare"))
    bench.wait(400)
    bench.world.lift(ROAD[1].worker)
    bench.wait(3000)
    bench.world.drop(ROAD[1].worker, Piece("pawn", second))
    bench.wait(SETTLED)
    assert (played(bench), bench.table.prompt.fixes) == ([(first, "worker 1")], ())
    assert (second, "worker 2") in [(answer.seat, answer.action) for answer in bench.table.prompt.answers]


@pytest.mark.parametrize("rules", ["beginner", "advanced"])
def test_a_worker_counts_at_once_only_if_it_can_still_be_changed(rules):
    rng, quick = Random(1), Counter()
    for _ in range(5):
        match = Match.start(new_game("caylus", 2, {"rules": rules}))
        while match.state.actor:
            match = (before := match).play(action := rng.choice(match.state.actions()))
            if action.startswith("worker"):
                (offer,) = (each for each in Position(before).offers if each.action == action)
                after = Position(before).after_reversible(action)
                quick[offer.quick] += 1
                assert not offer.quick or (offer.drop in after.pieces and not after.spent_pieces)
    assert quick[True] > quick[False] > 0


def test_a_worker_out_of_turn_is_sent_back_to_its_camp(kind):
    bench, _, second = card_game(kind)
    put_worker(bench, second, 1, SETTLED)
    (fix,) = bench.table.prompt.fixes
    assert (fix.label, fix.target, bench.table.prompt.refusal.code) == (second, CAMPS[second], "wrong.turn")
    assert_lights_restore_the_board(bench)


@pytest.mark.parametrize(
    ("language", "words"), [("en", "4 workers in the camp"), ("fr", "4 ouvriers dans le")]
)
def test_the_camps_are_filled_in_any_order_and_a_bots_is_not(kind, language, words):
    bench = Listener(kind, config=config_of(language, name="caylus", players=4, bots=1))
    people = "red", "green", "blue"
    for seat in people:
        bench.ask(seat * 8, ops.Join(seat=seat))
    bench.ask("red" * 8, ops.Start())
    assert words in bench.listen()
    assert {fix.label: fix.target for fix in bench.table.prompt.fixes} == {
        seat: CAMPS[seat] for seat in people
    }
    for square in Random(1).sample([square for seat in people for square in CAMPS[seat]], 12):
        assert bench.table.prompt.code == "carry"
        bench.world.drop(square, Piece("pawn", CAMP_AT[square]))
        bench.wait(200)
    assert bench.table.prompt.fixes == ()


def test_two_players_take_their_workers_home_at_once(kind):
    bench, first, second = card_game(kind)
    put_worker(bench, first, 1, 1000)
    put_worker(bench, second, 2, 1000)
    end_the_round(bench)
    match = bench.match
    for tile in ROAD[:2]:
        bench.world.lift(tile.worker)
    bench.wait(300)
    for seat in second, first:
        bench.world.drop(CAMPS[seat][0], Piece("pawn", seat))
    bench.wait(200)
    assert (bench.table.prompt.fixes, bench.match) == ((), match)


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "from card 1 to the blue camp"), ("fr", "sur la carte 1, et posez-le sur le camp bleu")],
)
def test_the_voice_names_a_camp_by_its_colour(language, words):
    bench = Listener("hall", new_game("caylus", 2), config=config_of(language))
    send_worker(bench, "blue", ROAD[0].worker)
    assert words in bench.listen()


# Matches from before the camps


def test_the_frozen_match_of_format_1_goes_on(kind, tmp_path):
    shutil.copy(FROZEN / "format-1/abandoned.db", tmp_path / "lumiboard.db")
    with closing(Store.open(tmp_path)) as store:
        bench = Bench(kind, store=store)
        bench.ask(ADA, ops.Resume(1))
        grant(bench)
        assert_lights_restore_the_board(bench)


def test_the_frozen_match_of_format_2_goes_on(kind, tmp_path):
    with closing(Store.open(shutil.copytree(FROZEN / "format-2/killed", tmp_path / "data"))) as store:
        bench = Bench(kind, store=store)
        for client, op in (ADA, ops.Shelve()), (ZOE, ops.Shelve()), (ADA, ops.Resume(4)):
            assert bench.ask(client, op).ok
        assert_lights_restore_the_board(bench)
        Player(bench).play("worker 1")


@pytest.mark.parametrize("errand", ["none", "from the box", "from the box, done", "to the box"])
def test_a_match_in_play_goes_on_with_its_stored_errands(kind, errand):
    with workers_from_the_box():
        bench, first, _ = card_game(kind)
        put_worker(bench, first, 1, SETTLED)
        if errand == "to the box":
            end_the_round(bench)
        elif errand != "none":
            act(bench, "worker 2")
    assert bool(bench.table.record.errands) == (errand != "none")
    bench.power_off()
    if errand.endswith("done"):
        bench.place_pieces()
    bench.power_on()
    assert_lights_restore_the_board(bench)


# The lights


def test_a_lifted_worker_dims_the_tiles_that_it_cannot_go_to(kind):
    bench, first, second = card_game(kind)
    put_worker(bench, first, 1, SETTLED)
    taken, free = (tile.spot for tile in ROAD[:2])
    before = sum(bench.leds[taken])
    bench.world.lift(CAMPS[second][0])
    bench.wait(300)
    assert sum(bench.leds[taken]) * 4 < before < sum(bench.leds[free])


def test_with_no_sensors_a_camp_shows_one_bright_square_for_each_worker_in_it():
    bench, first, second = card_game("none")
    for action in "worker 1", "pass", "worker 2":
        act(bench, action)
    bench.wait(SETTLED)
    for seat, count in (first, 2), (second, 4):
        colours = [bench.leds[square] for square in CAMPS[seat]]
        assert sum(max(colour) > max(map(max, colours)) / 2 for colour in colours) == count
        assert all(colour.index(max(colour)) == {"red": 0, "blue": 2}[seat] for colour in colours)
    assert not any(any(bench.leds[square]) for square in CAMPS["green"])


def test_a_part_of_the_castle_with_more_tokens_than_squares_says_so(tmp_path):
    (cards := tmp_path / "cards.toml").write_text(DEFAULT_PATH.read_text().replace("[5, 6, 7]", "[12, 6, 7]"))
    leds = Bench("none", new_game("caylus", 2, files={"cards": cards})).leds
    *others, last = (leds[square] for square in TOKEN_ROWS["dungeon"])
    assert len(set(others)) == 1 and last not in others and any(last)
