"""The vote to abandon or shelve a match, when its voters come and go."""

import pytest

from controller import requests as ops
from controller.payloads import Vote
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from controller.table.situation import AWAY_MS
from engine import new_game
from tests.support.seats import ADA, BOB, EVE, from_table_menu, play_on, seated, state
from tests.support.tables import published, race

MOTIONS = pytest.mark.parametrize(
    ("op", "outcome"), [(ops.Abandon(), "abandoned"), (ops.Shelve(), "shelved")]
)
RED_STARTS = 2
"""A seed."""


def status(bench):
    return bench.store.archive.latest(1)[0].status


@pytest.fixture
def bench():
    return seated(race("none"))


@MOTIONS
@pytest.mark.parametrize(
    "go",
    [
        lambda bench: bench.ask(BOB, ops.Leave()),
        lambda bench: from_table_menu(bench, "seat", "blue", "greedy"),
    ],
)
def test_a_vote_is_counted_again_when_the_other_voter_goes(bench, op, outcome, go):
    bench.ask(ADA, op)
    go(bench)
    assert (status(bench), state(bench)["stage"]) == (outcome, "lobby")


def test_a_voter_who_leaves_takes_the_vote_along(bench):
    bench.ask(ADA, ops.Abandon())
    bench.ask(ADA, ops.Leave())
    bench.ask(BOB, ops.Leave())
    assert (status(bench), bench.table.prompt.votes) == ("playing", ())


@MOTIONS
@pytest.mark.parametrize("restarts", [False, True])
def test_a_phone_is_waited_for_while_it_is_there_and_can_resume_afterwards(bench, op, outcome, restarts):
    bench.ask(ADA, op)
    for _ in range(5):
        bench.wait(AWAY_MS - 1)
        bench.restart() if restarts else bench.ask(BOB, ops.Sync())
    bench.wait(AWAY_MS - 1)
    assert (status(bench), bench.table.prompt.votes[0].awaited) == ("playing", ("blue",))
    bench.wait(1)
    assert status(bench) == outcome
    bench.restart()
    told = bench.ask(BOB, ops.Log()).result[-1]
    assert (told["code"], told["args"]) == (outcome, {"match": 1})
    assert bench.ask(BOB, ops.Resume(1)).ok and (status(bench), bench.table.prompt.votes) == ("playing", ())


@pytest.mark.parametrize(
    ("end", "seat"),
    [
        (lambda bench: bench.ask(BOB, ops.Abandon(agree=False)), "blue"),
        (lambda bench: bench.ask(EVE, ops.Abandon(agree=False)), "green"),
        (lambda bench: play_on(bench, 1), "red"),
        (lambda bench: Player(bench).choose(*bench.table.scene().offers[0].path), "red"),
    ],
)
def test_a_refusal_or_a_move_ends_the_vote_for_good_and_everyone_is_told(end, seat):
    bench = seated(Bench("none", new_game("quartier", 3), seed=RED_STARTS))
    bench.ask(EVE, ops.Join())
    for client in ADA, EVE:
        bench.ask(client, ops.Abandon())
    assert bench.table.prompt.votes == (Vote("abandon", ("red", "green"), ("blue",)),)
    end(bench)
    votes = [each["args"] for each in published(bench, "event") if each["code"] == "abandon_voted"]
    assert (votes[2:], bench.table.prompt.votes) == ([{"seat": seat, "agree": False}], ())
    bench.ask(BOB, ops.Leave())
    bench.wait(2 * AWAY_MS)
    assert status(bench) == "playing"


def test_a_bots_move_leaves_the_vote_open():
    bench = Bench("none", new_game("quartier", 3), bots={"red": "greedy"}, seed=RED_STARTS)
    for client in ADA, BOB:
        bench.ask(client, ops.Join())
    bench.ask(ADA, ops.Shelve())
    assert bench.wait(5000, lambda: bench.actions) and bench.table.prompt.votes


def test_a_vote_for_the_other_motion_replaces_the_open_one(bench):
    for client, op in (ADA, ops.Abandon()), (BOB, ops.Shelve()), (ADA, ops.Abandon(agree=False)):
        assert bench.ask(client, op).ok
    assert bench.table.prompt.votes == (Vote("shelve", ("blue",), ("red",)),)
    assert bench.ask(ADA, ops.Shelve()).ok
    event = published(bench, "event")[-1]
    assert (event["code"], event["match"], state(bench)["stage"]) == ("shelved", 1, "lobby")
