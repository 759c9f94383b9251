"""Pieces of light, and the shows that follow a bot's quick turns."""

from dataclasses import replace
from itertools import pairwise

import pytest

from controller import requests as ops
from controller.api.testing import play_by_hand
from controller.present.lighting import paint
from controller.present.lighting.glyphs import Glyph
from controller.present.scene import Happening
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from engine.protocol import Event
from engine.squares import INDEX, NAMES
from tests.lighting.reader import Film, led
from tests.lighting.waits import THREE, act, then
from tests.support.tables import race

LIGHT_BLUE = {"bots": {"blue": "greedy"}, "bot_pieces": "light"}


def until_blue_glides(bench):
    """Red plays its first action each time, until a blue pawn sets out."""
    for _ in range(600):
        scene = bench.table.scene()
        glide = next((each for each in scene.glides if each.piece[:2] == ("pawn", "blue")), None)
        if glide:
            return glide
        if scene.prompt.code != "decide":
            bench.wait(20_000, lambda scene=scene: bench.table.scene() is not scene)
        elif scene.game.name == "caylus":
            then(bench, act(next(a for a in bench.match.state.actions() if a in ("skip", "pass"))))
        else:
            play_by_hand(bench, bench.match.state.actions()[0])
    raise AssertionError("blue never moves")


@pytest.mark.parametrize("game", ["quartier", "caylus", "ludo", "gomoku"])
def test_a_piece_of_light_glides_and_is_not_there_before_it_arrives(examples, game):
    if game == "quartier":
        bench = race(dice=[6], turn="blue", bench=LIGHT_BLUE)
    else:
        bench = Bench("hall", new_game(game, 2), **LIGHT_BLUE)
    if game == "caylus":
        bench.ask("red" * 8, ops.Join(seat="red"))
    glide = until_blue_glides(bench)
    spots, scene = bench.match.game.tabletop.spots, bench.table.scene()

    def blue_at(ms):
        frame = paint(scene, glide.at + ms)
        return {name for at, name in enumerate(NAMES) if led(frame, at)[2] == 255 > 100 + led(frame, at)[0]}

    on_the_way, target = [blue_at(ms) for ms in range(0, 600, 50)], set(spots[glide.piece.spot])
    assert on_the_way[0] & set(spots[glide.source] if glide.source else ["P16"])
    assert len(set(map(frozenset, on_the_way))) >= 3 and not any(each & target for each in on_the_way[:-2])
    assert blue_at(650) & target


def test_the_quick_set_up_deals_its_blocks_one_after_another():
    bench = Bench()
    Player(bench).choose("quick")
    scene, counts = bench.table.scene(), []
    blocks = [INDEX[square] for square in bench.public.spread]
    for ms in (0, 900, 1500, 3500):
        frame = paint(scene, bench.now + ms)
        counts.append(sum(led(frame, at)[0] > led(frame, at)[1] > led(frame, at)[2] for at in blocks))
    assert counts[0] == 0 < counts[1] < counts[2] < counts[3] == len(blocks)


def test_a_pawn_of_light_on_a_real_block_shines_out_at_the_sides():
    bench = race(pawns={"red": "A1", "blue": "N8"}, blocks={"N8": 3}, bench=LIGHT_BLUE)
    scene = bench.table.scene()
    on_real = replace(scene, light_pieces=frozenset(p for p in scene.light_pieces if p.kind == "pawn"))
    for now in range(0, 3000, 300):
        frame = paint(on_real, now)
        assert all(led(frame, INDEX[side])[2] > 120 for side in ("M8", "O8", "N7", "N9"))
        assert led(paint(scene, now), INDEX["N7"])[2] < 100


def test_each_height_of_block_has_a_brightness_of_its_own():
    squares = ("B2", "C2", "E1", "F1", "J1")
    leds = race("none", blocks=dict(zip(squares, range(2, 7), strict=True)), turn="blue").leds
    levels = [sum(leds[square]) for square in squares]
    assert all(taller > 1.3 * lower for lower, taller in pairwise(levels))


def test_a_games_own_painter_of_pieces_gets_those_of_light(install):
    install(lights="def pieces(canvas, scene, now): canvas.fill(range(len(scene.pieces)), (255, 255, 0))")
    for kind, options, count in (("none", {}, 2), ("reed", LIGHT_BLUE, 1), ("reed", {}, 0)):
        leds = Bench(kind, new_game("walk", 2), **options).leds
        assert sum(colour == (255, 255, 0) for colour in leds.values()) == count


def shows_a_ladder(*events, ms):
    """Whether the ladder card is seen at that time, after these events with their times."""
    bench = race(**THREE, bench={"bots": {"green": "greedy", "blue": "greedy"}, "bot_pieces": "light"})
    happenings = [Happening(Event(code, args), bench.now + at) for at, code, args in events]
    scene = replace(bench.table.scene(), happenings=happenings)
    bench.wait(ms)
    bench.table.scene = lambda: scene
    return Film(bench, 230).shows(Glyph(bench.match.game.components.cards["ladder"].picture))


def drawing(at, card):
    return at, "card_drawn", {"seat": "green", "card": card}


def rolling(at, seat):
    return at, "rolled", {"seat": seat, "die": 3, "points": 3}


def test_a_bots_card_outlasts_the_next_bots_roll_but_not_a_persons():
    assert shows_a_ladder(drawing(0, "ladder"), rolling(1000, "blue"), ms=1500)
    assert not shows_a_ladder(drawing(0, "ladder"), rolling(1000, "red"), ms=1500)


def test_a_show_waits_its_turn_unless_play_has_long_moved_on():
    queue = drawing(0, "hack"), drawing(0, "hack"), drawing(0, "ladder")
    assert shows_a_ladder(*queue, ms=4500)
    assert not shows_a_ladder(*queue, rolling(1200, "blue"), ms=4500)
