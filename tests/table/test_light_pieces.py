"""Bots' pieces are made of light, so people touch only their own."""

from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.brisk_players import BriskPlayers
from benchmarks.game_night import seconds_to_first_roll, start_race
from controller import requests as ops
from controller.config import Config
from controller.config.table import GameSettings
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from engine.quartier import game_from_position
from tests.support.tables import SETTLED, published, race, record

ADA = "a" * 24
LIGHT_BLUE = {"bots": {"blue": "greedy"}, "bot_pieces": "light"}


def standing(bench):
    return {(*piece, square) for square, pieces in bench.world.pieces().items() for piece in pieces}


def light(bench):
    return {tuple(piece.values()) for piece in published(bench, "state")[-1]["tabletop"]["light"]}


def assert_each_piece_is_real_or_light(bench):
    assert not bench.table.prompt.fixes and not standing(bench) & light(bench)
    assert standing(bench) | light(bench) == set(bench.table.scene().pieces)


def finished(kind, word):
    players = start_race(kind, 1, word, 3)
    players.play()
    return players


@pytest.mark.parametrize("word", ["start", "quick"])
def test_a_lone_player_finishes_a_race_and_touches_only_their_own_pieces(kind, word):
    players = finished(kind, word)
    bench = players.bench
    own = {tuple(each.action.split()) for each in bench.actions if each.seat == "red"}
    assert players.carried_for_bots == 0
    assert {piece for piece in standing(bench) if piece[0] == "block"} == {a for a in own if a[0] == "block"}
    assert_each_piece_is_real_or_light(bench)


def test_the_lobby_can_choose_to_carry_them(kind):
    players = BriskPlayers(Bench(kind, seed=3), 3)
    Player(players.bench).choose("bot_pieces", "carried")
    players.start("start")
    seconds_to_first_roll(players)
    assert players.carried_for_bots >= 18 and not light(players.bench)


def test_a_phone_chooses_that_in_the_lobby_only():
    bench = Bench("hall")
    bench.ask(ADA, ops.Join())
    assert published(bench, "state")[-1]["bot_pieces"] == "light"
    assert bench.ask(ADA, ops.Configure(bot_pieces="carried")).ok and bench.ask(ADA, ops.Start()).ok
    assert bench.ask(ADA, ops.Configure(bot_pieces="light")).error.code == "wrong_stage"
    assert bench.table.wrong == ["A1", "A16", "P1", "P16"]


def test_the_quick_set_up_is_light_even_at_a_table_that_carries(kind):
    bench = Bench(kind, config=Config(game=GameSettings(bot_pieces="carried")))
    Player(bench).choose("quick")
    assert len(light(bench)) == 20 and bench.table.wrong == ["A1", "A16", "P1", "P16"]


def test_the_lobby_after_a_quick_race_offers_the_full_one_again():
    bench = Bench("none")
    for word, setup in ("quick", "quick"), ("start", "placed"):
        Player(bench).choose(word)
        assert published(bench, "state")[-1]["options"]["setup"] == setup
        bench.restart()
        bench.hold("ok")
        Player(bench).choose("abandon", "yes")


def test_a_pawn_on_a_block_of_light_is_seen_by_reeds():
    bench = race("reed", dice=[2], blocks={"B2": 2}, pawns={"red": "B1", "blue": "P16"}, bench=LIGHT_BLUE)
    bench.press("ok")
    bench.move("B1", "B2")
    bench.wait(SETTLED)
    assert record(bench)[:2] == ["roll", "move B2"]


def test_a_real_piece_cannot_stand_on_a_pawn_of_light(kind):
    bench = race(kind, pawns={"red": "A1", "blue": "C1"}, bench=LIGHT_BLUE)
    bench.press("ok")
    bench.move("A1", "C1")
    bench.wait(SETTLED)
    assert record(bench) == ["roll"]
    assert published(bench, "prompt")[-1]["refusal"] == {
        "code": "reason.occupied",
        "args": {"square": "C1", "seat": "blue"},
    }


def test_a_pawn_turns_to_light_and_back_as_its_seat_changes_hands(kind):
    bench = race(kind, bench={"bot_pieces": "light"})
    for word, fix in ("greedy", (("P16",), ())), ("person", ((), ("P16",))):
        bench.hold("ok")
        Player(bench).choose("seat", "blue", word)
        assert [(each.source, each.target) for each in bench.table.prompt.fixes] == [fix]
        Player(bench).follow_lights()
        assert_each_piece_is_real_or_light(bench)
    Player(bench).play("roll")
    Player(bench).play("move D1")


@pytest.mark.parametrize("interruption", ["restart", "shelf"])
def test_a_match_goes_on_as_it_began_whatever_the_config_now_says(kind, interruption):
    players = start_race(kind, 1, "start", 3)
    seconds_to_first_roll(players)
    bench, before = players.bench, light(players.bench)
    bench.config = replace(bench.config, game=GameSettings(bot_pieces="carried"))
    if interruption == "shelf":
        bench.hold("ok")
        Player(bench).choose("shelve")
        Player(bench).choose("bot_pieces", "carried")
        Player(bench).choose("resume", "1")
    bench.restart()
    bench.wait(500)
    Player(bench).follow_lights()
    assert light(bench) == before and len(before) == 18
    assert_each_piece_is_real_or_light(bench)


def test_a_match_from_before_pieces_of_light_is_carried_to_its_end_and_the_next_is_not(kind):
    bench = race(kind, dice=[6], pawns={"red": "G8", "blue": "P16"}, found=["red"], bench=LIGHT_BLUE)
    bench.store.save(replace(bench.table.record, bot_pieces=None), bench.match)
    bench.restart()
    bench.wait(SETTLED)
    assert bench.table.wrong == ["P16"]
    for step in Player(bench).follow_lights, lambda: Player(bench).play("roll"):
        step()
    Player(bench).play("move H8")
    bench.wait(SETTLED)
    bench.press("ok")
    assert light(bench) == {("pawn", "blue", "P16")}


def test_a_bots_blocks_go_back_by_themselves_with_the_block_that_they_answered(kind):
    players = start_race(kind, 1, "start", 3)
    bench = players.bench
    while [each.seat for each in bench.actions[-3:]] != ["red", "green", "green"]:
        bench.wait(100) if bench.table.prompt.code == "bot" else players.step()
    square = bench.actions[-3].action.split()[-1]
    bench.hold("back")
    assert bench.table.wrong == [square]
    Player(bench).follow_lights()
    assert_each_piece_is_real_or_light(bench)


@pytest.mark.parametrize("word", ["start", "quick"])
def test_in_a_rematch_that_keeps_the_city_only_the_pawn_moves(kind, word):
    players = finished(kind, word)
    bench = players.bench
    blocks, of_light = bench.public.blocks, {piece for piece in light(bench) if piece[0] == "block"}
    bench.wait(SETTLED)
    Player(bench).choose("keep_board")
    assert bench.table.record.match == 2 and bench.public.blocks == blocks
    assert {fix.target for fix in bench.table.prompt.fixes} - {()} == {("A1",)}
    assert len(bench.table.prompt.fixes) <= 2
    Player(bench).follow_lights()
    assert of_light < light(bench)
    assert_each_piece_is_real_or_light(bench)
    bench.restart()
    players.play()


def test_a_game_with_no_quick_match_or_kept_board_refuses_them():
    bench = Bench("none", config=Config(game=GameSettings(name="caylus", players=2, bots=1)))
    bench.ask(ADA, ops.Join())
    assert bench.ask(ADA, ops.Start(quick=True)).error.code == "bad_setting"


@pytest.mark.parametrize("bots", [{}, {"blue": "greedy"}])
def test_in_caylus_nobody_is_asked_for_a_bots_worker_or_for_a_provost_that_it_can_move(kind, bots):
    bench = Bench(kind, new_game("caylus", 2, {"rules": "advanced"}), bots=bots, bot_pieces="light")
    phones = {seat: seat.ljust(24, "0") for seat in bench.match.game.seats if seat not in bots}
    for seat, phone in phones.items():
        bench.ask(phone, ops.Join(seat=seat))
    bot, asked = bench.match.game.bot("greedy", Random(1)), set()
    while bench.public.round < 3:
        bench.wait(60_000, lambda: bench.table.prompt.code != "bot")
        asked |= {fix.label for fix in bench.table.prompt.fixes}
        Player(bench).follow_lights()
        if (seat := bench.match.state.actor) in phones:
            action = bot.choose(bench.match.state.view(seat))
            assert bench.ask(phones[seat], ops.Act(seq=bench.table.record.seq, action=action)).ok
    assert asked == ({"red"} if bots else {"red", "blue", "provost"})


def test_a_piece_of_light_glides_from_where_it_was():
    game = game_from_position({"turn": "blue", "pawns": {"red": "A1", "blue": "P16"}})
    bench = Bench("hall", game, dice=[3], **LIGHT_BLUE)
    bench.wait(SETTLED)
    (glide,) = bench.table.scene().glides
    assert (glide.source, glide.piece.spot, glide.at) == (
        "P16",
        bench.public.pawns["blue"],
        bench.actions[-1].ms,
    )
