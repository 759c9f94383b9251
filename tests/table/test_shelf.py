"""A match is put aside, and taken up another day."""

from contextlib import closing
from random import Random

from controller import requests as ops
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from controller.storage import Store
from engine import game_type, new_game
from tests.support.seats import ADA, BOB, EVE, from_table_menu, seated, state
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
        assert bench.ask("x" * 20, ops.Resume(1)).error.code == "not_seated"
        assert [bench.ask(EVE, ops.Resume(number)).error.code for number in (2, 9)] == ["no_such_match"] * 2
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


def test_shelving_takes_every_vote_and_a_seat_votes_for_one_thing():
    bench = seated(race())
    assert bench.ask(ADA, ops.Abandon()).ok and bench.ask(ADA, ops.Shelve()).ok
    assert bench.ask(BOB, ops.Abandon()).ok and bench.ask(ADA, ops.Shelve(agree=False)).ok
    assert bench.ask(BOB, ops.Shelve()).ok
    assert [(seat["abandons"], seat["shelves"]) for seat in state(bench)["seats"].values()] == [
        (False, False),
        (False, True),
    ]
    assert bench.ask(ADA, ops.Shelve()).ok
    event = published(bench, "event")[-1]
    assert (event["code"], event["match"], state(bench)["stage"]) == ("shelved", 1, "lobby")


def test_a_match_whose_game_is_gone_stays_on_the_shelf(monkeypatch):
    bench = seated(race())
    from_table_menu(bench, "shelve")
    with monkeypatch.context() as patch:
        patch.setattr("controller.model.records.game_type", lambda name: game_type("uninstalled"))
        assert bench.ask(ADA, ops.Resume(1)).error.code == "game_failed"
    assert bench.ask(ADA, ops.Resume(1)).ok
