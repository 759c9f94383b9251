"""Finds the actions that a layout shows, one at a time: made, made and followed by more, or only begun."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from controller.recognition import costs
from controller.recognition.expectation import Decision, Expectation, Proposal
from controller.recognition.following import HANDOVER_MS, PASSING_MS, SLIDING_MS
from controller.recognition.layout import LONG_AGO, Doubt, Layout, Stop, Tracked
from controller.recognition.sight import Sight, is_near
from controller.recognition.touches import JITTER_MS
from engine.tabletop import Change, Offer, Piece, Spot

_FEW_TARGETS = 4
"""Looking past each move of a piece with more would take too long, so only those with a sign are tried."""


class Evidence(Enum):
    """How the sensors show that a move's piece has arrived."""

    STANDS = auto()
    STOPPED = auto()
    """It was there, and has since been taken up again."""
    UNSEEN = auto()
    """They do not. It pushed its victim off, or was captured as it landed."""
    PASSED = auto()
    """It was carried on over that spot, to the end of its next action."""


class Move(NamedTuple):
    """One action that hands may have made. Unless its piece stands there, only a sequel can show it."""

    proposal: Proposal
    decision: Decision
    mover: Tracked
    used: tuple[Tracked, ...]
    """The pieces that it accounts for, the mover first."""
    at: int
    """When the mover arrived."""
    evidence: Evidence = Evidence.STANDS
    cost: float = 0
    is_unsure: bool = False

    @property
    def done_at(self) -> int:
        """When hands were done with it."""
        return self.mover.moved_at if self.evidence is Evidence.STANDS else self.at


class Begun(NamedTuple):
    """An action that is still being made."""

    pieces: tuple[Tracked, ...] = ()
    offers: tuple[Offer, ...] = ()
    """All that these pieces fit."""
    cost: float = 0


class MoveFinder:
    """Compares one layout with one decision. `since` is when the last recorded action was made."""

    def __init__(self, layout: Layout, expectation: Expectation, since: int, unseen_cost: float) -> None:
        self._unseen_cost = unseen_cost
        self.away = layout.away(expectation.sight)
        self._layout = layout
        self._expectation = expectation
        self._sight = expectation.sight
        self._since = since

    def moves(self, limit: float) -> Iterator[Move]:
        """Yields the possible moves, except those that need a sequel and cost over `limit`."""
        expectation, decision = self._expectation, self._expectation.decision
        for piece in self._movers():
            made = list(self._made_by(piece, decision)) if decision else []
            yield from made
            yield from self._amendments(piece)
            if decision and piece.doubt <= Doubt.UNSURE and limit >= 0:
                yield from self._stopped(piece, decision)
                if made or not expectation.may_move(piece):
                    continue
                if piece.square:
                    yield from self._passed(piece, decision)
                elif self._others_moved(piece, piece.left_at):
                    yield from self._unseen(piece, decision, limit)

    def from_the_box(self) -> Iterator[Move]:
        """Yields the moves that a stray could be, if it was taken from the box in place of its reserve."""
        decision, reserves = self._expectation.decision, self._expectation.reserves
        for piece in self.away if decision and reserves else ():
            if decision is None or piece.home or not piece.square or piece.doubt >= Doubt.DENIED:
                continue
            for lift in (each for each in decision.by_lift if each and each.spot in reserves):
                for offer in decision.offers_to(lift, self._sight.spot_of[piece.square]):
                    if self._sight.look_alike(piece.kind, lift.kind):
                        proposal = Proposal(decision.seat, offer, False, (Change(None, offer.drop),))
                        yield Move(proposal, decision, piece, (piece,), piece.left_at, is_unsure=True)

    def begun(self) -> Begun:
        """Returns the most pieces that one unfinished action accounts for."""
        expectation, decision = self._expectation, self._expectation.decision
        free = [p for p in self.away if _may_be_in_play(p) and not expectation.errand_of(p)]
        if decision is None or not free:
            return Begun()
        fitting: dict[tuple[int, ...], list[Offer]] = {}
        for offer in {o.action: o for p in free for o in decision.touching.get(p.recorded, ())}.values():
            if parts := self._parts_of(offer, free):
                fitting.setdefault(parts, []).append(offer)
        for number, piece in enumerate(free):
            if not piece.square and expectation.may_move(piece):
                fitting[number,] = list(chain.from_iterable(decision.by_lift[piece.recorded].values()))
        if not fitting:
            return Begun()
        parts = max(fitting, key=lambda parts: (len(parts), max(free[n].moved_at for n in parts)))
        pieces, offers = tuple(free[number] for number in parts), fitting[parts]
        cost = 0.0
        for piece in pieces:
            own = [offer for offer in offers if offer.lift == piece.identity]
            way = [*(stop.spot for stop in piece.stops), self._sight.spot_at(piece.square)]
            offers = [offer for offer in own if _follows_route(offer, way, decision)] or offers
            if not piece.square and any(self._was_victim_put_back(o, piece.moved_at) for o in own if o.also):
                cost = costs.PUT_BACK_LIKE_A_MOVE
            elif piece.square and not any(self._sight.spot_of[piece.square] in _places_in(o) for o in offers):
                cost = max(cost, costs.ON_ITS_WAY)
        return Begun(pieces, tuple(offers), cost)

    def may_hide_others(self, move: Move) -> bool:
        """Checks whether a move may be several that ran together. One from the box or a reserve is not."""
        return move.decision.looks_ahead and move.mover.home not in (None, *self._expectation.reserves)

    def _movers(self) -> Iterator[Tracked]:
        expectation = self._expectation
        for piece in self.away:
            if piece.doubt < Doubt.DENIED and not piece.vouched_for and not expectation.errand_of(piece):
                yield piece
        # A piece may be changed where it stands, or have come full circle.
        for piece in self._layout.pieces if expectation.decision else ():
            is_touched = piece.stops or (piece.moved_at > self._since and not piece.doubt)
            if is_touched and piece not in self.away and expectation.may_move(piece):
                yield piece

    def _made_by(self, piece: Tracked, decision: Decision) -> Iterator[Move]:
        if not piece.square:
            return
        spot, look_alike = self._sight.spot_of[piece.square], self._sight.look_alike
        for offer in decision.offers_to(piece.recorded, spot):
            if offer.drop and (piece.home or look_alike(piece.kind, offer.drop.kind)):
                move = self._move(decision, offer, (piece,), len(piece.stops))
                # To lift a piece and put it back is not to walk a route.
                if spot != piece.home or not offer.route or piece.stops or move.used[1:]:
                    yield move
        # Exchanged: one piece is taken off, and another from the box is put down.
        for lifted in (p for p in self.away if p.home and not p.square and not piece.home):
            for offer in decision.offers_to(lifted.recorded, spot):
                if (
                    offer.drop
                    and offer.drop.label != lifted.label
                    and look_alike(piece.kind, offer.drop.kind)
                ):
                    yield self._move(decision, offer, (piece, lifted), len(piece.stops))

    def _amendments(self, piece: Tracked) -> Iterator[Move]:
        last_move, spot = self._expectation.last_move, self._sight.spot_at(piece.square)
        if not (last_move and spot and spot != piece.home and self._expectation.was_just_moved(piece)):
            return
        # A piece that has been away since before its move was recorded was never there.
        stops = piece.stops if last_move.made.lift is None else ()
        was_misread = piece.left_at < self._since and (not stops or stops[-1].spot == spot)
        cost, is_unsure = 0 if was_misread else costs.AMENDMENT, was_misread or piece.left_unseen
        for proposal in last_move.proposals_to(spot):
            move = Move(proposal, last_move.decision, piece, (piece,), piece.moved_at)
            yield self._with_others_in_between(move._replace(cost=cost, is_unsure=is_unsure), piece.stops)

    def _stopped(self, piece: Tracked, decision: Decision) -> Iterator[Move]:
        for number, stop in enumerate(piece.stops):
            is_last = number == len(piece.stops) - 1
            has_stayed = {self._sight.spot_at(piece.square)} >= {each.spot for each in piece.stops[number:]}
            if has_stayed or not (piece.home or is_last):
                continue
            for offer in decision.offers_to(piece.recorded, stop.spot):
                # A piece that slides touches many spots, and is known to have stopped on few.
                if (
                    stop.ms >= HANDOVER_MS
                    or offer.also
                    or not piece.square
                    or self._others_moved(piece, stop.came)
                ):
                    move = self._move(decision, offer, (piece,), number)
                    was_sliding = offer.on_the_way and stop.ms < PASSING_MS
                    yield move._replace(
                        evidence=Evidence.STOPPED, cost=move.cost + costs.MAY_HAVE_GONE_ON * was_sliding
                    )

    def _passed(self, piece: Tracked, decision: Decision) -> Iterator[Move]:
        touched = {self._sight.spot_at(piece.square), *(stop.spot for stop in piece.stops)}
        is_at_home = piece not in self.away
        for offer in decision.touching.get(piece.recorded, ()):
            if offer.lift == piece.identity and offer.drop and offer.drop.spot not in touched:
                move = self._move(decision, offer, (piece,), 0)
                # Only its victims suggest that it was carried round a circuit, and not just put back.
                if is_at_home and not move.used[1:]:
                    continue
                yield move._replace(
                    at=piece.left_at,
                    evidence=Evidence.PASSED,
                    cost=move.cost + costs.ACTION_UNFINISHED,
                    is_unsure=move.is_unsure or is_at_home,
                )

    def _unseen(self, piece: Tracked, decision: Decision, limit: float) -> Iterator[Move]:
        later = [other for other in self.away if other.home and other.moved_at > piece.moved_at]
        landed_on = {
            spot for p in later for spot in (self._sight.spot_at(p.square), *(s.spot for s in p.stops))
        }
        stopped_on = {stop.spot for stop in piece.stops}
        glimpsed = self._expectation.glimpsed_spots(piece, self._layout)
        targets = decision.by_lift[piece.recorded]
        for spot, offers in targets.items():
            unseen_cost = costs.ONLY_GLIMPSED if spot in glimpsed else self._unseen_cost
            for offer in offers if spot not in stopped_on and unseen_cost <= limit else ():
                victim = self._pushed_off_by(piece, offer)
                if not (victim or spot in landed_on | glimpsed or len(targets) <= _FEW_TARGETS):
                    continue
                move = self._move(decision, offer, (piece,), len(piece.stops), victim)
                cost = move.cost + unseen_cost
                if victim and self._was_victim_put_back(offer, piece.moved_at):
                    cost += costs.PUT_BACK_LIKE_A_MOVE
                elif victim and piece.stops and not self._sight.are_next_door(piece.stops[-1].spot, spot):
                    cost += costs.FAR_FLIGHT  # It was sliding somewhere else.
                yield move._replace(at=piece.moved_at, evidence=Evidence.UNSEEN, cost=cost)

    def _pushed_off_by(self, piece: Tracked, offer: Offer) -> Tracked | None:
        """Returns the victim whose place this piece may have taken, if that stood there as it was lifted."""
        victim = offer_victim(offer)
        there = (p for p in self._layout.pieces if victim and p.identity == victim)
        return next((p for p in there if p not in self.away or p.left_at > piece.moved_at), None)

    def _move(
        self,
        decision: Decision,
        offer: Offer,
        used: tuple[Tracked, ...],
        stops: int,
        pushed_off: Tracked | None = None,
    ) -> Move:
        """Explains the first piece as this offer's, after so many of its stops. The rest becomes errands."""
        piece, cost, unfinished = used[0], 0.0, 0.0
        done = [Change(piece.recorded, offer.drop), *(Change(exchanged.recorded) for exchanged in used[1:])]
        assert offer.drop
        for change in offer.also:
            if pushed_off and change == Change(pushed_off.recorded):
                showing: tuple[Tracked, ...] = (pushed_off,)
            else:
                showing = self._pieces_showing(change, used)
            in_hand = tuple(p for p in self.away if not p.square and p.home and p.recorded == change.lift)
            if showing:
                done.append(change)
            else:
                unfinished = costs.ACTION_UNFINISHED
            used += showing or in_hand
            if change.lift and not (showing or change.drop):
                cost += self._cost_of_staying(change.lift, piece)
        cost += unfinished
        if not _follows_route(offer, [stop.spot for stop in piece.stops[:stops]], decision):
            cost += costs.OTHER_ROUTE
        hidden = self._layout.hidden(self._sight) if piece.left_unseen else []
        is_unsure = any(is_near(other.square, piece.square) for other in hidden)
        # What a piece does later must not decide what it has become, as it may only be sliding by.
        alike = (o for o in decision.offers_to(offer.lift, offer.drop.spot) if o.action != offer.action)
        is_unsure |= any((o.drop, o.also, o.route) == (offer.drop, offer.also, offer.route) for o in alike)
        # What came down where it could have captured may have been this piece, and this one another.
        captures = (
            o for o in decision.touching.get(offer.lift, ()) if o.lift == offer.lift and o.drop != offer.drop
        )
        is_unsure |= any(self._was_victim_put_back(capture, piece.left_at) for capture in captures)
        at = piece.arrived_at(offer.drop.spot, stops) if piece.home else piece.left_at
        proposal = Proposal(decision.seat, offer, False, tuple(done))
        move = Move(proposal, decision, piece, used, at, cost=cost, is_unsure=is_unsure)
        return self._with_others_in_between(move, piece.stops[:stops])

    def _with_others_in_between(self, move: Move, stops: Sequence[Stop]) -> Move:
        """Doubts a move whose journey took turns with another piece's, as it may hold several moves."""
        if not self.may_hide_others(move):
            return move
        piece = move.mover
        # An equal piece on its spot may be this one, as it is dragged over that spot's other squares.
        others = [p for p in self._touched if p not in move.used and p.identity != piece.identity]
        if any(
            _sets_out_during(other, stops, by_ms=JITTER_MS)
            or (other not in self.away and _sets_out_during(piece, other.stops))
            for other in others
        ):
            return move._replace(cost=move.cost + costs.INTERLEAVED, is_unsure=True)
        # The order of two landings is weak evidence, so it makes no other explanation likelier.
        landed = [stop.came for other in others for stop in other.stops if stop.ms > SLIDING_MS]
        landed += [other.moved_at for other in others if other.square and other in self.away]
        is_overtaken = piece.left_at > LONG_AGO and any(piece.left_at < at < move.at for at in landed)
        return move._replace(is_unsure=True) if is_overtaken else move

    @cached_property
    def _touched(self) -> list[Tracked]:
        return [piece for piece in self._layout.pieces if piece.home and piece.left_at > LONG_AGO]

    def _cost_of_staying(self, victim: Piece, mover: Tracked) -> float:
        """Returns the cost of a victim that was taken up for this move, only to be put down again."""
        own = (piece for piece in self._layout.pieces if piece.identity == victim)
        return costs.PUT_BACK_LIKE_A_MOVE * all(
            p.moved_at > mover.left_at and _was_away(p, self._sight) for p in own
        )

    def _pieces_showing(self, change: Change, used: tuple[Tracked, ...]) -> tuple[Tracked, ...]:
        """Returns the pieces that show this change to be done, or none if it is not."""
        lift, drop = change
        own = [
            piece for piece in self._layout.pieces if lift and piece.identity == lift and piece not in used
        ]
        gone = tuple(piece for piece in own if not piece.square)[:1]
        if drop is None:
            return gone
        for piece in own:
            is_there = self._sight.spot_at(piece.square) == drop.spot
            if is_there and (drop.spot != piece.home or piece.moved_at > self._since):
                return (piece,)
        there = [p for p in self.away if self._sight.spot_at(p.square) == drop.spot and p not in used]
        new = tuple(p for p in there if not p.home and self._sight.look_alike(p.kind, drop.kind))[:1]
        return new + gone if new and (gone or lift is None) else ()

    def _parts_of(self, offer: Offer, pieces: Sequence[Tracked]) -> tuple[int, ...]:
        """Returns the numbers of those pieces that are where this offer has them while it is being made."""
        changes = {change.lift: change.drop for change in offer.also}
        in_place, elsewhere = [], []
        for number, piece in enumerate(pieces):
            spot, recorded = self._sight.spot_at(piece.square), piece.recorded
            if piece.home and recorded == offer.lift:
                if not spot or spot in offer.route:
                    in_place.append(number)
                elif offer.drop and spot != offer.drop.spot:
                    elsewhere.append(number)
            elif recorded in changes:
                drop = changes[recorded]
                if (piece.home and not spot) or (drop and drop.spot == spot):
                    in_place.append(number)
                elif piece.home and drop:
                    elsewhere.append(number)
        # Once two of its pieces have been moved, they are on their way wherever they stand.
        is_under_way = sum(not pieces[number].doubt for number in in_place + elsewhere) > 1
        return tuple(sorted(in_place + elsewhere * is_under_way))

    def _was_victim_put_back(self, offer: Offer, since: int) -> bool:
        """Checks whether a piece has since come down on the victim's spot, and so may be its captor."""
        spot_at = self._sight.spot_at
        return any(
            offer.drop
            and other.identity == lift
            and other.moved_at >= since - JITTER_MS
            and offer.drop.spot == other.home == spot_at(other.square)
            and _was_away(other, self._sight)
            for lift, _ in offer.also
            for other in self._layout.pieces
        )

    def _others_moved(self, piece: Tracked, since: int) -> bool:
        moved = (other for other in self._layout.pieces if other.stops or other in self.away)
        return any(other.moved_at >= since - JITTER_MS and other is not piece for other in moved)


def offer_victim(offer: Offer) -> Piece | None:
    """Returns the piece that an offer takes off the very spot where its own lands."""
    taken = (lift for lift, drop in offer.also if lift and not drop)
    return next((lift for lift in taken if offer.drop and lift.spot == offer.drop.spot), None)


def _sets_out_during(piece: Tracked, stops: Sequence[Stop], by_ms: int = 0) -> bool:
    """Checks whether a piece was lifted while another rested on its way, `by_ms` before that went on."""
    rests = (stop for stop in stops if stop.ms > SLIDING_MS)
    return any(rest.came - JITTER_MS <= piece.left_at <= rest.left - by_ms for rest in rests)


def _places_in(offer: Offer) -> set[Spot]:
    return {*offer.route, *(drop.spot for _, drop in offer.also if drop)}


def _was_away(piece: Tracked, sight: Sight) -> bool:
    """Checks whether a piece that stands on the board has been lifted since it came to its home."""
    return bool(piece.stops) or sight.spot_at(piece.lifted_from) == piece.home


def _may_be_in_play(piece: Tracked) -> bool:
    has_gone_astray = piece.doubt is Doubt.POINTED_OUT and (piece.stops or piece.square)
    return piece.doubt < Doubt.DENIED and not has_gone_astray


def _follows_route(offer: Offer, way: Sequence[Spot | None], decision: Decision) -> bool:
    """Checks that, of the spots on all of this piece's routes, `way` has only this one's, in their order."""
    on_routes = decision.on_routes.get(offer.lift)
    if not (on_routes and offer.lift and offer.drop):
        return True
    route, passed = (*offer.route, offer.drop.spot), 0
    for spot in way:
        if spot == offer.lift.spot and spot not in route[passed:]:
            passed = 0
        elif spot in route[passed:]:
            passed = route.index(spot, passed)
        elif spot in on_routes:
            passed = len(route)
    return passed < len(route)
