"""Brings a layout up to date when the record changes: the same physical pieces get new homes."""

from collections.abc import Sequence

from controller.recognition import costs
from controller.recognition.expectation import Cause, Expectation
from controller.recognition.following import HANDOVER_MS
from controller.recognition.layout import LONG_AGO, Doubt, Layout, Stop, Tracked, is_same_sort
from controller.recognition.moves import Move
from controller.recognition.sight import Sight
from engine.tabletop import Change, Piece


def after_record_change(
    layout: Layout, expectation: Expectation, cause: Cause, made_at: int, now: int
) -> Layout:
    """Returns the layout under the new record. What came after `made_at` has yet to be explained."""
    if not expectation.is_playing:
        return _after_the_match(layout, expectation)
    if cause.proposal:
        layout = _with_action(layout, cause.proposal.done, expectation, made_at)
    layout = _reconciled(layout, expectation, cause, now)
    # What came during the last countdown is the next player's. Anything else came at no one's turn.
    is_next_players = cause.by == "hand" and not expectation.has_pieces_to_bring
    keeps_lifted_strays = is_next_players and cause.proposal and cause.proposal.done[0].lift is None
    pieces = [
        _into_next_decision(piece, layout, expectation, is_next_players, made_at)
        for piece in layout.pieces
        if piece.home or piece.square or (keeps_lifted_strays and not piece.doubt)
    ]
    return Layout(tuple(pieces), layout.cost, layout.behind_since)


def after_move(layout: Layout, move: Move, sight: Sight) -> tuple[Layout, Tracked]:
    """Returns the layout as if an action were recorded and its victims gone, and its main piece in that."""
    mover, used, proposal = move.mover, move.used, move.proposal
    (_, end), *others = proposal.done
    assert end
    moved = _arrived(_in_victims_place(mover, end, used, sight) or mover, end, sight, move.done_at)
    pieces = [piece for piece in layout.pieces if piece is not mover]
    for lift, drop in dict.fromkeys((*(proposal.offer.also if proposal.offer else ()), *others)):
        there = [p for p in used[1:] if not p.home and _stands_on(p, drop, sight)]
        own = [piece for piece in (*used[1:], *pieces) if lift and piece.identity == lift][:1]
        pieces = [piece for piece in pieces if piece not in own + there]
        pieces += [_arrived(piece, drop, sight, LONG_AGO) for piece in (there or own)[:1] if drop]
    return layout._replace(pieces=(*pieces, moved)), moved


def _arrived(piece: Tracked, recorded: Piece, sight: Sight, made_at: int) -> Tracked:
    """Gives a piece its new home, and keeps only the part of its journey that came afterwards."""
    piece = piece._replace(kind=recorded.kind, label=recorded.label, home=recorded.spot, doubt=Doubt.NONE)
    is_there = _stands_on(piece, recorded, sight)
    for number, stop in enumerate(piece.stops):
        later = piece.stops[number + 1 :]
        if stop.spot == recorded.spot and (not is_there or (later and stop.left > made_at)):
            return piece._replace(left_at=stop.left, stops=later)
    if piece.square and is_there:
        return piece.at_rest(piece.square)
    return piece._replace(left_at=max(made_at, piece.left_at)) if piece.square else piece._replace(stops=())


def _in_victims_place(
    mover: Tracked, drop: Piece, victims: Sequence[Tracked], sight: Sight
) -> Tracked | None:
    """Returns the piece that was taken for the victim, if it is really the mover, which pushed that off."""
    if mover.square or any(stop.spot == drop.spot and stop.ms >= HANDOVER_MS for stop in mover.stops):
        return None
    there = (piece for piece in victims if piece.home == drop.spot and piece is not mover)
    return next((p for p in there if p.square or p.left_at > mover.moved_at), None)


def _with_action(layout: Layout, done: Sequence[Change], expectation: Expectation, made_at: int) -> Layout:
    (lift, drop), sight = done[0], expectation.sight
    taken = [change.lift for change in done[1:] if not change.drop]
    victims = [piece for piece in layout.pieces if piece.identity in taken] if taken else []
    for mover in (piece for piece in layout.pieces if victims and piece.identity == lift):
        if drop and (body := _in_victims_place(mover, drop, victims, sight)):
            as_mover = body._replace(label=mover.label, home=mover.home)
            stops = (Stop(drop.spot, mover.moved_at, body.left_at), *body.stops)
            gone = body._replace(square=None)
            layout = layout.swap(mover, as_mover._replace(stops=stops)).swap(body, gone)
            break
    for number, change in enumerate(done):
        layout = _with_change(layout, change, expectation, made_at, is_main=number == 0)
    return layout


def _with_change(
    layout: Layout, change: Change, expectation: Expectation, made_at: int, is_main: bool
) -> Layout:
    (lift, drop), sight = change, expectation.sight
    alike = [piece for piece in layout.pieces if lift and piece.identity == lift]
    # Of equal pieces on one spot, it is the one that has moved.
    piece = max(
        alike, key=lambda p: (_stands_on(p, drop, sight), _stopped_on(p, drop), p.moved_at), default=None
    )
    if piece and drop and drop.label == piece.label:
        moved = _arrived(piece, drop, sight, made_at)
        if _stands_on(piece, drop, sight) or _stopped_on(piece, drop):
            return layout.swap(piece, moved)
        # In this layout the piece never came there, so the record must not make it any likelier.
        is_taken = any(other.home and _stands_on(other, drop, sight) for other in layout.away(sight))
        if piece.square:
            is_unlikely = is_taken or layout.behind_since is not None
            return layout.swap(piece, moved, costs.PIECE_MISPLACED * is_unlikely)
        if layout.would_hide(piece.kind, drop.spot, sight):
            return layout.swap(piece, moved._replace(square=drop.spot))
        is_glimpsed = drop.spot in expectation.glimpsed_spots(piece, layout)
        return layout.swap(piece, moved, costs.ARRIVED_UNSEEN * (is_taken and not is_glimpsed))
    if piece:
        released = piece._replace(home=None, label=None, doubt=Doubt.NONE if drop else Doubt.DENIED)
        layout = layout.swap(piece, released if piece.square else None)
    if drop is None:
        return layout
    strays = [p for p in layout.pieces if not p.home and expectation.sight.look_alike(p.kind, drop.kind)]
    there = [p for p in strays if _stands_on(p, drop, sight) or (_stopped_on(p, drop) and not p.doubt)]
    knocked = [p for p in strays if is_main and not p.square and p.doubt is Doubt.NONE]
    first = min(there + knocked, key=lambda p: p.left_at, default=None)
    if first and _stopped_on(first, drop):
        return layout.swap(first, _arrived(first, drop, sight, made_at))
    return layout.swap(first, _named(first or Tracked(drop.kind), drop))


def _reconciled(layout: Layout, expectation: Expectation, cause: Cause, now: int) -> Layout:
    """Gives every recorded piece exactly one physical piece."""
    wanted, kept, spare = list(expectation.pieces), [], []
    spot_of = expectation.sight.spot_of
    for old in sorted(
        layout.pieces, key=lambda piece: not piece.square or spot_of[piece.square] != piece.home
    ):
        if (identity := old.identity) in wanted and not (
            expectation.errands and _must_make_way(old, expectation)
        ):
            wanted.remove(identity)
            kept.append(old)
        else:
            spare.append(old)
    if not (wanted or spare):
        return layout._replace(pieces=tuple(kept))
    wanted.sort(key=lambda recorded: -max((_claim(p, recorded, expectation) for p in spare), default=0))
    named = []
    for recorded in wanted:
        own = [p for p in spare if p.home or (cause.by == "table" and p.square)]
        own = [p for p in own if is_same_sort(p, recorded)]
        there = [p for p in spare if not p.label and _stands_on(p, recorded, expectation.sight)]
        there = [p for p in there if expectation.sight.look_alike(p.kind, recorded.kind)]
        piece = max(own, key=lambda p: _claim(p, recorded, expectation), default=None)
        if there and (cause.by == "buttons" or (cause.by != "bot" and piece is None)):
            # A player has chosen the very place where a piece has appeared, so that is the piece.
            piece = there[0]
        if piece:
            spare.remove(piece)
        named.append(_named(piece or Tracked(recorded.kind, moved_at=now), recorded))
    hidden = layout.hidden(expectation.sight)
    strays = [p._replace(home=None, doubt=Doubt.DENIED) if p.home else p for p in spare if p not in hidden]
    staying = Layout(tuple(kept))
    named = [_placed_if_unseen(piece, staying, hidden, expectation) for piece in named]
    return layout._replace(pieces=(*kept, *named, *strays))


def _must_make_way(piece: Tracked, expectation: Expectation) -> bool:
    """Checks whether errands send a piece away from its spot, for one of another rank to come there."""
    own = [
        errand for errand in expectation.errands if (errand.kind, errand.label) == (piece.kind, piece.label)
    ]
    is_at_home = piece.home is not None and expectation.sight.spot_at(piece.square) == piece.home
    is_alone = is_at_home and expectation.pieces.count(piece.identity) == 1
    return is_alone and any(e.source == piece.home for e in own) and any(e.target == piece.home for e in own)


def _claim(piece: Tracked, recorded: Piece, expectation: Expectation) -> int:
    """Ranks a piece's claim to a place: an errand sends it there, or else it stands there already."""
    spot = expectation.sight.spot_at(piece.square)
    is_sent = spot and any(
        (e.label, e.source, e.target) == (piece.label, spot, recorded.spot) for e in expectation.errands
    )
    return is_same_sort(piece, recorded) * (2 if is_sent else spot == recorded.spot)


def _placed_if_unseen(
    piece: Tracked, staying: Layout, hidden: list[Tracked], expectation: Expectation
) -> Tracked:
    """Takes a piece to be at its new home if no sensor could have seen it go there."""
    is_unseen_now = not piece.square or any(other.square == piece.square for other in hidden)
    if not (piece.home and is_unseen_now and staying.would_hide(piece.kind, piece.home, expectation.sight)):
        return piece
    errand = expectation.errand_of(piece)
    return piece if errand and errand.unseen else piece.at_rest(piece.home)


def _into_next_decision(
    piece: Tracked, layout: Layout, expectation: Expectation, is_next_players: bool, made_at: int
) -> Tracked:
    if piece.square and expectation.sight.spot_of[piece.square] == piece.home:
        is_untouched = piece.left_at == LONG_AGO and not piece.stops
        # A trip out and back that ended after the action may hold the next ones.
        is_kept = is_untouched or (is_next_players and piece.moved_at > made_at)
        return piece if is_kept and not piece.doubt else piece.at_rest(piece.square)
    if not piece.square:
        is_presumed = piece.doubt < Doubt.SWEPT and not expectation.errand_of(piece)
        if piece.home and is_presumed and layout.would_hide(piece.kind, piece.home, expectation.sight):
            return piece.at_rest(piece.home)
        return piece
    if expectation.errand_of(piece):
        return piece if piece.home else piece.doubted(Doubt.DENIED)
    return piece if is_next_players else piece.doubted(Doubt.UNSURE)


def _after_the_match(layout: Layout, expectation: Expectation) -> Layout:
    """Keeps the pieces' names for the next set-up, except in a pile that reads as one piece."""
    hidden = layout.hidden(expectation.sight)
    piled = {piece.square for piece in hidden}
    return Layout(
        tuple(
            Tracked(expectation.sight.sensed(piece.kind), square=piece.square)
            if piece.square in piled
            else Tracked(piece.kind, piece.label, None, piece.square)
            for piece in layout.pieces
            if piece.square and piece not in hidden
        )
    )


def _named(piece: Tracked, recorded: Piece) -> Tracked:
    doubt = piece.doubt if piece.doubt is Doubt.SWEPT else Doubt.NONE
    return piece._replace(kind=recorded.kind, label=recorded.label, home=recorded.spot, doubt=doubt)


def _stands_on(piece: Tracked, recorded: Piece | None, sight: Sight) -> bool:
    return recorded is not None and sight.spot_at(piece.square) == recorded.spot


def _stopped_on(piece: Tracked, recorded: Piece | None) -> bool:
    return recorded is not None and any(stop.spot == recorded.spot for stop in piece.stops)
