"""Ties the sensors and the recogniser to the table: what they should expect, and what they find."""

from collections.abc import Callable, Sequence
from functools import partial

from controller.config import Config
from controller.model.light_pieces import RealPieces
from controller.model.position import PastAction, Position
from controller.model.records import TableRecord
from controller.model.refusal import RefusalError
from controller.recognition import Cause, Decision, Expectation, LastMove, Recogniser, Sight, Tracked, Verdict
from controller.recognition.sensing import Calibration, Reading, Sensors
from controller.table import changes
from controller.table.commands import Command, Confirm, Remark, SaveErrands
from controller.table.journal import Saved
from controller.table.situation import Situation, board_may_decide
from engine import LumiboardError, game_type
from engine.tabletop import Offer


class Pieces:
    """Owns the sensors and the recogniser. They only propose: the loop decides."""

    def __init__(self, config: Config, calibration: Calibration) -> None:
        self.sensors = Sensors(config.sensors.kind, config.sensing, calibration)
        self.outage: str | None = None
        self._config = config
        self.reading: Reading | None = None

    def start(self, record: TableRecord, position: Position | None, sight: Sight) -> None:
        """Looks at the board afresh, for a match that has just been taken up or dropped."""
        expectation = _expectation(record, position, None, sight)
        self._recogniser = Recogniser(self._config.timing, expectation, self._config.sensing.debounce_ms)
        self.sensors.reset()

    @property
    def verdict(self) -> Verdict:
        return self._recogniser.verdict

    def standing(self) -> Sequence[Tracked]:
        return self._recogniser.standing()

    def see(self, now: int) -> tuple[Reading | None, Reading | None]:
        """Passes on the sensors' new reading. Returns the one before it, and the new one."""
        before, self.reading, self.outage = self.reading, self.sensors.reading, None
        self._recogniser.see(self.reading, now, self.sensors.take_glimpses())
        return before, self.reading

    def lose_sensors(self, why: str, now: int) -> None:
        self.sensors.reset()
        self.reading, self.outage = None, why
        self._recogniser.see(None, now)

    def tell(self, remark: Confirm | Remark, now: int) -> None:
        match remark:
            case Confirm(pressed_at):
                self._recogniser.confirm(pressed_at)
            case Remark.DENY:
                self._recogniser.deny(now)
            case Remark.VOUCH:
                self._recogniser.vouch(now)
            case Remark.HURRY:
                self._recogniser.hurry(now)
            case Remark.WOKEN:
                self._recogniser.note_woken(now)
            case Remark.ALL_CARRIED:
                self._recogniser.note_all_carried(now)

    def expect(self, situation: Situation, saved: Saved | None = None) -> None:
        """Tells the recogniser what the record now has on the board, and what hands may do to it."""
        cause = None
        if saved and saved.has_changed_board:
            cause = Cause("table" if saved.update.sets_up else saved.update.by, saved.update.proposal)
        expectation = _expectation(situation.record, situation.position, situation.hand_move, situation.sight)
        self._recogniser.expect(expectation, cause, situation.now)
        self._recogniser.advance(situation.now)

    def advance(self, situation: Situation) -> list[Command]:
        """Takes a new verdict. Returns what brings the `ready` flag and the record's errands into line."""
        self._recogniser.advance(situation.now)
        situation, errands = situation._replace(verdict=self.verdict), self.verdict.errands
        if situation.failure:
            return []
        if situation.is_ready != situation.was_ready:
            return [changes.set_fields(situation, errands=errands)]
        return [SaveErrands(errands)] if errands != situation.record.errands else []


def count_move(situation: Situation) -> list[Command]:
    """Records the move whose countdown has ended."""
    countdown = situation.verdict.countdown
    if countdown is None or situation.now < countdown.due or situation.failure:
        return []
    try:
        return [changes.accept(situation, countdown.proposal)]
    except RefusalError:
        # An offer may be listed though a secret makes it illegal. The piece must then go back.
        return [Remark.DENY]


def _expectation(
    record: TableRecord, position: Position | None, hand_move: PastAction | None, sight: Sight
) -> Expectation:
    if position is None or position.is_over:
        return Expectation(sight)
    real = RealPieces(record, position)
    decision = _decision(record, position, lambda: real.offers)
    return Expectation(
        sight,
        is_playing=True,
        pieces=real.pieces,
        errands=record.errands,
        spent=position.spent_pieces,
        reserves=real.reserves,
        seats=record.seats.keys(),
        decision=decision if board_may_decide(record, position) else None,
        last_move=_last_move(record, position, hand_move) if hand_move else None,
    )


def _last_move(record: TableRecord, position: Position, hand_move: PastAction) -> LastMove | None:
    before, action = hand_move
    by_hand = RealPieces(record, before).offers
    made = next((offer for offer in by_hand if offer.action == action), None)
    if not (made and made.drop and board_may_decide(record, before)) or made.drop in position.spent_pieces:
        return None
    # In a new round, whoever touches a piece of no seat is not going on with the last round's move.
    is_amendable = made.drop.label == before.seat or position.public.round == before.public.round
    # No hand puts the piece where a bot's reply has since put another.
    taken = {piece.spot for piece in position.pieces if piece != made.drop and piece not in before.pieces}

    def offers() -> list[Offer]:
        return [offer for offer in by_hand if not (offer.drop and offer.drop.spot in taken)]

    return LastMove(made, _decision(record, before, offers)) if is_amendable else None


def _decision(record: TableRecord, position: Position, offers: Callable[[], Sequence[Offer]]) -> Decision:
    following = partial(_decision_after, record, position)
    return Decision(position.public.turn, offers, following, has_secrets=game_type(record.game).has_secrets)


def _decision_after(record: TableRecord, position: Position, offer: Offer) -> Decision | None:
    """Returns the next person's decision, if no roll, draw or reveal comes first."""
    try:
        after = position.after_reversible(offer.action)
    except LumiboardError:
        return None
    if after is None or not board_may_decide(record, after):
        return None
    return _decision(record, after, lambda: RealPieces(record, after).offers)
