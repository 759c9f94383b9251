"""What one lift or landing does to a layout. A lift names its piece; a landing may be any of several."""

from collections.abc import Iterator

from controller.recognition import costs
from controller.recognition.expectation import Expectation
from controller.recognition.layout import LONG_AGO, Doubt, Layout, Stop, Tracked
from controller.recognition.sight import distance
from controller.recognition.touches import Touch
from engine.squares import Square
from engine.tabletop import Spot

REACH = 6
"""A piece that is knocked, dropped or moved out of turn comes down within this many squares."""
_KNOCK_MS = 800
"""A piece that was due off and lands again this soon has not been to the box."""
_PASSING_MS = 350
_TOGETHER_MS = 4000
_STRANGER_MEMORY_MS = 10_000
LONGEST_PAUSE_MS = 1600
"""Someone who counts aloud rests no longer than this on a square."""
HANDOVER_MS = 500
"""Another player cannot take up a piece sooner than this after it has been put down."""


def follow(layout: Layout, touch: Touch, expectation: Expectation) -> list[Layout]:
    if not expectation.is_playing:
        return [_between_matches(layout, touch, expectation)]
    if not touch.lands:
        return [lift(each, touch, expectation) for each in _mixed_up(layout, touch, expectation)]
    layouts = list(_landings(_without_old_strangers(layout, touch.at), touch, expectation))
    spot = expectation.sight.spot_of[touch.square]
    if any(
        p.home == spot and p.square and p.doubt >= Doubt.POINTED_OUT for p in layout.away(expectation.sight)
    ):
        # The lights point here, so this may be someone who obeys them with the wrong piece.
        return [each.map(lambda piece: _unsure_if_astray(piece, touch, spot)) for each in layouts]
    return layouts


def _unsure_if_astray(piece: Tracked, touch: Touch, spot: Spot) -> Tracked:
    has_landed = (piece.square, piece.moved_at) == (touch.square, touch.at)
    return piece.doubted(Doubt.UNSURE) if has_landed and piece.home != spot else piece


def lift(layout: Layout, touch: Touch, expectation: Expectation) -> Layout:
    """Over a reed, a pawn and the block under it come up together."""
    sight, decision = expectation.sight, expectation.decision
    for piece in layout.pieces:
        if piece.square == touch.square and sight.look_alike(piece.kind, touch.kind):
            is_playable = decision and decision.offers_to(None, sight.spot_of[touch.square])
            has_rested = touch.at - piece.moved_at >= _PASSING_MS
            # A stranger that only passed by is forgotten, as the box could as well give another.
            matters = piece.home or piece.doubt > Doubt.UNSURE or (is_playable and has_rested)
            could_be_mover = bool(decision and any(decision.by_lift))
            was_stray = could_be_mover and not (piece.home or piece.label or is_playable)
            after = lifted(piece, touch.at, expectation) if matters else None
            layout = layout.swap(piece, after, costs.STRAY_GONE * was_stray)
    return layout


def lifted(piece: Tracked, now: int, expectation: Expectation) -> Tracked:
    assert piece.square
    spot, stops = expectation.sight.spot_of[piece.square], piece.stops
    airborne = piece._replace(square=None, lifted_from=piece.square, moved_at=now, vouched_for=False)
    if spot == piece.home and (piece.doubt or not stops):
        return airborne._replace(left_at=now, stops=(), doubt=Doubt.NONE)
    if stops and stops[-1].spot == spot:
        return airborne._replace(stops=(*stops[:-1], Stop(spot, stops[-1].ms + now - piece.moved_at)))
    return airborne._replace(stops=(*stops, Stop(spot, now - piece.moved_at)))


def landed(piece: Tracked, touch: Touch, expectation: Expectation) -> Tracked:
    spot = expectation.sight.spot_of[touch.square]
    piece = piece._replace(square=touch.square, moved_at=touch.at, vouched_for=False)
    if spot == piece.home:
        # A piece of no seat may have been moved by one player, and moved back by the next.
        is_shared = piece.label not in expectation.seats and expectation.may_move(piece) and not piece.doubt
        has_rested = any(stop.ms >= HANDOVER_MS for stop in piece.stops)
        return piece if is_shared and has_rested else piece.at_rest(touch.square)
    if piece.doubt is Doubt.SWEPT:
        return piece
    # One that is stood up where it was may be a sensor that comes and goes.
    is_stood_up = piece.stops and piece.stops[-1].spot == spot
    return piece._replace(doubt=min(piece.doubt, Doubt.UNSURE) if is_stood_up else Doubt.NONE)


def own_square(piece: Tracked, expectation: Expectation) -> Square | None:
    """The very square to which a piece is expected back, if all that it has done is come up."""
    has_only_come_up = piece.left_at > LONG_AGO and not piece.stops and piece.doubt < Doubt.SWEPT
    is_from_home = piece.lifted_from and expectation.sight.spot_of[piece.lifted_from] == piece.home
    return piece.lifted_from if has_only_come_up and is_from_home and not piece.square else None


def _mixed_up(layout: Layout, touch: Touch, expectation: Expectation) -> Iterator[Layout]:
    """On a shared spot, the lifted piece may be an equal one, or another that came at the same time."""
    yield layout
    sight = expectation.sight
    squares = sight.spots[sight.spot_of[touch.square]]
    if len(squares) == 1:
        return
    here = [
        p for p in layout.pieces if p.square in squares and p.label and sight.look_alike(p.kind, touch.kind)
    ]
    for piece in (p for p in here if p.square == touch.square):
        for other in {p[:3]: p for p in here if p[:3] != piece[:3]}.values():
            if other.label != piece.label and abs(other.moved_at - piece.moved_at) > _TOGETHER_MS:
                continue
            is_guess = piece.moved_at == other.moved_at == LONG_AGO
            cost = 0 if other.label == piece.label or is_guess else costs.MIXED_UP
            swapped = layout.swap(piece, piece._replace(square=other.square), cost)
            yield swapped.swap(other, other._replace(square=touch.square))


def _landings(layout: Layout, touch: Touch, expectation: Expectation) -> Iterator[Layout]:
    sight = expectation.sight
    up = [p for p in layout.pieces if p.square is None and sight.look_alike(p.kind, touch.kind)]
    if obeying := _asked_for_here(layout, up, touch, expectation):
        yield from obeying
        return

    followed = [piece for piece in up if piece.home or piece.doubt <= Doubt.UNSURE]
    cleared = [piece for piece in up if piece not in followed and _comes_straight_back(piece, touch)]
    for piece in followed:
        cost = _flight_cost(piece, followed, touch, expectation)
        yield layout.swap(piece, _early_if_so(landed(piece, touch, expectation), expectation), cost)
    for piece in layout.hidden(sight):
        if piece.home and sight.look_alike(piece.kind, touch.kind):
            yield from _left_unseen(layout, piece, touch, expectation)

    if cleared:
        stranger = landed(cleared[-1], touch, expectation)._replace(label=None, left_at=touch.at)
        yield layout.swap(cleared[-1], stranger._replace(doubt=Doubt.UNSURE))
        return
    stranger = Tracked(touch.kind, square=touch.square, left_at=touch.at, moved_at=touch.at)
    is_another_up = any(_is_in_a_hand(piece, layout, expectation) for piece in followed)
    yield layout.swap(
        None, _early_if_so(stranger, expectation), costs.NEW_WHILE_ANOTHER_IS_UP * is_another_up
    )


def _asked_for_here(
    layout: Layout, up: list[Tracked], touch: Touch, expectation: Expectation
) -> list[Layout]:
    """A piece that lands where the lights ask for one is that one, so that obeying them is never a move."""
    spot = expectation.sight.spot_of[touch.square]
    asked = [p for p in up if p.home == spot and (p.doubt >= Doubt.POINTED_OUT or expectation.errand_of(p))]
    asked = [piece for piece in asked if own_square(piece, expectation) in (None, touch.square)]
    if asked:
        # A block goes under the pawn that belongs with it.
        asked = [p for p in asked if p.kind == "block"] or asked
        return [
            layout.swap(piece, landed(piece, touch, expectation), costs.CUE_SKIPPED * (piece is not asked[0]))
            for piece in asked
        ]
    returning = [
        p for p in up if not p.home and p.lifted_from == touch.square and p.doubt >= Doubt.POINTED_OUT
    ]
    for piece in layout.away(expectation.sight) if returning else ():
        if piece.home == spot and piece.square and expectation.sight.look_alike(piece.kind, touch.kind):
            # Cleared away and put there again: it is the piece, and the square that it left is stuck.
            stuck = Tracked(touch.kind, square=piece.square, doubt=Doubt.DENIED, vouched_for=True)
            return [layout.swap(piece, landed(piece, touch, expectation)).swap(returning[-1], stuck)]
    return []


def _comes_straight_back(stranger: Tracked, touch: Touch) -> bool:
    """A stray that returns to its square, or a piece that was due off and was only knocked."""
    if stranger.label is None:
        return stranger.lifted_from == touch.square
    is_near = stranger.lifted_from is not None and distance(stranger.lifted_from, touch.square) <= REACH
    return is_near and touch.at - stranger.moved_at <= _KNOCK_MS


def _flight_cost(piece: Tracked, others: list[Tracked], touch: Touch, expectation: Expectation) -> float:
    spot, decision = expectation.sight.spot_of[touch.square], expectation.decision
    if piece.home == spot:
        captures = decision and any(
            change.lift == piece.recorded
            for other in others
            if other.home
            for offer in decision.offers_to(other.recorded, spot)
            for change in offer.also
        )
        is_beside = own_square(piece, expectation) not in (None, touch.square)
        lifts = [None, *(other.recorded for other in others if other.home)]
        could_be_new = is_beside and decision and any(decision.offers_to(lift, spot) for lift in lifts)
        return costs.PUT_BACK_LIKE_A_MOVE if captures or could_be_new else 0
    if piece.vouched_for:
        return costs.VOUCHED_PIECE_MOVED
    near = [p for p in others if p.lifted_from and distance(p.lifted_from, touch.square) <= REACH]
    is_expected = expectation.may_move(piece) or piece.lifted_from is None
    return costs.FAR_FLIGHT if near and piece not in near and not is_expected else 0


def _left_unseen(layout: Layout, piece: Tracked, touch: Touch, expectation: Expectation) -> Iterator[Layout]:
    assert piece.square
    is_expected = (
        expectation.may_move(piece) or expectation.was_just_moved(piece) or expectation.errand_of(piece)
    )
    if is_expected or distance(piece.square, touch.square) <= REACH:
        moved = landed(lifted(piece, touch.at, expectation)._replace(left_unseen=True), touch, expectation)
        is_awaited = expectation.may_move(piece) or expectation.sight.spot_of[touch.square] == piece.home
        yield layout.swap(piece, moved, 0 if is_awaited else costs.HIDDEN_PIECE_MOVED)


def _is_in_a_hand(piece: Tracked, layout: Layout, expectation: Expectation) -> bool:
    if piece.vouched_for or piece.lifted_from is None or expectation.is_spent(piece):
        return False
    return not (piece.home and layout.would_hide(piece.kind, piece.home, expectation.sight))


def _early_if_so(piece: Tracked, expectation: Expectation) -> Tracked:
    """A piece that comes while others are being carried may be one of them, dropped on the way."""
    is_placed = piece.left_at == LONG_AGO or expectation.errand_of(piece)
    return piece.doubted(Doubt.UNSURE) if expectation.errands and not is_placed else piece


def _without_old_strangers(layout: Layout, now: int) -> Layout:
    """A stranger that has long been off the board is back in the box."""
    if any(p.square and not p.home and p.doubt <= Doubt.UNSURE for p in layout.pieces):
        return layout
    return layout.map(lambda p: p if p.home or p.square or now - p.moved_at < _STRANGER_MEMORY_MS else None)


def _between_matches(layout: Layout, touch: Touch, expectation: Expectation) -> Layout:
    """Pieces are handled freely, so one keeps its name only for as long as nobody touches it."""
    if touch.lands:
        return layout.swap(None, Tracked(touch.kind, square=touch.square, moved_at=touch.at))
    return lift(layout, touch, expectation).map(lambda piece: piece if piece.square else None)
