"""A phone's request for a seat that is taken, which only a long press of OK can grant."""

from typing import NamedTuple

from controller.payloads import Claim
from controller.storage.records import SeatRecord
from controller.table.effects import RefusalError
from controller.table.ledger import Ledger
from controller.table.referee import Referee
from controller.table.seating import seat_of, with_seat

_QUIET_MS = 10_000
"""After Back has turned a claim down, so that a pest cannot keep the table menu shut."""


class _Pending(NamedTuple):
    seat: str
    held: SeatRecord
    since: int


class Claims:
    def __init__(self, ledger: Ledger, referee: Referee, lifetime_ms: int) -> None:
        self._ledger = ledger
        self._referee = referee
        self._lifetime_ms = lifetime_ms
        self._latest: _Pending | None = None
        self._quiet_until: int | None = None

    @property
    def expires(self) -> int | None:
        return self._latest.since + self._lifetime_ms if self._latest else None

    @property
    def shown(self) -> Claim | None:
        pending = self._pending
        return Claim(pending.seat, pending.held.name) if pending else None

    def ask(self, seat: str, held: SeatRecord) -> RefusalError:
        """The first claim stands until it is answered, so the one granted is the one that was read."""
        now, pending = self._ledger.now, self._pending
        is_quiet = self._quiet_until is not None and now < self._quiet_until
        if is_quiet or (pending and (pending.seat, pending.held) != (seat, held)):
            return RefusalError("seat_taken", "That seat is taken, and the table is busy with another claim.")
        self._latest = pending or _Pending(seat, held, now)
        return RefusalError(
            "approval_needed", "That seat is taken. To get it, have someone hold OK at the board."
        )

    def grant(self, pressed_at: int) -> bool:
        pending = self._pending
        if pending is None or pressed_at < pending.since:
            return False
        record = self._ledger.record
        if old := seat_of(record, pending.held.client or ""):
            record = with_seat(record, old, SeatRecord())
        self._referee.give_seat(pending.seat, pending.held, record)
        self._latest = None
        return True

    def turn_down(self) -> bool:
        if self._pending is None:
            return False
        self._latest, self._quiet_until = None, self._ledger.now + _QUIET_MS
        return True

    @property
    def _pending(self) -> _Pending | None:
        latest, ledger = self._latest, self._ledger
        if latest and latest.seat in ledger.record.seats and ledger.now < latest.since + self._lifetime_ms:
            return latest
        return None
