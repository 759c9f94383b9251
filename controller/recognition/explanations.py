"""Explains a layout as errands, at most one action, early moves of others, and accidents.

Only the first action is looked for. Once it is recorded, what came after it is explained afresh, so a run of
actions counts in order with no look at a future that might depend on a secret. The functions at the end say
which action the explanations agree on, or what a player must choose between.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from controller.recognition import costs
from controller.recognition.expectation import Decision, Expectation, Proposal
from controller.recognition.following import HANDOVER_MS, LONGEST_PAUSE_MS
from controller.recognition.layout import Doubt, Layout, Tracked
from controller.recognition.sight import is_near
from engine.tabletop import Change, Offer, Spot

_SAME_TIME_MS = 60
_LONG_PAUSE_MS = 950
"""Most pauses of someone who counts aloud are shorter."""


class Explanation(NamedTuple):
    """One account of all that differs from the record."""

    cost: float
    layout: Layout
    misplaced: tuple[Tracked, ...] = ()
    """The pieces that are to be carried, or put right."""
    held: tuple[Tracked, ...] = ()
    """The pieces of an action that is still being made."""
    proposal: Proposal | None = None
    mover: Tracked | None = None
    """The proposal's main piece."""
    is_unsure: bool = False
    """It must be asked about even if nothing else explains the board."""


class Explainer:
    """Explains one layout. `opened` is when the present decision began."""

    def __init__(self, layout: Layout, expectation: Expectation, opened: int) -> None:
        self._layout = layout
        self._expectation = expectation
        self._sight = expectation.sight
        self._opened = opened
        self._away = layout.away(self._sight)

    def explanations(self) -> list[Explanation]:
        """Returns every explanation. A piece that stands where an action puts it is never an accident."""
        found: list[Explanation] = []
        if not any(piece.doubt is Doubt.SWEPT and (piece.home or piece.square) for piece in self._away):
            for piece in self._movers():
                found += self._actions_by(piece)
        if all(e.mover not in self._away and e.is_unsure for e in found):
            return [self._without_action(), *found]
        return [*found, *self._waiting_for_a_knocked_piece(found)]

    def _movers(self) -> Iterator[Tracked]:
        expectation = self._expectation
        for piece in self._away:
            if piece.square and piece.doubt < Doubt.DENIED and not expectation.errand_of(piece):
                yield piece
        # A piece that is changed where it stands has only been lifted and put down again.
        for piece in self._layout.pieces if expectation.decision else ():
            is_touched = piece.moved_at > self._opened and not piece.doubt
            if is_touched and piece not in self._away and expectation.may_move(piece):
                yield piece

    def _actions_by(self, piece: Tracked) -> Iterator[Explanation]:
        expectation, decision = self._expectation, self._expectation.decision
        assert piece.square
        spot = self._sight.spot_of[piece.square]
        if decision:
            for offer, used in self._offers_for(piece, spot, decision):
                yield self._action(piece, decision.seat, offer, used)
            if piece.home and piece.label not in expectation.seats:
                yield from self._moved_twice(piece, spot, decision)
        if expectation.last_move and expectation.was_just_moved(piece) and spot != piece.home:
            # A piece that has been away since before its move was recorded was never there.
            stops = piece.stops if expectation.last_move.made.lift is None else ()
            was_misread = piece.left_at < self._opened and (not stops or stops[-1].spot == spot)
            cost, is_unsure = 0 if was_misread else costs.AMENDMENT, was_misread or piece.left_unseen
            for proposal in expectation.last_move.proposals_to(spot):
                yield self._with_proposal(proposal, piece, (piece,), cost, is_unsure=is_unsure)

    def _offers_for(
        self, piece: Tracked, spot: Spot, decision: Decision
    ) -> Iterator[tuple[Offer, tuple[Tracked, ...]]]:
        for offer in decision.offers_to(piece.recorded, spot):
            if offer.drop and (piece.home or self._sight.look_alike(piece.kind, offer.drop.kind)):
                yield offer, (piece,)
        # Exchanged: one piece is taken off, and another from the box is put down.
        for lifted in (p for p in self._away if p.home and not p.square and not piece.home):
            for offer in decision.offers_to(lifted.recorded, spot):
                drop = offer.drop
                if drop and drop.label != lifted.label and self._sight.look_alike(piece.kind, drop.kind):
                    yield offer, (piece, lifted)

    def _action(self, piece: Tracked, seat: str, offer: Offer, used: tuple[Tracked, ...]) -> Explanation:
        """Explains the layout as this offer. What hands have left undone of it becomes errands."""
        done, cost = [Change(offer.lift, offer.drop)], 0.0
        for change in offer.also:
            if showing := self._pieces_showing(change, used):
                done.append(change)
                used += showing
            else:
                cost = costs.ACTION_UNFINISHED
                used += tuple(p for p in self._away if not p.square and p.home and p.recorded == change.lift)
        hidden = self._layout.hidden(self._sight) if piece.left_unseen else []
        is_unsure = any(is_near(other.square, piece.square) for other in hidden)
        proposal = Proposal(seat, offer, False, tuple(done))
        return self._with_proposal(proposal, piece, used, cost, is_unsure=is_unsure)

    def _pieces_showing(self, change: Change, used: tuple[Tracked, ...]) -> tuple[Tracked, ...]:
        """Returns the pieces that show this change to be done, or none if it is not."""
        lift, drop = change
        pieces = [piece for piece in self._layout.pieces if piece not in used]
        own = [piece for piece in pieces if lift and piece.recorded == lift]
        gone = tuple(piece for piece in own if not piece.square)[:1]
        if drop is None:
            return gone
        there = [p for p in pieces if self._sight.spot_at(p.square) == drop.spot]
        if moved := [piece for piece in there if piece in own and piece.moved_at > self._opened]:
            return (moved[0],)
        new = tuple(p for p in there if not p.home and self._sight.look_alike(p.kind, drop.kind))[:1]
        return new + gone if new and (gone or lift is None) else ()

    def _moved_twice(self, piece: Tracked, spot: Spot, decision: Decision) -> Iterator[Explanation]:
        """Explains a piece of no seat that rested on its way as moved again by the next player."""
        least_ms = HANDOVER_MS
        if self._is_counted_along(piece, spot, decision):
            least_ms = (
                LONGEST_PAUSE_MS if decision.seat in self._expectation.counting_seats else _LONG_PAUSE_MS
            )
        for number, stop in enumerate(piece.stops):
            if stop.ms < least_ms or (stop.spot == spot and stop is piece.stops[-1]):
                continue
            onward = {spot, *(later.spot for later in piece.stops[number + 1 :])}
            for offer in decision.offers_to(piece.recorded, stop.spot):
                next_offers = decision.offers_after(offer.action)
                if any(o.lift == offer.drop and o.drop and o.drop.spot in onward for o in next_offers):
                    proposal = Proposal(decision.seat, offer, False, (Change(offer.lift, offer.drop),))
                    cost = costs.SHARED_PIECE_MOVED_TWICE
                    yield self._with_proposal(proposal, piece, (piece,), cost, is_unsure=True)

    def _is_counted_along(self, piece: Tracked, spot: Spot, decision: Decision) -> bool:
        """Checks that each stop is legal, next to the last, and dearer, unlike a short cut at a bend."""
        way = [*(stop.spot for stop in piece.stops), spot]
        offers = [offer for step in way for offer in decision.offers_to(piece.recorded, step)[:1]]
        prices = [offer.price.amount for offer in offers if offer.price]
        is_onward = len(set(way)) == len(offers) == len(way) and all(a < b for a, b in pairwise(prices))
        return is_onward and all(
            b in self._sight.neighbours(a) for a, b in pairwise([piece.home or spot, *way])
        )

    def _with_proposal(
        self, proposal: Proposal, mover: Tracked, used: tuple[Tracked, ...], cost: float, *, is_unsure: bool
    ) -> Explanation:
        misplaced = []
        for piece in self._away:
            if piece in used:
                continue
            if self._is_next_players(piece, mover.left_at):
                cost += costs.NEXT_PLAYER_EARLY
            elif self._is_knocked_action(piece) and piece.left_at < mover.left_at:
                cost += costs.PIECE_MISSING
            elif accident := self._accident_cost(piece):
                cost += accident
                misplaced.append(piece)
        if any(self._expectation.errand_of(piece) for piece in misplaced):
            cost += costs.ACTION_BEFORE_ERRANDS
        if mover.doubt is Doubt.POINTED_OUT:
            cost += costs.ACTION_POINTED_OUT
            misplaced.append(mover)
        is_unsure = is_unsure or mover.doubt is not Doubt.NONE
        return Explanation(
            self._layout.cost + cost, self._layout, tuple(misplaced), (), proposal, mover, is_unsure
        )

    def _without_action(self) -> Explanation:
        held = [piece for piece in self._away if self._is_part_of_an_action(piece)]
        accidents = [(piece, self._accident_cost(piece)) for piece in self._away if piece not in held]
        cost = self._layout.cost + sum(cost for _, cost in accidents)
        return Explanation(cost, self._layout, tuple(piece for piece, cost in accidents if cost), tuple(held))

    def _waiting_for_a_knocked_piece(self, actions: list[Explanation]) -> Iterator[Explanation]:
        """Explains the first new piece as in the air again, and the others as the next players'."""
        first = min(explanation.mover.left_at for explanation in actions if explanation.mover)
        for knocked in self._away:
            if self._is_knocked_action(knocked) and knocked.left_at < first:
                others = [piece for piece in self._away if piece is not knocked]
                early = [piece for piece in others if self._is_next_players(piece, knocked.left_at)]
                misplaced = tuple(
                    piece for piece in others if piece not in early and self._accident_cost(piece)
                )
                cost = costs.LAST_PIECE_UP + costs.NEXT_PLAYER_EARLY * len(early)
                cost += sum(map(self._accident_cost, misplaced))
                yield Explanation(self._layout.cost + cost, self._layout, misplaced)

    def _is_knocked_action(self, piece: Tracked) -> bool:
        decision = self._expectation.decision
        if piece.home or piece.square or piece.doubt or not piece.stops or decision is None:
            return False
        return bool(decision.offers_to(None, piece.stops[-1].spot))

    def _is_next_players(self, piece: Tracked, first_came: int) -> bool:
        """Checks for a stray that came later, to a spot where such pieces are played."""
        if piece.home or not piece.square or piece.doubt > Doubt.UNSURE:
            return False
        expectation, spot = self._expectation, self._sight.spot_of[piece.square]
        decisions = expectation.decision, expectation.last_move.decision if expectation.last_move else None
        is_playable = any(decision and decision.offers_to(None, spot) for decision in decisions)
        return (
            is_playable and piece.left_at >= first_came - _SAME_TIME_MS and not expectation.errand_of(piece)
        )

    def _is_part_of_an_action(self, piece: Tracked) -> bool:
        expectation, decision = self._expectation, self._expectation.decision
        if decision is None or piece.doubt >= Doubt.DENIED or expectation.errand_of(piece):
            return False
        if piece.doubt is Doubt.POINTED_OUT and (piece.stops or piece.square):
            return False
        if not piece.square and expectation.may_move(piece):
            return True
        spot = self._sight.spot_at(piece.square)
        drops = [drop for lift, drop in decision.side_effects if lift == piece.recorded]
        if spot is None:
            return bool(piece.home and drops)
        return any(self._sight.look_alike(piece.kind, d.kind) for d in drops if d and d.spot == spot)

    def _accident_cost(self, piece: Tracked) -> float:
        """Returns the cost of this piece as an accident, or 0 if it needs no putting right."""
        expectation = self._expectation
        errand = expectation.errand_of(piece)
        if piece.square:
            if errand:
                is_waiting = errand.source == self._sight.spot_of[piece.square]
                return costs.ERRAND_WAITING if is_waiting else costs.ERRAND_MISPLACED
            return costs.PIECE_MISPLACED if piece.home else costs.STRAY
        if not piece.home or (expectation.is_spent(piece) and not errand):
            return 0
        needs_ok = piece.doubt is Doubt.SWEPT or (errand and errand.unseen)
        if not needs_ok and self._layout.would_hide(piece.kind, piece.home, self._sight):
            return 0
        if errand:
            return costs.ERRAND_WAITING
        return costs.LAST_PIECE_UP if expectation.was_just_moved(piece) else costs.PIECE_MISSING


def agreed(plausible: Sequence[Explanation]) -> Explanation | None:
    """Returns the best explanation if all agree on its action and none is unsure."""
    is_sure = all(explanation.proposal and not explanation.is_unsure for explanation in plausible)
    return plausible[0] if is_sure and len(disputed(plausible)) == 1 else None


def disputed(plausible: Sequence[Explanation]) -> tuple[Proposal, ...]:
    """Returns each proposal once, the present player's first."""
    found: dict[object, Proposal] = {}
    for explanation in plausible:
        if explanation.proposal:
            found.setdefault(explanation.proposal.meaning, explanation.proposal)
    return tuple(sorted(found.values(), key=lambda proposal: proposal.amends))


def in_the_air(best: Explanation, expectation: Expectation) -> list[Tracked]:
    """Returns the pieces that may be on their way to a move, or to a change of the last one."""
    return [
        piece
        for piece in best.layout.away(expectation.sight)
        if not piece.square
        and not piece.vouched_for
        and (piece in best.held or (expectation.was_just_moved(piece) and piece.doubt < Doubt.DENIED))
    ]


def unseen_landings(
    piece: Tracked, best: Explanation, expectation: Expectation, *, anywhere: bool
) -> Iterator[Proposal]:
    """Yields the moves that would leave this piece hidden or, with `anywhere`, on a dead square."""
    decision, last_move = expectation.decision, expectation.last_move

    def is_hidden(spot: str) -> bool:
        return best.layout.would_hide(piece.kind, spot, expectation.sight)

    if decision and expectation.may_move(piece):
        for spot, offers in decision.by_lift[piece.recorded].items():
            for offer in offers if anywhere or is_hidden(spot) else ():
                yield Proposal(decision.seat, offer, False, (Change(offer.lift, offer.drop),))
    elif last_move and expectation.was_just_moved(piece):
        for spot in filter(is_hidden, last_move.spots()):
            yield from last_move.proposals_to(spot)
        if anywhere and last_move.made.lift is None:
            yield Proposal(last_move.decision.seat, None, True, (Change(last_move.made.drop, None),))
