"""Explains a layout as a sequence of actions, with errands and accidents beside them.

Each action is looked for in the decision that the one before it leads to, as far as that is public. Only the
first is ever proposed. Once it is recorded, what came after it is explained afresh. The functions at the end
say which action the explanations agree on, or what a player must choose between.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import inf
from operator import attrgetter
from typing import NamedTuple

from controller.recognition import costs
from controller.recognition.expectation import Decision, Expectation, Proposal
from controller.recognition.following import HANDOVER_MS, LONGEST_PAUSE_MS, PASSING_MS
from controller.recognition.layout import LONG_AGO, Doubt, Layout, Tracked
from controller.recognition.moves import Begun, Evidence, Move, MoveFinder, offer_victim
from controller.recognition.record_changes import after_move
from controller.recognition.touches import JITTER_MS
from engine.tabletop import Change, Offer, Piece

_LONG_PAUSE_MS = 950
"""Most pauses of someone who counts aloud are shorter."""
_LATELY_MS = 5000
_LONGEST_SEQUENCE = 8
_MOST_LOOKS = 500
_MOST_FIRST_PIECES = 2
"""An action is not followed up if more pieces than this could have made one before it."""


class Explanation(NamedTuple):
    """One account of all that differs from the record."""

    cost: float
    layout: Layout
    misplaced: tuple[Tracked, ...] = ()
    """The pieces that are to be carried, or put right."""
    held: tuple[Tracked, ...] = ()
    """The pieces of an action that is still being made."""
    move: Move | None = None
    """The first action."""
    is_unsure: bool = False
    """It must be asked about even if nothing else explains the board."""
    replies: tuple[Move, ...] = ()
    """The legal actions that have followed it."""
    begun: tuple[Offer, ...] = ()
    """The offers that `held` fits."""

    @property
    def proposal(self) -> Proposal | None:
        return self.move.proposal if self.move else None

    @property
    def mover(self) -> Tracked | None:
        return self.move.mover if self.move else None

    @property
    def is_confirmed(self) -> bool:
        """One of its moves was plainly down before the next one began."""
        return self.move is not None and any(
            move.evidence is Evidence.STANDS and move.done_at < reply.mover.left_at <= reply.at
            for move, reply in pairwise((self.move, *self.replies))
        )


class Effort:
    """Limits the looking ahead for one reading, which otherwise multiplies with each unrecorded move."""

    def __init__(self) -> None:
        self._looks = 0

    @property
    def is_spent(self) -> bool:
        """Some sequence was not followed up."""
        return self._looks > _MOST_LOOKS

    def allows_a_look(self) -> bool:
        self._looks += 1
        return not self.is_spent


class Explainer:
    """Explains one layout. `since` is when the last recorded action was made."""

    def __init__(
        self,
        layout: Layout,
        expectation: Expectation,
        since: int,
        effort: Effort,
        earlier: tuple[Move, ...] = (),
    ) -> None:
        """`earlier` are the moves that this layout and this decision take to have been made."""
        self._layout = layout
        self._expectation = expectation
        self._sight = expectation.sight
        self._since = since
        self._effort = effort
        self._earlier = earlier
        self._not_before = earlier[-1].at - JITTER_MS if earlier else LONG_AGO
        was_unseen = any(move.evidence is Evidence.UNSEEN for move in earlier)
        self._finder = MoveFinder(
            layout, expectation, since, costs.UNSEEN_AGAIN if was_unseen else costs.ARRIVED_UNSEEN
        )
        self._away = self._finder.away

    def explanations(self, limit: float = inf) -> list[Explanation]:
        """Returns every explanation. It looks ahead only where the cost could then be within `limit`.

        A piece that stands where an action puts it is never an accident.
        """
        if any(piece.doubt is Doubt.SWEPT and (piece.home or piece.square) for piece in self._away):
            return [self._without_action(Begun(), limit)]
        moves = [
            move for move in self._finder.moves(limit - self._layout.cost) if move.at >= self._not_before
        ]
        moves = [move for move in moves if self._early_cost(move.used[:1]) < inf]
        first = list(
            dict.fromkeys(id(m.mover) for m in sorted(moves, key=attrgetter("at")) if m.mover.square)
        )
        found, made = [], []
        for move in sorted(moves, key=lambda move: move.evidence is not Evidence.STANDS):
            is_late = id(move.mover) in first[_MOST_FIRST_PIECES:]
            if explanation := self._starting_with(move, -inf if is_late else limit):
                found.append(explanation)
                limit = min(limit, explanation.cost + costs.PLAUSIBLE)
                is_in_place = move.evidence is Evidence.STANDS and move.mover not in self._away
                is_shown = move.evidence is Evidence.STANDS or explanation.replies
                made += [explanation] if is_shown and not (is_in_place and explanation.is_unsure) else []
        if made and min(each.cost for each in made) <= self._layout.cost:
            return found
        begun = self._finder.begun()
        if self._early_cost(begun.pieces) == inf:
            begun = Begun()
        idle = self._without_action(begun, limit)
        if made:
            may_go_on = all(each.mover in begun.pieces and idle.cost < each.cost for each in made)
            return [idle] if may_go_on and not idle.misplaced else [idle] * may_go_on + found
        for move in () if begun.pieces else self._finder.from_the_box():
            others = tuple(piece for piece in idle.misplaced if piece != move.mover)
            found.append(idle._replace(misplaced=others, move=move, is_unsure=True))
        return [idle, *found]

    def _starting_with(self, move: Move, limit: float) -> Explanation | None:
        mover, rest = move.mover, [piece for piece in self._away if piece not in move.used]
        stands, limit = move.evidence is Evidence.STANDS, limit - move.cost
        old_strays = sum(
            not piece.home and bool(piece.square) and piece.left_at <= self._since for piece in rest
        )
        has_more = (
            rest
            or (not stands and mover.square)
            or any(p.stops and p.left_at > mover.left_at for p in self._layout.pieces)
        )
        looks_ahead = has_more and self._layout.cost + costs.STRAY * old_strays <= limit
        if decision := self._decision_after(move) if looks_ahead else None:
            found = self._with_sequel(move, decision, limit)
        else:
            found = self._as_accidents(rest)._replace(move=move) if stands else None
        if found is None:
            return None
        cost, misplaced = found.cost + move.cost + self._early_cost(move.used[:1]), found.misplaced
        if any(self._expectation.stops_play(piece, mover) for piece in misplaced):
            cost += costs.ACTION_BEFORE_ERRANDS
        if mover.doubt is Doubt.POINTED_OUT:
            cost += costs.ACTION_POINTED_OUT
            misplaced += (mover,)
        is_unsure = (
            found.is_unsure or move.is_unsure or bool(mover.doubt) or self._is_in_doubt(move, found.misplaced)
        )
        if move.proposal.offer and not found.replies:
            # A route may be walked at any speed, so only OK or a reply says that it ends here.
            is_unsure |= move.decision.leads_on(move.proposal.offer)
        return found._replace(cost=cost, misplaced=misplaced, is_unsure=is_unsure)

    def _is_in_doubt(self, move: Move, misplaced: Sequence[Tracked]) -> bool:
        """Checks whether these accidents may rather be moves that the board has failed to follow."""
        expectation = self._expectation
        astray = [p for p in misplaced if not (p.vouched_for or expectation.errand_of(p))]
        astray = [piece for piece in astray if piece.moved_at >= self._since - _LATELY_MS]
        astray = [piece for piece in astray if not expectation.is_replying(piece, move.mover)]
        # The last piece played may be the one that has landed, after a change of mind.
        if any(not p.square and expectation.was_just_moved(p) and p.left_at < move.at for p in astray):
            return True
        # A stray that came while the piece was in the air may be that piece.
        strays = (p for p in astray if not p.home and self._sight.look_alike(p.kind, move.mover.kind))
        if any(move.mover.was_in_the_air_at(stray.left_at) for stray in strays):
            return True
        if self._finder.may_hide_others(move):
            return bool(astray)
        return sum(bool(piece.home) for piece in astray) > 1

    def _decision_after(self, move: Move) -> Decision | None:
        offer, is_too_long = move.proposal.offer, len(self._earlier) >= _LONGEST_SEQUENCE
        if is_too_long or self._expectation.has_pieces_to_bring or not self._effort.allows_a_look():
            return None
        if offer is None:  # The last move is taken back.
            return move.decision
        decision = move.decision.after(offer)
        is_same_turn = decision and decision.seat == move.decision.seat
        return decision if is_same_turn or move.evidence is not Evidence.PASSED else None

    def _with_sequel(self, move: Move, decision: Decision, limit: float) -> Explanation | None:
        """Explains what this move leaves unexplained, as the next decision would."""
        layout, moved = after_move(self._layout, move, self._sight)
        expectation = self._expectation._replace(decision=decision, last_move=None)
        explainer = Explainer(layout, expectation, self._since, self._effort, (*self._earlier, move))
        for sequel in sorted(explainer.explanations(limit), key=attrgetter("cost")):
            misplaced = tuple(piece for piece in sequel.misplaced if piece in self._away)
            found = Explanation(sequel.cost, self._layout, misplaced, move=move)
            if sequel.move and decision.is_known and not sequel.move.mover.doubt:
                found = found._replace(replies=(sequel.move, *sequel.replies))
            if move.evidence is Evidence.STANDS:
                return found
            if shown := self._as_shown_by(sequel, found, moved, decision):
                return shown
        return None

    def _as_shown_by(
        self, sequel: Explanation, found: Explanation, moved: Tracked, decision: Decision
    ) -> Explanation | None:
        """Returns `found` as far as the sequel bears out its move, whose piece is not where that put it."""
        move, reply = found.move, sequel.move
        assert move
        is_astray = any(piece.identity == moved.identity for piece in sequel.misplaced)
        is_same_seat = decision.seat == move.decision.seat
        if reply is None:
            # If the next action has begun, nothing is certain yet, but nothing is wrong either.
            has_begun = any(piece.identity != moved.identity for piece in sequel.held)
            return found._replace(move=None, held=(move.mover,)) if has_begun and not is_astray else None
        if reply.mover == moved and not is_astray:
            if is_same_seat or not self._may_be_handed_over(move):
                return found if is_same_seat else None
            return found._replace(cost=found.cost + costs.SHARED_PIECE_MOVED_TWICE, is_unsure=True)
        if move.evidence is Evidence.PASSED:
            return None
        has_rested = _stood_through(moved, move, reply)
        is_captured = moved in reply.used or (not moved.square and moved.identity in decision.later_victims())
        if (is_captured and (has_rested or not moved.stops)) or (has_rested and not is_astray):
            return found
        was_knocked = move.evidence is Evidence.STOPPED and _was_knocked(move.mover, moved)
        return found._replace(is_unsure=True) if was_knocked else None

    def _may_be_handed_over(self, move: Move) -> bool:
        """Checks that a piece of no seat rested for long enough to be moved on by the next player."""
        least_ms = HANDOVER_MS
        if self._is_counted_along(move.mover, move.decision):
            is_counter = move.decision.seat in self._expectation.counting_seats
            least_ms = LONGEST_PAUSE_MS if is_counter else _LONG_PAUSE_MS
        return any(stop.spot == move.proposal.spot and stop.ms >= least_ms for stop in move.mover.stops)

    def _is_counted_along(self, piece: Tracked, decision: Decision) -> bool:
        """Checks that each stop is legal, next to the last, and dearer, unlike a short cut at a bend."""
        if not (piece.home and piece.square):
            return False
        way = [*(stop.spot for stop in piece.stops), self._sight.spot_of[piece.square]]
        offers = [offer for step in way for offer in decision.offers_to(piece.recorded, step)[:1]]
        prices = [offer.price.amount for offer in offers if offer.price]
        is_onward = len(set(way)) == len(offers) == len(way) and all(a < b for a, b in pairwise(prices))
        return is_onward and all(b in self._sight.neighbours(a) for a, b in pairwise([piece.home, *way]))

    def _without_action(self, begun: Begun, limit: float) -> Explanation:
        rest, decision = [p for p in self._away if p not in begun.pieces], self._expectation.decision
        found = self._as_accidents([piece for piece in rest if piece.square or not piece.home])
        taken: set[Piece] = set()
        if decision and len(found.misplaced) < len(rest) and found.cost <= limit:
            taken = decision.later_victims()
        held = (*begun.pieces, *(piece for piece in rest if not piece.square and piece.identity in taken))
        found = self._as_accidents([piece for piece in rest if piece not in held])
        cost = found.cost + begun.cost + self._early_cost(begun.pieces) + self._cost_of_round_trips()
        return found._replace(cost=cost, held=held, begun=begun.offers)

    def _as_accidents(self, pieces: Sequence[Tracked]) -> Explanation:
        accidents = [(piece, self._accident_cost(piece)) for piece in pieces]
        cost = self._layout.cost + sum(cost for _, cost in accidents)
        return Explanation(cost, self._layout, tuple(piece for piece, cost in accidents if cost))

    def _cost_of_round_trips(self) -> float:
        """Returns the cost of the pieces that went out and back while the moves so far were being made."""
        since = self._earlier[0].mover.left_at if self._earlier else inf
        trips = (p for p in self._layout.pieces if p.stops and p.left_at > since and p not in self._away)
        return costs.PUT_BACK_LIKE_A_MOVE * any(trips)

    def _early_cost(self, pieces: Sequence[Tracked]) -> float:
        """Returns the cost of a reply that was begun early. It is no reply if it began before the move."""
        began = min((p.left_at for p in pieces if p.home and p.left_at > LONG_AGO), default=inf)
        decision = self._expectation.decision
        if not self._earlier or began > self._earlier[-1].at:
            return 0
        if decision and decision.seat == self._earlier[-1].decision.seat:
            return 0
        has_landed = any(stop.came < self._not_before for piece in pieces for stop in piece.stops[:1])
        return inf if began < self._earlier[-1].mover.left_at else costs.REPLY_EARLY * (1 + has_landed)

    def _accident_cost(self, piece: Tracked) -> float:
        """Returns the cost of this piece as an accident, or 0 if it needs no putting right."""
        expectation = self._expectation
        errand = expectation.errand_of(piece)
        if piece.square:
            if (
                expectation.is_spent(piece)
                and expectation.reserves.get(self._sight.spot_of[piece.square]) == piece.label
            ):
                return 0
            if errand:
                return costs.ERRAND_WAITING if expectation.is_waiting(piece) else costs.ERRAND_MISPLACED
            return costs.PIECE_MISPLACED if piece.home else costs.STRAY
        if not piece.home or (expectation.is_spent(piece) and not errand):
            return 0
        needs_ok = piece.doubt is Doubt.SWEPT or (errand and errand.unseen)
        if not needs_ok and self._layout.would_hide(piece.kind, piece.home, self._sight):
            return 0
        if errand:
            return costs.ERRAND_WAITING
        return costs.LAST_PIECE_UP if expectation.was_just_moved(piece) else costs.PIECE_MISSING


def _stood_through(moved: Tracked, move: Move, reply: Move) -> bool:
    """Checks whether a move's piece was left alone while the reply was made, and was not just sliding by."""
    has_rested = moved.left_at >= min(reply.mover.left_at, move.at + PASSING_MS)
    return moved.left_at == LONG_AGO or (has_rested and moved.left_at > reply.at - JITTER_MS)


def _was_knocked(mover: Tracked, moved: Tracked) -> bool:
    """Checks whether a piece had come to rest, and has been in the air ever since."""
    return not (moved.square or moved.stops) and mover.stops[-1].ms >= PASSING_MS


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


def differ(explanations: Iterable[Explanation]) -> bool:
    """Checks whether two explanations have different actions at the same place in their sequences."""
    sequences = [(each.move, *each.replies) for each in explanations if each.move]
    actions = {(place, move.proposal.meaning) for moves in sequences for place, move in enumerate(moves)}
    return len(actions) > max(map(len, sequences), default=0)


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
    """Yields the moves that no sensor would see end. With `anywhere`, any square may be dead."""
    decision, last_move = expectation.decision, expectation.last_move

    def is_hidden(spot: str) -> bool:
        return best.layout.would_hide(piece.kind, spot, expectation.sight)

    if decision and expectation.may_move(piece):
        standing = {other.identity for other in best.layout.pieces if other.square}
        for spot, offers in decision.by_lift[piece.recorded].items():
            for offer in offers:
                victim, moved = offer_victim(offer), Change(offer.lift, offer.drop)
                if victim in standing:
                    yield Proposal(decision.seat, offer, False, (moved, Change(victim)))
                elif anywhere or is_hidden(spot):
                    yield Proposal(decision.seat, offer, False, (moved,))
    elif last_move and expectation.was_just_moved(piece) and piece not in best.held:
        for spot in filter(is_hidden, last_move.spots()):
            yield from last_move.proposals_to(spot)
        if anywhere and last_move.made.lift is None:
            yield Proposal(last_move.decision.seat, None, True, (Change(last_move.made.drop, None),))
