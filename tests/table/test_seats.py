"""What phones may and may not do."""

import json

import pytest

from controller import requests as ops
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from controller.table.situation import AWAY_MS
from engine import new_game
from tests.support.seats import from_table_menu, grant, refusal, take_over, view, without_buttons
from tests.support.tables import SETTLED, published, race, record

RED, BLUE, STRANGER = "r" * 20, "b" * 20, "s" * 20


def act(bench, client, action):
    return refusal(bench, client, ops.Act(seq=bench.table.record.seq, action=action))


@pytest.fixture
def bench():
    bench = race(cards={"red": ["hack"]})
    for client, seat in ((RED, "red"), (BLUE, "blue")):
        assert bench.ask(client, ops.Join(seat=seat, name=seat)).ok
    return bench


def test_each_phone_sees_its_own_secrets_and_a_stranger_none(bench):
    bench.ask(STRANGER, ops.Sync())
    assert (view(bench, RED)["key"], view(bench, RED)["cards"], view(bench, BLUE)["key"]) == (
        "N8",
        ["hack"],
        "C9",
    )
    assert view(bench, STRANGER) == {"seq": bench.table.record.seq, "seat": None, "actions": []}


def test_nobody_acts_for_another_seat(bench):
    assert (act(bench, BLUE, "roll"), act(bench, STRANGER, "roll")) == ("not_your_turn", "not_seated")
    assert record(bench) == []


def test_a_request_sent_twice_acts_once(bench):
    op = ops.Act(seq=bench.table.record.seq, action="roll")
    assert [refusal(bench, RED, op), refusal(bench, RED, op), record(bench)] == [None, "stale", ["roll"]]


def test_a_phone_cannot_choose_its_die(bench):
    assert act(bench, RED, "die 6") == "illegal"


def test_a_phones_move_waits_for_a_hand(bench):
    assert [act(bench, RED, "roll"), act(bench, RED, "move D1"), act(bench, BLUE, "roll")] == [
        None,
        None,
        "not_ready",
    ]
    assert (bench.table.wrong, view(bench, BLUE)["actions"]) == (["A1", "D1"], [])
    bench.move("A1", "D1")
    bench.wait(SETTLED)
    assert act(bench, BLUE, "roll") is None


def test_a_seat_survives_a_restart(bench):
    bench.restart()
    bench.wait(1000)
    assert act(bench, RED, "roll") is None


def test_the_buttons_cannot_peek_at_a_phones_seat_or_try_its_cards(bench):
    act(bench, RED, "roll")
    bench.hold("next")
    assert "play" not in bench.table.prompt.menu.options
    assert "peek" not in [prompt["code"] for prompt in published(bench, "prompt")]


@pytest.mark.parametrize("use", [lambda bench: bench.press("next", 4000), lambda bench: bench.press("ok")])
def test_a_seat_closes_once_someone_has_peeked_or_decided(use):
    bench = race()
    use(bench)
    assert refusal(bench, STRANGER, ops.Join(seat="red")) == "approval_needed"
    assert refusal(bench, BLUE, ops.Join(seat="blue")) is None


def test_a_claim_needs_a_long_press_expires_and_never_blocks_play(bench):
    assert refusal(bench, STRANGER, ops.Join(seat="red")) == "approval_needed"
    assert act(bench, RED, "roll") is None
    bench.wait(31_000)
    assert bench.table.prompt.claim is None
    bench.ask(STRANGER, ops.Join(seat="red"))
    grant(bench)
    assert (view(bench, STRANGER)["key"], view(bench, RED)["seat"]) == ("N8", None)


def test_a_leaver_hands_the_seat_to_a_bot(bench):
    bench.ask(RED, ops.Leave(bot="expert"))
    bench.wait(1500)
    assert record(bench) == ["roll"]


def test_abandoning_takes_every_seated_phone(bench):
    assert refusal(bench, STRANGER, ops.Abandon()) == "not_seated"
    bench.ask(RED, ops.Abandon())
    assert published(bench, "state")[-1]["stage"] == "playing"
    bench.ask(BLUE, ops.Abandon())
    assert published(bench, "state")[-1]["stage"] == "lobby"


@pytest.mark.parametrize(("game", "secret"), [("caylus", "hand"), ("quartier", "key")])
def test_a_phone_that_has_seen_one_seats_secrets_gets_only_that_seat_freely(game, secret):
    bench = Bench("none", new_game(game, 3))
    assert bench.ask(RED, ops.Join(seat="red", name="Ada")).ok and bench.ask(RED, ops.Leave()).ok
    assert view(bench, RED)["former_seats"] == {"red": "Ada"}
    bench.restart()
    assert refusal(bench, RED, ops.Join(seat="blue", ask=False)) == "seat_taken"
    assert refusal(bench, STRANGER, ops.Join(seat="red", ask=False)) == "seat_taken"
    assert bench.ask(RED, ops.Join()).ok
    assert {each["seat"] for each in published(bench, f"client/{RED}/view") if each.get(secret)} == {"red"}
    assert published(bench, "state")[-1]["seats"]["red"]["name"] == "Ada"


def test_a_phone_is_told_when_its_former_seat_leaves_the_table_and_comes_back(bench):
    for client, op in (RED, ops.Leave()), (BLUE, ops.Shelve()):
        assert bench.ask(client, op).ok
    assert "former_seats" not in view(bench, RED)
    assert bench.ask(BLUE, ops.Resume(1)).ok and view(bench, RED)["former_seats"] == {"red": "red"}


def test_a_phone_does_not_take_its_old_seat_back_from_whoever_the_table_gave_it_to(bench):
    take_over(bench, STRANGER, "red")
    from_table_menu(bench, "seat", "blue", "person")
    for client, seat in (RED, "red"), (BLUE, "blue"), ("n" * 20, "blue"):
        assert refusal(bench, client, ops.Join(seat=seat, ask=False)) == "seat_taken"


def test_no_seat_stays_open_once_the_board_has_forgotten_a_phone():
    bench = race()
    for number in range(9):
        take_over(bench, f"{number:020}", "red")
    assert refusal(bench, f"{0:020}", ops.Join(seat="blue")) == "approval_needed"


@pytest.mark.parametrize("word", ["start", "guide"])
def test_a_match_that_ok_started_has_no_open_seat_but_the_next_lobby_has(word):
    bench = Bench("none")
    Player(bench).choose(word)
    assert refusal(bench, STRANGER, ops.Join()) == "seat_taken"
    assert refusal(bench, STRANGER, ops.Join(seat="red")) == "approval_needed"
    bench.press("back")
    from_table_menu(bench, "abandon", "yes")
    assert bench.ask(STRANGER, ops.Join()).ok and view(bench, STRANGER)["seat"] == "red"


@pytest.mark.parametrize("make", [without_buttons, lambda game: Bench("none", game)])
def test_the_others_can_give_an_absent_players_seat_to_a_bot_and_see_none_of_it(make):
    bench = make(new_game("caylus", 3))
    for client, seat in (RED, "red"), (BLUE, "blue"):
        assert bench.ask(client, ops.Join(seat=seat)).ok
    to_bots = ops.Configure(seats={"blue": "greedy", "green": "random"})
    assert (bench.table.prompt.away, refusal(bench, RED, to_bots)) == (("green",), "seat_taken")
    bench.wait(AWAY_MS)
    assert refusal(bench, STRANGER, to_bots) == "not_seated"
    for other in ops.Configure(seats={"blue": "open"}), ops.Configure(seats={"blue": "greedy"}, coach=False):
        assert refusal(bench, RED, other) == "wrong_stage"
    assert bench.ask(RED, to_bots).ok
    assert [held.level for held in bench.table.record.seats.values()] == [None, "random", "greedy"]
    assert {each["seat"] for each in published(bench, f"client/{RED}/view")} == {"red"}
    assert bench.ask(BLUE, ops.Join()).ok and view(bench, BLUE)["seat"] == "blue"


def test_an_absent_phone_does_not_keep_its_seat_in_the_lobby():
    bench = without_buttons()
    assert bench.ask(RED, ops.Join(seat="red")).ok and bench.ask(BLUE, ops.Join(seat="blue")).ok
    to_bot = ops.Configure(seats={"blue": "greedy"})
    assert refusal(bench, RED, to_bot) == "seat_taken"
    bench.wait(AWAY_MS)
    assert bench.ask(RED, to_bot).ok and view(bench, BLUE)["seat"] is None


def test_a_player_who_moves_at_the_board_is_there_with_the_phone_in_a_pocket(bench):
    bench.wait(AWAY_MS)
    assert bench.table.prompt.away == ("red", "blue")
    bench.press("ok")
    assert bench.table.prompt.away == ("blue",)


def test_an_unfinished_match_is_neither_replayed_nor_reviewed(bench):
    number = bench.table.record.match
    assert {refusal(bench, BLUE, op(match=number)) for op in (ops.Replay, ops.Review)} == {"no_such_match"}


def test_the_coach_advises_only_the_seat_to_move_and_can_be_turned_off(bench):
    act(bench, RED, "roll")
    advice = bench.ask(RED, ops.Hint()).result
    assert {entry["action"] for entry in advice} == set(view(bench, RED)["actions"])
    assert [entry["turns"] for entry in advice] == sorted(entry["turns"] for entry in advice)
    assert refusal(bench, BLUE, ops.Hint()) == "not_your_turn"
    bench.hold("ok")
    Player(bench).choose("coach", "off")
    assert refusal(bench, RED, ops.Hint()) == "coach_off"


def test_why_explains_a_square(bench):
    act(bench, RED, "roll")
    assert bench.ask(STRANGER, ops.Why(square="b2")).result["code"] == "needs_even"


def test_names_lose_control_characters_and_length():
    bench = Bench()
    bench.ask(RED, ops.Join(name="\x1b[2J\u202eZoé\n" + "x" * 100))
    assert published(bench, "state")[-1]["seats"]["red"]["name"] == "[2JZoé " + "x" * 17


def test_the_card_game_cannot_start_with_a_seat_at_the_buttons():
    bench = Bench()
    bench.ask(RED, ops.Join())
    assert refusal(bench, RED, ops.Configure(game="caylus", seats={"blue": "buttons"})) is None
    assert refusal(bench, RED, ops.Start()) == "needs_phones"


def test_nothing_that_others_receive_depends_on_a_secret():
    def heard(key, card):
        bench = race(
            dice=(3, 2), keys={"red": key, "blue": "C9"}, cards={"red": [card]}, bench={"carries": True}
        )
        bench.ask(RED, ops.Join(seat="red"))
        bench.ask(BLUE, ops.Join(seat="blue"))
        for client, action in ((RED, "roll"), (BLUE, "play hack"), (RED, "move D1"), (BLUE, "roll")):
            act(bench, client, action)
            bench.wait(1000)
            bench.ask(BLUE, ops.Log())
        # A scenario's set-up holds its position, which a dealt match never does.
        others = [m for m in bench.messages if RED not in m.topic and m.topic != "setup"]
        return [(m.topic, json.loads(m.payload)) for m in others]

    assert heard("N8", "hack") == heard("O2", "jammer")
