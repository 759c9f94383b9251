"""Asking for a seat, and names."""

import pytest
from msgspec.structs import replace

from controller import requests as ops
from controller.config import Config
from controller.inputs import Button
from controller.runtime.recording.playback import replay_readings
from controller.simulator.bench import Bench
from engine import new_game
from tests.lighting.reader import Film, code_on_the_lights
from tests.support.seats import (
    ADA,
    BOB,
    EVE,
    ZOE,
    grant,
    play_on,
    refusal,
    seated,
    state,
    take_over,
    view,
    without_buttons,
)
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
        (grant, "granted"),
        (lambda bench: bench.ask(ADA, ops.Refuse()), "refused"),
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


def test_only_the_asker_can_withdraw_and_only_the_holder_refuse():
    bench = seated(race())
    bench.ask(EVE, ops.Join(seat="red"))
    for client, op in (ZOE, ops.Withdraw()), (ADA, ops.Withdraw()), (ZOE, ops.Refuse()), (BOB, ops.Refuse()):
        assert bench.ask(client, op).ok and bench.table.prompt.claim


def test_whoever_left_a_seat_to_a_bot_can_refuse_it_to_another_and_take_it_back():
    bench = seated(without_buttons(new_game("quartier", 2)))
    bench.ask(ADA, ops.Leave())
    bench.ask(EVE, ops.Join(seat="red"))
    code = code_on_the_lights(bench)
    assert bench.ask(ADA, ops.Refuse()).ok and told(bench, ADA) == [("waiting", False), ("refused", False)]
    assert refusal(bench, EVE, ops.Join(seat="red", code=code)) == "approval_needed"
    assert bench.ask(ADA, ops.Join(seat="red")).ok and told(bench, EVE)[-1] == ("expired", True)


@pytest.mark.parametrize(("ms", "is_granted"), [(20, False), (1999, False), (2000, True)])
def test_ok_grants_only_what_has_been_on_show_for_two_seconds(ms, is_granted):
    bench = seated(race())
    bench.ask(ZOE, ops.Join(seat="blue"))
    bench.wait(5000)
    bench.ask(ZOE, ops.Withdraw())
    bench.ask(EVE, ops.Join(seat="red"))
    bench.wait(ms)
    bench.hold("ok")
    assert (EVE in clients(bench).values(), bench.table.prompt.code == "menu") == (is_granted, not is_granted)


def test_time_behind_a_peek_does_not_count_as_on_show():
    bench = race()
    bench.ask(BOB, ops.Join(seat="blue"))
    bench.post(Button("next", True))
    bench.wait(500)
    bench.ask(EVE, ops.Join(seat="blue"))
    assert not Film(bench, 6000).shows("phone")
    bench.post(Button("next", False))
    bench.hold("ok")
    assert clients(bench) == {"blue": BOB}
    assert Film(bench, 5000).shows("phone")
    bench.hold("ok")
    assert clients(bench) == {"blue": EVE}


def test_back_refuses_before_it_counts_a_real_die_down_and_the_phone_can_ask_again():
    bench = race(bench={"config": replace(Config(), game=replace(Config().game, real_die=True))})
    bench.press("ok")
    bench.press("next")
    menu = bench.table.prompt.menu
    bench.ask(EVE, ops.Join(seat="red"))
    bench.press("back")
    assert (told(bench, EVE)[-1], bench.table.prompt.menu) == (("refused", True), menu)
    assert refusal(bench, EVE, ops.Join(seat="red")) == "approval_needed"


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
    grant(bench)
    assert (clients(bench), bench.table.prompt.code) == (before, "menu")


def test_a_claim_from_the_lobby_does_not_show_a_player_two_missions():
    bench = seated(Bench(carries=True))
    assert refusal(bench, BOB, ops.Join(seat="red")) == "approval_needed"
    assert bench.ask(ADA, ops.Start()).ok
    grant(bench)
    assert (clients(bench), told(bench, BOB)[-1]) == ({"red": ADA, "blue": BOB}, ("expired", True))


def test_losing_a_race_for_a_seat_is_only_a_refusal():
    bench = Bench()
    answers = [refusal(bench, client, ops.Join(seat="red", ask=False)) for client in (ADA, BOB)]
    assert (answers, bench.table.prompt.claim, told(bench, ADA)) == ([None, "seat_taken"], None, [])


@pytest.mark.parametrize("typed", ["", "Ada", "Eve"])
def test_a_request_has_only_the_name_that_it_gives(typed):
    bench = seated(race())
    bench.ask(EVE, ops.Join(seat="red", name=typed))
    assert bench.table.prompt.claim.name == typed
    grant(bench)
    assert state(bench)["seats"]["red"]["name"] == typed


def test_with_no_buttons_waiting_wins_nothing_and_the_code_on_the_lights_does(tmp_path):
    bench = seated(without_buttons(new_game("quartier", 2), record=tmp_path / "readings.gz"))
    bench.ask(EVE, ops.Join(seat="red", name="Eve"))
    bench.wait(600_000)
    assert (told(bench, EVE)[-1], clients(bench)["red"]) == (("expired", True), ADA)

    bench.ask(EVE, ops.Join(seat="red", name="Eve"))
    code = code_on_the_lights(bench)
    assert refusal(bench, ZOE, ops.Join(seat="red", code=code)) == "seat_taken"
    assert refusal(bench, EVE, ops.Join(seat="blue", code=code)) == "seat_taken"
    assert refusal(bench, EVE, ops.Join(seat="red", code="é")) == "wrong_code"
    assert bench.ask(EVE, ops.Join(seat="red", code=f" {code}")).ok
    assert (told(bench, ADA)[-1], state(bench)["seats"]["red"]["name"]) == (("granted", False), "Eve")
    play_on(bench, 4)
    bench.close()
    assert replay_readings(tmp_path / "readings.gz")["difference"] is None


def test_nothing_that_is_published_depends_on_the_code(monkeypatch):
    heard = []
    for number in 1234, 9876:
        monkeypatch.setattr("secrets.randbelow", lambda _, number=number: number)
        bench = seated(without_buttons(new_game("quartier", 2)))
        bench.ask(EVE, ops.Join(seat="red"))
        assert code_on_the_lights(bench) == str(number)
        bench.ask(EVE, ops.Join(seat="red", code="0000"))
        bench.wait(40_000)
        heard.append(list(bench.messages))
    assert heard[0] == heard[1]


@pytest.mark.parametrize("kind", ["none", "reed", "hall"])
@pytest.mark.parametrize("decisions", [0, 12, 30])
def test_a_code_can_be_read_whatever_its_digits_and_whatever_is_on_the_board(monkeypatch, kind, decisions):
    bots = {"green": "random", "yellow": "random"}
    bench = seated(without_buttons(new_game("quartier", 4), kind, bots=bots, carries=True))
    play_on(bench, decisions)
    bench.wait(3000)
    for code in "7174", "1464", "3584", "0698", "2217":
        monkeypatch.setattr("secrets.randbelow", lambda _, code=code: int(code))
        bench.ask(EVE, ops.Join(seat="red"))
        assert code_on_the_lights(bench) == code
        bench.ask(EVE, ops.Withdraw())


def test_codes_cannot_be_guessed_by_asking_again_under_new_ids():
    bench, answers = seated(without_buttons(new_game("quartier", 2))), []
    for number in range(5):
        bench.ask(client := f"{number:020}", ops.Join(seat="red"))
        code = code_on_the_lights(bench) if number == 4 else "x"
        answers.append(refusal(bench, client, ops.Join(seat="red", code=code)))
        bench.ask(client, ops.Withdraw())
    assert answers == ["wrong_code"] * 3 + ["too_many_codes"] * 2
    bench.wait(60_000)
    bench.ask(EVE, ops.Join(seat="red"))
    assert bench.ask(EVE, ops.Join(seat="red", code=code_on_the_lights(bench))).ok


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
