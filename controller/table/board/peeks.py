"""Who may look at their secrets, and when. The lights name the owner first, long enough to let go."""

from controller.model.position import Position
from controller.model.refusal import RefusalError
from controller.model.seating import holder_of
from controller.recognition import LONG_AGO, HandState
from controller.table import changes
from controller.table.commands import Command
from controller.table.situation import Situation
from engine import CHANCE, Match, game_type

_NAMED_AFTER_MS = 300
"""A shorter press of Next is no attempt to peek."""
_WARNING_MS = 1500
"""Added to the long press as soon as there can be any doubt about whose turn it is."""
_DRAWERS_MS = 10_000
"""For this long after its draw, Next is held for the seat that drew, although the turn has passed."""


class Peeks:
    """Follows the match and the Next button, and says whose secrets are coming or on show."""

    def __init__(self, hold_ms: int) -> None:
        self.owner: str | None = None
        """The seat for which Next is being held."""
        self.is_open = False
        """Its secrets are on show."""
        self._hold_ms = hold_ms
        self._opens_at = self._drew_at = LONG_AGO
        self._position: Position | None = None
        self._has_turn_passed = False
        """Since the board started."""
        self._unseen: set[str] = set()
        """The seats that have been dealt a secret, and have neither looked nor played since."""
        self._have_played: set[str] = set()
        self._drawer: str | None = None

    def advance(self, situation: Situation) -> list[Command]:
        """Opens a peek that is due, which closes its seat to phones. Ends one whose match or seat changes."""
        old, position = self._position, situation.position
        if position is not old:
            self._position, self._drawer = position, None
            self.end()
            if old and position and old.seat != position.seat:
                self._has_turn_passed = True
            for step in position.match.since(old.match if old else None) if position else ():
                self._note(step, situation.now if old else LONG_AGO)
        if self.owner and not _may_look(situation, self.owner):
            self.end()
        if self.owner is None or self.is_open or situation.now < self._opens_at:
            return []
        self.is_open = True
        self._unseen.discard(self.owner)
        closed = changes.close_seat(situation) if position and position.seat == self.owner else None
        return [closed] if closed else []

    def begin(self, situation: Situation, pressed_at: int) -> None:
        """Names the seat whose secrets are coming. Raises `RefusalError` if nobody may look."""
        seat = self._whose(situation, pressed_at)
        if not (seat and _plays_at_the_board(situation, seat)):
            raise RefusalError(
                "not_your_turn", "Only a seat that plays with the buttons can peek.", "cannot_peek"
            )
        if not _may_look(situation, seat):
            raise RefusalError("not_your_turn", "Nobody can peek during a move.", "move_under_way")
        is_doubtful = self._has_turn_passed or seat in self._unseen
        self.owner = seat
        self._opens_at = pressed_at + self._hold_ms + _WARNING_MS * is_doubtful

    def end(self) -> None:
        self.owner, self.is_open = None, False

    def named(self, situation: Situation, pressed_at: int | None) -> str | None:
        """Returns whose secrets will come if Next, which is down since `pressed_at`, stays down."""
        if self.owner or pressed_at is None or situation.now < pressed_at + _NAMED_AFTER_MS:
            return self.owner
        seat = self._whose(situation, pressed_at)
        return seat if seat and _may_look(situation, seat) else None

    def invited(self, situation: Situation) -> str | None:
        """Returns the seat that the lights ask to look at what it has been dealt."""
        seat = self._whose(situation, situation.now)
        return seat if seat and seat in self._unseen and _may_look(situation, seat) else None

    def holds_bots(self, situation: Situation) -> bool:
        return bool(self.owner or self._drawer_waiting(situation, situation.now))

    def deadlines(self, pressed_at: int | None) -> list[int | None]:
        named_at = None if pressed_at is None else pressed_at + _NAMED_AFTER_MS
        return [named_at, self._opens_at if self.owner else None, self._drew_at + _DRAWERS_MS]

    def _whose(self, situation: Situation, at: int) -> str | None:
        """Returns whom a peek is for. In a bot's turn: the only person, or one who has yet to look."""
        seats, seat = situation.record.seats, situation.playing.seat if situation.playing else None
        if drawer := self._drawer_waiting(situation, at):
            return drawer
        if seat is None or seats[seat].holder != "bot":
            return seat
        people = [each for each, held in seats.items() if held.holder != "bot"]
        waiting = people if len(people) == 1 else [each for each in people if each in self._unseen]
        # An open seat must be closed to phones before it peeks, which only its own turn does.
        return next((each for each in waiting if holder_of(seats[each]) == "buttons"), None)

    def _drawer_waiting(self, situation: Situation, at: int) -> str | None:
        seat = self._drawer
        is_waiting = seat and seat in self._unseen and at < self._drew_at + _DRAWERS_MS
        return seat if seat and is_waiting and _plays_at_the_board(situation, seat) else None

    def _note(self, step: Match, now: int) -> None:
        if step.length == 1:
            self._unseen, self._have_played = set(), set()
        if step.last_actor and step.last_actor != CHANCE:
            self._unseen.discard(step.last_actor)
            self._have_played.add(step.last_actor)
        dealing = self._position.dealing_events if self._position else ()
        for event in step.events:
            if event.code in dealing and (seat := event.args.get("seat")):
                if step.before and Position(step.before).printed_cards:
                    continue  # Its owner has the card in their hand.
                self._unseen.add(seat)
                # What is dealt before the game is looked at in each seat's own first turn.
                if seat in self._have_played:
                    self._drawer, self._drew_at = seat, now


def _plays_at_the_board(situation: Situation, seat: str) -> bool:
    record = situation.record
    if not situation.has_buttons:
        return False
    holder = record.seats[seat].holder if seat in record.seats else "bot"
    return holder in ("open", "buttons") and not game_type(record.game).needs_phones


def _may_look(situation: Situation, seat: str) -> bool:
    """Returns whether the seat may look. Not during a move, which the next player may think is over."""
    verdict = situation.verdict
    is_under_way = verdict.countdown is not None or verdict.state in (HandState.HESITATING, HandState.ASKING)
    return situation.playing is not None and not is_under_way and _plays_at_the_board(situation, seat)
