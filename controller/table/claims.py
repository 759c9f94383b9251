"""A phone's request for a seat that is taken, which a long press of OK grants.

A board with no buttons grants it once it has been shown for its whole lifetime, unless the phone that holds
the seat is heard from. Otherwise one lost phone would stop that board for good.
"""

from typing import NamedTuple

from controller.payloads import Claim
from controller.storage.records import SeatRecord
from controller.table import updates
from controller.table.effects import RefusalError
from controller.table.seating import seat_of, with_seat
from controller.table.situation import Situation
from controller.table.updates import Update

_QUIET_MS = 10_000
"""After Back has turned a claim down, so that a pest cannot keep the table menu shut."""


class _Pending(NamedTuple):
    """A claim that waits for its answer."""

    seat: str
    held: SeatRecord
    since: int


class Claims:
    """Holds one claim at a time, until it is granted, turned down or too old."""

    def __init__(self, lifetime_ms: int) -> None:
        self._lifetime_ms = lifetime_ms
        self._latest: _Pending | None = None
        self._quiet_until: int | None = None

    @property
    def expires(self) -> int | None:
        return self._latest.since + self._lifetime_ms if self._latest else None

    def shown(self, situation: Situation) -> Claim | None:
        pending = self._pending(situation)
        return Claim(pending.seat, pending.held.name, not situation.has_buttons) if pending else None

    def ask(self, situation: Situation, seat: str, held: SeatRecord) -> RefusalError:
        """The first claim stands until it is answered, so the one granted is the one that was read."""
        now, pending = situation.now, self._pending(situation)
        is_quiet = self._quiet_until is not None and now < self._quiet_until
        if is_quiet or (pending and (pending.seat, pending.held) != (seat, held)):
            return RefusalError("seat_taken", "That seat is taken, and the table is busy with another claim.")
        self._latest = pending or _Pending(seat, held, now)
        how = "have someone hold OK at the board" if situation.has_buttons else "wait: its phone may object"
        return RefusalError("approval_needed", f"That seat is taken. To get it, {how}.")

    def grant(self, situation: Situation, pressed_at: int) -> Update | None:
        pending = self._pending(situation)
        if pending is None or pressed_at < pending.since:
            return None
        return self._granted(situation, pending)

    def grant_unopposed(self, situation: Situation) -> Update | None:
        latest, expires = self._latest, self.expires
        if situation.has_buttons or latest is None or expires is None or situation.now < expires:
            return None
        self._latest = None
        return self._granted(situation, latest) if latest.seat in situation.record.seats else None

    def note_heard_from(self, client: str, situation: Situation) -> None:
        pending = self._pending(situation)
        if pending and not situation.has_buttons and seat_of(situation.record, client) == pending.seat:
            self.turn_down(situation)

    def _granted(self, situation: Situation, pending: _Pending) -> Update:
        record, self._latest = situation.record, None
        if old := seat_of(record, pending.held.client or ""):
            record = with_seat(record, old, SeatRecord())
        return updates.give_seat(situation, pending.seat, pending.held, record)

    def turn_down(self, situation: Situation) -> bool:
        if self._pending(situation) is None:
            return False
        self._latest, self._quiet_until = None, situation.now + _QUIET_MS
        return True

    def _pending(self, situation: Situation) -> _Pending | None:
        latest = self._latest
        is_young = latest and situation.now < latest.since + self._lifetime_ms
        return latest if latest and is_young and latest.seat in situation.record.seats else None
