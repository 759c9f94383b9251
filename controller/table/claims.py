"""A phone's request for a seat that is taken, which a long press of OK grants.

A board with no buttons grants it once it has been shown for its whole lifetime, unless the phone that holds
the seat is heard from. Otherwise one lost phone would stop that board for good.
"""

from typing import NamedTuple

from controller.model.records import SeatRecord, TableRecord
from controller.payloads import Claim, ClaimNews, ClaimStatus, Via
from controller.table import seating, updates
from controller.table.effects import RefusalError
from controller.table.situation import Situation
from controller.table.updates import Update

_QUIET_MS = 10_000
"""After Back has turned a claim down, so that a pest cannot keep the table menu shut."""
_NEWS_MS = 300_000
"""How long a claim's outcome stays in a view, for a phone that was asleep."""
_NEWS_KEPT = 32


class _Pending(NamedTuple):
    """A claim that waits for its answer."""

    seat: str
    asker: SeatRecord
    since: int
    record: TableRecord
    """The table as it was when the phone asked."""


class Claims:
    """Holds one claim at a time, and what its asker and the seat's holder are to be told of it."""

    def __init__(self, lifetime_ms: int) -> None:
        self._lifetime_ms = lifetime_ms
        self._pending: _Pending | None = None
        self._quiet_until: int | None = None
        self._news: dict[str, tuple[int, ClaimNews]] = {}
        """By client, with its time, the oldest first."""
        self._untold: dict[str, Via | None] = {}

    @property
    def expires(self) -> int | None:
        return self._pending.since + self._lifetime_ms if self._pending else None

    def shown(self, situation: Situation) -> Claim | None:
        pending = self._pending
        return Claim(pending.seat, pending.asker.name, not situation.has_buttons) if pending else None

    def news_for(self, client: str, now: int) -> ClaimNews | None:
        at, news = self._news.get(client, (now, None))
        return news if news and (news.status == "waiting" or now < at + _NEWS_MS) else None

    def ask(self, situation: Situation, seat: str, asker: SeatRecord) -> RefusalError:
        """The first claim stands until it is answered, so the one granted is the one that was read."""
        now, pending = situation.now, self._pending
        is_quiet = self._quiet_until is not None and now < self._quiet_until
        if is_quiet or (pending and (pending.seat, pending.asker) != (seat, asker)):
            return RefusalError("seat_taken", "That seat is taken, and the table is busy with another claim.")
        if pending is None:
            self._pending = _Pending(seat, asker, now, situation.record)
            self._tell(self._pending, "waiting", situation)
        how = "have someone hold OK at the board" if situation.has_buttons else "wait: its phone may object"
        return RefusalError("approval_needed", f"That seat is taken. To get it, {how}.")

    def withdraw(self, client: str, situation: Situation) -> None:
        if self._pending and self._pending.asker.client == client:
            self._end("withdrawn", situation)

    def grant(self, situation: Situation, pressed_at: int) -> Update | None:
        pending = self._pending
        return _granted(situation, pending) if pending and pressed_at >= pending.since else None

    def grant_unopposed(self, situation: Situation) -> Update | None:
        pending = self._pending
        is_due = pending and not situation.has_buttons and situation.now >= pending.since + self._lifetime_ms
        return _granted(situation, pending) if pending and is_due else None

    def note_heard_from(self, client: str, situation: Situation) -> None:
        pending = self._pending
        if (
            pending
            and not situation.has_buttons
            and seating.seat_of(situation.record, client) == pending.seat
        ):
            self.turn_down(situation)

    def turn_down(self, situation: Situation) -> bool:
        if self._pending is None:
            return False
        self._quiet_until = situation.now + _QUIET_MS
        self._end("refused", situation)
        return True

    def follow(self, situation: Situation) -> None:
        """After a change of the table, which may have answered the claim or taken its point away."""
        if self._pending and (status := _outcome(self._pending, situation.record)):
            self._end(status, situation)

    def take_untold(self, situation: Situation) -> dict[str, Via | None]:
        """Ends a claim that is too old, and gives the clients whose views have news."""
        if self.expires is not None and situation.now >= self.expires:
            self._end("expired", situation)
        untold, self._untold = self._untold, {}
        return untold

    def _end(self, status: ClaimStatus, situation: Situation) -> None:
        pending, self._pending = self._pending, None
        if pending:
            self._tell(pending, status, situation)

    def _tell(self, pending: _Pending, status: ClaimStatus, situation: Situation) -> None:
        for phone in pending.asker, pending.record.seats[pending.seat]:
            if phone.client:
                news = ClaimNews(
                    pending.since, pending.seat, pending.asker.name, phone is pending.asker, status
                )
                self._news.pop(phone.client, None)
                self._news[phone.client] = situation.now, news
                self._untold[phone.client] = phone.via
        while len(self._news) > _NEWS_KEPT:
            del self._news[next(iter(self._news))]


def _granted(situation: Situation, pending: _Pending) -> Update:
    return updates.sit(situation, pending.seat, pending.asker)


def _outcome(pending: _Pending, record: TableRecord) -> ClaimStatus | None:
    """None while holding OK would still do what the asker meant, to the holder that was meant."""
    client, then = pending.asker.client or "", pending.record
    own = seating.seat_of(record, client)
    if own == pending.seat:
        return "granted"
    if own != seating.seat_of(then, client):
        return "withdrawn"
    held, was_held = record.seats.get(pending.seat), then.seats[pending.seat]
    has_new_holder = held is None or (held.holder, held.client) != (was_held.holder, was_held.client)
    # Someone who changed seats after the deal would have seen two hands.
    is_dealt = own is not None and record.match != then.match
    is_name_taken = seating.seat_named(record, pending.asker.name) not in (None, own, pending.seat)
    return "expired" if has_new_holder or is_dealt or is_name_taken else None
