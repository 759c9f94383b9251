"""Turns readings, the record and the players' answers into a verdict."""

from collections import deque
from collections.abc import Mapping

from controller.config.table import TimingSettings
from controller.payloads import Fix
from controller.recognition.expectation import Cause, Expectation, Proposal
from controller.recognition.explanations import Explanation, agreed, in_the_air
from controller.recognition.following import HANDOVER_MS
from controller.recognition.judgement import Judgement
from controller.recognition.layout import LONG_AGO, Doubt, Tracked
from controller.recognition.moves import Evidence
from controller.recognition.pacing import Landing, Pacing
from controller.recognition.sensing import Reading
from controller.recognition.touches import JITTER_MS
from controller.recognition.tracker import Tracker
from controller.recognition.verdict import (
    AFTER_A_PAUSE,
    STOPS_PLAY,
    TRANSITIONS,
    Conclusion,
    Countdown,
    HandState,
    Verdict,
)
from engine.squares import NAMES, Square

_MOST_GLIMPSES = 64
_READING_MS = 300
"""Nobody reads a question and answers it sooner than this."""
_ENOUGH_REPLIES = 3
"""A move with this many replies counts at once, as hands that quick may never be still."""
_TOGETHER_MS = 400
_SIMULATED_HAND_MS = 1000


class Recogniser:
    """Works out what hands have done. Call `advance` after telling it anything, and at its deadline."""

    def __init__(self, timing: TimingSettings, expectation: Expectation, debounce_ms: int = 0) -> None:
        """Starts with no reading. `debounce_ms` is how long a piece has rested when it is reported."""
        self._debounce_ms = debounce_ms
        self._timing = timing
        self._glimpses: deque[tuple[Square, int]] = deque(maxlen=_MOST_GLIMPSES)
        self._expectation = expectation._replace(glimpses=self._glimpses)
        self._tracker: Tracker | None = None
        self._pacing = Pacing(timing)
        self.verdict = Verdict()
        """What the last `advance` worked out."""
        self._touched_at = self._hurried_at = self._carried_at = self._paused_until = LONG_AGO
        self._touched_in_doubt_at = LONG_AGO
        """When a touch last came while the move was in doubt."""
        self._woken_at: int | None = None
        self._ok_pressed_at: int | None = None
        """When OK was pressed for the present landing."""

    def see(self, reading: Reading | None, now: int, glimpsed_at: Mapping[int, int] | None = None) -> None:
        """Takes a new reading. None begins an outage, after which the pieces are looked at afresh."""
        self._glimpses += ((NAMES[index], at) for index, at in (glimpsed_at or {}).items())
        if reading is None:
            self._tracker = None
        elif self._tracker is None:
            self._tracker = Tracker(reading, self._expectation, now)
        else:
            if self.verdict.state is HandState.ASKING and len(self.verdict.answers) > 1:
                self._tracker.question(e.mover for e in self._tracker.plausible if e.mover)
            self._tracker.see(reading, now)
            self._touched_at = now
            if self.verdict.state not in (HandState.HESITATING, HandState.ASKING):
                return
            self._touched_in_doubt_at = now
            if not self.verdict.likely:
                # It may be any of the pieces in question, so it cannot settle the question by itself.
                self._tracker.mark(lambda p: p.doubted(Doubt.UNSURE) if _has_just_come(p, now) else p, now)

    def expect(self, expectation: Expectation, cause: Cause | None, now: int) -> None:
        """Takes a change of the record. `cause` is None if the position is the same."""
        before, tracker = self._expectation, self._tracker
        if cause:
            self._paused_until = self._carried_at = LONG_AGO
            if tracker and cause.proposal:
                self._note_accepted(tracker, cause.proposal, now)
            self._ok_pressed_at = None
        if not expectation.is_playing:
            self._pacing.forget_players()
        self._expectation = expectation = expectation._replace(
            counting_seats=self._pacing.counting_seats(), glimpses=self._glimpses
        )
        if tracker is None:
            return
        if expectation.sight.masked_spots != before.sight.masked_spots and cause is None:
            self._tracker = Tracker(tracker.reading, expectation, now)
        else:
            tracker.expect(expectation, cause, now)

    def confirm(self, pressed_at: int) -> None:
        """Takes a press of OK, during a countdown or for a piece that may have landed unseen."""
        self._ok_pressed_at = pressed_at

    def deny(self, now: int) -> None:
        """Takes a player's word that what is being counted down, or asked about, is no move."""
        if tracker := self._tracker:
            movers = [e.mover for e in tracker.plausible if e.mover]
            squares = {mover.square for mover in movers}
            lifted = [
                p.identity for p in movers or in_the_air(tracker.best, self._expectation) if not p.square
            ]

            # Back alone must not decide between two moves, so a change of the last one becomes a question.
            countdown = self.verdict.countdown
            doubt = Doubt.UNSURE if countdown and countdown.proposal.amends else Doubt.DENIED

            def denied(piece: Tracked) -> Tracked:
                is_meant = piece.square in squares if piece.square else piece.identity in lifted
                return piece.doubted(doubt) if is_meant else piece

            tracker.drop_unlikely()
            tracker.mark(denied, now)

    def vouch(self, now: int) -> None:
        """Takes a player's word that what the lights ask for first is done."""
        if (tracker := self._tracker) is None:
            self._carried_at = now
            return
        judgement = Judgement(tracker, self._timing, now)
        cues = judgement.cues(at_once=True)
        if cues and judgement.is_unseen(cues[0]):
            asked, target = cues[0].piece.identity, cues[0].target or ""
            tracker.mark(lambda piece: piece.at_rest(target) if piece.identity == asked else piece, now)
        else:
            tracker.believe_record(now)

    def note_all_carried(self, now: int) -> None:
        """Notes that a simulated hand has placed every piece, which is believed once the sensors agree."""
        self._carried_at = now

    def note_woken(self, now: int) -> None:
        """Notes that this touch has woken the board. Its piece plays nothing, until it has been put back."""
        self._woken_at = now

    def hurry(self, now: int) -> None:
        """Shows what is wrong without the usual pause, because someone has tried to play on."""
        self._hurried_at = now

    def advance(self, now: int) -> None:
        """Works out the verdict for this time, from all that it has been told."""
        tracker, expectation = self._tracker, self._expectation
        if tracker is None:
            self.verdict = self._verdict_without_sensors()
        elif not expectation.is_playing:
            self.verdict = Verdict(HandState.RESTING, touched_at=self._touched_at)
        else:
            if now - self._carried_at <= _SIMULATED_HAND_MS and tracker.is_as_recorded():
                self._carried_at = LONG_AGO
                tracker.believe_record(now)
            if self._woken_at is not None:
                self._deny_waking_piece(tracker, self._woken_at, now)
            self.verdict = self._verdict_from(tracker, self._point_out_mistakes(tracker, now), now)

    def standing(self) -> list[Tracked]:
        """Returns the pieces on the board, in the likeliest layout."""
        return [piece for piece in self._tracker.best.layout.pieces if piece.square] if self._tracker else []

    def _verdict_without_sensors(self) -> Verdict:
        """Returns the verdict for an outage, in which a player must press OK to finish the errands."""
        sight = self._expectation.sight
        errands = tuple(self._expectation.errands) if self._carried_at == LONG_AGO else ()
        fixes = tuple(Fix(e.kind, e.label, sight.squares(e.source), sight.squares(e.target)) for e in errands)
        state = TRANSITIONS[self.verdict.state, Conclusion.NO_READING]
        return Verdict(state, fixes=fixes, errands=errands, needs_ok=bool(errands), takes_ok=bool(errands))

    def _deny_waking_piece(self, tracker: Tracker, woken_at: int, now: int) -> None:
        squares = {
            mover.square
            for mover in (explanation.mover for explanation in tracker.plausible)
            if mover and abs(mover.left_at - woken_at) <= _TOGETHER_MS
        }
        if squares - {None}:
            tracker.drop_unlikely()
            tracker.mark(lambda p: p.doubted(Doubt.DENIED) if p.square and p.square in squares else p, now)

    def _point_out_mistakes(self, tracker: Tracker, now: int) -> Judgement:
        """Marks the pieces that the lights now show as wrong, and returns the judgement after that.

        Such a piece never again counts by itself where it stands.
        """
        judgement = Judgement(tracker, self._timing, now)
        candidates = {e.mover.square for e in tracker.plausible if e.mover}
        fresh = [p for p in judgement.mistakes if p.doubt < Doubt.POINTED_OUT and p.square not in candidates]
        if not fresh:
            return judgement
        squares, missing = {p.square for p in fresh}, {p.identity for p in fresh if not p.square}
        jolts = [piece.left_at for piece in fresh if piece.square and piece.home and not piece.left_unseen]

        def marked(piece: Tracked) -> Tracked:
            if not piece.square:
                return piece.doubted(Doubt.POINTED_OUT) if piece.identity in missing else piece
            was_jolted_too = piece.home and any(abs(piece.left_at - at) <= _TOGETHER_MS for at in jolts)
            if piece.square in squares or was_jolted_too:
                return piece.doubted(Doubt.UNSURE if piece.square in candidates else Doubt.POINTED_OUT)
            # It may answer a move that is about to be put back.
            is_later = self._expectation.may_reply(piece) and any(piece.left_at > at for at in jolts)
            return piece.doubted(Doubt.UNSURE) if is_later else piece

        tracker.question(piece for piece in fresh if not piece.square)
        tracker.mark(marked, now)
        return Judgement(tracker, self._timing, now)

    def _verdict_from(self, tracker: Tracker, judgement: Judgement, now: int) -> Verdict:
        state = TRANSITIONS[self.verdict.state, judgement.conclusion]
        answers, likely, asks_at = judgement.question(self._touched_at)
        is_hurried = self._hurried_at >= self._touched_at and self._hurried_at >= tracker.opened
        if state is HandState.DISTURBED:
            is_due = is_hurried or bool(judgement.mistakes)
        else:
            is_due = bool(answers) and judgement.has_passed(asks_at)
        if is_due:
            state = AFTER_A_PAUSE.get(state, state)

        move = judgement.agreed if state is HandState.COUNTING else None
        countdown = self._countdown(tracker, move) if move else None
        is_in_hand = judgement.conclusion is Conclusion.IN_HAND
        if likely and is_in_hand and (self._ok_pressed_at or LONG_AGO) >= self._touched_at:
            # The piece may still be in the hand, so OK alone does not record a square that it is not on.
            countdown = Countdown(likely, self._touched_at, self._touched_at + self._timing.countdown_ms)
        if countdown:
            judgement.has_passed(countdown.due)

        is_same = answers == self.verdict.answers and state is self.verdict.state
        cues = judgement.cues(at_once=state in STOPS_PLAY or is_hurried)
        needs_ok = takes_ok = False
        if cues and state in STOPS_PLAY:
            needs_ok, takes_ok = judgement.ok_for(cues[0], self._touched_at)
        busy_until = max(judgement.hands_busy_until(), self._paused_until)
        judgement.has_passed(busy_until)
        return Verdict(
            state=state,
            countdown=countdown,
            lifted=frozenset(piece.recorded for piece in judgement.best.held if piece.recorded),
            begun_offers=judgement.best.begun,
            answers=answers,
            likely=likely,
            answerable_from=self.verdict.answerable_from if is_same else now + _READING_MS,
            fixes=judgement.fixes(cues),
            has_mistakes=any(not judgement.is_old_trouble(piece) for piece in judgement.mistakes),
            errands=judgement.errands,
            is_disordered=judgement.is_disordered or state is HandState.SCATTERED,
            needs_ok=needs_ok,
            takes_ok=takes_ok,
            hands_busy_until=busy_until,
            suspects=judgement.suspects() if cues or state is HandState.ASKING or judgement.best.held else (),
            touched_at=self._touched_at,
            deadline=judgement.deadline,
        )

    def _countdown(self, tracker: Tracker, explanation: Explanation) -> Countdown:
        expectation, pacing = self._expectation, self._pacing
        move = pacing.landing(explanation, expectation)
        rested_at = self._rested_at(tracker, move) - self._debounce_ms
        others = [
            p for p in explanation.misplaced if p != move.mover and not expectation.is_replying(p, move.mover)
        ]
        is_alone = all(
            (piece.left_at < tracker.opened or piece.vouched_for) if piece.home else piece.doubt
            for piece in others
        )
        wait = pacing.wait_ms(move, expectation.decision, is_alone=is_alone)
        if self._ok_pressed_at is not None and self._ok_pressed_at >= move.mover.moved_at - _READING_MS:
            wait = min(wait, pacing.wait_after_ok_ms(move, expectation, self._ok_pressed_at - rested_at))
            return Countdown(move.proposal, rested_at, rested_at + wait)
        # A piece that came during the last countdown has rested already, but is shown for a moment too.
        shown_until = tracker.opened + min(wait, self._timing.complain_ms)
        due = max(rested_at + wait, shown_until)
        if self._touched_in_doubt_at > tracker.opened:
            # What settled the doubt may be part of a move that goes on.
            due = max(due, self._touched_in_doubt_at + self._timing.countdown_ms)
        # Until the board is still, a piece may only be passing, or be taken for another.
        still_at = self._touched_at + self._timing.quick_ms
        is_contested = tracker.is_contested
        if len(explanation.replies) >= _ENOUGH_REPLIES or (explanation.is_confirmed and not is_contested):
            # A lift that came just before the reply's may have yet to show.
            due = max(self._touched_at, explanation.replies[0].mover.left_at + JITTER_MS)
        elif explanation.replies:
            stands = explanation.move and explanation.move.evidence is Evidence.STANDS
            due = min(due, still_at) if stands and not is_contested else still_at
        elif is_contested:
            due = max(due, still_at)
        if explanation.replies and move.proposal.amends:
            # Its piece may only have been knocked, and be rolling by.
            due = max(due, rested_at + HANDOVER_MS)
        return Countdown(move.proposal, rested_at, due)

    def _rested_at(self, tracker: Tracker, move: Landing) -> int:
        sight, offer = self._expectation.sight, move.proposal.offer
        others = [piece.spot for change in (offer.also if offer else ()) for piece in change if piece]
        squares = [move.mover.square or "", *(square for spot in others for square in sight.squares(spot))]
        return max(move.mover.moved_at, *(tracker.touched_at.get(square, LONG_AGO) for square in squares))

    def _note_accepted(self, tracker: Tracker, proposal: Proposal, now: int) -> None:
        if explanation := agreed(tracker.plausible):
            move = self._pacing.landing(explanation, self._expectation)
            if self._ok_pressed_at is not None:
                self._paused_until = move.mover.moved_at + self._pacing.pause_ms(move)
            self._pacing.learn(move)
            return
        if answered := [e for e in tracker.plausible if e.proposal == proposal and not e.is_unsure]:
            self._pacing.learn(self._pacing.landing(answered[0], self._expectation))
        tracker.believe(proposal, now)
        lost = proposal.done[0].lift
        decision, offer = self._expectation.decision, None if proposal.amends else proposal.offer
        # In a turn of several actions, it may have been taken up again for the next.
        goes_on = decision and offer and (after := decision.after(offer)) and offer.drop in after.by_lift
        if lost and not goes_on and not any(e.proposal for e in tracker.plausible):
            # The player says where it is, so its absence is the sensor's fault.
            tracker.mark(lambda p: p._replace(vouched_for=True) if p.identity == lost else p, now)


def _has_just_come(piece: Tracked, now: int) -> bool:
    return piece.home is None and piece.square is not None and piece.moved_at == now
