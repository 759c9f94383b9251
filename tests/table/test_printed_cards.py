"""A table that draws its own printed missions and mystery cards, and tells the board which."""

from collections import Counter

import pytest

from controller import requests as ops
from controller.simulator.bench import Bench
from engine import Match, new_game
from engine.quartier import game_from_position, restore
from tests.support.tables import SETTLED, enter_secretly, published, record, secret_choice

RED, BLUE = "r" * 24, "b" * 24


def printed():
    return new_game("quartier", 2, {"draws": "printed"})


def about_to_draw(delay=0, **position):
    """Red has just moved onto a mystery square."""
    game = game_from_position(
        {"pawns": {"red": "B5", "blue": "P16"}} | position, options={"draws": "printed"}
    )
    bench = Bench("hall", game, dice=(1, 2))
    bench.press("ok")
    bench.wait(1000 + delay)
    bench.world.lift("B5")
    bench.wait(400)
    bench.world.drop("C5")
    bench.wait(SETTLED)
    return bench


def act(bench, client, action):
    return bench.ask(client, ops.Act(seq=bench.table.record.seq, action=action))


def heard(bench):
    return [(m.topic, m.payload) for m in bench.messages if not m.topic.startswith(f"client/{RED}/")]


def test_each_person_enters_their_mission_and_a_bot_draws_its_own():
    game = printed()
    bench = Bench("hall", game, bots={"red": "greedy"})
    assert (bench.table.prompt.code, bench.table.prompt.seat) == ("card", "blue")
    enter_secretly(bench, game.missions["blue"][4])
    assert bench.match.state.view("blue").private.key == game.missions["blue"][4]
    assert (bench.table.record.options["draws"], bench.public.phase) == ("printed", "setup")


def test_the_board_waits_for_the_card_even_through_a_restart():
    bench = about_to_draw()
    bench.restart()
    bench.wait(SETTLED)
    bench.press("ok")
    assert (bench.table.prompt.code, record(bench)[-1]) == ("card", "move C5")
    enter_secretly(bench, "ladder")
    assert (bench.public.players["red"].ladders, bench.public.turn) == (3, "blue")


def test_the_lights_show_the_choice_and_forget_it_when_left_alone():
    bench, frames = about_to_draw(), set()
    for _ in range(11):
        bench.press("next")
        bench.wait(100)
        frames.add(bench.frame())
    assert len(frames) == 11
    bench.wait(31_000)
    assert secret_choice(bench) is None


def test_two_secret_cards_by_buttons_give_the_same_messages_and_then_the_same_lights():
    benches = about_to_draw(), about_to_draw()
    until = benches[0].now + 8000
    for bench, card in zip(benches, ("hack", "jammer"), strict=True):
        while secret_choice(bench) != card:
            bench.press("next")
        bench.wait(until - bench.now)
        bench.press("ok")
        assert bench.match.state.view("red").private.cards == (card,)
    assert heard(benches[0]) == heard(benches[1])
    for _ in range(20):
        for bench in benches:
            bench.wait(150)
        assert benches[0].frame() == benches[1].frame()


def test_a_slip_is_taken_back_without_a_word_of_what_it_was():
    bench = about_to_draw()
    before = len(heard(bench))
    enter_secretly(bench, "hack")
    bench.hold("back")
    enter_secretly(bench, "jammer")
    assert bench.match.state.view("red").private.cards == ("jammer",)
    assert not any(b"hack" in payload for _, payload in heard(bench)[before:])


def test_the_number_of_presses_does_not_tell_the_card():
    presses = Counter(enter_secretly(about_to_draw(delay=97 * turn), "hack") for turn in range(12))
    assert len(presses) >= 5


@pytest.mark.parametrize("card", ["hack", "blackout"])
def test_a_phone_is_offered_the_whole_deck_whatever_the_others_hold(card):
    bench = about_to_draw(cards={"blue": ["hack", "hack"]})
    assert bench.ask(BLUE, ops.Join(seat="blue", name="blue")).ok
    bench.ask(RED, ops.Join(seat="red", name="red"))
    bench.wait(2000)
    bench.hold("ok")
    offered = published(bench, f"client/{RED}/view")[-1]["actions"]
    assert offered == [f"draw {word}" for word in printed().components.deck]
    bench.press("next")
    assert (secret_choice(bench), act(bench, BLUE, f"draw {card}").ok) == (None, False)
    before = len(heard(bench))
    assert act(bench, RED, f"draw {card}").ok
    assert published(bench, f"client/{RED}/view")[-1]["cards"] == [card]
    told = [payload.replace(b'"cards":["hack","hack"]', b"") for _, payload in heard(bench)[before:]]
    assert told and not any(card.encode() in payload for payload in told)


def test_a_scripted_die_is_not_spent_on_a_bots_draw():
    bench = Bench("hall", printed(), bots={"red": "greedy", "blue": "greedy"}, dice=(5,), carries=True)
    assert bench.wait(200_000, lambda: any(action.startswith("die") for action in bench.match.actions()))
    assert next(action for action in bench.match.actions() if action.startswith("die")) == "die 5"


def test_a_stored_match_keeps_its_printed_deck():
    game = game_from_position(
        {"pawns": {"red": "B5", "blue": "P16"}, "cards": {"blue": ["hack"] * 2}}, options={"draws": "printed"}
    )
    match = Match.replay(restore(game.setup()), ["roll", "die 1", "move C5", "draw hack"])
    assert match.state.view().public.deck == 21
