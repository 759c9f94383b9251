"""Every decision can be made with OK, Next and Back."""

import pytest
from msgspec.structs import replace

from controller.config import Config
from controller.config.table import GameSettings
from controller.inputs import Button
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from tests.support.tables import SETTLED, published, race, record, rolled


def holders(bench):
    return {
        seat: info["level"] or info["holder"] for seat, info in published(bench, "state")[-1]["seats"].items()
    }


def test_the_first_lobby_is_one_person_and_three_greedy_bots():
    assert holders(Bench()) == {"red": "open", "green": "greedy", "blue": "greedy", "yellow": "greedy"}


def test_the_lobby_chooses_players_and_starts(kind):
    bench = Bench(kind)
    player = Player(bench)
    player.choose("players", "2")
    player.choose("seat", "blue", "expert")
    player.choose("start")
    assert holders(bench) == {"red": "buttons", "blue": "expert"}
    assert (bench.table.prompt.code, bench.table.wrong) == ("carry", ["A1"])


def test_a_block_is_put_down_and_then_given_its_height(kind):
    bench = Bench(kind, new_game("quartier", 2))
    Player(bench).play("block 5 B2")
    assert bench.public.blocks == {"B2": 5}


def test_a_zipline_and_a_card_are_played_by_buttons():
    bench = race(zipline_held=["red"], cards={"red": ["jammer"]})
    for action in ("zipline C2 E2", "play jammer blue"):
        Player(bench).play(action)
    assert record(bench) == ["zipline C2 E2", "play jammer blue"]


def test_back_leaves_a_menu_and_then_shows_the_scoreboard():
    bench = rolled()
    bench.press("next")
    assert bench.table.prompt.menu.cursor is not None
    bench.press("back")
    assert (bench.table.prompt.menu.cursor, bench.table.scene().scoreboard) == (None, False)
    bench.press("back")
    assert bench.table.scene().scoreboard


def test_a_peek_lasts_as_long_as_next_is_held_and_is_never_published():
    bench = race(cards={"red": ["hack"]})
    bench.post(Button("next", True))
    bench.wait(4000)
    assert (bench.table.scene().peek.key, bench.table.scene().peek.cards) == ("N8", ("hack",))
    bench.post(Button("next", False))
    assert bench.table.scene().peek is None
    assert not any(b"N8" in m.payload or b"hack" in m.payload for m in bench.messages if m.topic != "setup")


def test_a_real_die_is_typed_in():
    bench = race(bench={"config": replace(Config(), game=GameSettings(real_die=True))})
    bench.press("ok")
    assert bench.table.prompt.code == "die"
    Player(bench).choose("5")
    assert bench.public.roll == 5


@pytest.mark.parametrize(("answer", "stage"), [("no", "playing"), ("yes", "lobby")])
def test_abandoning_takes_a_long_press_and_a_yes(answer, stage):
    bench = race()
    bench.hold("ok")
    Player(bench).choose("abandon", answer)
    assert published(bench, "state")[-1]["stage"] == stage


def test_ok_after_the_win_starts_a_rematch_and_seq_goes_on():
    bench = rolled(die=6, pawns={"red": "H7", "blue": "P16"}, found=["red"])
    bench.move("H7", "H8")
    bench.wait(SETTLED)
    over = published(bench, "state")[-1]
    bench.press("ok")
    again = published(bench, "state")[-1]
    assert (over["winners"], again["winners"], again["match"]) == (["red"], None, over["match"] + 1)
    assert again["seq"] > over["seq"]
