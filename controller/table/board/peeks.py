"""A peek at a seat's secrets. It belongs to the seat that the board was addressing when Next went down."""

from controller.model.position import Position
from controller.model.refusal import RefusalError
from controller.recognition import LONG_AGO
from controller.table import changes
from controller.table.commands import Command
from controller.table.situation import Situation
from engine import CHANCE

_NAMED_AFTER_MS = 300
"""A shorter press of Next is no attempt to peek."""
_WARNING_MS = 1500


class Peeks:
    """Follows the match and the Next button, and says whose secrets are coming or on show."""

    def __init__(self) -> None:
        self.owner: str | None = None
        """The seat for which Next is being held."""
        self.is_open = False
        """Its secrets are on show."""
        self.opened_at = LONG_AGO
        self.drawer: str | None = None
        """The seat that ended its turn by drawing a secret. The board addresses it until OK hands over."""
        self.unseen: set[str] = set()
        """The seats that have been dealt a secret, and have neither looked nor played since."""
        self._pressed_for: str | None = None
        self._named_at = self._warned_at = LONG_AGO
        self._position: Position | None = None

    def press(self, addressed: str | None, now: int) -> None:
        self._pressed_for, self._named_at = addressed, now + _NAMED_AFTER_MS

    def begin(self, situation: Situation) -> None:
        """Starts the warning, as the press becomes a long one. Raises `RefusalError` if it was for nobody."""
        if self._pressed_for is None:
            reason = "move_under_way" if situation.is_move_under_way else "cannot_peek"
            raise RefusalError("not_your_turn", "Only the seat that the board addresses can peek.", reason)
        self.owner, self._warned_at = self._pressed_for, situation.now + _WARNING_MS

    def end(self) -> None:
        self.owner, self._pressed_for, self.is_open = None, None, False

    def named(self, now: int) -> str | None:
        """Returns whose secrets are on show, or will be if Next stays down."""
        return self._pressed_for if now >= self._named_at else None

    def advance(self, situation: Situation, addressed: str | None) -> list[Command]:
        """Opens the peek once its warning has been shown and said, which closes the seat to phones."""
        if situation.position is not self._position:
            self._note_deals(self._position, situation.position)
        if not situation.plays_at_the_board(self.drawer):
            self.drawer = None
        if self._pressed_for != addressed:
            self.end()
        opens_at = max(self._warned_at, situation.answered_at or LONG_AGO)
        if self.owner is None or self.is_open or situation.now < opens_at:
            return []
        self.is_open, self.opened_at = True, situation.now
        self.unseen.discard(self.owner)
        return changes.close_seat(situation, self.owner)

    def deadlines(self, situation: Situation) -> list[int | None]:
        return [self._named_at, self._warned_at, situation.answered_at] if self._pressed_for else []

    def _note_deals(self, old: Position | None, new: Position | None) -> None:
        self._position, self.drawer, mover = new, None, None
        self.end()
        if new is None:
            return
        for step in new.match.since(old.match if old else None):
            mover = mover if step.last_actor == CHANCE else step.last_actor
            self.unseen = set() if step.length == 1 else self.unseen - {step.last_actor}
            dealt = {event.args.get("seat", "") for event in step.events if event.code in new.dealing_events}
            # Whoever draws a printed card has it in their hand.
            if dealt and not (step.before and Position(step.before).printed_cards):
                self.unseen |= dealt
                if old and mover in dealt and new.seat not in (None, mover):
                    self.drawer = mover
