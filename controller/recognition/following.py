"""Works out the layouts that can follow from a lift, a landing, a sweep or a first reading.

A lift names its piece, while a landing may be any of several. In a sweep, as by a sleeve, several pieces move
at once and lose their names, unless only one fits. A first reading, after a start or an outage, has no
touches to go by and is compared with the record.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from controller.recognition import costs
from controller.recognition.expectation import Expectation
from controller.recognition.layout import LONG_AGO, Doubt, Layout, Stop, Tracked
from controller.recognition.sensing import Reading
from controller.recognition.sight import SensedKind, Sight, is_near
from controller.recognition.touches import OVERLAP_MS, Touch
from engine.squares import NAMES, Square, indices_in
from engine.tabletop import Change, PieceKind, Spot

_KNOCK_MS = 800
"""A piece that was due off and lands again this soon has not been to the box."""
PASSING_MS = 350
SLIDING_MS = 150
"""A piece that slides shows on a square, or between two, for no longer than this."""
_TOGETHER_MS = 4000
_STRAY_MEMORY_MS = 10_000
LONGEST_PAUSE_MS = 1600
"""Someone who counts aloud rests no longer than this on a square."""
HANDOVER_MS = 500
"""Another player cannot take up a piece sooner than this after it has been put down."""
SWEEP_MS = 400
"""All that happens this soon after a sweep begins is part of it."""
_AT_ONCE_MS = 150
_BRUSHED_SQUARES = 2
"""A hidden piece this close to a swept one may have gone too."""


def follow(layout: Layout, touch: Touch, expectation: Expectation) -> list[Layout]:
    """Returns each layout that may follow from this one after a touch."""
    if not expectation.is_playing:
        return [_between_matches(layout, touch, expectation)]
    if not touch.lands:
        lifted = [
            _lift(each, touch, expectation) for each in _with_names_exchanged(layout, touch, expectation)
        ]
        return [*lifted, *_already_landed(lifted[0], touch, expectation)]
    layouts = list(_landings(_without_old_strays(layout, touch.at), touch, expectation))
    spot = expectation.sight.spot_of[touch.square]
    if any(
        p.home == spot and p.square and p.doubt >= Doubt.POINTED_OUT for p in layout.away(expectation.sight)
    ):
        # The lights point here, so this may be someone who obeys them with the wrong piece.
        return [each.map(lambda piece: _unsure_if_astray(piece, touch, spot)) for each in layouts]
    return layouts


def _already_landed(layout: Layout, lift: Touch, expectation: Expectation) -> Iterator[Layout]:
    """Yields the layouts in which a stray next door is the piece that has just been lifted.

    A piece that slides can show on the next square first, and a promoted one can be replaced.
    """
    sight, piece = expectation.sight, layout.pieces[-1] if layout.pieces else None
    if not (piece and piece.home and (piece.lifted_from, piece.moved_at) == (lift.square, lift.at)):
        return
    for stray in layout.pieces:
        if stray.home or stray.label or not stray.square or not sight.look_alike(stray.kind, piece.kind):
            continue
        ago = lift.at - stray.moved_at
        is_slide = ago <= OVERLAP_MS and is_near(stray.square, lift.square, 1)
        may_replace = ago <= _TOGETHER_MS and expectation.may_reply(piece) and stray.doubt < Doubt.DENIED
        if is_slide or (
            may_replace and sight.are_next_door(sight.spot_of[stray.square], sight.spot_of[lift.square])
        ):
            landed = _landed(piece, lift._replace(square=stray.square, lands=True), expectation)
            yield layout.swap(stray, None).swap(piece, landed, 0 if is_slide else costs.EXCHANGED)


def _unsure_if_astray(piece: Tracked, touch: Touch, spot: Spot) -> Tracked:
    has_landed = (piece.square, piece.moved_at) == (touch.square, touch.at)
    return piece.doubted(Doubt.UNSURE) if has_landed and piece.home != spot else piece


def _lift(layout: Layout, touch: Touch, expectation: Expectation) -> Layout:
    """Takes up the touched piece. Over a reed, a pawn and the block under it come up together."""
    sight, decision = expectation.sight, expectation.decision
    for piece in layout.pieces:
        if piece.square == touch.square and sight.look_alike(piece.kind, touch.kind):
            is_playable = decision and decision.offers_to(None, sight.spot_of[touch.square])
            has_rested = touch.at - piece.moved_at >= PASSING_MS
            # A stray that only passed by is forgotten, as the box could as well give another.
            matters = piece.home or piece.doubt > Doubt.UNSURE or (is_playable and has_rested)
            is_stray = not (piece.home or piece.label or is_playable)
            is_suspect = is_stray and _could_be_a_recorded_piece(piece, layout, sight)
            after = _lifted(piece, touch.at, expectation) if matters else None
            layout = layout.swap(piece, after, costs.STRAY_GONE * is_suspect)
    return layout


def _could_be_a_recorded_piece(stray: Tracked, layout: Layout, sight: Sight) -> bool:
    """Checks for a recorded piece that is out of sight, may have been up as it came, or belongs there."""
    unseen = (*(p for p in layout.pieces if not p.square), *layout.hidden(sight))
    if any(piece.home for piece in unseen):
        return True
    spot = sight.spot_at(stray.square)
    away = (piece for piece in layout.away(sight) if piece.home)
    return not stray.doubt and any(
        p.left_at <= stray.moved_at < p.moved_at or p.home == spot or p.may_be_two for p in away
    )


def _lifted(piece: Tracked, now: int, expectation: Expectation) -> Tracked:
    assert piece.square
    spot, stops = expectation.sight.spot_of[piece.square], piece.stops
    airborne = piece._replace(square=None, lifted_from=piece.square, moved_at=now, vouched_for=False)
    if spot == piece.home and (piece.doubt or not stops):
        return airborne._replace(left_at=now, stops=(), doubt=Doubt.NONE)
    if stops and stops[-1].spot == spot:
        return airborne._replace(stops=(*stops[:-1], stops[-1]._replace(left=now)))
    return airborne._replace(stops=(*stops, Stop(spot, piece.moved_at, now)))


def _landed(piece: Tracked, touch: Touch, expectation: Expectation) -> Tracked:
    spot = expectation.sight.spot_of[touch.square]
    piece = piece._replace(square=touch.square, moved_at=touch.at, vouched_for=False)
    if spot == piece.home:
        # It may have walked a route, or have been moved out and back again in two actions.
        is_free = piece.doubt <= Doubt.UNSURE and not expectation.errand_of(piece)
        decision = expectation.decision if is_free and (piece.stops or not piece.doubt) else None
        may_have_played = decision and (decision.looks_ahead or piece.recorded in decision.on_routes)
        return piece if may_have_played else piece.at_rest(touch.square)
    if piece.doubt is Doubt.SWEPT:
        return piece
    # One that is stood up where it was may be a sensor that comes and goes.
    is_stood_up = piece.stops and piece.stops[-1].spot == spot
    return piece._replace(doubt=min(piece.doubt, Doubt.UNSURE) if is_stood_up else Doubt.NONE)


def own_square(piece: Tracked, layout: Layout, expectation: Expectation) -> Square | None:
    """Returns the exact square to which a piece should go back, if it has only come up from there."""
    has_only_come_up = piece.left_at > LONG_AGO and not piece.stops and piece.doubt < Doubt.SWEPT
    if piece.square or not has_only_come_up or expectation.sight.spot_at(piece.lifted_from) != piece.home:
        return None
    is_taken = any(other.square == piece.lifted_from for other in layout.pieces)
    return None if is_taken else piece.lifted_from


def _is_beside(piece: Tracked, layout: Layout, touch: Touch, expectation: Expectation) -> bool:
    """Checks whether a landing on a piece's spot is on another square than its own."""
    return own_square(piece, layout, expectation) not in (None, touch.square)


def _is_victim(piece: Tracked, expectation: Expectation) -> bool:
    """Checks whether one of the present offers takes this piece off."""
    offers = expectation.decision.touching.get(piece.recorded, ()) if expectation.decision else ()
    return any(Change(piece.recorded) in offer.also for offer in offers)


def _with_names_exchanged(layout: Layout, touch: Touch, expectation: Expectation) -> Iterator[Layout]:
    """Yields the layout, and those in which the lifted piece is another on the same shared spot."""
    yield layout
    sight = expectation.sight
    squares = sight.spots[sight.spot_of[touch.square]]
    if len(squares) == 1:
        return
    here = [
        p for p in layout.pieces if p.square in squares and p.label and sight.look_alike(p.kind, touch.kind)
    ]
    for piece in (p for p in here if p.square == touch.square):
        for other in {p.identity: p for p in here if p.identity != piece.identity}.values():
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
    sliding = [piece for piece in followed if _slides_to(piece, touch, expectation)]
    passed = [stop for piece in sliding for stop in piece.stops[-1:] if stop.ms <= SLIDING_MS]
    is_under_way = any(stop.spot != sight.spot_of[touch.square] for stop in passed)
    broken = costs.SLIDE_BROKEN * (1 + is_under_way) if sliding else 0
    for piece in followed:
        after = _mark_unsure_during_errands(_landed(piece, touch, expectation), expectation)
        cost = _flight_cost(piece, layout, followed, touch, expectation)
        yield layout.swap(piece, after, cost if piece in sliding else max(cost, broken))
    for piece in layout.hidden(sight):
        if piece.home and sight.look_alike(piece.kind, touch.kind):
            yield from _left_unseen(layout, piece, touch, expectation)

    if cleared:
        stray = _landed(cleared[-1], touch, expectation)._replace(label=None, left_at=touch.at)
        yield layout.swap(cleared[-1], stray._replace(doubt=Doubt.UNSURE))
        return
    stray = _mark_unsure_during_errands(_new_stray(touch), expectation)
    is_another_up = any(_is_in_a_hand(piece, layout, expectation) for piece in followed)
    yield layout.swap(None, stray, costs.NEW_WHILE_ANOTHER_IS_UP * is_another_up)


def _slides_to(piece: Tracked, touch: Touch, expectation: Expectation) -> bool:
    """Checks whether a piece has only just left the next square, other than to be captured there."""
    is_next = piece.lifted_from != touch.square and is_near(piece.lifted_from, touch.square, 1)
    is_victim = not piece.stops and piece.home == expectation.sight.spot_of[touch.square]
    return is_next and touch.at - piece.moved_at <= SLIDING_MS and not is_victim


def _new_stray(touch: Touch) -> Tracked:
    return Tracked(touch.kind, square=touch.square, left_at=touch.at, moved_at=touch.at)


def _asked_for_here(
    layout: Layout, up: list[Tracked], touch: Touch, expectation: Expectation
) -> list[Layout]:
    """Takes a landing where the lights ask for a piece to be that piece, so obeying is never a move."""
    sight = expectation.sight
    spot = sight.spot_of[touch.square]
    asked = [p for p in up if p.home == spot and (p.doubt >= Doubt.POINTED_OUT or expectation.errand_of(p))]
    # Beside its own square, it may be another piece that shares the tile. A captor does not share.
    asked = [p for p in asked if not _is_beside(p, layout, touch, expectation) or _is_victim(p, expectation)]
    if asked:
        # A block goes under the pawn that belongs with it.
        asked = [p for p in asked if p.kind == "block"] or asked
        return [
            layout.swap(
                piece, _landed(piece, touch, expectation), costs.CUE_SKIPPED * (piece is not asked[0])
            )
            for piece in asked
        ]
    if expectation.has_pieces_to_bring and (
        exchanged := _with_errands_exchanged(layout, up, touch, expectation)
    ):
        return [exchanged]
    returning = [
        p for p in up if not p.home and p.lifted_from == touch.square and p.doubt >= Doubt.POINTED_OUT
    ]
    for piece in (p for p in layout.pieces if p.home == spot and p.square):
        if sight.spot_at(piece.square) == spot or not sight.look_alike(piece.kind, touch.kind):
            continue
        if piece.doubt is Doubt.SWEPT:
            # Its name was a guess, and someone has found the right piece elsewhere.
            other = Tracked(touch.kind, square=piece.square, doubt=Doubt.SWEPT)
            return [layout.swap(piece, _landed(piece, touch, expectation)).swap(None, other)]
        if returning:
            # Cleared away and put there again: it is the piece, and the square that it left is stuck.
            stuck = Tracked(touch.kind, square=piece.square, doubt=Doubt.DENIED, vouched_for=True)
            return [layout.swap(piece, _landed(piece, touch, expectation)).swap(returning[-1], stuck)]
    return []


def _with_errands_exchanged(
    layout: Layout, up: list[Tracked], touch: Touch, expectation: Expectation
) -> Layout | None:
    """Lets a piece that is being carried go where an equal one is asked for, which then takes its errand."""
    spot = expectation.sight.spot_of[touch.square]
    carried = (p for p in up if p.label and (expectation.errand_of(p) if p.home else p.doubt is Doubt.DENIED))
    for piece in sorted(carried, key=lambda piece: -piece.moved_at):
        for owed in layout.away(expectation.sight):
            if owed.identity == (piece.kind, piece.label, spot) and expectation.errand_of(owed):
                other = owed._replace(home=piece.home, doubt=owed.doubt if piece.home else Doubt.DENIED)
                return layout.swap(owed, other).swap(
                    piece, _landed(piece._replace(home=spot), touch, expectation)
                )
    return None


def _comes_straight_back(stray: Tracked, touch: Touch) -> bool:
    """Checks for a stray that returns to its square, or a piece due off that was only knocked."""
    if stray.label is None:
        return stray.lifted_from == touch.square
    return is_near(stray.lifted_from, touch.square) and touch.at - stray.moved_at <= _KNOCK_MS


def _flight_cost(
    piece: Tracked, layout: Layout, others: list[Tracked], touch: Touch, expectation: Expectation
) -> float:
    spot, decision = expectation.sight.spot_of[touch.square], expectation.decision
    if piece.home == spot:
        is_beside = _is_beside(piece, layout, touch, expectation)
        lifts = [None, *(other.recorded for other in others if other.home)]
        offers = [offer for lift in lifts for offer in decision.offers_to(lift, spot)] if decision else []
        is_victim = any(change.lift == piece.identity for offer in offers for change in offer.also)
        return costs.PUT_BACK_LIKE_A_MOVE if is_victim or (offers and is_beside) else 0
    if expectation.reserves.get(spot, piece.label) != piece.label:
        return costs.MIXED_UP
    if spot in expectation.reserves:
        return 0
    if piece.vouched_for:
        return costs.VOUCHED_PIECE_MOVED
    near = [p for p in others if is_near(p.lifted_from, touch.square)]
    is_expected = expectation.may_move(piece) or expectation.may_reply(piece) or piece.lifted_from is None
    return costs.FAR_FLIGHT if near and piece not in near and not is_expected else 0


def _left_unseen(layout: Layout, piece: Tracked, touch: Touch, expectation: Expectation) -> Iterator[Layout]:
    is_expected = (
        expectation.may_move(piece) or expectation.was_just_moved(piece) or expectation.errand_of(piece)
    )
    if is_expected or is_near(piece.square, touch.square):
        moved = _landed(_lifted(piece, touch.at, expectation)._replace(left_unseen=True), touch, expectation)
        is_awaited = expectation.may_move(piece) or expectation.sight.spot_of[touch.square] == piece.home
        yield layout.swap(piece, moved, 0 if is_awaited else costs.HIDDEN_PIECE_MOVED)


def _is_in_a_hand(piece: Tracked, layout: Layout, expectation: Expectation) -> bool:
    if piece.vouched_for or piece.lifted_from is None or expectation.is_spent(piece):
        return False
    return not (piece.home and layout.would_hide(piece.kind, piece.home, expectation.sight))


def _mark_unsure_during_errands(piece: Tracked, expectation: Expectation) -> Tracked:
    """Doubts a piece that lands during errands: it may be one of theirs, dropped on the way."""
    is_placed = expectation.sight.spot_at(piece.square) == piece.home or expectation.errand_of(piece)
    is_sure = is_placed or not expectation.errands or expectation.may_play_during_errands(piece)
    return piece if is_sure else piece.doubted(Doubt.UNSURE)


def _without_old_strays(layout: Layout, now: int) -> Layout:
    """Forgets strays that have long been off the board, as they are back in the box."""
    if any(p.square and not p.home and p.doubt <= Doubt.UNSURE for p in layout.pieces):
        return layout
    return layout.map(lambda p: p if p.home or p.square or now - p.moved_at < _STRAY_MEMORY_MS else None)


def _between_matches(layout: Layout, touch: Touch, expectation: Expectation) -> Layout:
    """Follows a touch outside a match, where a piece keeps its name only until it is touched."""
    if touch.lands:
        return layout.swap(None, Tracked(touch.kind, square=touch.square, moved_at=touch.at))
    return _lift(layout, touch, expectation).map(lambda piece: piece if piece.square else None)


def sweep_start(layout: Layout, touches: Sequence[Touch], expectation: Expectation) -> int | None:
    """Returns where in `touches` a sweep begins: three squares empty at once, or two pieces fly at once."""
    for start, first in enumerate(touches):
        if first.lands:
            continue
        burst = [touch for touch in touches[start:] if abs(touch.at - first.at) <= _AT_ONCE_MS]
        emptied = {touch.square for touch in burst if not touch.lands}
        filled = {touch.square for touch in burst if touch.lands} - emptied
        in_the_air = max(accumulate(-1 if touch.lands else 1 for touch in burst))
        if len(emptied) + len(filled) < 3 or in_the_air < 2:
            continue
        lifts = {(touch.square, touch.kind) for touch in burst if not touch.lands}
        struck = [p for p in layout.pieces if (p.square, expectation.sight.sensed(p.kind)) in lifts]
        # A piece that has only just landed is sliding on.
        struck = [piece for piece in struck if first.at - piece.moved_at >= PASSING_MS]
        needed = {p.square for p in struck if p.home and not expectation.is_spent(p)}
        if len(needed) >= 3 or (len(struck) >= 2 and len(filled) >= 2):
            return start
    return None


def swept(layout: Layout, touches: Sequence[Touch], expectation: Expectation) -> Layout:
    """Returns the layout after the touches of a sweep."""
    sight = expectation.sight
    # What a hand was carrying, even a spent piece, may be any of those that come down.
    is_one_in_a_hand = any(p.home and p.lifted_from and not p.square and not p.doubt for p in layout.pieces)
    for touch in touches:
        if not touch.lands:
            for piece in layout.pieces:
                if piece.square == touch.square and sight.look_alike(piece.kind, touch.kind):
                    is_needed = piece.home and not expectation.is_spent(piece)
                    lifted = _lifted(piece, touch.at, expectation)
                    layout = layout.swap(piece, lifted.doubted(Doubt.SWEPT) if is_needed else lifted)
            continue
        up = [p for p in layout.pieces if p.square is None and sight.look_alike(p.kind, touch.kind)]
        up = [p for p in up if p.lifted_from and (p.doubt is Doubt.SWEPT or p.moved_at >= touches[0].at)]
        # A piece that was being played as the board was knocked may land far from where it was lifted.
        near = [p for p in up if is_near(p.lifted_from, touch.square) or expectation.may_move(p)] or up
        hidden = [p for p in layout.hidden(sight) if is_near(p.square, touch.square)]
        if len(near) == 1 and not (
            hidden or is_one_in_a_hand or _has_unnamed_near(layout, near[0], expectation)
        ):
            layout = layout.swap(near[0], _landed(near[0].doubted(Doubt.SWEPT), touch, expectation))
        else:
            layout = layout.swap(None, _new_stray(touch).doubted(Doubt.SWEPT))
    return _with_hidden_pieces_in_doubt(_with_reserves_filled(layout, expectation), touches, expectation)


def _with_reserves_filled(layout: Layout, expectation: Expectation) -> Layout:
    """Lets spent pieces that have come back to a reserve stand for those that were swept from it."""
    for lost in [p for p in layout.pieces if p.home in expectation.reserves and not p.square]:
        there = (
            p
            for p in layout.pieces
            if p.label == lost.label and expectation.sight.spot_at(p.square) == lost.home
        )
        if (spent := next(filter(expectation.is_spent, there), None)) and spent.square:
            layout = layout.swap(lost, lost.at_rest(spent.square)).swap(spent, spent._replace(square=None))
    return layout


def _has_unnamed_near(layout: Layout, piece: Tracked, expectation: Expectation) -> bool:
    """Checks whether the piece may already have come down, as one of the strays."""
    strays = [p for p in layout.pieces if p.doubt is Doubt.SWEPT and is_near(p.square, piece.lifted_from)]
    return any(not stray.home and expectation.sight.look_alike(stray.kind, piece.kind) for stray in strays)


def _with_hidden_pieces_in_doubt(
    layout: Layout, touches: Sequence[Touch], expectation: Expectation
) -> Layout:
    """Marks as swept the hidden pieces that may have gone too, so that a person confirms them."""
    strays = sum(p.doubt is Doubt.SWEPT and bool(p.square) and not p.home for p in layout.pieces)
    missing = sum(p.doubt is Doubt.SWEPT and not p.square for p in layout.pieces)
    for piece in layout.hidden(expectation.sight):
        is_brushed = any(is_near(piece.square, touch.square, _BRUSHED_SQUARES) for touch in touches)
        if piece.home and (strays > missing or is_brushed):
            layout = layout.swap(piece, _lifted(piece, touches[0].at, expectation).doubted(Doubt.SWEPT))
    return layout


def first_layouts(reading: Reading, expectation: Expectation, now: int) -> list[Layout]:
    """Returns the layouts that fit a first reading.

    One piece out of place may have been moved on purpose. If there are more, all must go back.
    """
    layout = match_with_record(reading, expectation)
    if not expectation.is_playing:
        return [layout]
    strays = [p for p in layout.pieces if p.square and not p.home and not expectation.errand_of(p)]
    lifted = [p for p in layout.pieces if p.home and not p.square]
    missing = [p for p in lifted if not (expectation.is_spent(p) or expectation.errand_of(p))]
    layout = layout.map(lambda p: None if p in strays else p)
    landings = [Touch(p.square, p.kind, True, now) for p in strays if p.square]
    if len(strays) + len(missing) > 2:
        layout = layout.map(lambda p: p.doubted(Doubt.SWEPT) if p in missing else p)
        return [swept(layout, landings, expectation) if landings else layout]

    layouts = [layout]
    for touch in landings:
        layouts = [after for before in layouts for after in follow(before, touch, expectation)]
    return [layout.map(lambda piece: _mark_found_at_first_reading(piece, now)) for layout in layouts]


def match_with_record(
    reading: Reading, expectation: Expectation, *, errands_are_done: bool = False
) -> Layout:
    """Gives each recorded piece a magnet on its spot, or puts it in the air. Other magnets are strays."""
    sight = expectation.sight
    masks: dict[PieceKind, int] = {"block": reading.blocks, "pawn": reading.pawns}
    free = [
        Tracked(sight.sensed(kind), square=NAMES[index])
        for kind, mask in masks.items()
        for index in indices_in(mask)
        if not sight.is_masked(NAMES[index])
    ]
    placed: list[Tracked] = []

    def magnet_on(spot: Spot | None, kind: SensedKind) -> Tracked | None:
        squares = sight.squares(spot)
        return next((p for p in free if p.square in squares and p.kind == sight.sensed(kind)), None)

    def place(piece: Tracked, spot: Spot | None) -> bool:
        if seen := magnet_on(spot, piece.kind):
            free.remove(seen)
        elif not (spot and Layout(tuple(placed)).would_hide(piece.kind, spot, sight)):
            return False
        placed.append(piece._replace(square=seen.square if seen else sight.squares(spot)[0]))
        return True

    recorded = sorted((Tracked(*piece) for piece in expectation.pieces), key=lambda p: p.kind == "pawn")
    errands = [] if errands_are_done else list(expectation.errands)
    owed = []
    for piece in recorded:
        if errand := next((e for e in errands if (e.kind, e.label, e.target) == piece.identity), None):
            errands.remove(errand)
            owed.append((piece, errand))
        elif not place(piece, piece.home):
            placed.append(piece._replace(lifted_from=sight.squares(piece.home)[0]))
    due_off = [errand for errand in errands if not errand.target]
    for piece, errand in owed:
        if magnet_on(errand.source, piece.kind):
            place(piece, errand.source)
        elif errand.unseen or (not errand.source and any(e.source == piece.home for e in due_off)):
            placed.append(piece)
        elif not place(piece, piece.home):
            placed.append(piece._replace(lifted_from=errand.source))
    for errand in due_off:
        if errand.label and magnet_on(errand.source, errand.kind):
            place(Tracked(errand.kind, errand.label, doubt=Doubt.DENIED), errand.source)
    return Layout((*placed, *free))


def _mark_found_at_first_reading(piece: Tracked, now: int) -> Tracked:
    """Doubts a magnet that nothing was seen to leave for, since it may be a stuck sensor."""
    if piece.moved_at != now:
        return piece
    piece = piece._replace(left_at=LONG_AGO)
    return piece.doubted(Doubt.UNSURE) if piece.left_unseen or not piece.home else piece
