"""Games with a grid, ranks and routes, as clients are told of them and as simulated hands play them."""

from itertools import pairwise
from unittest.mock import Mock

import pytest
from msgspec.structs import replace

import hw_sim
from controller.api.testing import play_by_hand
from controller.model.position import Position
from controller.present.descriptions import grid_info, offers_of, tabletop_of
from controller.simulator.bench import Bench
from controller.simulator.dragging import Drag
from controller.simulator.players import Player
from engine import Match, new_game
from engine.grid import WHOLE_BOARD, Grid

pytestmark = pytest.mark.usefixtures("examples")
GRID = Grid("abcdefgh", "87654321")
RED = hw_sim.Piece("pawn", "red")
TWO_ROUTES = {"c1": "r", "b2": "b", "d2": "b", "b4": "b", "d4": "b"}
RING = {"d2": "R", "c3": "b", "c5": "b", "e5": "b", "e3": "b", "h8": "b"}


@pytest.fixture
def chess(tmp_path):
    """White can castle, take en passant, and promote with a capture."""
    (tmp_path / "fen").write_text("r3k2r/1P6/8/3pP3/8/8/8/4K2R w Kk d6 0 1")
    return new_game("chess", 2, files={"fen": tmp_path / "fen"})


@pytest.fixture
def draughts(monkeypatch):
    def starting_with(letters):
        game = new_game("draughts", 2)
        start = type(game.start())("".join(letters.get(cell, ".") for cell in GRID.cells))
        monkeypatch.setattr(type(game), "start", lambda _: start)
        return game

    return starting_with


def names(spots):
    return sorted(map(GRID.name, spots))


def test_offers_with_the_same_ends_differ_by_the_rank_that_they_lead_to(chess):
    position = Position(Match.start(chess))
    offers = offers_of(position, {"b7a8q", "b7a8n", "e1g1"})
    ranks = {offer.action: (offer.lift.rank, offer.drop.rank) for offer in offers}
    assert ranks == {"b7a8q": ("pawn", "queen"), "b7a8n": ("pawn", "knight"), "e1g1": ("king", "")}


def test_the_last_move_outlasts_an_action_that_moves_nothing(chess):
    match = Match.start(chess).play("e1g1").play("offer draw")
    assert names(tabletop_of(Position(match)).last_move) == ["e1", "f1", "g1", "h1"]


def test_a_game_that_names_no_grid_is_drawn_where_it_is_played_and_counted_by_its_last_action():
    game = new_game("gomoku", 2, {"size": "9"})
    assert grid_info(game).corner == "D4"
    game.tabletop.grid = WHOLE_BOARD
    grid = grid_info(game)
    assert (grid.corner, grid.columns[-1], grid.rows[-1]) == ("A1", "I", "9")
    assert grid_info(new_game("ludo", 2)) is None

    cells = ["A1", "C3", "A2", "D4", "B1", "E5", "I9", "F6", "H2", "G7"]
    end = Position(Match.replay(game, [f"place {cell}" for cell in cells]))
    end.public = replace(end.public, round=6)
    assert (tabletop_of(end).rounds, tabletop_of(end).winning_spots) == (5, cells[1::2])


def changes_of_drag(game, *cells):
    """Returns the cells whose pieces the simulator moves at each stop."""
    offers, drag, found = Position(Match.start(game)).offers, Drag(), []
    for source, target in pairwise(map(GRID.spot, cells)):
        drag.lift(source, offers)
        found.append(names(change.lift.spot for change in drag.changes_at(target, RED, offers)))
        drag.drop(target)
    return found


def test_a_drag_takes_only_the_pieces_that_its_move_must_take(chess, draughts):
    assert changes_of_drag(chess, "b7", "a8") == [["a8"]]
    assert changes_of_drag(chess, "e5", "d6") == [["d5"]]
    assert changes_of_drag(chess, "e1", "g1") == [["h1"]]
    assert changes_of_drag(chess, "e5", "d5") == [[]]
    game = draughts(TWO_ROUTES)
    assert changes_of_drag(game, "c1", "e3", "c5") == [[], ["d2", "d4"]]
    assert changes_of_drag(game, "c1", "e3", "c1", "a3", "c5")[-1] == ["b2", "b4"]
    assert changes_of_drag(game, "c1", "c5") == [[]]
    assert changes_of_drag(draughts({"c1": "r", "d2": "b", "d4": "b"}), "c1", "c5") == [["d2", "d4"]]
    game = draughts(RING)
    assert changes_of_drag(game, "d2", "d2") == [[]]
    assert changes_of_drag(game, "d2", "b4", "d2") == [[], []]
    assert changes_of_drag(game, "d2", "b4", "d6", "f4", "d2") == [[], [], [], ["c3", "c5", "e3", "e5"]]


@pytest.mark.parametrize(("sensors", "habit"), [("hall", None), ("reed", None), ("reed", "careful")])
def test_simulated_hands_capture_castle_promote_and_walk_a_route(chess, draughts, sensors, habit):
    lines = [(chess, ["e5d6", "e8g8", "b7a8n", "f8a8"]), (draughts(TWO_ROUTES), ["jump c1 e3 c5"])]
    for game, actions in lines:
        bench = Bench(sensors, game)
        bench.world.drop = Mock(wraps=bench.world.drop)
        for action in actions:
            Player(bench, habit).play(action) if habit else play_by_hand(bench, action)
        bench.wait(2000)
        assert (bench.match.actions(), bench.table.prompt.fixes) == (actions, ())
        assert names(bench.world.pieces()) == names(piece.spot for piece in bench.table.scene().pieces)
    assert [GRID.name(call.args[0]) for call in bench.world.drop.call_args_list] == ["e3", "c5"]


def test_the_bench_moves_a_piece_by_the_names_of_the_grid(chess):
    bench = Bench("hall", chess)
    bench.move("e5", "e6")
    bench.wait(3000)
    assert bench.match.actions() == ["e5e6"]
