"""Tells a sleeve from a hand. Pieces that move all at once lose their identity, unless only one fits."""

from collections.abc import Sequence

from controller.recognition.expectation import Expectation
from controller.recognition.following import REACH, landed, lifted
from controller.recognition.layout import Doubt, Layout, Tracked
from controller.recognition.sight import distance
from controller.recognition.touches import Touch

SWEEP_MS = 400
"""All that happens this soon after a sweep begins is part of it."""
_AT_ONCE_MS = 150
_BRUSHED = 2
"""A hidden piece this close to a swept one may have gone too."""


def sweep_start(layout: Layout, touches: Sequence[Touch], expectation: Expectation) -> int | None:
    """Where in `touches` a sweep begins: three squares are emptied at once, or two pieces fly at once."""
    for start, first in enumerate(touches):
        if first.lands:
            continue
        burst = [touch for touch in touches[start:] if abs(touch.at - first.at) <= _AT_ONCE_MS]
        emptied = {touch.square for touch in burst if not touch.lands}
        filled = {touch.square for touch in burst if touch.lands} - emptied
        if len(emptied) + len(filled) < 3:
            continue
        lifts = {(touch.square, touch.kind) for touch in burst if not touch.lands}
        struck = [p for p in layout.pieces if (p.square, expectation.sight.sensed(p.kind)) in lifts]
        needed = {p.square for p in struck if p.home and not expectation.is_spent(p)}
        is_sweep = len(needed) >= 3 or (len(struck) >= 2 and len(filled) >= 2)
        if is_sweep and not _is_one_action(struck, expectation):
            return start
    return None


def swept(layout: Layout, touches: Sequence[Touch], expectation: Expectation) -> Layout:
    sight = expectation.sight
    for touch in touches:
        if not touch.lands:
            for piece in layout.pieces:
                if piece.square == touch.square and sight.look_alike(piece.kind, touch.kind):
                    layout = layout.swap(piece, _struck(lifted(piece, touch.at, expectation), expectation))
            continue
        up = [p for p in layout.pieces if p.square is None and sight.look_alike(p.kind, touch.kind)]
        up = [p for p in up if p.lifted_from and (p.doubt is Doubt.SWEPT or p.moved_at >= touches[0].at)]
        near = [p for p in up if p.lifted_from and distance(p.lifted_from, touch.square) <= REACH] or up
        hidden = [p for p in layout.hidden(sight) if p.square and distance(p.square, touch.square) <= REACH]
        if len(near) == 1 and not hidden and not _has_unnamed_near(layout, near[0], expectation):
            layout = layout.swap(near[0], landed(near[0].doubted(Doubt.SWEPT), touch, expectation))
        else:
            stray = Tracked(touch.kind, None, None, touch.square, None, touch.at, touch.at, (), Doubt.SWEPT)
            layout = layout.swap(None, stray)
    return _with_hidden_pieces_in_doubt(layout, touches, expectation)


def _struck(piece: Tracked, expectation: Expectation) -> Tracked:
    return piece if expectation.is_spent(piece) or not piece.home else piece.doubted(Doubt.SWEPT)


def _has_unnamed_near(layout: Layout, piece: Tracked, expectation: Expectation) -> bool:
    """Whether the piece may already have come down, as one of the strays."""
    return any(
        other.doubt is Doubt.SWEPT
        and other.square
        and not other.home
        and piece.lifted_from
        and distance(other.square, piece.lifted_from) <= REACH
        and expectation.sight.look_alike(other.kind, piece.kind)
        for other in layout.pieces
    )


def _with_hidden_pieces_in_doubt(
    layout: Layout, touches: Sequence[Touch], expectation: Expectation
) -> Layout:
    """No sensor saw whether these went, so a person must say that they are in place."""
    strays = sum(p.doubt is Doubt.SWEPT and bool(p.square) and not p.home for p in layout.pieces)
    missing = sum(p.doubt is Doubt.SWEPT and not p.square for p in layout.pieces)
    for piece in layout.hidden(expectation.sight):
        square = piece.square
        assert square
        if piece.home and (strays > missing or any(distance(square, t.square) <= _BRUSHED for t in touches)):
            layout = layout.swap(piece, lifted(piece, touches[0].at, expectation).doubted(Doubt.SWEPT))
    return layout


def _is_one_action(struck: Sequence[Tracked], expectation: Expectation) -> bool:
    """Two hands can make an action of several pieces at once."""
    pieces = {piece.recorded for piece in struck}
    return expectation.decision is not None and any(
        pieces <= {offer.lift, *(change.lift for change in offer.also)}
        for offer in expectation.decision.offers
        if offer.also
    )
