from pathlib import Path

import lumiboard_draughts
import pytest
from lumiboard_draughts.game import CELLS, GRID, Draughts, Position

from controller.api.testing import play_by_hand
from controller.words import find_problems
from engine.properties import check_game


def position(quiet_moves=0, **letters):
    return Position("".join(letters.get(cell, ".") for cell in CELLS), quiet_moves=quiet_moves)


def perft(state, depth):
    actions = state.actions()
    return len(actions) if depth == 1 else sum(perft(state.play(action)[0], depth - 1) for action in actions)


def test_the_rules_are_sound():
    check_game("draughts")


def test_the_numbers_of_games_are_the_published_ones():
    """They are sequence A133046 of the On-Line Encyclopedia of Integer Sequences."""
    assert [perft(Position(), depth) for depth in range(1, 7)] == [7, 49, 302, 1469, 7361, 36768]


def test_a_capture_is_compulsory_and_its_chain_is_one_offer():
    state = position(a1="r", c3="r", d4="b", f6="b", b2="r")
    (offer,) = Draughts.tabletop.offers(state.public())
    assert state.actions() == [offer.action] == ["jump c3 e5 g7"]
    assert offer.route == (GRID.spot("e5"),)
    assert [GRID.name(change.lift.spot) for change in offer.also] == ["d4", "f6"]
    assert state.play(offer.action)[0].public().winners == ("red",)


def test_being_crowned_ends_the_move():
    assert position(b6="R", c7="b", e7="b").actions() == ["jump b6 d8 f6"]
    state = position(b6="r", c7="b", e7="b")
    assert state.actions() == ["jump b6 d8"]
    public, tabletop = state.play("jump b6 d8")[0].public(), Draughts.tabletop
    ranks = {GRID.name(piece.spot): tabletop.rank(public, piece) for piece in tabletop.pieces(public)}
    assert ranks == {"d8": "king", "e7": ""}


def test_a_king_may_go_round_either_way_to_where_it_began():
    state = position(d2="R", c3="b", c5="b", e5="b", e3="b")
    assert state.actions() == ["jump d2 b4 d6 f4 d2", "jump d2 f4 d6 b4 d2"]
    assert state.play(state.actions()[0])[0].board == position(d2="R").board


def test_a_player_who_is_blocked_loses():
    assert position(a1="r", b2="b", c3="b").public().winners == ("blue",)


def test_forty_quiet_moves_each_are_a_draw():
    state = position(quiet_moves=79, a1="R", e1="r", h8="B")
    assert state.play("move a1 b2")[0].public().winners == ("red", "blue")
    assert state.play("move e1 d2")[0].public().winners is None


def test_both_languages_have_every_phrase():
    assert not find_problems(Path(lumiboard_draughts.__file__).with_name("words"))


@pytest.mark.parametrize("sensors", ["hall", "reed"])
def test_a_whole_game_is_played_by_hand(make_bench, sensors):
    bench = make_bench("draughts", sensors=sensors)
    while actions := bench.match.state.actions():
        play_by_hand(bench, max(actions, key=len))
    assert any(len(action.split()) > 3 for action in bench.match.actions())
