"""A phone's request for a seat that is taken, which a long press of OK grants.

A board with no buttons grants it once it has been shown for its whole lifetime, unless the phone that holds
the seat is heard from. Otherwise one lost phone would stop that board for good.
"""

from controller.model import seating
from controller.model.records import SeatRecord, TableRecord
from controller.model.refusal import RefusalError
from controller.payloads import ClaimNews, ClaimStatus
from controller.table import changes
from controller.table.commands import Attempt, Command, Reply, Update
from controller.table.situation import Claims, NewsForPhone, PendingClaim, Situation

_QUIET_MS = 10_000
"""After Back has turned a claim down, so that a pest cannot keep the table menu shut."""
_NEWS_MS = 300_000
"""How long a claim's outcome stays in a view, for a phone that was asleep."""
_NEWS_KEPT = 32


def ask(situation: Situation, seat: str, asker: SeatRecord) -> list[Command]:
    """Opens a claim. The first stands until it is answered, so the one granted is the one that was read."""
    claims, pending = situation.claims, situation.claims.pending
    if situation.now < claims.closed_until or (pending and (pending.seat, pending.asker) != (seat, asker)):
        raise RefusalError("seat_taken", "That seat is taken, and the table is busy with another claim.")
    if pending is None:
        claims = claims._replace(pending=PendingClaim(seat, asker, situation.now, situation.record))
        claims = _with_status(claims, "waiting", situation.now)
    how = "have someone hold OK at the board" if situation.has_buttons else "wait: its phone may object"
    return [claims, Reply(RefusalError("approval_needed", f"That seat is taken. To get it, {how}."))]


def withdraw(situation: Situation, client: str) -> list[Command]:
    pending = situation.claims.pending
    is_own = pending and pending.asker.client == client
    return [_with_status(situation.claims, "withdrawn", situation.now)] if is_own else []


def grant(situation: Situation, pressed_at: int) -> Update | None:
    """Gives the seat to the asker, if the claim was on show when the press began."""
    pending = situation.claims.pending
    return (
        changes.sit(situation, pending.seat, pending.asker)
        if pending and pressed_at >= pending.since
        else None
    )


def turned_down(situation: Situation) -> Claims:
    claims = situation.claims._replace(closed_until=situation.now + _QUIET_MS)
    return _with_status(claims, "refused", situation.now)


def heard_from(situation: Situation, seat: str) -> list[Command]:
    """Turns down a claim for this seat, on a board with no buttons."""
    pending = situation.claims.pending
    return [turned_down(situation)] if pending and pending.seat == seat and not situation.has_buttons else []


def advance(situation: Situation) -> list[Command]:
    """Ends a claim whose time is up. A board with no buttons grants it first, if it can."""
    ends = deadline(situation)
    if ends is None or situation.now < ends:
        return []
    granted = None if situation.has_buttons else grant(situation, ends)
    expire = Attempt(lambda later: [_with_status(later.claims, "expired", later.now)])
    return [Attempt(lambda _: [granted]), expire] if granted else [expire]


def after_change(situation: Situation) -> Claims:
    """Returns the claims after a change of the table, which may have answered one or taken its point away."""
    claims = situation.claims
    status = _final_status(claims.pending, situation.record) if claims.pending else None
    return _with_status(claims, status, situation.now) if status else claims


def deadline(situation: Situation) -> int | None:
    pending = situation.claims.pending
    return pending.since + situation.config.timing.claim_ms if pending else None


def news_for(client: str, situation: Situation) -> ClaimNews | None:
    told = situation.claims.news.get(client)
    return (
        told.news if told and (told.news.status == "waiting" or situation.now < told.at + _NEWS_MS) else None
    )


def _with_status(claims: Claims, status: ClaimStatus, now: int) -> Claims:
    """Gives the open claim's status to its asker and to the seat's holder. All but `waiting` end it."""
    pending, news = claims.pending, dict(claims.news)
    if pending is None:
        return claims
    for phone in pending.asker, pending.record.seats[pending.seat]:
        if phone.client:
            told = ClaimNews(pending.since, pending.seat, pending.asker.name, phone is pending.asker, status)
            news.pop(phone.client, None)
            news[phone.client] = NewsForPhone(told, now, phone.via)
    latest = dict(list(news.items())[-_NEWS_KEPT:])
    return claims._replace(pending=pending if status == "waiting" else None, news=latest)


def _final_status(pending: PendingClaim, record: TableRecord) -> ClaimStatus | None:
    """Returns the claim's final status, or None while it is pending."""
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
