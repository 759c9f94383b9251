"""A peek is for its owner."""

import pytest

from controller import requests as ops
from controller.inputs import Button
from controller.present.lighting.glyphs import lettering
from controller.present.speech.pace import speaking_ms
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from tests.lighting.reader import Film
from tests.support.listener import Listener, config_of
from tests.support.seats import ADA, BOB
from tests.support.tables import SETTLED, drawn, published, race, record, rolled


def keys_seen(bench, ms):
    """What shows, every 50 ms, while Next is held."""
    bench.post(Button("next", True))
    seen = []
    for _ in range(ms // 50):
        bench.wait(50)
        seen.append(getattr(bench.table.scene().peek, "key", None))
    bench.post(Button("next", False))
    return seen


def just_moved(**options):
    bench = rolled(**options)
    bench.move("A1", "D1")
    assert bench.wait(4000, lambda: len(bench.actions) == 2)
    return bench


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("joins", [False, True])
def test_the_warning_is_shown_and_said_to_its_end_before_any_secret(language, joins):
    bench = Listener("none", new_game("quartier", 2), config=config_of(language))
    seat = bench.public.turn
    bench.listen()
    bench.post(Button("next", True))
    bench.wait(300)
    warning = Film(bench, 1900)
    assert warning.shows(seat) and warning.shows("eye") and bench.table.scene().peek is None
    said = bench.heard[-1]
    if joins:
        assert bench.ask(ADA, ops.Join(name="Ada", seat="red" if seat == "blue" else "blue")).ok
    assert bench.wait(4000, lambda: bench.table.scene().peek)
    assert "ecrets" in said.what and bench.now >= said.ms + speaking_ms(said.what, 160, language)
    assert all(each.what != "hush" for each in bench.heard if each.ms > said.ms)


def test_letting_go_in_time_shows_nothing_and_leaves_the_seat_open():
    bench = just_moved()
    assert not any(keys_seen(bench, 2200))
    bench.wait(3000)
    assert bench.table.scene().peek is None and not bench.table.record.seats["blue"].used
    assert bench.table.prompt.menu.cursor is None


def test_nobody_peeks_during_a_countdown_nor_as_it_ends():
    bench = rolled()
    bench.move("A1", "B1")
    bench.wait(200)
    assert not any(keys_seen(bench, 8000)) and bench.table.scene().refusal == "move_under_way"


def test_a_peek_ends_when_the_turn_does():
    bench = rolled()
    bench.post(Button("next", True))
    bench.wait(3000)
    bench.move("A1", "D1")
    bench.wait(4000)
    assert bench.public.turn == "blue" and bench.table.scene().peek is None


def test_each_player_is_invited_to_look_at_their_mission_before_their_first_block():
    bench = Bench("hall", new_game("quartier", 3))
    for squares in ("B2 C2 B3", "N2 O2 O3", "B15 C15 B14"):
        seat = bench.public.turn
        assert Film(bench, 5000).shows("eye")
        assert set(keys_seen(bench, 4000)) == {None, bench.match.state.view(seat).private.key}
        assert not Film(bench, 5000).shows("eye")
        for height, square in enumerate(squares.split(), 2):
            Player(bench).play(f"block {height} {square}")


@pytest.mark.parametrize("bots", [None, {"blue": "greedy"}])
@pytest.mark.parametrize("pause", [0, 12_000, 120_000])
def test_whoever_draws_a_card_is_addressed_until_they_hand_over(bots, pause):
    bench = drawn(bots=bots)
    bench.wait(pause)
    assert (bench.table.prompt.code, bench.table.prompt.seat, bench.public.turn) == ("look", "red", "blue")
    assert Film(bench, 5000).shows("eye")
    assert set(keys_seen(bench, 5000)) == {None, "N8"} and record(bench) == ["roll", "move C5"]
    assert any(each["text"].startswith("Red, press OK") for each in published(bench, "speech"))

    bench.press("ok")
    bench.press("ok")
    assert (bench.table.prompt.seat, record(bench)) == ("blue", ["roll", "move C5"])
    assert set(keys_seen(bench, 5000)) == ({None} if bots else {None, "C9"})
    assert (len(record(bench)) > 2) == bool(bots)


def test_a_move_that_is_changed_onto_a_mystery_square_is_handed_over_too():
    for seed in range(50):
        bench = rolled(die=1, pawns={"red": "B5", "blue": "P16"}, bench={"seed": seed})
        for source, target in ("B5", "A5"), ("A5", "C5"):
            bench.move(source, target)
            bench.wait(SETTLED)
        if bench.public.players["red"].cards:
            break
    assert (record(bench), bench.table.prompt.code, bench.table.prompt.seat) == (
        ["roll", "move C5"],
        "look",
        "red",
    )


def test_a_phone_need_not_wait_for_the_hand_over():
    bench = drawn()
    assert bench.ask(BOB, ops.Join(seat="blue")).ok and bench.table.prompt.code == "look"
    assert bench.ask(BOB, ops.Act(bench.table.record.seq, "roll")).ok
    assert (bench.table.prompt.seat, set(keys_seen(bench, 5000))) == ("blue", {None})


def test_a_hold_that_began_in_a_bots_turn_shows_nobodys_secrets():
    bench = just_moved(bench={"bots": {"blue": "greedy"}, "carries": True})
    assert not any(keys_seen(bench, 15_000)) and bench.public.turn == "red"


def test_another_button_ends_a_peek_and_does_nothing_else():
    bench = race()
    bench.post(Button("next", True))
    assert bench.wait(5000, lambda: bench.table.scene().peek)
    bench.press("ok")
    assert (bench.table.scene().peek, bench.table.prompt.code, record(bench)) == (None, "decide", [])


@pytest.mark.parametrize("name", ["ok", "next", "back"])
def test_a_stuck_button_is_named_and_the_other_two_go_on_working(name):
    bench = race(cards={"red": ["hack"]})
    bench.post(Button(name, True))
    bench.wait(19_000)
    assert published(bench, "status")[-1]["buttons"]["ok"]
    bench.wait(1000)
    assert bench.table.scene().peek is None
    assert published(bench, "status")[-1]["buttons"]["code"] == f"{name}_stuck"
    bench.wait(30_000)
    assert (
        f"the {name} button is stuck" in " ".join(each["text"] for each in published(bench, "speech")).lower()
    )
    if name != "ok":
        bench.press("ok")
        assert record(bench) == ["roll"]
    if name != "next":
        bench.press("next")
        assert bench.table.prompt.menu.cursor is not None
    before = bench.table.prompt
    bench.post(Button(name, False))
    assert (published(bench, "status")[-1]["buttons"]["ok"], bench.table.prompt) == (True, before)


def test_a_peek_after_a_draw_begins_with_the_card():
    bench = drawn()
    bench.post(Button("next", True))
    assert bench.wait(6000, lambda: bench.table.scene().peek is not None)
    assert Film(bench, 700).shows(lettering("jam"))
