"""Asking for a seat, and names."""

import pytest
from msgspec.structs import replace

from controller import requests as ops
from controller.config import Config
from controller.simulator.bench import Bench
from tests.support.seats import ADA, BOB, EVE, ZOE, refusal, seated, state, take_over, view
from tests.support.tables import published, race, record


def told(bench, client):
    """Each status that the client's views have had, and whether the claim was its own."""
    news = [each["seat_claim"] for each in published(bench, f"client/{client}/view") if "seat_claim" in each]
    return list(dict.fromkeys((each["status"], each["is_mine"]) for each in news))


def clients(bench):
    return {seat: held.client for seat, held in bench.table.record.seats.items() if held.client}


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (lambda bench: bench.hold("ok"), "granted"),
        (lambda bench: bench.press("back"), "refused"),
        (lambda bench: bench.wait(30_000), "expired"),
        (lambda bench: bench.ask(EVE, ops.Withdraw()), "withdrawn"),
    ],
)
def test_asker_and_holder_are_told_how_a_claim_ends_and_nobody_else(answer, status):
    bench = seated(race())
    assert refusal(bench, EVE, ops.Join(seat="red", name="Eve")) == "approval_needed"
    answer(bench)
    assert told(bench, EVE) == [("waiting", True), (status, True)]
    assert told(bench, ADA) == [("waiting", False), (status, False)]
    assert (told(bench, BOB), bench.table.prompt.claim) == ([], None)
    assert clients(bench)["red"] == (EVE if status == "granted" else ADA)
    assert ("key" in view(bench, EVE)) == (status == "granted")


def test_a_holder_that_slept_through_it_learns_on_waking_but_not_for_ever():
    bench = seated(race("reed"))
    take_over(bench, EVE, "red", "Eve")
    for wait, is_told in (60_000, True), (300_000, False):
        bench.wait(wait)
        bench.ask(ADA, ops.Sync())
        assert ("seat_claim" in view(bench, ADA)) == is_told


def test_only_the_asker_can_withdraw():
    bench = seated(race())
    bench.ask(EVE, ops.Join(seat="red"))
    assert bench.ask(ZOE, ops.Withdraw()).ok and bench.table.prompt.claim


@pytest.mark.parametrize(
    "meanwhile",
    [
        [(EVE, ops.Join(seat="green"))],
        [(ADA, ops.Leave()), (ZOE, ops.Join(seat="red"))],
        [(ADA, ops.Join(seat="green"))],
        [(BOB, ops.Join(name="EVE"))],
    ],
)
def test_a_claim_does_not_outlive_its_point(meanwhile):
    bench = seated(Bench())
    bench.ask(EVE, ops.Join(seat="red", name="Eve"))
    assert all(bench.ask(*request).ok for request in meanwhile)
    before = clients(bench)
    bench.hold("ok")
    assert (clients(bench), bench.table.prompt.code) == (before, "menu")


def test_a_claim_from_the_lobby_does_not_show_a_player_two_missions():
    bench = seated(Bench(carries=True))
    assert refusal(bench, BOB, ops.Join(seat="red")) == "approval_needed"
    assert bench.ask(ADA, ops.Start()).ok
    bench.hold("ok")
    assert (clients(bench), told(bench, BOB)[-1]) == ({"red": ADA, "blue": BOB}, ("expired", True))


def test_losing_a_race_for_a_seat_is_only_a_refusal():
    bench = Bench()
    answers = [refusal(bench, client, ops.Join(seat="red", ask=False)) for client in (ADA, BOB)]
    assert (answers, bench.table.prompt.claim, told(bench, ADA)) == ([None, "seat_taken"], None, [])


@pytest.mark.parametrize("typed", ["", "Ada"])
def test_a_new_browser_gets_its_seat_back_under_its_name(typed):
    bench = seated(race())
    take_over(bench, EVE, "red", typed)
    assert state(bench)["seats"]["red"]["name"] == "Ada"


def test_a_board_with_no_buttons_tells_both_when_it_grants():
    config = Config()
    bench = seated(Bench("none", config=replace(config, buttons=replace(config.buttons, fitted=False))))
    bench.ask(EVE, ops.Join(seat="red"))
    bench.wait(30_000)
    assert (told(bench, EVE)[-1], told(bench, ADA)[-1]) == (("granted", True), ("granted", False))


def test_two_players_cannot_share_a_name():
    bench = seated(Bench())
    for client, seat in (EVE, "green"), (EVE, "blue"), (BOB, "blue"):
        assert refusal(bench, client, ops.Join(seat=seat, name=" aDA\u200b")) == "name_taken"
    assert bench.ask(ADA, ops.Join(seat="green", name="ADA")).ok
    assert bench.ask(EVE, ops.Join()).ok and bench.ask(ZOE, ops.Join()).ok


def test_renaming_is_not_joining_and_another_players_choice_stands():
    bench = seated(race())
    chosen = ops.Act(view(bench, ADA)["seq"], "roll")
    assert bench.ask(BOB, ops.Join(name="Robert")).ok
    event = published(bench, "event")[-1]
    assert (event["code"], event["args"]) == ("renamed", {"seat": "blue", "name": "Robert", "was": "Bob"})
    assert [refusal(bench, ADA, chosen), refusal(bench, ADA, chosen)] == [None, "stale"]
    assert record(bench) == ["roll"]


@pytest.mark.parametrize("make", [Bench, race])
def test_renaming_leaves_the_buttons_menu_where_it_is(make):
    bench = seated(make())
    if bench.table.match:
        bench.press("ok")
    bench.press("next")
    menu = bench.table.prompt.menu
    bench.ask(BOB, ops.Join(name="Robert"))
    assert (bench.table.prompt.menu, menu.cursor is None) == (menu, False)


@pytest.mark.parametrize(
    ("make", "client", "op"),
    [
        (Bench, EVE, ops.Join()),
        (Bench, EVE, ops.Join(seat="red")),
        (Bench, ADA, ops.Join(name="Ava")),
        (Bench, ADA, ops.Start()),
        (Bench, ADA, ops.Leave()),
        (race, ADA, ops.Leave()),
        (race, ADA, ops.Abandon()),
        (race, ADA, ops.Shelve()),
    ],
)
def test_a_request_sent_twice_does_one_thing(make, client, op):
    bench = seated(make())
    before = bench.table.record, bench.table.prompt
    bench.ask(client, op)
    after = bench.table.record, bench.table.prompt
    bench.ask(client, op)
    assert before != after == (bench.table.record, bench.table.prompt)
