"""Brings a layout up to date when the record changes: the same physical pieces get new homes."""

from controller.recognition.expectation import Cause, Expectation
from controller.recognition.layout import LONG_AGO, Doubt, Layout, Tracked, is_same_sort
from engine.tabletop import Change, Piece


def after_record_change(layout: Layout, expectation: Expectation, cause: Cause, now: int) -> Layout:
    if not expectation.is_playing:
        return _after_the_match(layout, expectation)
    for number, change in enumerate(cause.proposal.done if cause.proposal else ()):
        layout = _with_change(layout, change, expectation, now, is_main=number == 0)
    layout = _reconciled(layout, expectation, cause, now)
    # What came during the last countdown is the next player's. Anything else came at no one's turn.
    is_next_players = cause.by == "hand" and not expectation.errands
    keeps_lifted_strays = is_next_players and cause.proposal and cause.proposal.done[0].lift is None
    pieces = [
        _into_next_decision(piece, layout, expectation, is_next_players)
        for piece in layout.pieces
        if piece.home or piece.square or (keeps_lifted_strays and not piece.doubt)
    ]
    return Layout(tuple(pieces), layout.cost, layout.behind_since)


def _with_change(layout: Layout, change: Change, expectation: Expectation, now: int, is_main: bool) -> Layout:
    lift, drop = change
    alike = [piece for piece in layout.pieces if lift and piece.identity == lift]
    # Of equal pieces on one spot, it is the one that has moved.
    piece = max(alike, key=lambda p: (_stands_on(p, drop, expectation), p.moved_at), default=None)
    if piece and drop and drop.label == piece.label:
        moved = piece._replace(home=drop.spot, doubt=Doubt.NONE)
        if piece.square and not _stands_on(piece, drop, expectation):
            # It has gone on from there already, in the next player's hand.
            passed = [stop.spot for stop in piece.stops]
            later = piece.stops[passed.index(drop.spot) + 1 :] if drop.spot in passed else ()
            moved = moved._replace(left_at=now, stops=later)
        elif not piece.square and layout.would_hide(piece.kind, drop.spot, expectation.sight):
            moved = moved._replace(square=drop.spot)
        return layout.swap(piece, moved)
    if piece:
        released = piece._replace(home=None, label=None, doubt=Doubt.NONE if drop else Doubt.DENIED)
        layout = layout.swap(piece, released if piece.square else None)
    if drop is None:
        return layout
    strays = [p for p in layout.pieces if not p.home and expectation.sight.look_alike(p.kind, drop.kind)]
    there = [p for p in strays if _stands_on(p, drop, expectation)]
    knocked = [p for p in strays if is_main and not p.square and p.doubt is Doubt.NONE]
    first = min(there + knocked, key=lambda p: p.left_at, default=None)
    return layout.swap(first, _named(first or Tracked(drop.kind), drop))


def _reconciled(layout: Layout, expectation: Expectation, cause: Cause, now: int) -> Layout:
    """Gives every recorded piece exactly one physical piece."""
    wanted, kept, spare = list(expectation.pieces), [], []
    for old in sorted(layout.pieces, key=layout.away(expectation.sight).__contains__):
        if (identity := old.identity) in wanted:
            wanted.remove(identity)
            kept.append(old)
        else:
            spare.append(old)
    if not (wanted or spare):
        return layout._replace(pieces=tuple(kept))
    # A piece that already stands in the right place has the first claim to it.
    wanted.sort(key=lambda w: not any(is_same_sort(p, w) and _stands_on(p, w, expectation) for p in spare))
    named = []
    for recorded in wanted:
        own = [p for p in spare if p.home or (cause.by == "table" and p.square)]
        own = [p for p in own if is_same_sort(p, recorded)]
        there = [p for p in spare if not p.label and _stands_on(p, recorded, expectation)]
        there = [p for p in there if expectation.sight.look_alike(p.kind, recorded.kind)]
        piece = max(own, key=lambda p: _stands_on(p, recorded, expectation), default=None)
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
    piece: Tracked, layout: Layout, expectation: Expectation, is_next_players: bool
) -> Tracked:
    if piece.square and expectation.sight.spot_of[piece.square] == piece.home:
        return piece if piece.left_at == LONG_AGO and not piece.doubt else piece.at_rest(piece.square)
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


def _stands_on(piece: Tracked, recorded: Piece | None, expectation: Expectation) -> bool:
    return recorded is not None and expectation.sight.spot_at(piece.square) == recorded.spot
