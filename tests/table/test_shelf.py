"""A match is put aside, and taken up another day."""

from contextlib import closing
from random import Random

import pytest

from controller import requests as ops
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from controller.storage import Store
from engine import game_type, new_game
from tests.lighting.reader import Film, code_on_the_lights
from tests.support.seats import (
    ADA,
    BOB,
    EVE,
    ZOE,
    from_table_menu,
    grant,
    play_on,
    refusal,
    seated,
    state,
    take_over,
    view,
    without_buttons,
)
from tests.support.tables import SETTLED, published, race, record


def secrets(bench, client):
    view = published(bench, f"client/{client}/view")[-1]
    return {name: value for name, value in view.items() if name != "seq"}


def on_the_board(bench):
    return sorted((piece.kind, square) for square, pile in bench.world.pieces().items() for piece in pile)


def test_buttons_shelve_and_resume_and_the_lights_guide_every_piece_back(kind):
    position = {
        "pawns": {"red": "B2", "blue": "N16"},
        "blocks": {"B2": 4, "E1": 5},
        "cards": {"red": ["jammer"]},
    }
    bench = race(kind, **position)
    bench.press("ok")
    player, before, pieces = Player(bench), bench.match.state.view("red"), on_the_board(bench)
    from_table_menu(bench, "shelve")
    assert (state(bench)["stage"], [match["match"] for match in state(bench)["shelved"]]) == ("lobby", [1])

    bench.wait(1000)
    player.choose("start")
    player.follow_lights()
    from_table_menu(bench, "abandon", "yes")
    bench.restart()
    bench.wait(1000)
    assert on_the_board(bench) != pieces
    player.choose("resume", "1")
    assert (bench.table.prompt.code, state(bench)["ready"]) == ("carry", False)
    player.follow_lights()
    assert (on_the_board(bench), bench.match.state.view("red"), state(bench)["ready"]) == (
        pieces,
        before,
        True,
    )
    player.play("move B1")
    bench.wait(SETTLED)
    assert (record(bench)[-1], state(bench)["match"]) == ("move B1", 1)


def test_phones_get_their_seats_and_hands_back_after_another_game_and_a_restart(tmp_path):
    with closing(Store.open(tmp_path)) as store:
        bench, rng = (
            seated(Bench("hall", new_game("caylus", 2), store=store, carries=True, seed=1)),
            Random(1),
        )
        for _ in range(14):
            bench.wait(60_000, lambda: state(bench)["ready"])
            client = ADA if bench.match.state.actor == "red" else BOB
            actions = secrets(bench, client)["actions"]
            action = rng.choice([action for action in actions if action != "pass"] or actions)
            assert bench.ask(client, ops.Act(state(bench)["seq"], action)).ok
        bench.wait(60_000, lambda: state(bench)["ready"])
        before = [secrets(bench, ADA), secrets(bench, BOB), state(bench)["seats"], bench.match.actions()]
        assert bench.ask(ADA, ops.Shelve()).ok and bench.ask(BOB, ops.Shelve()).ok
        assert bench.ask(ADA, ops.Leave()).ok and bench.ask(EVE, ops.Join(seat="red")).ok
        assert bench.ask(EVE, ops.Replay(1)).error.code == "no_such_match"
        assert bench.ask(EVE, ops.Configure(game="quartier")).ok and bench.ask(EVE, ops.Start()).ok
        assert bench.ask(EVE, ops.Resume(1)).error.code == "wrong_stage"
        from_table_menu(bench, "abandon", "yes")

    with closing(Store.open(tmp_path)) as store:
        bench = Bench(store=store, carries=True)
        assert bench.ask("x" * 20, ops.Resume(1)).error.code == "approval_needed"
        assert bench.ask(EVE, ops.Resume(9)).error.code == "no_such_match"
        assert bench.ask(ADA, ops.Resume(1)).ok
        bench.wait(60_000, lambda: state(bench)["ready"])
        assert [
            secrets(bench, ADA),
            secrets(bench, BOB),
            state(bench)["seats"],
            bench.match.actions(),
        ] == before
        assert secrets(bench, EVE)["seat"] is None and "hand" not in secrets(bench, EVE)
        assert [event["code"] for event in published(bench, "event")] == ["resumed"]
        log = [event["code"] for event in bench.ask(BOB, ops.Log()).result]
        assert (log[:2], log[-2:]) == (["match_started", "first_player"], ["shelve_voted", "resumed"])
        assert (store.shelved, store.next_match_number()) == ((), 3)


def put_aside(bench, op=ops.Shelve):
    for client in ADA, BOB:
        assert bench.ask(client, op()).ok
    return bench


def plan(bench, client, name=""):
    """Who would sit where, the asker's seat, and whether the table must agree."""
    found = bench.ask(client, ops.Seating(1, name)).result
    names = {seat: info["name"] for seat, info in found["seats"].items()}
    return names, found["seat"], found["needs_grant"], found["phoneless"], found["unseated"]


def test_an_abandoned_match_leaves_the_shelf_but_goes_on_from_the_history_and_then_counts():
    bench = seated(Bench("none", new_game("caylus", 2)))
    play_on(bench, 8)
    before = secrets(bench, ADA), secrets(bench, BOB), bench.match.actions()
    put_aside(bench, ops.Abandon)
    assert (state(bench)["shelved"], bench.ask(EVE, ops.Standings()).result) == ([], {})
    assert [(each["match"], each["status"]) for each in bench.ask(EVE, ops.History()).result] == [
        (1, "abandoned")
    ]
    assert refusal(bench, ADA, ops.Replay(1)) == "no_such_match"
    assert bench.ask(BOB, ops.Resume(1)).ok and bench.ask(EVE, ops.History()).result == []
    assert (secrets(bench, ADA), secrets(bench, BOB), bench.match.actions()) == before
    play_on(bench)
    assert [each["played"] for each in bench.ask(EVE, ops.Standings()).result["caylus"]] == [1, 1]
    assert bench.ask(ADA, ops.OpenLobby()).ok and refusal(bench, ADA, ops.Resume(1)) == "no_such_match"


@pytest.mark.parametrize("op", [ops.Shelve, ops.Abandon])
@pytest.mark.parametrize("has_buttons", [True, False])
def test_someone_who_was_not_in_a_match_needs_a_grant_and_gets_no_secret(op, has_buttons):
    game = new_game("quartier", 2)
    bench = put_aside(seated(Bench("none", game) if has_buttons else without_buttons(game)), op)
    assert bench.ask(BOB, ops.Leave()).ok and bench.ask(EVE, ops.Join(name="Eve")).ok
    assert plan(bench, EVE) == ({"red": "Ada", "blue": "Bob"}, None, True, [], ["blue"])
    assert refusal(bench, EVE, ops.Resume(1)) == "approval_needed"
    assert (state(bench)["stage"], bench.table.prompt.claim.match) == ("lobby", 1)
    grant(bench) if has_buttons else bench.ask(EVE, ops.Resume(1, code=code_on_the_lights(bench)))
    assert (state(bench)["match"], view(bench, EVE)["seat_claim"]["status"]) == (1, "granted")
    assert [view(bench, client)["seat"] for client in (ADA, BOB, EVE)] == ["red", "blue", None]
    assert bench.table.prompt.away == ("blue",)


@pytest.mark.parametrize(("is_ada_there", "dan_renames"), [(True, False), (True, True), (False, False)])
def test_a_phone_that_has_changed_hands_does_not_get_its_old_seat(is_ada_there, dan_renames):
    bench = put_aside(seated(race("none")))
    assert bench.ask(BOB, ops.Configure(players=3)).ok
    assert dan_renames or bench.ask(ADA, ops.Leave()).ok
    assert bench.ask(ADA, ops.Join(name="Dan")).ok
    assert not is_ada_there or bench.ask(ZOE, ops.Join(name="Ada")).ok
    assert plan(bench, BOB)[:4] == ({"red": "Ada", "blue": "Bob"}, "blue", False, ["red"])
    assert bench.ask(BOB, ops.Resume(1)).ok
    assert [view(bench, ADA)["seat"], refusal(bench, ADA, ops.Join(seat="red", ask=False))] == [
        None,
        "seat_taken",
    ]
    take_over(bench, ZOE, "red", "Ada")
    assert view(bench, ZOE)["key"] == "N8"


def test_a_phone_that_sits_down_again_with_no_name_is_still_its_player():
    bench = put_aside(seated(race("none")))
    for op in ops.Leave(), ops.Join(), ops.Resume(1):
        assert bench.ask(ADA, op).ok
    assert view(bench, ADA)["key"] == "N8"


def test_a_new_name_costs_no_seat_and_one_grant_gives_a_new_browser_its_own():
    bench = put_aside(seated(race("none")))
    assert bench.ask(BOB, ops.Join(name="Robert")).ok
    assert plan(bench, ZOE, "ada") == ({"red": "ada", "blue": "Robert"}, "red", True, [], ["red"])
    assert refusal(bench, ZOE, ops.Resume(1, "Ada")) == "approval_needed"
    assert (bench.table.prompt.claim.seat, view(bench, ADA)["seat_claim"]["status"]) == ("red", "waiting")
    grant(bench)
    assert [view(bench, client).get("key") for client in (ZOE, BOB, ADA)] == ["N8", "C9", None]


def test_the_buttons_show_and_say_who_will_sit_where_and_leave_no_seat_open():
    bench = Bench("none", new_game("quartier", 3), bots={"green": "expert"})
    bench.ask(ADA, ops.Join(seat="red", name="Ada"))
    from_table_menu(bench, "shelve")
    assert bench.ask(ADA, ops.Configure(players=2)).ok
    Player(bench).choose("resume")
    film = Film(bench, 4000)
    assert film.shows("phone") and film.shows("bot") and film.shows("person")
    assert published(bench, "speech")[-1]["text"] == "Match 1. Red: Ada. Green: a bot. Blue: a person."
    bench.press("ok")
    assert [seat["holder"] for seat in state(bench)["seats"].values()] == ["phone", "bot", "buttons"]


def test_a_match_whose_game_is_gone_stays_on_the_shelf(monkeypatch):
    bench = seated(race())
    from_table_menu(bench, "shelve")
    with monkeypatch.context() as patch:
        patch.setattr("controller.model.records.game_type", lambda name: game_type("uninstalled"))
        assert bench.ask(ADA, ops.Resume(1)).error.code == "game_failed"
    assert bench.ask(ADA, ops.Resume(1)).ok
