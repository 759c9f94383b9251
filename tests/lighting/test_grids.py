"""The default lights of a game with a grid, ranks and routes, and the lights of a piece that is lifted."""

from dataclasses import replace

import pytest
from msgspec.structs import replace as changed

from controller.api.testing import play_by_hand
from controller.config import Config
from controller.config.devices import LightSettings
from controller.present.lighting import cells, paint
from controller.present.lighting.glyphs import lettering, picture
from controller.present.lighting.palette import GO, MAGENTA, WHITE, looks_like
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from engine.squares import INDEX, NAMES
from tests.lighting.reader import Film, led
from tests.support.grids import GRID, LIGHT_BLUE, PROMOTION, TWO_ROUTES, carry, cell, until_asked

SPREAD = "rnbqk3/p7/8/8/8/8/P7/RNBQK3 w - - 0 1"
RANKED = """
    from engine.grid import Grid

    grid = Grid("abcdefghijklmnop", "ABCDEFGHIJKLMNOP")

    def rank(self, public, piece):
        return "king" if piece.label == "blue" else ""

    def pieces(self, public):"""


def frames(bench, ms=1440, step=120):
    return [paint(bench.table.scene(), bench.now + at) for at in range(0, ms, step)]


def green_cells(bench):
    seen = frames(bench)
    return {name for name in GRID.cells if any(looks_like(cell(each, name)[3], GO) for each in seen)}


def shape(bench, name):
    """What is seen of a cell without telling hues apart, from any side: dark, coloured or white LEDs."""
    colours, covered = cell(frames(bench)[0], name), bench.world.pieces()
    marks = [
        "o" if square in covered else "w" if min(rgb) > 130 else "#" if max(rgb) > 130 else "."
        for square, rgb in zip(GRID.cells[name], colours, strict=True)
    ]
    around = "".join(marks[at] for at in (0, 1, 3, 2))
    return min(around[at:] + around[:at] for at in range(4))


def test_the_grid_is_faintly_chequered_and_pieces_fill_their_cells(draughts):
    frame = frames(draughts({"a1": "r", "h8": "b"}, **LIGHT_BLUE))[0]
    assert 0 < max(cell(frame, "a8")[0]) < 80 and set(cell(frame, "b8")) == {(0, 0, 0)}
    assert len(set(cell(frame, "h8"))) == 1 and cell(frame, "h8")[0][2] > 150


def test_a_small_grid_shows_where_it_ends(install):
    install("    def pieces(self, public):", RANKED.replace("abcdefghijklmnop", "abcdefghijklmn"))
    leds = Bench("reed", new_game("walk", 2)).leds
    assert any(leds["O16"]) and not any(leds["P16"])


@pytest.mark.parametrize("options", [LIGHT_BLUE, {}], ids=["light", "real"])
@pytest.mark.parametrize("has_icons", [True, False])
def test_every_rank_has_a_shape_of_its_own(chess, monkeypatch, has_icons, options):
    if not has_icons:
        monkeypatch.setattr(cells, "icon", lambda *_: None)
    bench = chess(SPREAD, **options)
    shapes = [shape(bench, name) for name in ("a7", "a8", "c8", "b8", "d8", "e8")]
    assert len(set(shapes)) == 6 and [each.count("#") for each in shapes[:4]] == [1, 2, 2, 3]


@pytest.mark.parametrize("square", range(4))
def test_a_real_king_is_told_from_a_man_wherever_it_stands_in_its_cell(draughts, square):
    bench = draughts({"a1": "r", "h8": "B", "f8": "b"})
    for name in ("h8", "f8"):
        bench.move(GRID.spot(name), GRID.cells[name][square])
        bench.wait(3000)
    assert "ww" in "".join(sorted(shape(bench, "h8"))) and "w" not in shape(bench, "f8")


def test_a_game_may_draw_a_rank_and_one_led_shows_it_as_a_rhythm(install):
    install("    def pieces(self, public):", RANKED, icons="king.cell\n#g")
    bench = Bench("reed", new_game("walk", 2), **LIGHT_BLUE)
    is_gold = [red > blue for red, _, blue in (led(frame, INDEX["A9"]) for frame in frames(bench))]
    assert any(is_gold) and not all(is_gold)


def test_a_lifted_piece_has_only_its_own_moves_lit_and_until_then_none_are(chess):
    bench = chess()
    assert green_cells(bench) == set()
    bench.world.lift(GRID.spot("g1"))
    bench.wait(300)
    assert green_cells(bench) == {"f3", "h3"}


def test_a_game_with_lights_of_its_own_is_narrowed_too(examples):
    bench = Bench("reed", new_game("ludo", 4), dice=[6, 6, 6])
    for _ in range(5):
        play_by_hand(bench, bench.match.state.actions()[-1])
    bench.wait(1500)

    def lit():
        return {name for name in NAMES if led(frames(bench)[0], INDEX[name]) == MAGENTA}

    offer, other = sorted(bench.table.scene().offers, key=lambda each: each.action == "enter")
    assert lit() == {offer.drop.spot, other.drop.spot}
    bench.world.lift(offer.lift.spot)
    bench.wait(300)
    assert lit() == {offer.drop.spot}


def test_the_menu_blinks_the_cell_that_it_names_and_lights_that_route(draughts):
    bench = draughts({**TWO_ROUTES, "a1": "r"})
    assert green_cells(bench) == {"b4", "f4", "d6"}
    Player(bench).choose("d2")
    white = [{name for name in GRID.cells if set(cell(each, name)) == {WHITE}} for each in frames(bench)]
    assert "b4" in white[0] and not any("d6" in each or "d2" in each for each in white)
    assert "f4" not in green_cells(bench)


def test_each_answer_lights_its_own_route(draughts):
    bench = draughts(TWO_ROUTES, **LIGHT_BLUE)
    carry(bench, "d2", "d6")
    until_asked(bench)
    for _ in range(2):
        bench.press("next")
        menu = bench.table.prompt.menu
        assert green_cells(bench) == {menu.options[menu.cursor].split()[2]}


def test_an_answer_shows_the_word_that_tells_it_from_the_rest(chess):
    bench = chess(PROMOTION)
    carry(bench, "b7", "b8")
    until_asked(bench)
    while (menu := bench.table.prompt.menu).cursor is None or menu.options[menu.cursor] != "b7b8r":
        bench.press("next")
    film = Film(bench, 1200)
    assert film.shows(picture("rook", "chess")) and not film.shows(lettering("qu"))


def test_a_piece_of_light_glides_along_its_route_and_the_move_stays_marked(draughts):
    bench = draughts({"d8": "b", "c7": "r", "c5": "r", "h2": "r"}, played=1, kind="none", **LIGHT_BLUE)
    assert bench.wait(5000, lambda: bench.match.length)
    scene = bench.table.scene()
    seen = [paint(scene, scene.glides[-1].at + ms) for ms in range(0, 1500, 50)]
    whole = [name for each in seen for name in GRID.cells if all(b > 150 > r for r, _, b in cell(each, name))]
    assert list(dict.fromkeys(whole)) == ["d8", "c7", "b6", "c5", "d4"]
    red, green, blue = cell(seen[-1], "d8")[0]
    assert red > green > blue


@pytest.mark.parametrize(("castling", "king", "rook"), [("e8g8", "e8g8", "h8f8"), ("e8c8", "e8c8", "a8d8")])
def test_the_right_pieces_glide_when_two_move(chess, castling, king, rook):
    bench = chess("r3k2r/8/8/8/8/8/P7/4K3 b kq - 0 1", castling, **LIGHT_BLUE)
    assert bench.wait(5000, lambda: bench.match.length)
    glides = bench.table.scene().glides
    assert {GRID.name(each.source) + GRID.name(each.piece.spot) for each in glides} == {king, rook}


def test_the_last_stone_is_marked_around_it(examples):
    bench = Bench("reed", new_game("gomoku", 2))
    for action in ("place C3", "place H8"):
        play_by_hand(bench, action)
    leds = bench.leds
    assert leds["H7"] == leds["G8"] != leds["C2"] == leds["M13"]


def test_signs_face_the_two_sides_of_a_grid(chess):
    bench = chess(PROMOTION, config=Config(lights=LightSettings(facing="player")))
    bench.hold("ok")
    scene = replace(bench.table.scene(), standing=frozenset())

    def shown(seat, **changes):
        frame = paint(replace(scene, prompt=changed(scene.prompt, seat=seat), **changes), bench.now)
        return [any(led(frame, at)) for at in range(len(NAMES))]

    assert shown("red") == shown("red", faces_player=False) == shown("blue")[::-1] != shown("blue")
