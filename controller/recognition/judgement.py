"""Reads the plausible explanations at one instant: what is wrong, what is in doubt, and since when."""

from functools import cached_property

from controller.config.table import TimingSettings
from controller.model.records import Errand
from controller.payloads import Fix
from controller.recognition import questions
from controller.recognition.cues import Cue, as_fix, cues_for
from controller.recognition.expectation import Expectation, Proposal
from controller.recognition.explanations import Explanation
from controller.recognition.layout import LONG_AGO, Doubt, Tracked
from controller.recognition.states import Finding
from controller.recognition.tracker import Tracker
from engine.tabletop import Spot

PATIENCE_MS = 6000
"""A piece that has been in the air this long may be on a dead square, or have a weak magnet."""
_PUTTING_BACK_MS = 4000


class Judgement:
    """Made afresh for each instant. `deadline` collects the next time at which it would differ."""

    def __init__(self, tracker: Tracker, expectation: Expectation, timing: TimingSettings, now: int) -> None:
        self.deadline: int | None = None
        self.best = tracker.best
        self._plausible = tracker.plausible
        self._opened = tracker.opened
        self._expectation = expectation
        self._sight = expectation.sight
        self._timing = timing
        self._now = now

    def has_passed(self, time: int) -> bool:
        if time > self._now and (self.deadline is None or time < self.deadline):
            self.deadline = time
        return time <= self._now

    @cached_property
    def finding(self) -> Finding:
        if any(piece.doubt is Doubt.SWEPT for piece in self.best.loose):
            return Finding.SWEEP
        if self.errands:
            return Finding.ERRANDS
        if self.agreed:
            return Finding.ACTION
        if self.disputed:
            return Finding.DOUBT
        if self.is_disordered:
            return Finding.DISORDER
        return Finding.IN_HAND if self.in_the_air else Finding.ORDER

    @cached_property
    def agreed(self) -> Explanation | None:
        return questions.agreed(self._plausible)

    @cached_property
    def disputed(self) -> tuple[Proposal, ...]:
        return questions.disputed(self._plausible)

    @cached_property
    def in_the_air(self) -> list[Tracked]:
        return questions.in_the_air(self.best, self._expectation)

    @cached_property
    def errands(self) -> tuple[Errand, ...]:
        waiting = {self._expectation.errand_of(p) for p in self.best.loose if not p.vouched_for}
        return tuple(errand for errand in self._expectation.errands if errand in waiting)

    @cached_property
    def is_disordered(self) -> bool:
        """A sensor can be wrong about one spot. Two spots, or a piece on the wrong one, stop play."""
        return all(len(self._troubled_spots(explanation)) > 1 for explanation in self._plausible)

    def is_overdue(self, piece: Tracked) -> bool:
        """A piece on its way from one square to another is not wrong yet."""
        since = piece.moved_at if piece.doubt >= Doubt.POINTED_OUT else max(piece.moved_at, self._opened)
        return piece.doubt >= Doubt.POINTED_OUT or self.has_passed(since + self._timing.complain_ms)

    def is_old_trouble(self, piece: Tracked) -> bool:
        """One bad square that play has already gone on with, such as a stuck sensor."""
        is_one_square = not (piece.home and piece.square) and not self._expectation.errand_of(piece)
        was_shown = Doubt.POINTED_OUT <= piece.doubt < Doubt.SWEPT and piece.moved_at < self._opened
        return piece.vouched_for or (is_one_square and was_shown)

    def is_mistake(self, piece: Tracked) -> bool:
        errand = self._expectation.errand_of(piece)
        if errand is None or piece.doubt is Doubt.SWEPT:
            return True
        return bool(piece.square) and self._sight.spot_of[piece.square or ""] != errand.source

    @cached_property
    def mistakes(self) -> list[Tracked]:
        """Those that have lasted long enough to be pointed out."""
        found = [p for p in self._to_put_right if self.is_mistake(p) and not self._waits_its_turn(p)]
        stalled = [p for p in self.best.held if p.square and self.has_passed(p.moved_at + PATIENCE_MS)]
        return [piece for piece in found if self.is_overdue(piece)] + stalled

    def cues(self, *, at_once: bool) -> list[Cue]:
        """`at_once`: the board is already guiding, so a piece is followed without a pause."""
        pieces = [p for p in self._to_put_right if at_once or p in self.mistakes]
        pieces += [piece for piece in self.mistakes if piece not in pieces]
        cues = cues_for(pieces, self._plausible, self._expectation, self.is_old_trouble) if pieces else []
        asked = {cue.piece[:3] for cue in cues}
        return cues + [Cue(p, None, p.home) for p in self._hidden_owners() if p[:3] not in asked]

    def fixes(self, cues: list[Cue]) -> tuple[Fix, ...]:
        return tuple(dict.fromkeys(as_fix(cue, self.best, self._expectation) for cue in cues))

    def is_unseen(self, cue: Cue) -> bool:
        """Whether no sensor would see this cue being obeyed."""
        piece, layout = cue.piece, self.best.layout
        if cue.target is None or not layout.would_hide(piece.kind, cue.target, self._sight):
            return False
        errand = self._expectation.errand_of(piece)
        return piece.doubt is Doubt.SWEPT or (errand is not None and errand.unseen)

    def suspects(self) -> tuple[Spot, ...]:
        """A piece that was lifted to move and is seen nowhere is on one of the spots that it may go to."""
        spots = []
        for piece in sorted(self.best.loose, key=lambda piece: (not piece.vouched_for, piece.moved_at)):
            errand = self._expectation.errand_of(piece)
            if errand and piece.square and piece.home:
                continue
            spots += [self._sight.spot_of[piece.square]] if piece.square else []
            spots += [piece.home] if piece.home else []
        if self.best.mover and self.best.mover.square and not self.agreed:
            spots.append(self._sight.spot_of[self.best.mover.square])
        for piece in self.best.held:
            landings = questions.unseen_landings(piece, self.best, self._expectation, anywhere=True)
            spots += [piece.home] if piece.home and piece.left_at < self._opened else []
            spots += [proposal.spot for proposal in landings]
        return tuple(spot for spot in dict.fromkeys(spots) if spot not in self._sight.masked_spots)

    def hands_busy_until(self) -> int:
        moving = [p for p in self.best.layout.away(self._sight) if self._expectation.was_just_moved(p)]
        return max((p.moved_at + PATIENCE_MS for p in moving if not p.vouched_for), default=LONG_AGO)

    @cached_property
    def _to_put_right(self) -> list[Tracked]:
        """A piece that may have gone on to a square that hides it is asked about, and not called back."""
        best, expectation = self.best, self._expectation
        may_be_hidden = [
            piece
            for piece in self.in_the_air
            if any(questions.unseen_landings(piece, best, expectation, anywhere=False))
        ]
        return [piece for piece in best.loose if piece not in may_be_hidden]

    def _waits_its_turn(self, piece: Tracked) -> bool:
        """What came after an action that has yet to count is judged in the next player's turn."""
        mover = self.best.mover
        is_later = mover is not None and piece != mover and piece.left_at >= mover.moved_at
        return is_later and bool(piece.square) and piece.doubt is Doubt.NONE and self.agreed is not None

    def _troubled_spots(self, explanation: Explanation) -> set[object]:
        spots: set[object] = set()
        for piece in explanation.loose:
            if piece.vouched_for:
                continue
            spots |= {self._sight.spot_of[piece.square]} if piece.square else set()
            spots |= {piece.home} if piece.home else set()
            is_going_back = piece.home and not piece.square and piece.stops and piece.doubt
            if is_going_back and not self.has_passed(piece.moved_at + PATIENCE_MS):
                spots.add(piece.stops[-1].spot)
        return spots

    def _hidden_owners(self) -> list[Tracked]:
        """A stray may be a piece that the sensors could not see leave, nor will see come back."""
        found = {}
        for explanation in self._plausible:
            for piece in explanation.layout.away(self._sight):
                is_shown = (
                    piece.left_unseen and piece.doubt >= Doubt.POINTED_OUT and piece.left_at >= self._opened
                )
                if is_shown and (piece.square or not self.has_passed(piece.moved_at + _PUTTING_BACK_MS)):
                    found[piece[:3]] = piece
        return list(found.values())
