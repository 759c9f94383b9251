"""Two real tables that differ only in a secret must light the same frames at the same times."""

from controller import requests as ops
from controller.inputs import Button
from controller.simulator.bench import Bench
from engine import CHANCE, Match, new_game
from hw_sim import Piece
from tests.support.tables import SETTLED, race

PHONES = {"red": "r" * 20, "blue": "b" * 20}


def film(bench, ms):
    frames = []
    for _ in range(ms // 100):
        frames.append(bench.frame())
        bench.wait(100)
    return frames


def browse(bench, *buttons):
    frames = []
    for button in buttons:
        bench.press(button)
        frames += film(bench, 600)
    return frames


def peek(bench, ms=2000):
    bench.post(Button("next", True))
    frames = film(bench, ms)
    bench.post(Button("next", False))
    return frames


def test_the_races_lights_show_no_key_and_no_card_but_in_a_peek():
    def frames(key, card):
        bench = race(keys={"red": key, "blue": "C9"}, cards={"red": [card]})
        peeked = peek(bench, 5000)
        seen = film(bench, 500) + browse(bench, "back", "back", "next", "next", "back", "ok", "next", "next")
        bench.move("A1", "D1")
        return peeked, seen + film(bench, SETTLED)

    (peeked, seen), (other_peeked, other_seen) = frames("N8", "hack"), frames("O2", "jammer")
    assert peeked != other_peeked and seen == other_seen


def test_drawing_a_card_to_keep_looks_the_same_whichever_it_is_until_the_warning_is_over():
    films = {}
    for seed in range(12):
        bench = race(dice=[1], pawns={"red": "B5", "blue": "P16"}, bench={"seed": seed})
        frames = browse(bench, "ok")
        bench.move("B5", "C5")
        frames += film(bench, SETTLED)
        if cards := bench.match.state.view("red").private.cards:
            films[cards] = tuple(frames + peek(bench) + film(bench, 8000))
    assert len(films) > 1 and len(set(films.values())) == 1


def test_the_set_up_looks_the_same_whatever_the_missions():
    def frames(pick):
        bench = Bench("hall", new_game("quartier", 2))
        match = Match.start(bench.match.game).play("first red")
        while match.state.actor == CHANCE:
            match = match.play(pick(match.state.actions()))
        bench.store.save(bench.table.record, match)
        bench.restart()
        seen = film(bench, 8000)
        for square in ("O2", "B15", "N8", "C9"):
            bench.world.drop(square, Piece("block", "2"))
            seen += film(bench, 1500) + browse(bench, "next", "ok")
        assert len(bench.actions) == 4
        return match.state.view("red").private.key, seen

    (key, seen), (other_key, other_seen) = frames(min), frames(max)
    assert key != other_key and seen == other_seen


def card_table(pick):
    """The card game with two phones, resumed from a record in which `pick` chose every secret card."""
    bench = Bench("reed", new_game("caylus", 2), carries=True)
    for seat, client in PHONES.items():
        assert bench.ask(client, ops.Join(seat=seat)).ok
    match = Match.start(bench.match.game)
    while match.state.actor == CHANCE:
        outcomes = match.state.actions()
        match = match.play(pick(outcomes) if "deal" in outcomes[0] else outcomes[0])
    bench.store.save(bench.table.record, match)
    bench.restart()
    bench.place_pieces()
    bench.wait(1000)
    return bench


def test_the_card_games_lights_show_no_hand_whatever_is_pressed():
    tables = card_table(min), card_table(max)
    for seat in PHONES:
        first, second = (bench.match.state.view(seat).private.hand for bench in tables)
        assert first != second
    for verb in ("skip", "skip", "worker", "worker", "pass", "pass"):
        seen = []
        action = next(action for action in tables[0].match.state.actions() if action.startswith(verb))
        for bench in tables:
            frames = film(bench, 500) + browse(bench, "back", "back", "next", "next", "back", "back")
            frames += peek(bench)
            assert bench.ask(PHONES[bench.public.turn], ops.Act(bench.table.record.seq, action)).ok
            seen.append(frames + film(bench, 1500))
        assert seen[0] == seen[1] and len(set(seen[0])) > 3, action
