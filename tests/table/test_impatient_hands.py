"""Hands that overlap, slip and press too soon, at the real table."""

import pytest
from msgspec.structs import replace

from controller import requests as ops
from controller.config import Config
from controller.config.table import GameSettings
from controller.inputs import Button, Request
from controller.model.records import SeatRecord, TableRecord
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from controller.storage import Store
from engine import Match, new_game
from engine.caylus.layout import CAMPS, ROAD
from engine.quartier.game import Race
from hw_sim import Piece
from tests.support.tables import (
    SETTLED,
    bring_home,
    published,
    race,
    record,
    rolled,
    send_worker,
    workers_from_the_box,
)


def act(bench, action):
    answer = bench.ask(bench.match.state.actor * 8, ops.Act(seq=bench.table.record.seq, action=action))
    assert answer.ok, answer


def card_game(kind, rules="beginner"):
    """At the first action: the bench, the first player and the second."""
    bench = Bench(kind, new_game("caylus", 2, {"rules": rules}))
    for seat in "red", "blue":
        bench.ask(seat * 8, ops.Join(seat=seat))
    while bench.public.phase == "mulligan":
        act(bench, "skip")
    first = bench.public.turn
    return bench, first, "blue" if first == "red" else "red"


def put_worker(bench, seat, number, ms):
    if bench.match.game.tabletop.reserves:
        send_worker(bench, seat, ROAD[number - 1].worker)
    else:
        bench.world.drop(ROAD[number - 1].worker, Piece("pawn", seat))
    bench.wait(ms)


def move_provost(bench, number, ms):
    (square,) = (s for s, pile in bench.world.pieces().items() if pile[0].label == "provost")
    bench.move(square, ROAD[number - 1].provost)
    bench.wait(ms)


def played(bench, verbs=("worker", "provost")):
    return [(timed.seat, timed.action) for timed in bench.actions if timed.action.startswith(verbs)]


def answers(bench):
    assert bench.table.prompt.code == "question"
    return [(a.seat, a.action, a.price and a.price.amount) for a in bench.table.prompt.answers]


@pytest.mark.parametrize("gap", [200, 1000, 1900])
def test_pieces_from_the_box_that_overlap_count_in_order(kind, gap):
    with workers_from_the_box():
        bench, first, second = card_game(kind)
    put_worker(bench, first, 2, gap)
    put_worker(bench, second, 1, SETTLED)
    assert played(bench) == [(first, "worker 2"), (second, "worker 1")]


@pytest.mark.parametrize("gap", [0, 200, 1000])
def test_workers_that_overlap_count_in_order(kind, gap):
    bench, first, second = card_game(kind)
    put_worker(bench, first, 2, gap)
    put_worker(bench, second, 1, SETTLED)
    assert played(bench) == [(first, "worker 2"), (second, "worker 1")]


def test_a_worker_knocked_over_as_the_next_leaves_its_camp_is_not_swapped_with_it(kind):
    bench, first, second = card_game(kind)
    put_worker(bench, first, 1, SETTLED)
    bench.world.lift(ROAD[0].worker)
    bench.wait(500)
    put_worker(bench, second, 2, 1000)
    bench.world.drop(ROAD[0].worker)
    bench.wait(SETTLED)
    assert (played(bench), bench.table.wrong) == ([(first, "worker 1"), (second, "worker 2")], [])


def test_a_worker_that_is_moved_on_while_the_next_is_in_the_air_is_not_taken_for_that(kind):
    bench, first, second = card_game(kind)
    put_worker(bench, first, 1, SETTLED)
    bench.world.lift(CAMPS[second][0])
    bench.wait(500)
    bench.move(ROAD[0].worker, ROAD[1].worker)
    bench.wait(SETTLED)
    assert played(bench) == [(first, "worker 1")] and bench.table.prompt.code == "question"


def test_a_worker_that_is_put_back_as_the_lights_ask_changes_no_earlier_move(kind):
    bench, _, seat = card_game(kind)
    act(bench, "pass")
    put_worker(bench, seat, 1, SETTLED)
    world, worker = bench.world, Piece("pawn", seat)
    world.lift(next(square for square in CAMPS[seat] if world.at(square)))
    bench.wait(250)
    world.lift(ROAD[0].worker)
    bench.wait(900)
    world.drop(ROAD[1].worker, worker)
    bench.wait(1100)
    world.drop("K12", worker)
    bench.wait(2800)
    bench.move("K12", ROAD[0].worker)
    bench.wait(SETTLED)
    assert next(action for action in bench.match.actions() if action.startswith("worker")) == "worker 1"


def test_a_piece_from_the_box_knocked_over_as_the_next_comes_is_a_question_with_players_and_prices(kind):
    with workers_from_the_box():
        bench, first, second = card_game(kind)
    put_worker(bench, first, 1, SETTLED)
    bench.world.lift(ROAD[0].worker)
    bench.wait(500)
    put_worker(bench, second, 2, SETTLED)
    assert answers(bench) == [(second, "worker 2", 1), (first, "worker 2", 1)]
    assert len(set(bench.table.prompt.menu.options)) == 2
    Player(bench).choose("worker 2")
    bench.world.drop(ROAD[0].worker, Piece("pawn", first))
    bench.wait(SETTLED)
    assert (played(bench), bench.table.wrong) == ([(first, "worker 1"), (second, "worker 2")], [])


def test_the_provost_moved_twice_in_one_countdown_is_a_question_and_then_counts_twice(kind):
    bench, first, second = card_game(kind, "advanced")
    act(bench, "pass")
    act(bench, "pass")
    move_provost(bench, 1, 1200)
    move_provost(bench, 2, SETTLED)
    assert answers(bench) == [(first, "provost 1", 1)]
    Player(bench).choose("provost 1")
    bench.wait(SETTLED)
    assert played(bench) == [(first, "provost 1"), (second, "provost 2")]


def test_the_provost_moved_after_a_phones_choice_is_the_next_players_move(kind):
    bench, _, second = card_game(kind, "advanced")
    for action in "pass", "pass", "skip":
        act(bench, action)
    move_provost(bench, 1, SETTLED)
    assert played(bench) == [(second, "provost 1")]


def test_a_worker_and_the_provost_on_one_tile_are_asked_for_by_name(kind):
    bench, first, _ = card_game(kind, "advanced")
    put_worker(bench, first, 2, SETTLED)
    while bench.table.prompt.code != "carry":
        act(bench, "pass" if bench.public.phase == "actions" else bench.match.state.actions()[-1])
    assert [(fix.label, fix.target) for fix in bench.table.prompt.fixes] == [(first, CAMPS[first])]
    bring_home(bench, ROAD[1].worker)
    bench.wait(500)
    assert bench.table.prompt.fixes == ()


def test_the_wrong_piece_carried_to_where_the_lights_point_is_not_a_move(kind):
    bench, first, _ = card_game(kind, "advanced")
    put_worker(bench, first, 1, SETTLED)
    act(bench, "pass")
    act(bench, "pass")
    bench.move(ROAD[0].worker, "A16")
    bench.wait(SETTLED)
    move_provost(bench, 1, SETTLED)
    assert played(bench) == [(first, "worker 1")]


@pytest.mark.parametrize("is_to_camp", [False, True])
def test_workers_that_are_paying_out_may_be_taken_back_early(kind, is_to_camp):
    bench, first, second = card_game(kind)
    put_worker(bench, first, 1, SETTLED)
    put_worker(bench, second, 2, SETTLED)
    act(bench, "pass")
    act(bench, "pass")
    for tile in ROAD[:2]:
        bring_home(bench, tile.worker) if is_to_camp else bench.world.lift(tile.worker)
        bench.wait(300)
    bench.wait(SETTLED)
    assert (bench.public.phase, bench.table.wrong) == ("buildings", [])
    act(bench, "skip")
    asked = {fix.target for fix in bench.table.prompt.fixes}
    assert asked == (set() if is_to_camp else {CAMPS[first], CAMPS[second]})


def test_an_advanced_game_on_an_empty_board_first_asks_for_the_workers_and_the_provost(kind):
    bench = Bench(kind, config=Config(game=GameSettings("caylus", 2, 1, options={"rules": "advanced"})))
    bench.ask("r" * 20, ops.Join())
    bench.ask("r" * 20, ops.Configure(bot_pieces="carried"))
    bench.ask("r" * 20, ops.Start())
    asked = {fix.label: fix.target for fix in bench.table.prompt.fixes}
    assert asked == {"red": CAMPS["red"], "blue": CAMPS["blue"], "provost": ROAD[1].squares}


@pytest.mark.parametrize("pressed_after", [0, 60, 200, 450])
def test_ok_while_the_pawn_crosses_a_mystery_square_draws_no_card(kind, pressed_after):
    bench = rolled(kind, pawns={"red": "E3", "blue": "P16"})
    bench.move("E3", "F3")
    bench.wait(pressed_after)
    bench.press("ok")
    bench.wait(700)
    bench.move("F3", "G3")
    bench.wait(SETTLED)
    assert record(bench) == ["roll", "move G3"]


def test_nobody_rolls_while_the_pawn_just_moved_is_in_the_air_but_a_weak_magnet_is_no_jam(kind):
    bench = rolled(kind)
    bench.move("A1", "B1")
    bench.wait(3000)
    bench.world.inject("weak B1 60000")
    bench.wait(500)
    bench.press("ok")
    assert record(bench) == ["roll", "move B1"]
    bench.wait(7000)
    bench.press("ok")
    assert record(bench) == ["roll", "move B1", "roll"]


def test_a_bot_waits_for_a_long_press_of_back(kind):
    bench = rolled(kind, bench={"bots": {"blue": "greedy"}})
    bench.move("A1", "D1")
    bench.wait(2400)
    bench.hold("back")
    assert record(bench) == ["roll"]


def test_a_hand_does_not_amend_a_move_chosen_on_a_phone(kind):
    bench = rolled(kind)
    bench.ask("r" * 20, ops.Join(seat="blue"))
    Player(bench).choose("move", "D1")
    for source, target in ("A1", "D1"), ("D1", "C1"):
        bench.move(source, target)
        bench.wait(SETTLED)
    assert (record(bench), bench.table.wrong) == (["roll", "move D1"], ["C1", "D1"])


def test_on_reeds_a_pawn_that_either_of_two_hidden_ones_could_be_is_a_question():
    bench = rolled("reed", pawns={"red": "B2", "blue": "C2"}, blocks={"B2": 2, "C2": 2})
    bench.move("C2", "C1")
    bench.wait(SETTLED)
    assert (answers(bench), record(bench)) == ([("red", "move C1", None)], ["roll"])


def test_on_reeds_ok_does_not_put_a_pawn_that_is_still_in_the_hand_on_a_block():
    bench = rolled("reed", 2, pawns={"red": "B1", "blue": "P16"}, blocks={"B2": 2})
    bench.world.lift("B1")
    bench.wait(500)
    bench.press("ok")
    bench.wait(500)
    assert record(bench) == ["roll"]
    bench.world.drop("C1")
    bench.wait(SETTLED)
    assert record(bench) == ["roll", "move C1"]


def test_on_reeds_a_spare_piece_tapped_about_casts_no_doubt_on_the_last_move():
    bench = rolled("reed")
    bench.move("A1", "D1")
    bench.wait(600)
    for square in "F5", "F7", "G4", "E6":
        bench.world.drop(square, Piece("block", "spare"))
        bench.wait(300)
        bench.world.lift(square)
        bench.wait(300)
    bench.wait(1000)
    assert (record(bench), bench.table.wrong) == (["roll", "move D1"], [])


def test_on_reeds_a_pawn_that_goes_on_to_a_block_after_its_move_counted_is_asked_about():
    bench = rolled("reed", 4, pawns={"red": "B1", "blue": "P16"}, blocks={"C2": 2})
    bench.move("B1", "C1")
    bench.wait(3000)
    bench.move("C1", "C2")
    assert not bench.wait(SETTLED, lambda: bench.table.wrong)
    assert answers(bench) == [("red", "move C2", None)]


def test_a_dead_square_is_pointed_out_and_is_the_one_to_mask(kind):
    bench = rolled(kind, bench={"faults": ["stuck D1 off"]})
    bench.move("A1", "D1")
    bench.wait(7000)
    assert ("red", "move D1", None) in answers(bench)
    Player(bench).choose("move D1")
    bench.wait(SETTLED)
    bench.hold("ok")
    Player(bench).choose("mask")
    assert (bench.table.wrong, bench.table.prompt.menu.options) == (["D1"], ("D1",))


def test_a_rematch_asks_for_every_leftover_block(kind):
    bench = rolled(kind, 6, pawns={"red": "H7", "blue": "B2"}, blocks={"B2": 2, "O15": 3}, found=["red"])
    bench.ask("b" * 20, ops.Join(seat="blue"))
    bench.move("H7", "H8")
    bench.wait(SETTLED)
    bench.ask("b" * 20, ops.Rematch())
    Player(bench).follow_lights()
    assert bench.world.pieces() == {"A1": [Piece("pawn", "red")], "P16": [Piece("pawn", "blue")]}


def test_a_hop_counts_within_400_ms_and_a_brief_tap_on_the_way_makes_it_a_count(kind):
    hop, count = rolled(kind, 5), rolled(kind, 5)
    hop.move("A1", "C1")
    count.move("A1", "B1")
    count.wait(70)
    count.move("B1", "C1")
    for bench in hop, count:
        bench.wait(400)
    assert (record(hop), record(count)) == (["roll", "move C1"], ["roll"])


def test_a_bots_illegal_action_is_told_and_play_goes_on(monkeypatch):
    class Cheat:
        def choose(self, view):
            return "move H8"

    monkeypatch.setattr(Race, "bot", lambda *_: Cheat())
    bench = race(bench={"bots": {"red": "greedy"}})
    bench.wait(2000)
    assert (record(bench)[:1], published(bench, "event")[0]["code"]) == (["roll"], "bot_failed")
    assert "red bot" in bench.table.bot_trouble


@pytest.mark.parametrize("is_playing", [False, True])
def test_a_stored_table_with_a_colour_that_its_game_lacks_opens_and_plays(is_playing):
    store, bot = Store.in_memory(), SeatRecord("bot", level="greedy")
    table = TableRecord("quartier", {"red": bot, "blue": bot, "yellow": bot})
    store.save(
        *((replace(table, match=1), Match.start(new_game("quartier", 3))) if is_playing else (table, None))
    )
    bench = Bench(store=store, carries=True)
    if not is_playing:
        bench.press("ok")
    assert bench.wait(60_000, lambda: {timed.seat for timed in bench.actions} == {"red", "green", "blue"})


def test_the_bench_sees_messages_in_the_order_that_they_are_sent():
    def inputs(bench):
        bench.post(Request("r" * 20, "web", ops.Join(seat="red")))
        bench.post(Request("r" * 20, "web", ops.Act(seq=bench.table.record.seq, action="roll")))
        bench.post(Button("next", True))
        bench.post(Button("next", False))

    drained, sending, sent = race(), race(), []
    drained.messages.clear()
    sending.table.send_at_once(sent.append)
    inputs(drained)
    inputs(sending)
    topics = [message.topic.rpartition("/")[2] for message in sent]
    assert (topics, topics[:2]) == (
        [m.topic.rpartition("/")[2] for m in drained.messages],
        ["state", "response"],
    )
