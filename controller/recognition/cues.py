"""What people must do so that the board matches the record, in an order that always ends."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from controller.payloads import Fix
from controller.recognition.expectation import Expectation
from controller.recognition.explanations import Explanation
from controller.recognition.following import own_square
from controller.recognition.layout import Doubt, Tracked
from engine.squares import Square
from engine.tabletop import Spot


class Cue(NamedTuple):
    """One step: take a piece from `square`, put it on `target`, or both."""

    piece: Tracked
    square: Square | None
    target: Spot | None
    is_named: bool = True


def cues_for(
    pieces: Sequence[Tracked],
    plausible: Sequence[Explanation],
    expectation: Expectation,
    is_old: Callable[[Tracked], bool],
) -> list[Cue]:
    """A piece is named only if every plausible explanation has it there. Otherwise its square is cleared."""
    spot_of, cues = expectation.sight.spot_of, []
    for piece in pieces:
        square = piece.square
        if square is None:
            cues.append(Cue(piece, None, piece.home))
            continue
        is_certain = piece.label is not None and all(
            any(
                p[:3] == piece[:3] and p.square and spot_of[p.square] == spot_of[square]
                for p in e.layout.pieces
            )
            for e in plausible
        )
        if is_certain:
            cues.append(Cue(piece, square, piece.home))
            continue
        may_be_a_move = piece.doubt <= Doubt.UNSURE and any(
            e.mover and e.mover.square == square for e in plausible
        )
        if not may_be_a_move:
            cues.append(Cue(piece, square, None, is_named=False))
        if piece.home:
            cues.append(Cue(piece, None, piece.home))
    return _in_order(cues, expectation, is_old)


def as_fix(cue: Cue, best: Explanation, expectation: Expectation) -> Fix:
    sight = expectation.sight
    source = sight.squares(sight.spot_of[cue.square]) if cue.square else ()
    piece = cue.piece
    is_shared = any(p.square in source and p.square != cue.square for p in best.layout.pieces)
    # A stray's name is only an inference, so its own square must tell it from the others on a tile.
    if cue.square and is_shared and not (cue.is_named and expectation.errand_of(piece)):
        source = (cue.square,)
    if not cue.is_named:
        return Fix(None, None, source, ())
    square = own_square(piece, expectation)
    return Fix(piece.kind, piece.label, source, (square,) if square else sight.squares(cue.target))


def _in_order(cues: list[Cue], expectation: Expectation, is_old: Callable[[Tracked], bool]) -> list[Cue]:
    """Strays go first, and no piece is sent where another has yet to leave or a block has yet to come."""
    spot_of = expectation.sight.spot_of

    def rank(cue: Cue) -> tuple[bool, ...]:
        is_pawn = cue.piece.kind == "pawn"
        return is_old(cue.piece), bool(cue.target), cue.is_named, is_pawn if cue.target else not is_pawn

    def must_wait(cue: Cue, other: Cue) -> bool:
        is_under = cue.square and other.square == cue.square and cue.piece.kind == "block" != other.piece.kind
        is_in_the_way = other.square and spot_of[other.square] == cue.target
        goes_beneath = (
            cue.target and other.target == cue.target and other.piece.kind == "block" != cue.piece.kind
        )
        return bool(is_under or is_in_the_way or goes_beneath)

    waiting, ordered = sorted(cues, key=rank), []
    while waiting:
        free = (
            cue for cue in waiting if not any(must_wait(cue, other) for other in waiting if other is not cue)
        )
        if cue := next(free, None):
            waiting.remove(cue)
        else:
            # Each stands where another belongs, so one must wait in the hand.
            standing = max((cue for cue in waiting if cue.square), key=lambda cue: cue.piece.kind == "pawn")
            waiting.remove(standing)
            waiting += [standing._replace(square=None)] if standing.target else []
            cue = standing._replace(target=None)
        ordered.append(cue)
    return ordered
