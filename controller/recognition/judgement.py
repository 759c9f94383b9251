"""Reads the plausible explanations at one instant: what is wrong, since when, and how to put it right."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from controller.config.table import TimingSettings
from controller.model.records import Errand
from controller.payloads import Fix
from controller.recognition.expectation import Proposal
from controller.recognition.explanations import Explanation, agreed, disputed, in_the_air, unseen_landings
from controller.recognition.following import own_square
from controller.recognition.layout import LONG_AGO, Doubt, Tracked
from controller.recognition.tracker import Tracker
from controller.recognition.verdict import Conclusion
from engine.squares import Square
from engine.tabletop import Spot

PATIENCE_MS = 6000
"""A piece that has been in the air this long may be on a dead square, or have a weak magnet."""
_PUTTING_BACK_MS = 4000
_TRIED_MS = 900
"""After this, OK may say that the piece which was asked for is there, though no sensor shows it."""
_LOST_MS = 3100
"""A piece that has been lifted and is seen nowhere for this long has probably landed out of sight."""


class Cue(NamedTuple):
    """One step that a person must take: lift a piece from `square`, put it on `target`, or both."""

    piece: Tracked
    square: Square | None
    target: Spot | None
    is_named: bool = True


class Judgement:
    """Answers questions about one instant, and collects in `deadline` when an answer would next differ."""

    def __init__(self, tracker: Tracker, timing: TimingSettings, now: int) -> None:
        self.deadline: int | None = None
        self.best = tracker.best
        self._plausible = tracker.plausible
        self._opened = tracker.opened
        self._tracker = tracker
        self._expectation = expectation = tracker.expectation
        self._sight = expectation.sight
        self._timing = timing
        self._now = now
        self.agreed = agreed(tracker.plausible)
        self.disputed = disputed(tracker.plausible)
        self.in_the_air = in_the_air(self.best, expectation)
        self.errands = self._errands_left()
        self.is_disordered = all(len(self._troubled_spots(each)) > 1 for each in tracker.plausible)
        """Two spots are in trouble, or a piece is on the wrong one. One spot may be a bad sensor."""
        self._to_put_right = [
            p for p in self.best.misplaced if not (self._may_be_hidden(p) or self._may_belong(p))
        ]
        self.mistakes = self._mistakes()
        """The pieces that have been wrong for long enough to be pointed out."""
        self.conclusion = self._conclusion()

    def has_passed(self, time: int) -> bool:
        """Checks whether this time has come. If it has not, it may become the deadline."""
        if time > self._now and (self.deadline is None or time < self.deadline):
            self.deadline = time
        return time <= self._now

    def _errands_left(self) -> tuple[Errand, ...]:
        """Returns the errands still to do. One that has passed to an equal piece starts where that stands."""
        expectation, pieces = self._expectation, [p for p in self.best.misplaced if not p.vouched_for]
        owed = {expectation.errand_of(piece): piece for piece in pieces}
        return tuple(
            replace(errand, source=self._sight.spot_at(piece.square))
            if piece.square and expectation.errands.count(errand) == 1 and expectation.is_waiting(piece)
            else errand
            for errand in expectation.errands
            if (piece := owed.get(errand))
        )

    def _conclusion(self) -> Conclusion:
        if any(piece.doubt is Doubt.SWEPT for piece in self.best.misplaced):
            return Conclusion.SWEEP
        mover = self.agreed.mover if self.agreed else None
        if self.errands and not (mover and self._expectation.may_play_during_errands(mover)):
            return Conclusion.ERRANDS
        if self.agreed:
            return Conclusion.ACTION
        if self.disputed:
            return Conclusion.DOUBT
        if self.is_disordered:
            return Conclusion.DISORDER
        return Conclusion.IN_HAND if self.in_the_air else Conclusion.ORDER

    def _is_overdue(self, piece: Tracked) -> bool:
        """Checks whether a piece has been out of place for too long to be merely on its way."""
        since = max(piece.moved_at, self._opened)
        return piece.doubt >= Doubt.POINTED_OUT or self.has_passed(since + self._timing.complain_ms)

    def is_old_trouble(self, piece: Tracked) -> bool:
        """Checks for one bad square that play has already gone on with, such as a stuck sensor."""
        is_one_square = not (piece.home and piece.square) and not self._expectation.errand_of(piece)
        was_shown = Doubt.POINTED_OUT <= piece.doubt < Doubt.SWEPT and piece.moved_at < self._opened
        return piece.vouched_for or (is_one_square and was_shown)

    def _is_mistake(self, piece: Tracked) -> bool:
        errand = self._expectation.errand_of(piece)
        if errand is None or piece.doubt is Doubt.SWEPT:
            return True
        return bool(piece.square) and not self._expectation.is_waiting(piece)

    def _mistakes(self) -> list[Tracked]:
        found = [p for p in self._to_put_right if self._is_mistake(p) and not self._waits_its_turn(p)]
        routes = {spot for offer in self.best.begun for spot in offer.route}
        resting = [p for p in self.best.held if p.square and self._sight.spot_of[p.square] not in routes]
        # A victim that has been to other spots may not have been captured, but have moved.
        gone = [p for p in self.best.held if p.stops and not (p.square or self._expectation.may_move(p))]
        stalled = [p for p in resting + gone if self.has_passed(p.moved_at + PATIENCE_MS)]
        return [piece for piece in found if self._is_overdue(piece)] + stalled

    def cues(self, *, at_once: bool) -> list[Cue]:
        """Returns what to ask of the players. With `at_once`, it does not wait for a piece to be overdue."""
        pieces = [p for p in self._to_put_right if at_once or p in self.mistakes]
        pieces += [piece for piece in self.mistakes if piece not in pieces]
        cues = self._cues_for(pieces) if pieces else []
        asked = {cue.piece.identity for cue in cues}
        return cues + [Cue(p, None, p.home) for p in self._hidden_owners() if p.identity not in asked]

    def fixes(self, cues: list[Cue]) -> tuple[Fix, ...]:
        return tuple(dict.fromkeys(map(self._as_fix, cues)))

    def question(self, touched_at: int) -> tuple[tuple[Proposal, ...], Proposal | None, int]:
        """Returns the answers, the one that OK alone gives, and when to ask."""
        timing, since = self._timing, max(touched_at, self._opened)
        if self.conclusion is Conclusion.DOUBT:
            likely = self._likeliest()
            is_a_choice = likely is not None and len(self.disputed) > 1
            # Once play has gone on, hands may never be still.
            if len(self.best.replies) > (0 if is_a_choice else 1):
                return self.disputed, likely, since
            if is_a_choice and self.best.mover and self.best.mover.square:
                since = max(self.best.mover.moved_at, self._opened)
            return self.disputed, likely, since + (timing.quick_ms if likely else timing.complain_ms)
        if self.conclusion is not Conclusion.IN_HAND:
            return (), None, since
        answers: list[Proposal] = []
        on_dead_squares: list[Proposal] = []
        asks_at = since
        for piece in self.in_the_air:
            since = max(piece.moved_at, self._opened)
            hidden = list(unseen_landings(piece, self.best, self._expectation, anywhere=False))
            asks_at = since + (_LOST_MS if hidden else PATIENCE_MS)
            answers += hidden
            if self.has_passed(since + PATIENCE_MS):
                anywhere = unseen_landings(piece, self.best, self._expectation, anywhere=True)
                on_dead_squares += [answer for answer in anywhere if answer not in hidden]
        is_plain = len(answers) == 1 and not answers[0].amends
        likely = answers[0] if is_plain else None
        return (*sorted(answers, key=_has_price), *sorted(on_dead_squares, key=_has_price)), likely, asks_at

    def _likeliest(self) -> Proposal | None:
        """Returns the answer that OK alone gives, if only one piece's name is in question.

        Examples are a block's height, and what a pawn is promoted to.
        """
        answers, movers = self.disputed, [explanation.mover for explanation in self._plausible]
        is_one_piece = len({answer.spot for answer in answers}) == 1 and not any(a.amends for a in answers)
        is_plain = all(mover and mover.doubt <= Doubt.UNSURE and not mover.left_unseen for mover in movers)
        has_routes = any(answer.offer and answer.offer.route for answer in answers)
        return answers[0] if is_one_piece and is_plain and not has_routes else None

    def ok_for(self, first: Cue, touched_at: int) -> tuple[bool, bool]:
        """Returns whether the board asks for OK, and whether it would take one."""
        since = max(touched_at, self._opened)
        is_on_view = first.square is not None and first.piece not in self.best.layout.hidden(self._sight)
        if self.is_unseen(first):
            return True, not is_on_view or self.has_passed(since + PATIENCE_MS)
        if not self.has_passed(since + _TRIED_MS):
            return False, False
        old = [piece for piece in self.best.misplaced if self.is_old_trouble(piece)]
        spots = [piece.home or self._sight.spot_at(piece.square) for piece in old]
        if not self._tracker.is_as_recorded(but_for=1, ignoring=spots):
            return False, False
        was_lifted = not is_on_view and first.piece.lifted_from is not None
        is_late = self.has_passed(since + (_LOST_MS if was_lifted else PATIENCE_MS))
        return is_late and not is_on_view, is_late or not is_on_view or self._tracker.is_as_recorded()

    def is_unseen(self, cue: Cue) -> bool:
        """Checks whether no sensor would see this cue being obeyed."""
        piece, layout = cue.piece, self.best.layout
        if cue.target is None or not layout.would_hide(piece.kind, cue.target, self._sight):
            return False
        errand = self._expectation.errand_of(piece)
        return piece.doubt is Doubt.SWEPT or (errand is not None and errand.unseen)

    def suspects(self) -> tuple[Spot, ...]:
        """Returns the spots whose sensors may be at fault, the likeliest first.

        A piece that was lifted to move and is seen nowhere is on one of the spots that it may go to.
        """
        spots = []
        for piece in sorted(self.best.misplaced, key=lambda piece: (not piece.vouched_for, piece.moved_at)):
            errand = self._expectation.errand_of(piece)
            if errand and piece.square and piece.home:
                continue
            spots += [self._sight.spot_at(piece.square), piece.home]
        if self.best.mover and not self.agreed:
            spots.append(self._sight.spot_at(self.best.mover.square))
        for piece in self.best.held:
            landings = unseen_landings(piece, self.best, self._expectation, anywhere=True)
            spots += [piece.home] if piece.left_at < self._opened else []
            spots += [proposal.spot for proposal in landings]
        return tuple(spot for spot in dict.fromkeys(spots) if spot and spot not in self._sight.masked_spots)

    def hands_busy_until(self) -> int:
        moving = filter(self._expectation.was_just_moved, self.best.layout.away(self._sight))
        return max((p.moved_at + PATIENCE_MS for p in moving if not p.vouched_for), default=LONG_AGO)

    def _may_be_hidden(self, piece: Tracked) -> bool:
        """Checks whether a piece that seems to be in the air may be on a square that hides it."""
        landings = unseen_landings(piece, self.best, self._expectation, anywhere=False)
        return piece in self.in_the_air and any(landings)

    def _may_belong(self, piece: Tracked) -> bool:
        """Checks whether the answer to a question could show that a piece is at home, or has made a move."""
        if not (self.disputed and piece.square) or piece.doubt >= Doubt.POINTED_OUT:
            return False
        place = piece.square, self._sight.spot_of[piece.square]
        if any((p.square, p.home) == place for e in self._plausible for p in e.layout.pieces):
            return True
        return any(e.mover and piece.home and e.mover.identity == piece.identity for e in self._plausible)

    def _waits_its_turn(self, piece: Tracked) -> bool:
        """Checks whether it came after an action that has yet to count, and so belongs to the next turn."""
        mover = self.best.mover
        is_later = mover is not None and piece != mover and piece.left_at >= mover.moved_at
        return is_later and bool(piece.square) and piece.doubt is Doubt.NONE and self.agreed is not None

    def _troubled_spots(self, explanation: Explanation) -> set[object]:
        spots: set[object] = set()
        for piece in explanation.misplaced:
            if piece.vouched_for:
                continue
            spots |= {self._sight.spot_at(piece.square), piece.home} - {None}
            is_going_back = piece.home and not piece.square and piece.stops and piece.doubt
            if is_going_back and not self.has_passed(piece.moved_at + PATIENCE_MS):
                spots.add(piece.stops[-1].spot)
        return spots

    def _hidden_owners(self) -> list[Tracked]:
        """Returns the hidden pieces that a stray may be, which no sensor sees leave or come back."""
        found = {}
        for explanation in self._plausible:
            for piece in explanation.layout.away(self._sight):
                is_shown = (
                    piece.left_unseen and piece.doubt >= Doubt.POINTED_OUT and piece.left_at >= self._opened
                )
                if is_shown and (piece.square or not self.has_passed(piece.moved_at + _PUTTING_BACK_MS)):
                    found[piece.identity] = piece
        return list(found.values())

    def _cues_for(self, pieces: Sequence[Tracked]) -> list[Cue]:
        """Returns the steps that put these pieces right, in an order that always ends.

        A piece is named only if every plausible explanation has it there. Otherwise its square is cleared.
        """
        spot_at, cues = self._sight.spot_at, []
        for piece in pieces:
            square, spot = piece.square, spot_at(piece.square)
            if square is None:
                cues.append(Cue(piece, None, piece.home))
                continue
            is_certain = piece.label is not None and all(
                any(p.identity == piece.identity and spot_at(p.square) == spot for p in e.layout.pieces)
                for e in self._plausible
            )
            if is_certain:
                cues.append(Cue(piece, square, piece.home))
                continue
            may_be_a_move = piece.doubt <= Doubt.UNSURE and any(
                e.mover and e.mover.square == square for e in self._plausible
            )
            if not may_be_a_move:
                cues.append(Cue(piece, square, None, is_named=False))
            if piece.home:
                cues.append(Cue(piece, None, piece.home))
        return self._in_order(cues)

    def _in_order(self, cues: list[Cue]) -> list[Cue]:
        """Puts strays first, and sends no piece where another has yet to leave or a block has yet to come."""

        def rank(cue: Cue) -> tuple[bool, ...]:
            is_old, is_pawn = self.is_old_trouble(cue.piece), cue.piece.kind == "pawn"
            return is_old, bool(cue.target), cue.is_named, is_pawn if cue.target else not is_pawn

        def must_wait(cue: Cue, other: Cue) -> bool:
            kind, other_kind = cue.piece.kind, other.piece.kind
            is_under = cue.square and other.square == cue.square and kind == "block" != other_kind
            is_in_the_way = other.square and self._sight.spot_of[other.square] == cue.target
            goes_beneath = cue.target and other.target == cue.target and other_kind == "block" != kind
            return other is not cue and bool(is_under or is_in_the_way or goes_beneath)

        waiting, ordered = sorted(cues, key=rank), []
        while waiting:
            free = (cue for cue in waiting if not any(must_wait(cue, other) for other in waiting))
            if cue := next(free, None):
                waiting.remove(cue)
            else:
                # Each stands where another belongs, so one must wait in the hand.
                standing = max(
                    (cue for cue in waiting if cue.square), key=lambda cue: cue.piece.kind == "pawn"
                )
                waiting.remove(standing)
                waiting += [standing._replace(square=None)] if standing.target else []
                cue = standing._replace(target=None)
            ordered.append(cue)
        return ordered

    def _as_fix(self, cue: Cue) -> Fix:
        sight, expectation, piece = self._sight, self._expectation, cue.piece
        source = sight.squares(sight.spot_of[cue.square]) if cue.square else ()
        is_shared = any(p.square in source and p.square != cue.square for p in self.best.layout.pieces)
        # A stray's name is only an inference, so its own square must tell it from the others on a tile.
        if cue.square and is_shared and not (cue.is_named and expectation.errand_of(piece)):
            source = (cue.square,)
        if not cue.is_named:
            return Fix(None, None, source, ())
        square = own_square(piece, self.best.layout, expectation)
        return Fix(piece.kind, piece.label, source, (square,) if square else sight.squares(cue.target))


def _has_price(answer: Proposal) -> bool:
    return bool(answer.offer and answer.offer.price)
