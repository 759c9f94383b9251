from random import Random

import pytest

from controller import requests as ops
from controller.config.devices import LightSettings
from controller.inputs import Button
from controller.present.lighting import Output, paint
from controller.present.lighting.palette import GOLD, SEAT_COLOURS, WHITE
from controller.simulator.bench import Bench
from engine import new_game
from engine.squares import INDEX, NAMES
from tests.support.tables import race, rolled


def film(bench, ms=2000, step=80):
    frames = []
    for _ in range(ms // step):
        frames.append(paint(bench.table.scene(), bench.now))
        bench.wait(step)
    return frames


def colours(frames, square):
    return {tuple(frame[3 * INDEX[square] :][:3]) for frame in frames}


def test_destinations_are_steady_and_those_that_cost_a_ladder_blink():
    bench = rolled(ladders={"red": 1})
    frames, public = film(bench), bench.public
    assert {square for square in NAMES[:64] if colours(frames, square) == {SEAT_COLOURS["red"]}} >= set(
        public.moves
    )
    assert public.ladder_moves and all(len(colours(frames, square)) > 1 for square in public.ladder_moves)
    assert SEAT_COLOURS["red"] not in colours(frames, "H1")


@pytest.mark.parametrize("die", range(1, 7))
def test_the_die_tumbles_and_ends_on_pips_that_no_piece_covers(die):
    cells = dict(zip(NAMES, new_game("quartier", 2).city.cells, strict=True))
    blocks = dict.fromkeys(Random(die).sample([name for name in NAMES if cells[name] == "W"], 30), 6)
    bench = race(dice=[die], blocks=blocks)
    bench.press("ok")
    frames = film(bench)
    assert len(set(frames[:7])) > 3
    white = {square for square in NAMES if colours(frames[-5:], square) == {WHITE}}
    assert len(white - {*blocks, *bench.public.pawns.values()}) == die


def test_a_cue_on_a_covered_square_is_echoed_around_it():
    def around(height):
        frames = film(rolled(die=2, blocks={"B2": height}, pawns={"red": "B1", "blue": "P16"}), 3000, 40)
        return colours(frames, "B3")

    assert len(around(2)) > len(around(6)) == 1


def test_a_peek_shows_the_key():
    bench = race()
    bench.post(Button("next", True))
    bench.wait(4000)
    frames = film(bench)
    assert [square for square in NAMES if colours(frames, square) == {GOLD}] == ["N8"]


def test_a_die_at_rest_has_nothing_of_the_colour_that_marks_destinations():
    bench = rolled()
    frame = film(bench)[-1:]
    reddish = {square for square in NAMES for r, g, b in colours(frame, square) if r > 2 * max(g, b)}
    assert reddish == set(bench.public.moves)


@pytest.mark.parametrize("game", ["quartier", "caylus"])
def test_a_whole_game_can_be_painted_at_any_instant(game):
    options = {"rules": "advanced"} if game == "caylus" else {}
    bench = Bench("reed", carries=True)
    for op in (ops.Join(), ops.Configure(game=game, options=options, players=2), ops.Start(), ops.Leave()):
        assert bench.ask("r" * 20, op).ok
    while bench.match.state.actor:
        assert all(len(frame) == 768 and any(frame) for frame in film(bench, 1200, 300))
    assert len(set(film(bench, 12_000, 280))) > 10


@pytest.mark.parametrize("budget", [600, 3000])
def test_no_frame_draws_more_than_the_budget_and_nothing_lit_goes_dark(budget):
    output, rng = Output(LightSettings(max_current_ma=budget)), Random(0)
    for frame in (b"\xff" * 768, *(rng.randbytes(768) for _ in range(50))):
        sent = output.finish(frame, 100)
        assert 256 + sum(sent) / 255 * 20 <= budget
        assert list(map(bool, sent)) == list(map(bool, frame))


def test_gamma_and_brightness():
    output, frame = Output(LightSettings()), bytes([255, 128, 0]) + bytes(765)
    assert [tuple(output.finish(frame, percent)[:3]) for percent in (100, 20, 0)] == [
        (255, 56, 0),
        (51, 11, 0),
        (0, 0, 0),
    ]
