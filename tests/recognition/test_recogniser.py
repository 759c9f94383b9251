"""The recogniser alone: readings and offers in, verdicts out."""

from itertools import permutations

import pytest

from controller.config.table import TimingSettings
from controller.recognition import Cause, Decision, Expectation, HandState, Recogniser, Sight, errands_after
from controller.recognition.sensing import Reading
from controller.recognition.verdict import AFTER_A_PAUSE, TRANSITIONS, Conclusion
from engine.squares import INDEX, NAMES, mask_of
from engine.tabletop import Change, Offer, Piece

SQUARES = {name: (name,) for name in NAMES}


def pawn(label, spot):
    return Piece("pawn", label, spot)


def move(label, source, target, *also, becomes=None):
    action = f"{source}-{target}"
    return Offer(action, (action,), (target,), pawn(label, source), pawn(becomes or label, target), also=also)


class Board:
    """Red is to decide among `offers`."""

    def __init__(self, pieces, offers, kind="reed", spots=SQUARES):
        self.sight, self.pieces, self.now = Sight(kind, spots, ()), pieces, 0
        self.reading = Reading(mask_of(piece.spot for piece in pieces), 0)
        self.recogniser = Recogniser(TimingSettings(), self.expectation(pieces, (), offers))
        self.recogniser.see(self.reading, 0)
        self.wait(1000)

    def expectation(self, pieces, errands, offers):
        decision = Decision("red", lambda: offers)
        return Expectation(self.sight, True, pieces, errands, seats=("red", "blue"), decision=decision)

    def wait(self, ms):
        for _ in range(ms // 50):
            self.now += 50
            self.recogniser.advance(self.now)
            self.verdict = self.recogniser.verdict

    def touch(self, steps, ms=400):
        """`-A1` lifts, `+A1` puts down."""
        for step in steps.split():
            self.show(self.reading._replace(pawns=self.reading.pawns ^ 1 << INDEX[step[1:]]), ms)
        return self

    def show(self, reading, ms):
        self.reading = reading
        self.recogniser.see(reading, self.now)
        self.recogniser.advance(self.now)
        self.verdict = self.recogniser.verdict
        self.wait(ms)

    @property
    def counting(self):
        return self.verdict.countdown and self.verdict.countdown.proposal.action

    @property
    def fixes(self):
        return [(fix.label, *fix.source, "to", *fix.target) for fix in self.verdict.fixes]

    def record(self, after, answer=None):
        proposal = answer or self.verdict.countdown.proposal
        errands = errands_after((), self.pieces, proposal.done, after, self.sight, needs_ok=False)
        self.recogniser.expect(self.expectation(after, errands, []), Cause("hand", proposal), self.now)
        self.wait(100)


def test_every_state_has_a_way_out_for_every_conclusion_and_can_be_reached():
    assert set(TRANSITIONS) == {(state, conclusion) for state in HandState for conclusion in Conclusion}
    assert {*TRANSITIONS.values(), *AFTER_A_PAUSE.values()} == set(HandState)


def test_a_move_passes_through_holding_and_counting():
    board = Board([pawn("red", "A1")], [move("red", "A1", "C1")])
    states = [board.verdict.state, board.touch("-A1").verdict.state, board.touch("+C1").verdict.state]
    assert (states, board.counting) == ([HandState.RESTING, HandState.HOLDING, HandState.COUNTING], "A1-C1")


def test_a_wrong_square_is_first_a_disturbance_and_then_a_repair():
    board = Board([pawn("red", "A1")], [move("red", "A1", "C1")]).touch("-A1 +F1")
    assert (board.verdict.state, board.fixes) == (HandState.DISTURBED, [])
    board.wait(500)
    assert (board.verdict.state, board.fixes) == (HandState.REPAIRING, [("red", "F1", "to", "A1")])


def test_a_sweep_whose_landings_show_before_its_lifts_is_no_move():
    homes, landings = ["A1", "D1", "A4", "D4"], ["B1", "E2", "B5", "F4"]
    board = Board([pawn("red", "A1"), *(pawn("blue", home) for home in homes[1:])], [move("red", "A1", "B1")])
    for squares in homes + landings[:3], landings[:3], landings:
        board.show(Reading(mask_of(squares), 0), 0)
        board.now += 20
    board.wait(2000)
    assert (board.verdict.state, board.verdict.answers) == (HandState.SCATTERED, ())


def test_a_swept_piece_that_was_misnamed_gives_way_to_the_one_that_is_put_in_its_place():
    board = Board([pawn("red", "A1"), pawn("blue", "P1"), pawn("blue", "P16")], [])
    board.show(Reading(mask_of(["B2"]), 0), 2000)
    assert ("red", "B2", "to", "A1") in board.fixes
    assert not board.touch("+A1 +P1 +P16 -B2", 1000).fixes


def test_the_order_of_touches_tells_which_piece_it_is():
    """Both ways end with A1 and B1 empty, and C1 and D1 full."""
    pieces, offers = [pawn("red", "A1"), pawn("blue", "B1")], [move("red", "A1", to) for to in ("C1", "D1")]
    assert Board(pieces, offers).touch("-A1 +C1 -B1 +D1", 600).counting == "A1-C1"
    assert Board(pieces, offers).touch("-A1 +D1 -B1 +C1", 600).counting == "A1-D1"


def test_two_pieces_in_the_air_are_a_question_until_the_other_is_back():
    board = Board([pawn("red", "A1"), pawn("blue", "B1")], [move("red", "A1", "C1")]).touch("-A1 -B1 +C1")
    board.wait(500)
    assert (board.verdict.state, [answer.action for answer in board.verdict.answers]) == (
        HandState.ASKING,
        ["A1-C1"],
    )
    assert board.touch("+B1").counting == "A1-C1"


@pytest.mark.parametrize("steps", ["-C3 -A1 +C3", "-A1 -C3 +C3"])
def test_a_capture_by_displacement(steps):
    capture = move("red", "A1", "C3", Change(pawn("blue", "C3")))
    board = Board([pawn("red", "A1"), pawn("blue", "C3")], [move("red", "A1", "B2"), capture]).touch(
        steps, 900
    )
    assert (board.counting, board.fixes) == ("A1-C3", [])
    board.record([pawn("red", "C3")])
    assert (board.verdict.state, board.fixes) == (HandState.RESTING, [])


@pytest.mark.parametrize("steps", ["-A1 +C3 -B2", "-B2 -A1 +C3", "-A1 -B2 +C3"])
def test_a_jump_that_removes_a_piece(steps):
    board = Board(
        [pawn("red", "A1"), pawn("blue", "B2")], [move("red", "A1", "C3", Change(pawn("blue", "B2")))]
    )
    assert board.touch(steps, 900).counting == "A1-C3"
    board.record([pawn("red", "C3")])
    assert board.fixes == []


def test_what_hands_leave_undone_becomes_an_errand():
    board = Board(
        [pawn("red", "A1"), pawn("blue", "B2")], [move("red", "A1", "C3", Change(pawn("blue", "B2")))]
    )
    board.touch("-A1 +C3").record([pawn("red", "C3")])
    assert (board.verdict.state, board.fixes) == (HandState.CARRYING, [("blue", "B2", "to")])
    assert board.touch("-B2").verdict.state is HandState.RESTING


ORDERS = [
    " ".join(steps)
    for steps in permutations(["-E1", "+G1", "-H1", "+F1"])
    if steps.index("-E1") < steps.index("+G1") and steps.index("-H1") < steps.index("+F1")
]


@pytest.mark.parametrize("steps", ORDERS)
def test_two_pieces_moved_in_any_order(steps):
    castling = move("red", "E1", "G1", Change(pawn("rook", "H1"), pawn("rook", "F1")))
    board = Board([pawn("red", "E1"), pawn("rook", "H1")], [castling, move("red", "E1", "D1")]).touch(steps)
    assert board.counting == "E1-G1"
    board.record([pawn("red", "G1"), pawn("rook", "F1")])
    assert board.fixes == []


def test_an_answer_holds_though_it_was_unlikely_a_moment_ago():
    board = Board([pawn("red", "A1")], [move("red", "A1", "B2"), move("red", "A1", "D2")])
    board.touch("-A1 +B2 +D2", 1000)
    assert [answer.action for answer in board.verdict.answers] == ["A1-B2", "A1-D2"]
    board.record([pawn("red", "D2")], board.verdict.answers[1])
    board.wait(1000)
    assert board.fixes == [(None, "B2", "to")]


def test_a_piece_changed_where_it_stands():
    board = Board([pawn("red", "D4")], [move("red", "D4", "D4", becomes="queen")])
    assert board.counting is None
    assert board.touch("-D4 +D4").counting == "D4-D4"
    board.record([pawn("queen", "D4")])
    assert (board.verdict.state, board.fixes) == (HandState.RESTING, [])


@pytest.mark.parametrize(
    ("steps", "left"), [("+C1 -B1 +B1", []), ("+C1", [("blue", "B1", "to"), ("red", "to", "B1")])]
)
def test_a_piece_turned_over_by_another(steps, left):
    turned = Change(pawn("blue", "B1"), pawn("red", "B1"))
    board = Board([pawn("blue", "B1")], [Offer("C1", ("C1",), drop=pawn("red", "C1"), also=(turned,))])
    board.touch(steps).record([pawn("red", "B1"), pawn("red", "C1")])
    assert board.fixes == left
    assert board.touch("-B1 +B1", 1000).fixes == []


def test_a_pawn_lowered_slowly_over_a_hall_sensor_is_one_landing():
    board = Board([pawn("red", "A1")], [move("red", "A1", "C1")], "hall").touch("-A1")
    there = mask_of(["C1"])
    for reading in Reading(0, there), Reading(there, there), Reading(there, 0):
        board.show(reading, 150)
    board.wait(1000)
    assert (board.counting, board.fixes) == ("A1-C1", [])


def test_after_a_sweep_only_the_strays_that_can_be_followed_are_named():
    pieces = [pawn("red", "A1"), pawn("green", "B1"), pawn("blue", "P16"), pawn("yellow", "H8")]
    board = Board(pieces, [move("yellow", "H8", "C2")])
    board.show(Reading(mask_of(["C2", "D2", "O14", "H8"]), 0), 3000)
    assert (board.verdict.state, board.counting) == (HandState.SCATTERED, None)
    assert board.fixes == [
        (None, "C2", "to"),
        (None, "D2", "to"),
        ("red", "to", "A1"),
        ("green", "to", "B1"),
        ("blue", "O14", "to", "P16"),
    ]


def test_no_stray_is_named_if_the_piece_in_play_was_swept_too_as_a_hand_may_have_put_it_anywhere():
    pieces = [pawn("red", "A1"), pawn("green", "B1"), pawn("blue", "P16")]
    board = Board(pieces, [move("red", "A1", "C2")])
    board.show(Reading(mask_of(["C2", "D2", "O14"]), 0), 3000)
    assert (board.verdict.state, board.counting) == (HandState.SCATTERED, None)
    assert (None, "O14", "to") in board.fixes and ("blue", "to", "P16") in board.fixes


def test_no_stray_is_named_if_a_hand_held_a_piece_as_the_sweep_began():
    pieces = [pawn("red", "A1"), pawn("green", "B1"), pawn("blue", "P16"), pawn("yellow", "H8")]
    board = Board(pieces, []).touch("-H8")
    board.show(Reading(mask_of(["C2", "D2", "O14"]), 0), 3000)
    assert (None, "O14", "to") in board.fixes and ("blue", "to", "P16") in board.fixes


@pytest.mark.parametrize(("row", "state"), [(1, HandState.RESTING), (2, HandState.SCATTERED)])
def test_a_jolt_is_forgotten_only_if_the_very_same_squares_fill_again(row, state):
    tiles = {f"{column}1": (f"{column}1", f"{column}2") for column in "ABC"}
    board = Board([pawn("red", "A1"), pawn("green", "B1"), pawn("blue", "C1")], [], spots=tiles)
    board.show(Reading(0, 0), 50)
    board.show(Reading(mask_of(f"{column}{row}" for column in "ABC"), 0), 3000)
    assert board.verdict.state is state


def test_pieces_on_each_others_squares_are_untangled_through_the_hand():
    board = Board([pawn("red", "A1"), pawn("blue", "B1")], []).touch("-A1 +C3", 5000)
    board.touch("-B1 +A1", 5000).touch("-C3 +B1")
    board.wait(1000)
    assert board.fixes == [("blue", "A1", "to"), ("red", "B1", "to", "A1"), ("blue", "to", "B1")]
    assert board.touch("-A1 -B1 +A1 +B1").verdict.state is HandState.RESTING
