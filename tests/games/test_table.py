"""Outside games and bots at the real table."""

import json

import pytest
from msgspec import ValidationError, convert
from msgspec.structs import replace

from controller import payloads
from controller import requests as ops
from controller.api.testing import play_by_hand
from controller.config import Config
from controller.config.table import GameSettings
from controller.runtime.recording.playback import replay_readings
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from controller.storage import Store
from controller.storage.exports import replay_stored
from engine import LumiboardError, new_game, plugins
from engine.protocol import RESERVED_PRIVATE, RESERVED_PUBLIC, Public
from tests.games.test_commands import BOTS
from tests.support.tables import published, record

RED, BLUE, GREEN = "r" * 20, "b" * 20, "g" * 20


def last(bench, topic):
    return published(bench, topic)[-1]


def lobby(**arguments):
    bench = Bench("reed", carries=True, **arguments)
    assert bench.ask(RED, ops.Join(name="Ada")).ok
    return bench


def started(**arguments):
    bench = lobby(**arguments)
    assert bench.ask(RED, ops.Configure(game="walk")).ok and bench.ask(RED, ops.Start()).ok
    bench.wait(1000)
    return bench


def act(bench, action):
    return bench.ask(RED, ops.Act(bench.table.record.seq, action))


def statuses(bench):
    return [(match.game, match.status) for match in bench.store.archive.latest(9)]


def test_the_names_that_games_may_not_use_are_those_that_the_table_publishes():
    assert set(payloads.TableState.__struct_fields__) - set(Public.__struct_fields__) == RESERVED_PUBLIC
    assert set(payloads.SeatView.__struct_fields__) == RESERVED_PRIVATE


def test_rules_alone_give_the_lobby_the_views_bots_and_a_replay(install):
    install()
    bench = started()
    setup, state = last(bench, "setup"), last(bench, "state")
    assert (setup["games"]["walk"]["players"], list(state["seats"])) == ([2], ["red", "blue"])
    assert setup["box"] == [{"kind": "pawn", "label": seat, "count": None} for seat in ("red", "blue")]
    assert [piece["spot"] for piece in state["tabletop"]["pieces"]] == ["A3", "A9"]
    view = last(bench, f"client/{RED}/view")
    assert view["number"] and [offer["drop"]["spot"] for offer in view["offers"]] == ["C3", "E3"]
    while bench.match.state.actor:
        assert act(bench, "step 2").ok
        bench.wait(9000, lambda: bench.public.turn != "blue" and last(bench, "state")["ready"])
    step = bench.ask(RED, ops.Replay(1, 3)).result
    assert step["state"]["tabletop"]["pieces"][0]["spot"] == "E3"


def test_the_lobby_keeps_to_the_counts_that_a_game_takes(install):
    install()
    bench = lobby()
    assert bench.ask(GREEN, ops.Join(seat="green")).ok
    assert bench.ask(RED, ops.Configure(game="walk")).ok
    assert [held.client for held in bench.table.record.seats.values()] == [RED, GREEN]
    assert "takes 2 players" in bench.ask(RED, ops.Configure(players=3)).error.message
    assert "players" not in bench.table.prompt.menu.options


def test_an_option_named_as_a_word_of_the_lobby_has_its_own_place_in_the_menu(install):
    install()
    bench = Bench("reed", config=Config(game=GameSettings(name="walk")))
    Player(bench).choose("options", "start", "later")
    assert bench.table.match is None and bench.table.record.options["start"] == "later"


def test_nothing_of_a_game_stays_when_its_options_change(install):
    install()
    bench = started()
    assert bench.ask(RED, ops.Abandon()).ok and not last(bench, "setup")["spots"]
    assert bench.ask(RED, ops.Configure(options={"spots": "wide"})).ok and bench.ask(RED, ops.Start()).ok
    assert last(bench, "setup")["spots"]["C3"] == ["C3", "D3"]
    bench.wait(1000)
    assert any(bench.leds["D3"])
    bench.move("A3", "D3")
    bench.wait(3000)
    assert record(bench)[:1] == ["step 1"]


@pytest.mark.parametrize(
    ("old", "fault"),
    [
        ("walked = list(self.walked)", "self.moves == 2 and 1 / 0"),
        ("walked = list(self.walked)", "self.moves == 1 and __import__('sys').exit('a secret')"),
        ("here = self.pawn(seat, walked)", "public.round and 1 / 0"),
        ("return View(seat", "self.moves and seat == 'blue' and 1 / 0"),
        (
            "return View(seat",
            "public = msgspec.structs.replace(public, walked=(0, 'x')) if self.moves else public",
        ),
    ],
)
def test_a_game_that_raises_in_a_match_is_set_aside_and_its_match_kept(install, old, fault):
    install(old, f"{fault}; {old}")
    bench = started()
    for _ in range(2):
        act(bench, "step 1")
        bench.wait(6000)
    assert [(each.name, each.part) for each in plugins.failures()] == [("walk", "game")]
    setup = last(bench, "setup")
    assert (setup["set_aside"], setup["game"]) == ([{"name": "walk", "part": "game"}], "quartier")
    assert "walk" not in setup["games"] and "game_failed" in [e["code"] for e in published(bench, "event")]
    assert statuses(bench) == [("walk", "shelved")]
    assert not bench.ask(RED, ops.Configure(game="walk")).ok
    assert bench.ask(RED, ops.Start()).ok and any(bench.frame())
    assert not any(b"Error" in each.payload or b"a secret" in each.payload for each in bench.messages)


def test_a_game_that_raises_for_one_option_is_set_aside_and_the_lobby_stays(install):
    install("    if len(seats)", "    1 / (options['spots'] == 'narrow')\n    if len(seats)")
    bench = lobby()
    assert not bench.ask(RED, ops.Configure(game="walk", options={"spots": "wide"})).ok
    assert list(last(bench, "setup")["games"]) == ["quartier", "caylus"]
    assert bench.ask(RED, ops.Start()).ok


def test_a_failed_explanation_costs_no_match(install):
    install('return Reason("no", {})', "1 / 0")
    bench = started()
    assert not bench.ask(RED, ops.Why("A1")).ok and act(bench, "step 1").ok
    assert [each.part for each in plugins.failures()] == ["explanations"]


def test_the_matches_of_an_uninstalled_game_are_kept_and_so_is_the_table(install, tmp_path):
    install()
    bench = started(store=Store.open(tmp_path / "data"))
    assert act(bench, "step 2").ok
    Player(bench).follow_lights()
    bench.store.save(replace(bench.table.record, brightness=25), bench.match)
    actions = bench.match.actions()
    bench.store.close()
    install.remove()

    bench = Bench("reed", store=Store.open(tmp_path / "data"))
    table = bench.table.record
    assert (table.game, table.brightness, table.seats["red"].name) == ("quartier", 25, "Ada")
    assert bench.ask(RED, ops.Start()).ok
    assert statuses(bench) == [("quartier", "playing"), ("walk", "shelved")]
    assert bench.store.archive.match(1).actions == actions
    bench.store.close()


def test_a_finished_match_needs_its_game_and_is_not_called_damaged(install):
    install()
    bench = Bench("reed", new_game("walk", 2), bots={"red": "random", "blue": "random"}, carries=True)
    assert bench.wait(60_000, lambda: bench.public.winners)
    stored = bench.store.archive.match(1)
    assert replay_stored(stored).match.actions() == bench.match.actions()
    install.remove()
    with pytest.raises(LumiboardError, match="Match 1 is kept, but needs its game"):
        replay_stored(stored)
    assert Bench("reed", store=bench.store).ask(RED, ops.Replay(1)).error.code == "game_failed"


def test_an_outside_bot_plays_at_the_table_and_a_recording_never_runs_it(install, tmp_path):
    install(bots=BOTS)
    (tmp_path / "goal.txt").write_text("4")
    game = GameSettings(
        "walk", bot_level="outside_walk.bots:Long", data_files={"map": str(tmp_path / "goal.txt")}
    )
    bench = Bench("reed", config=Config(game=game), carries=True, record=tmp_path / "readings.gz")
    Player(bench).choose("start")
    for _ in range(2):
        bench.wait(9000)
        play_by_hand(bench, "step 1")
    bench.wait(9000)
    bench.close()
    assert (record(bench), bench.public.winners) == (["step 1", "step 2"] * 2, ("blue",))

    import outside_walk.bots

    (tmp_path / "goal.txt").unlink()
    made = []
    outside_walk.bots.Long = lambda *_: made.append(1)
    replayed = replay_readings(tmp_path / "readings.gz")
    assert (len(replayed["actions"]), replayed["difference"], made) == (4, None, [])


def test_an_outside_bot_that_fails_does_not_stop_the_match(install):
    install(bots=BOTS)
    bots = {"red": "outside_walk.bots:Broken", "blue": "outside_walk.bots:Cheat"}
    bench = Bench("reed", new_game("walk", 2), bots=bots, carries=True)
    assert bench.wait(60_000, lambda: bench.public.winners)
    assert "outside_walk.bots:" in bench.table.bot_trouble


@pytest.mark.parametrize(
    "request_", ['{"op": "leave", "bot": "%s"}', '{"op": "configure", "seats": {"blue": "%s"}}']
)
def test_no_request_can_name_a_module(request_):
    convert(json.loads(request_ % "expert"), ops.Op)
    with pytest.raises(ValidationError):
        convert(json.loads(request_ % "outside_walk.bots:Long"), ops.Op)
