"""The vote to abandon or shelve a match, when its voters come and go."""

import pytest

from controller import requests as ops
from controller.payloads import Vote
from controller.table.phones.votes import SILENCE_MS
from tests.support.seats import ADA, BOB, from_table_menu, play_on, seated, state
from tests.support.tables import published, race

MOTIONS = pytest.mark.parametrize(
    ("op", "outcome"), [(ops.Abandon(), "abandoned"), (ops.Shelve(), "shelved")]
)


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
def test_a_phone_that_has_gone_is_waited_for_two_minutes_from_the_vote(bench, op, outcome, restarts):
    bench.wait(10 * SILENCE_MS)
    bench.ask(ADA, op)
    if restarts:
        bench.restart()
    bench.wait(SILENCE_MS - 1)
    assert (status(bench), bench.table.prompt.votes[0].awaited) == ("playing", ("blue",))
    bench.wait(1)
    assert status(bench) == ("shelved" if restarts else outcome)


def test_a_vote_does_not_cut_into_a_match_that_goes_on(bench):
    bench.ask(ADA, ops.Abandon())
    for _ in range(12):
        bench.wait(SILENCE_MS - 1000)
        play_on(bench, 1)
    assert status(bench) == "playing"


def test_a_phone_that_is_there_blocks_the_vote_until_it_goes(bench):
    bench.ask(ADA, ops.Abandon())
    for _ in range(10):
        bench.wait(SILENCE_MS // 2)
        bench.ask(BOB, ops.Sync())
    assert status(bench) == "playing"
    bench.wait(SILENCE_MS)
    assert status(bench) == "abandoned"


@pytest.mark.parametrize(
    "show_interest",
    [
        lambda bench: play_on(bench, 4),
        lambda bench: bench.ask(BOB, ops.Abandon(agree=False)),
        lambda bench: bench.ask(BOB, ops.Shelve()),
    ],
)
def test_silence_never_loses_a_match_that_somebody_wanted(bench, show_interest):
    bench.ask(ADA, ops.Abandon())
    show_interest(bench)
    for _ in range(2):
        bench.wait(SILENCE_MS // 2)
        bench.ask(ADA, ops.Sync())
    assert status(bench) == "shelved"


def test_silence_does_not_lose_the_match_of_someone_who_plays_with_the_phone_in_a_pocket(bench):
    bench.wait(1000)
    bench.press("ok")
    bench.ask(BOB, ops.Abandon())
    bench.wait(SILENCE_MS)
    assert status(bench) == "shelved"


def test_a_vote_says_when_it_needs_the_board_and_waits_for_it():
    bench = race("none")
    bench.press("ok")
    bench.ask(BOB, ops.Join(seat="blue"))
    bench.ask(BOB, ops.Abandon())
    assert published(bench, "event")[-1]["args"]["needs_board"]
    bench.wait(10 * SILENCE_MS)
    assert bench.table.prompt.votes == (Vote("abandon", ("blue",), ("red",), needs_board=True),)


def test_a_seat_opened_for_a_dead_phones_player_is_not_voted_away(bench):
    play_on(bench, 1)
    bench.ask(BOB, ops.Abandon())
    from_table_menu(bench, "seat", "red", "person")
    assert (status(bench), bench.table.prompt.votes[0].needs_board) == ("playing", True)
