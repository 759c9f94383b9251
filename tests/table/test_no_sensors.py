"""A board that is only a panel of lights."""

import random

import pytest

from controller import requests as ops
from controller.config import Config, check_config
from controller.config.devices import ButtonSettings
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from controller.storage import Store
from engine import LumiboardError, game_type, new_game
from engine.bots import make_bot
from tests.support.tables import published, race, rolled

NO_BUTTONS = Config(buttons=ButtonSettings(fitted=False))
ADA, BOB = "ada" * 8, "bob" * 8


def asked_for_hands(bench):
    return [p for p in published(bench, "prompt") if p["fixes"] or p["code"] in ("carry", "fix", "outage")]


def hue(colour):
    return "rgb"[colour.index(max(colour))] if max(colour) > 100 else ""


@pytest.mark.parametrize("name", ["quartier", "caylus"])
def test_a_phone_alone_starts_and_finishes_a_game(name):
    bench = Bench("none", config=NO_BUTTONS)
    for op in ops.Join(id=1), ops.Configure(id=2, game=name, players=2), ops.Start(id=3):
        assert bench.ask(ADA, op).ok
    adviser = make_bot(bench.match.game, "greedy", random.Random(1))
    while bench.match.state.actor is not None:
        assert bench.wait(60_000, lambda: bench.match.state.actor in ("red", None))
        if bench.match.state.actor:
            action = adviser.choose(bench.match.state.view("red"))
            assert action in published(bench, f"client/{ADA}/view")[-1]["actions"]
            assert bench.ask(ADA, ops.Act(id=4, seq=bench.table.record.seq, action=action)).ok
    assert (bench.table.prompt.code, asked_for_hands(bench), bench.world.pieces()) == ("over", [], {})


def test_the_buttons_alone_start_and_finish_the_race():
    assert not game_type("quartier").needs_phones
    bench = Bench("none")
    player = Player(bench)
    player.choose("players", "2")
    player.choose("start")
    adviser = make_bot(bench.match.game, "greedy", random.Random(1))
    while bench.match.state.actor is not None:
        assert bench.wait(60_000, lambda: bench.match.state.actor in ("red", None))
        if bench.match.state.actor:
            action, before = adviser.choose(bench.match.state.view("red")), len(bench.actions)
            player.choose(*next(offer.path for offer in bench.table.scene().offers if offer.action == action))
            assert bench.actions[before].action == action
            player.hand_over()
    assert (bench.table.prompt.code, asked_for_hands(bench)) == ("over", [])


def test_the_lights_draw_pawns_and_tell_blocks_by_height():
    bench = race("none", blocks={"E1": 2, "F1": 6})
    assert (hue(bench.leds["A1"]), hue(bench.leds["P16"])) == ("r", "b")
    assert 0 < sum(bench.leds["E1"]) < sum(bench.leds["F1"]) / 2


def test_the_pawn_that_is_to_move_keeps_its_colour_half_of_the_time():
    bench, seen = rolled("none"), set()
    for _ in range(8):
        bench.wait(200)
        seen.add(min(bench.leds["A1"]) > 100)
    assert seen == {True, False}


def test_a_match_that_waited_for_hands_goes_on_when_the_sensors_are_given_up():
    store = Store.in_memory()
    bench = Bench("hall", new_game("quartier", 2), bots={"red": "greedy", "blue": "greedy"}, store=store)
    assert bench.wait(10_000, lambda: bench.table.verdict.errands)
    panel = Bench("none", store=store)
    assert panel.wait(10_000, lambda: panel.match.length > bench.match.length + 3)
    assert asked_for_hands(panel) == []


def test_the_lobby_shows_the_address_until_a_phone_joins():
    bench = Bench("none")
    assert (bench.table.scene().address.endswith("/phone"), Bench().table.scene().address) == (True, "")
    bench.ask(ADA, ops.Join(id=1))
    assert bench.table.scene().address == ""


def test_no_match_starts_with_a_seat_for_buttons_that_are_not_there():
    bench = Bench("none", config=NO_BUTTONS)
    bench.ask(ADA, ops.Join(id=1))
    assert bench.ask(ADA, ops.Configure(id=2, seats={"blue": "buttons"})).ok
    assert bench.ask(ADA, ops.Start(id=3)).error.code == "needs_phones"


def test_a_board_with_sensors_cannot_do_without_buttons():
    with pytest.raises(LumiboardError, match="needs its buttons"):
        check_config(NO_BUTTONS)
