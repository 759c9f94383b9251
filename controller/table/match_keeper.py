"""The one path by which the table changes: write the record, then look at the board, then publish."""

from contextlib import suppress
from typing import TYPE_CHECKING

from controller.payloads import Message
from controller.recognition import LONG_AGO, Cause, Expectation, Recogniser, Verdict
from controller.table import updates
from controller.table.claims import Claims
from controller.table.effects import Carry, Outbox, RefusalError
from controller.table.expecting import expectation_of
from controller.table.journal import Journal
from controller.table.publisher import Publisher
from controller.table.situation import Situation
from controller.table.updates import Resume, Start, Update
from controller.table.votes import Votes

if TYPE_CHECKING:
    from controller.config import Config


class MatchKeeper:
    """Carries out the table's steps, and hands the result of each part to the next."""

    def __init__(
        self,
        config: "Config",
        journal: Journal,
        publisher: Publisher,
        outbox: Outbox,
        claims: Claims,
        votes: Votes,
    ) -> None:
        self.now = 0
        self.outage: str | None = None
        """Why the sensors do not answer."""
        self.is_back_down = False
        self.verdict = Verdict()
        self.changed_at = LONG_AGO
        self._config = config
        self._journal, self._publisher, self._outbox = journal, publisher, outbox
        self._claims, self._votes = claims, votes
        self._acted_at = self._moved_at = LONG_AGO

    @property
    def situation(self) -> Situation:
        journal = self._journal
        return Situation(
            now=self.now,
            record=journal.record,
            position=journal.position,
            sight=journal.sight,
            verdict=self.verdict,
            hand_move=journal.hand_move,
            outage=self.outage,
            failure=journal.failure,
            acted_at=self._acted_at,
            moved_at=self._moved_at,
            is_back_down=self.is_back_down,
            shelved=journal.shelved,
            has_sensors=self._config.sensors.kind != "none",
            has_buttons=self._config.buttons.fitted,
            choices_seq=journal.choices_seq,
        )

    def start_watching(self) -> None:
        """A new log and a new recogniser, for the match that the journal has just taken up or left."""
        self._publisher.start_log(self._journal.record, self.situation.match)
        self.recogniser = Recogniser(
            self._config.timing, self._expectation(), self._config.sensing.debounce_ms
        )
        self.verdict = Verdict()

    def commit(self, step: Update | Start | Resume, response: Message | None = None) -> None:
        """`response` answers the request that asked for it. Raises `RefusalError`, with nothing changed."""
        journal, recogniser, now = self._journal, self.recogniser, self.now
        update = step if isinstance(step, Update) else journal.starting(step)
        saved = journal.commit(update, recogniser.standing() if update.sets_up else (), now)

        position = journal.position
        cause = None if position is saved.old_position else Cause(update.by, update.proposal)
        recogniser.expect(self._expectation(), cause, now)
        recogniser.advance(now)
        self.verdict, self.changed_at = recogniser.verdict, now
        is_at_the_board = update.by in ("hand", "buttons")
        if is_at_the_board or journal.record.match != saved.old_record.match:
            self._acted_at = now
        if update.by == "hand":
            self._moved_at = now

        situation = self.situation
        self._claims.follow(situation)
        self._votes.follow(situation, saved, update.by)
        self._outbox.add(self._publisher.change(situation, journal.game, saved, response))
        if position and saved.has_new_errands and (self.verdict.errands or not is_at_the_board):
            self._outbox.add([Carry(position.pieces, journal.sight.spots)])

    def look(self) -> None:
        """Takes the recogniser's verdict, and brings the record's errands and the `ready` flag up to date."""
        journal = self._journal
        self.recogniser.advance(self.now)
        self.verdict = verdict = self.recogniser.verdict
        if journal.failure:
            return
        with suppress(RefusalError):
            if self.situation.is_ready != self._publisher.is_ready:
                self.commit(updates.set_fields(self.situation, errands=verdict.errands))
            elif verdict.errands != journal.record.errands:
                journal.note_errands(verdict.errands, self.now)
                self.recogniser.expect(self._expectation(), None, self.now)
                self.recogniser.advance(self.now)
                self.verdict = self.recogniser.verdict

    def count_moves(self) -> None:
        """Records each move whose countdown has ended. Raises `RefusalError` if the disk fails."""
        while (
            (countdown := self.verdict.countdown) and self.now >= countdown.due and not self._journal.failure
        ):
            try:
                self.commit(updates.accept(self.situation, countdown.proposal))
            except RefusalError as refusal:
                if refusal.code == "storage":
                    raise
                # An offer may be listed though a secret makes it illegal. The piece must then go back.
                self.recogniser.deny(self.now)
            self.look()

    def _expectation(self) -> Expectation:
        journal = self._journal
        return expectation_of(journal.record, journal.position, journal.hand_move, journal.sight)
