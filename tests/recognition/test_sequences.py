"""Moves that follow each other closely, captures in every order, and routes, on chess and draughts."""

import pytest

from controller import requests
from controller.model.position import Position
from controller.recognition import explanations
from controller.recognition.pacing import Pacing
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from tests.support.grids import GRID, TWO_ROUTES
from tests.support.scripts import Script
from tests.support.tables import rolled

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
ROOK_TAKES = "4k3/7p/8/3p4/8/8/P7/3RK3 w - - 0 1"
RECAPTURE = "4k3/7p/4p3/3p4/8/8/P7/3RK3 w - - 0 1"
TWO_VICTIMS = "4k3/7p/8/3p4/8/8/P7/1n1RK3 w - - 0 1"
CASTLING = "4k2r/7p/8/8/8/8/P7/4K3 w k - 0 1"
PROMOTING = "8/P6p/8/4k3/8/8/7P/4K3 w - - 0 1"
TRIPLE = {"a1": "r", "b2": "b", "d4": "b", "f6": "b", "b8": "b", "h2": "r"}
CIRCUIT = {"d2": "R", "c3": "b", "c5": "b", "e3": "b", "e5": "b", "b8": "b"}


@pytest.fixture
def chess(examples, kind):
    from lumiboard_chess.game import Chess

    def play(fen, script, then=5000, **options):
        return Script(Bench(kind, Chess(("red", "blue"), {}, {"fen": fen}), **options), script, then)

    return play


@pytest.fixture
def hops(draughts, kind, monkeypatch):
    """`hops(letters)` gives a bench, at which each jump is an action of its own."""
    from benchmarks.quick_hands.hops import Hops, Position

    def make(letters):
        start = Position(draughts(letters).public.board)
        monkeypatch.setattr(Hops, "start", lambda _: start)
        return Bench(kind, new_game("hops", 2))

    return make


@pytest.mark.parametrize(
    ("fen", "script", "moves"),
    [
        (START, "-e2 300 +e3 150 -e7 300 +e6 150 -e3 300 +e4", "e2e3 e7e6 e3e4"),
        (START, "-g1 300 +f3 0 -g8 300 +f6 100 -f3 300 +g1 100 -f6 300 +g8", "g1f3 g8f6 f3g1 f6g8"),
        (CASTLING, "-a2 300 +a3 100 -e8 300 +g8 300 -h8 300 +f8", "a2a3 e8g8"),
        (CASTLING, "-a2 300 +a3 100 -h8 300 +f8 900 -e8 300 +g8", "a2a3 e8g8"),
        (CASTLING, "-a2 300 +a3 100 -e8 -h8 300 +f8 100 +g8", "a2a3 e8g8"),
        (RECAPTURE, "-d5 300 -d1 300 +d5 150 -d5 300 -e6 300 +d5", "d1d5 e6d5"),
        (RECAPTURE, "-d1 300 +d5.3 100 -d5 100 -e6 300 +d5 100 -d5.3", "d1d5 e6d5"),
        (ROOK_TAKES, "-d1 300 -d5 200 +d5", "d1d5"),
        (ROOK_TAKES, "-d1 300 +d5.1 1500 -d5", "d1d5"),
        (ROOK_TAKES, "-d5 900 -d1 60 +d2 150 -d2 60 +d3 900 -d3 60 +d4 150 -d4 60 +d5", "d1d5"),
        # The victim is pushed off, so that its square is never empty, and the reply settles it.
        (ROOK_TAKES, "-d1 300 -d5 +d5 200 -h7 300 +h6", "d1d5 h7h6"),
        (RECAPTURE, "-d1 300 -d5 +d5 200 -e6 300 -d5 +d5 200 -a2 300 +a4", "d1d5 e6d5 a2a4"),
    ],
)
def test_quick_moves_count_in_order_with_no_question(chess, fen, script, moves):
    game = chess(fen, script)
    assert (game.record, game.ever, game.was_smooth) == (moves.split(), set(moves.split()), True)


@pytest.mark.parametrize(
    ("fen", "script", "moves", "least_recorded"),
    [
        pytest.param(
            "8/1k6/3p4/8/8/p4R2/8/7K b - - 0 1",
            "-a3 200 +a2 150 -h1 260 +h2 100 *a1 280 -a2 50 -f3 210 +f2",
            "a3a2 h1h2",
            2,
            id="a queen is put down before its pawn is taken off",
        ),
        pytest.param(
            "8/3k3r/7p/4P3/8/3P4/7K/r7 w - - 0 1",
            "-e5 440 +e6 50 -d7 240 +c7 230 -d3 290 +d4 110 -a1 240 +c1 500 -c7 200 +c6",
            "e5e6 d7c7 d3d4 a1c1",
            4,
            id="a piece is lifted just after one that it could capture has landed",
        ),
        pytest.param(
            "8/8/1k6/1N6/2P1B3/8/8/K7 w - - 0 1",
            "-e4 350 +b7 140 -b6 10 +b7.2 70 -b7.2 30 -b7 240 +b7 10 -b5 20 +c5.2 100 -c5.2 10 +c5.3 60 "
            "-c5.3 10 +d4 170 -b7 20 +b8.3 70 -b8.3 20 +c8",
            "e4b7 b6b7 b5d4 b7c8",
            4,
            id="a captor slides in before the move is recorded",
        ),
        pytest.param(
            "8/8/8/8/k7/3K4/8/1R6 b - - 0 1",
            "-a4 150 +a3 80 -d3 80 +c3 20 -a3 100 +a4 20 -c3 60 +d2 160 -a4 80 +a3",
            "a4a3 d3c3 a3a4 c3d2 a4a3",
            1,
            id="the rival's piece goes out and back",
        ),
        pytest.param(
            "8/6k1/8/8/6p1/6P1/5K2/8 w - - 0 1",
            "-f2 60 +f1 160 -g7 70 +h6 0 -f1 50 +g1 140 -h6 50 +h7 90 -g1 60 +f1 20 -h7 60 +g7 220 "
            "-f1 70 +g1 200 -g7 60 +g8",
            "f2f1 g7h6 f1g1 h6h7 g1f1 h7g7 f1g1 g7g8",
            0,
            id="a king goes to and fro",
        ),
        pytest.param(
            "6k1/8/8/1p6/6q1/1PN5/8/7K b - - 0 1",
            "-g4 390 +f4 140 -b3 300 +b4 40 -b4 220 -f4 360 +b4.2 70 -b5 390 -c3 250 +b5 1600 *b3",
            "g4f4 b3b4 f4b4 c3b5",
            0,
            id="a touch seems to settle what has been asked",
        ),
        pytest.param(
            "8/8/5k2/8/4B3/N1K5/8/8 w - - 0 1",
            "-e4 100 +d3 20 -d3 20 -f6 100 +e7 200 +b1 80 -e7 120 +e6",
            "e4d3 f6e7 d3b1 e7e6",
            0,
            id="a whole reply is made while a bishop seems to be in the air",
        ),
        pytest.param(
            "2kr4/8/8/8/8/P2b4/5N2/2K5 b - - 0 1",
            "-d8 160 +d7 40 -f2 150 -d3 +d3 120 -d7 190 +d6 110 -d3 190 +f2",
            "d8d7 f2d3 d7d6 d3f2",
            0,
            id="a captor goes out and back unseen while a rook moves twice",
        ),
        pytest.param(
            "r7/p4Q2/7k/8/8/4K3/8/8 b - - 0 1",
            "-a8 20 +c8 80 -c8 20 +d8 90 -d8 20 +d8.1 40 -d8.1 20 +e8 20 -f7 +f8.2 70 -f8.2 20 +e8.1 90 -e8",
            "a8e8 f7e8",
            1,
            id="two pieces slide to neighbouring squares at once",
        ),
        pytest.param(
            "3R4/8/6k1/5P2/8/8/8/7K b - - 0 1",
            "-f5 240 -g6 100 +f5 100 -d8 60 +d7 250 -f5 +f6.2 -d7 20 +d8.2 200 -f6.2 20 +e5",
            "g6f5 d8d7 f5f6 d7d8 f6e5",
            5,
            id="a reply is not taken for a change of the last move",
        ),
        pytest.param(
            "1k6/P7/1p6/8/8/8/8/5K2 b - - 0 1",
            "-b8 120 +c8 100 *a8 40 -a7 -c8 140 +d7",
            "b8c8 a7a8q c8d7",
            0,
            id="a new queen lands just before the king is lifted again",
        ),
        pytest.param(
            "4k3/8/8/2p5/1P6/8/2P5/3QK3 b - - 0 1",
            "20 -c5 60 +b4.1 90 -b4 240 -c2 80 +c4 70 -b4.1 80 -c4 60 +c3 100 -d1 160 +d2 -d2 90 -c3 190 +d2",
            "c5b4 c2c4 b4c3 d1d2 c3d2",
            1,
            id="a piece that was reported missing seems to have made a move",
        ),
        pytest.param(
            "8/8/8/8/k7/8/2N2K2/2r5 b - - 0 1",
            "10 -c1 +c2.2 330 -c2 100 -f2 120 +g1 10 -c2.2 30 +c1 40 -g1 20 +g2 240 -c1 10 +c2.2 160 -g2 +g3",
            "c1c2 f2g1 c2c1 g1g2 c1c2 g2g3",
            0,
            id="a rook goes to and fro and ends where it first went",
        ),
        pytest.param(
            "6k1/8/2n5/2p5/1P6/8/8/2Q3K1 b - - 0 1",
            "-b4 360 -c5 90 +b4 10 -c6 160 -c1 60 +c2 90 -c2 20 +c3 170 -c3 130 +c5.3 70 -c5.3 30 +c5.1 90 "
            "-c5.1 20 +c6",
            "c5b4 c1c6",
            0,
            id="a reply that is sliding by makes another capture look likelier",
        ),
    ],
)
def test_moves_that_overlap_are_recorded_as_played_or_asked_about(chess, fen, script, moves, least_recorded):
    game, played = chess(fen, script), moves.split()
    assert game.ever <= set(played) and game.record == played[: len(game.record)]
    assert len(game.record) >= least_recorded
    assert game.record == played or game.answers


def test_a_rival_who_takes_up_a_piece_while_the_move_is_still_sliding_is_not_asked(chess):
    game = chess(ROOK_TAKES, "-d1 20 +d2 100 -h7 -d2 20 +d3 100 -d3 20 +d4 200 +h6")
    assert (game.record, game.was_smooth) == (["d1d4", "h7h6"], True)


def test_an_answer_does_not_vouch_for_a_piece_that_took_turns_with_its_own(chess):
    script = "-c1 20 +c2.2 280 -c2 70 -f2 130 +g1 30 -c2.2 40 +c1 10 -g1 30 +g2 230 -c1 40 +c2.2 180 -g2 +g3"
    game = chess("8/7k/8/8/8/8/2N2K2/2r5 b - - 0 1", f"10 {script} 400 -h7 80 +h6 2000 ok")
    assert game.record[0] == "c1c2" and "f2g3" not in game.ever


def test_hands_that_are_never_still_leave_no_backlog(chess):
    script = (
        "-c3 150 -a4 +a4 260 -a8 190 -a4 +a4 150 -e4 80 +e5 190 -f7 160 +f5 280 -e5 120 +f6 120 -f5 140 -h6"
    )
    game = chess("r1b2rk1/3p1p2/7q/1npP3p/p3P3/1NN3P1/PPPQ1K2/3R1R2 w - - 2 22", script, then=100)
    assert game.record[:2] == ["c3a4", "a8a4"]


def test_the_board_asks_when_it_cannot_look_far_enough_ahead(chess, monkeypatch):
    monkeypatch.setattr(explanations, "_MOST_LOOKS", 3)
    game = chess(TWO_VICTIMS, "-d1 300 -d5 +d5 200 -h7 300 +h6")
    assert game.ever == set() and game.answers


def test_a_reply_that_sets_out_as_a_slide_ends_does_not_split_it(chess):
    script = "-d4 110 +e4 100 -e4 20 +e4.1 100 -e4.1 +f4 -h2 +h3.2 100 -c8 60 +c7"
    game = chess("2k5/8/8/8/3r4/8/7P/2K5 b - - 0 1", script)
    assert game.ever == {"d4f4", "h2h3", "c8c7"}


def test_a_reply_confirms_no_square_whose_lift_shows_a_moment_late(chess):
    game = chess("2k5/8/8/8/3r4/8/7P/2K5 b - - 0 1", "-d4 110 +e4 200 -h2 +h3.2 20 -e4 +f4")
    assert "d4e4" not in game.ever


def test_a_reply_to_a_move_out_of_turn_is_asked_about_once_that_is_put_back(chess):
    game = chess(START, "-h7 400 +h5 100 -g1 300 +f3 2000 -h5 400 +h7")
    assert (game.record, game.answers) == ([], ["g1f3"])


def test_a_new_queen_that_goes_back_to_where_its_pawn_stood_changes_no_earlier_move(chess):
    script = "-g6 320 +g7 280 -a7 440 +a8 160 -g7 390 +f6 60 -a8 250 +a7"
    game = chess("8/P7/6k1/8/8/5K2/8/8 b - - 0 1", script)
    assert (game.ever, game.answers[0]) == ({"g6g7"}, "a7a8q")


def test_a_piece_that_wandered_off_is_asked_for_though_it_could_be_captured(chess):
    game = chess(ROOK_TAKES, "-d5 100 +c5 200 -c5 8000")
    assert [GRID.name(fix.target[0]) for fix in game.bench.table.prompt.fixes] == ["d5"]


def test_a_piece_that_is_asked_back_may_go_to_any_square_of_its_cell(chess):
    game = chess("6k1/8/8/8/6q1/5R2/4N3/K7 b - - 0 1", "-g4 100 -f3 100 -e2 8000 back 2000 +f3.1")
    assert game.ever == set() and len(game.bench.table.prompt.fixes) == 2


def test_a_king_that_goes_out_and_back_is_not_passed_over(draughts, kind):
    bench = draughts({"a7": "R", "e7": "R", "f4": "B"}, kind=kind)
    game = Script(bench, "-a7 80 +b8 60 -f4 40 +e3 30 -e7 20 +d8 30 -e3 80 +f4 40 -b8 120 +a7")
    assert game.record[:1] == ["move a7 b8"] or (game.answers and not game.ever)


def test_a_jumper_that_is_out_of_sight_after_an_answer_is_still_followed(hops):
    game = Script(hops(TRIPLE), "-a1 300 -b2", then=7000)
    Player(game.bench).choose("jump a1 c3")
    assert game.play("7000").answers == ["jump c3 e5"]


@pytest.mark.parametrize(
    ("script", "meant"),
    [
        pytest.param("*D1 40 -A1 1400 +B1", "move B1", id="it lands just before the pawn is lifted"),
        pytest.param(
            "*D1 40 -A1 180 +A2 190 -A2 220 +A3 540 -A3 900 +A4",
            "move A4",
            id="the pawn is then counted along",
        ),
        pytest.param("-A1 220 +A3 180 *D1 800 -A3 150 +A4", "move A4", id="it lands as the pawn rests"),
    ],
)
def test_a_spare_piece_on_a_legal_square_of_the_race_is_not_taken_for_the_pawn(script, meant):
    bench = rolled("reed")
    game = Script(bench, script)
    assert {action for action in game.ever if action.startswith("move")} <= {meant}


@pytest.mark.parametrize("die", [1, 3])
def test_a_spare_piece_that_seems_to_be_the_pawn_sliding_off_has_a_countdown(die, monkeypatch):
    monkeypatch.setattr(Pacing, "_never_counts", lambda *_: True)
    game = Script(rolled("reed", die), "*B1 100 -A1 1000 +A2")
    assert (game.record, sorted(game.answers)) == (["roll", f"die {die}"], ["move A2", "move B1"])


def test_a_touch_that_seems_to_settle_a_doubt_starts_the_countdown_again():
    game = Script(rolled("reed"), "*B1 50 -A1 1600 +A1 500 -A1 400 +A2")
    assert game.ever == {"roll", "die 3", "move A2"}


def test_a_change_of_mind_as_a_spare_piece_lands_is_asked_about():
    game = Script(rolled("reed", 3), "-A1 270 +A3 600 -A3 100 *A5 120 +A4")
    assert game.answers == ["move A4"]


def test_a_move_that_began_as_another_piece_was_lifted_is_asked_about_and_not_sent_back():
    bench = rolled("hall", pawns={"red": "A1", "blue": "P16"})
    game = Script(bench, "-P16 200 -A1 500 +A3 800 +P14")
    assert game.answers == ["move A3"] and {fix.label for fix in game.fixes} == {"blue"}


def test_a_block_that_lands_beside_a_counted_pawn_as_that_goes_on_is_not_taken_for_it():
    bench = rolled("reed", 4, pawns={"red": "B1", "blue": "P16"}, blocks={"C2": 2})
    game = Script(bench, "-B1 170 +C1 500 -C2 870 -C1 80 *D2 60 +D1 1420 -D1 190 +E1")
    assert "move D2" not in game.ever


def test_a_reply_confirms_the_move_before_it_and_never_slows_it(chess):
    confirmed = chess(START, "-e2 300 +e3 150 -g8 300 +f6", then=150)
    assert confirmed.record == ["e2e3"]
    assert chess(START, "-e2 300 +e3", then=1500).record == []
    assert chess(START, "-g1 300 +f3 100 -g8", then=350).record == ["g1f3"]


@pytest.mark.parametrize("rest", [450, 1500])
@pytest.mark.parametrize(("piece", "way", "end"), [("d1", "d2", "d4"), ("f1", "e2", "b5")])
def test_a_rest_on_the_way_is_never_recorded_whatever_the_habit(chess, piece, way, end, rest):
    habit = "-a1 400 +c1 900 -h8 400 +h6 900 -c1 400 +a1 900 -h6 400 +h8 900"
    game = chess("4k2r/8/8/8/8/8/8/R2RKB2 w - - 0 1", f"{habit} -{piece} 400 +{way} {rest} -{way} 200 +{end}")
    assert (game.record[-1], piece + way in game.ever) == (piece + end, False)


def test_a_push_off_is_asked_about_with_the_captures_first_and_then_nothing_more_is_asked(chess):
    game = chess(TWO_VICTIMS, "-d1 300 -d5 +d5", then=4000)
    assert game.answers == ["d1b1", "d1d5"] == list(game.bench.table.prompt.menu.options)
    assert game.play("3000").answers[:2] == ["d1b1", "d1d5"] and "d1d3" in game.answers
    assert {answer[:2] for answer in game.answers} == {"d1"}
    Player(game.bench).choose("d1d5")
    assert (game.play("4000").record, game.fixes) == (["d1d5"], set())


def test_a_reply_does_not_choose_between_two_victims(chess):
    game = chess(TWO_VICTIMS, "-d1 300 -d5 +d5 200 -h7 300 +h6", then=2000)
    assert (sorted(game.answers), game.record) == (["d1b1", "d1d5"], [])
    Player(game.bench).choose("d1d5")
    assert game.play("3000").record == ["d1d5", "h7h6"]


@pytest.mark.parametrize(
    "script", ["-a7 300 +a8", "-a7 300 *a8", "*a8 400 -a7", "-a7 300 +a8 150 -a8 600 *a8"]
)
def test_ok_alone_promotes_to_the_first_offer_and_the_reply_then_counts(chess, script):
    game = chess(PROMOTING, f"{script} 300 -h7 300 +h6", then=1500)
    assert game.answers == ["a7a8q", "a7a8r", "a7a8b", "a7a8n"]
    assert game.play("ok 3000").record == ["a7a8q", "h7h6"]


def test_a_move_beside_an_accident_is_asked_about_until_that_is_put_right(chess):
    game = chess(START, "*a5 1000 -g1 300 +f3", then=4000)
    assert (game.answers, game.record) == (["g1f3"], [])
    assert game.play("-a5 3000").record == ["g1f3"]


def test_a_piece_that_moves_within_its_cell_is_no_move(chess):
    game = chess(ROOK_TAKES, "-d5 600 -d1 20 +d1.2", then=1500)
    assert (game.play("+d5 3000").ever, game.bench.table.wrong) == (set(), [])


def test_castling_from_a_phone_asks_for_each_piece_by_its_rank(chess):
    game = chess(CASTLING, "-a2 300 +a4")
    game.bench.ask("b" * 20, requests.Join(seat="blue"))
    game.bench.ask("b" * 20, requests.Act(seq=game.bench.table.record.seq, action="e8g8"))
    asked = {
        (GRID.name(fix.source[0]), GRID.name(fix.target[0]), fix.rank) for fix in game.play("1500").fixes
    }
    assert asked == {("e8", "g8", "king"), ("h8", "f8", "rook")}


def test_a_capture_that_is_taken_back_sends_each_rank_to_its_own_cell(chess):
    game = chess("4k3/7p/2n5/4p3/8/5N2/P7/4K3 w - - 0 1", "-e5 300 -f3 300 +e5 900 -e5 300 -c6 300 +e5")
    for _ in range(2):
        game.bench.hold("back")
    fixes = game.play("1500").bench.table.prompt.fixes
    asked = [
        (GRID.name(fix.source[0]) if fix.source else "box", GRID.name(fix.target[0]), fix.rank)
        for fix in fixes
    ]
    assert sorted(asked) == [("box", "e5", "pawn"), ("box", "f3", "knight"), ("e5", "c6", "knight")]


def test_equal_pieces_may_be_set_up_in_any_order(chess):
    game = chess(START, "")
    game.bench.ask("b" * 20, requests.Join(seat="blue"))
    game.play("-a2 300 +a4 900 -h7 300 +h5 900 -b2 300 +b4 900")
    for op in requests.Act(seq=game.bench.table.record.seq, action="resign"), requests.Rematch():
        assert game.bench.ask("b" * 20, op).ok
    game.play("1000 -a4 400 +b2 1000 -b4 400 +a2 1000 -h5 400 +h7 1000")
    assert (game.bench.table.prompt.code, "fix" in game.codes) == ("decide", False)


@pytest.mark.parametrize(
    "script",
    [
        "-a1 300 +c3 9000 -c3 300 +e5 1000 -e5 300 +g7 300 -b2 300 -d4 300 -f6",
        "-a1 300 +c3 -b2 1000 -c3 300 +e5 -d4 1000 -e5 300 +g7 -f6",
        "-b2 300 -d4 300 -f6 2000 -a1 500 +g7",
    ],
)
@pytest.mark.parametrize("name", ["draughts", "hops"])
def test_a_chain_of_jumps_is_walked_at_any_speed_as_one_action_or_several(draughts, hops, kind, name, script):
    bench = hops(TRIPLE) if name == "hops" else draughts(TRIPLE, kind=kind)
    game = Script(bench, script)
    assert game.record == (
        ["jump a1 c3 e5 g7"] if name == "draughts" else ["jump a1 c3", "jump c3 e5", "jump e5 g7"]
    )
    assert not game.codes & {"question", "fix"} and bench.table.wrong == []


@pytest.mark.parametrize("way", ["b4", "f4"])
def test_the_route_that_is_walked_tells_two_apart_and_narrows_the_lights(draughts, kind, way):
    game = Script(draughts(TWO_ROUTES, kind=kind), f"-d2 300 +{way}", then=1000)
    assert [offer.action for offer in game.bench.table.scene().begun_offers] == [f"jump d2 {way} d6"]
    assert game.play(f"-{way} 300 +d6 2500").record == [f"jump d2 {way} d6"]
    assert "question" not in game.codes


def test_two_routes_are_asked_about_if_neither_is_walked_until_a_victim_goes(draughts, kind):
    game = Script(draughts(TWO_ROUTES, kind=kind), "-d2 300 +d6")
    assert (len(game.answers), game.bench.table.prompt.default) == (2, None)
    assert game.play("-e3 300 -e5 2500").record == ["jump d2 f4 d6"]


def test_a_circuit_counts_when_it_is_walked_and_not_when_its_piece_is_put_back(draughts, kind):
    game = Script(draughts(CIRCUIT, kind=kind), "-d2 500 +d2")
    assert game.record == []
    game.play("-d2 200 +f4 200 -f4 200 +d6 200 -d6 200 +b4 200 -b4 200 +d2 2500")
    assert game.record == ["jump d2 f4 d6 b4 d2"]


def test_a_circuit_of_several_actions_may_be_carried_straight(hops):
    game = Script(hops(CIRCUIT), "-d2 500 +d2")
    assert (game.record, game.was_smooth) == ([], True)
    game.play("-d2 500 +d2 300 -c3 300 -c5 300 -e5 300 -e3 3000")
    assert sorted(game.answers) == ["jump d2 b4", "jump d2 f4"]
    for answer in "jump d2 f4", "jump f4 d6":
        Player(game.bench).choose(answer)
        game.play("1000")
    assert game.play("9000").record == ["jump d2 f4", "jump f4 d6", "jump d6 b4", "jump b4 d2"]


def test_the_board_never_looks_past_a_move_that_may_meet_a_secret(kind, monkeypatch):
    bench, looks = rolled(kind), []
    monkeypatch.setattr(Position, "after_reversible", lambda _, action: looks.append(action))
    game = Script(bench, "-A1 300 +B1 100 -P16 300 +P15")
    assert ("move B1" in game.record, looks) == (True, [])


@pytest.mark.parametrize(
    ("script", "moves"),
    [
        ("-e2 300 +e4 3000 -e4 300 +e2 300 -d2 300 +d4", ["d2d4"]),
        ("-e2 300 +e4 3000 -e4 300 +e2 300 -d2 300 +d4 200 -h7 300 +h5", ["d2d4", "h7h5"]),
        ("-e2 300 +e3 3000 -e3 300 +e4 200 -e7 300 +e5", ["e2e4", "e7e5"]),
    ],
)
def test_play_goes_on_at_once_after_a_move_is_changed_by_hand(chess, script, moves):
    game = chess(START, script)
    assert (game.record, game.was_smooth) == (moves, True)


def test_holding_back_during_a_countdown_stops_it(chess):
    game = chess(START, "-e2 300 +e3", then=300)
    game.bench.hold("back")
    assert game.play("4000").ever == set() and game.fixes


def test_a_move_that_ends_on_a_longer_route_waits_for_ok(draughts, kind, monkeypatch):
    from lumiboard_draughts.game import DraughtsTabletop

    def with_a_short_hop(self, public):
        offers = whole(self, public)
        hops = [
            o._replace(action="move a1 c3", path=("hop",), route=(), drop=o.drop._replace(spot=o.route[0]))
            for o in offers
            if o.route
        ]
        return [*offers, *(hop._replace(also=()) for hop in hops)]

    whole = DraughtsTabletop.offers
    monkeypatch.setattr(DraughtsTabletop, "offers", with_a_short_hop)
    game = Script(draughts({"a1": "r", "b2": "b", "d4": "b", "b8": "b"}, kind=kind), "-a1 300 +c3", then=9000)
    assert (game.record, game.answers, game.bench.table.prompt.default) == ([], ["move a1 c3"], "move a1 c3")
    assert game.play("-c3 300 +e5 3000").record == ["jump a1 c3 e5"]
