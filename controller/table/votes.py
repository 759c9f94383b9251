"""The phones' vote to abandon the match, or to shelve it."""

from msgspec.structs import replace

from controller.model.records import TableRecord
from controller.payloads import Motion, Vote
from controller.table import seating, shelf, updates
from controller.table.journal import Saved
from controller.table.situation import Situation
from controller.table.updates import Actor, Update
from engine.protocol import Event

SILENCE_MS = 120_000
"""A seat that is silent for this long during a vote has gone, and is not waited for."""
_FIELDS: dict[Motion, str] = {"shelve": "shelves", "abandon": "abandons"}
"""Shelving loses nothing, so it is counted first."""


class Votes:
    """Counts the votes, which the record holds, and knows which seats are still there to cast one."""

    def __init__(self) -> None:
        self._quiet_since: int | None = None
        """When the open vote began, or when a person last played during it."""
        self._heard_at: dict[str, int] = {}
        self._may_want_match: set[str] = set()
        """The seats that play at the board, where a vote is easily missed, or have played on through one."""

    def vote(self, situation: Situation, seat: str, motion: Motion, agree: bool) -> Update | None:
        """None if that is the seat's vote already. A vote for one motion withdraws that for the other."""
        updates.playing(situation)
        field, held = _FIELDS[motion], situation.record.seats[seat]
        if not agree:
            self._may_want_match.add(seat)
        if getattr(held, field) == agree:
            return None
        if agree:
            held = replace(held, abandons=False, shelves=False)
        record = seating.with_seat(situation.record, seat, replace(held, **{field: agree}))
        after = situation._replace(record=record)
        args = {"seat": seat, "agree": agree} | (
            {"needs_board": True} if agree and _needs_board(after) else {}
        )
        event = Event(f"{motion}_voted", args)
        return self.carried(after) or updates.change(after, events=[event])._replace(keeps_choices=True)

    def carried(self, situation: Situation) -> Update | None:
        """The end of the match, if nobody is left to wait for."""
        for vote in self.shown(situation):
            if not vote.needs_board and all(self._has_gone(seat, situation.now) for seat in vote.awaited):
                seats = situation.record.seats
                is_wanted = any(seat in self._may_want_match or seats[seat].shelves for seat in vote.awaited)
                # Silence alone must not cost somebody a match that they were playing.
                is_kept = vote.motion == "shelve" or is_wanted
                return shelf.shelve(situation) if is_kept else updates.abandon(situation)
        return None

    def shown(self, situation: Situation) -> tuple[Vote, ...]:
        votes = []
        for motion, field in _FIELDS.items() if situation.playing else ():
            seats = situation.record.seats
            if agreed := tuple(seat for seat, held in seats.items() if getattr(held, field)):
                awaited = tuple(seat for seat in _people(situation.record) if seat not in agreed)
                votes.append(Vote(motion, agreed, awaited, _needs_board(situation)))
        return tuple(votes)

    def deadlines(self) -> list[int]:
        if self._quiet_since is None:
            return []
        return [heard + SILENCE_MS for heard in (self._quiet_since, *self._heard_at.values())]

    def note_heard_from(self, client: str, situation: Situation) -> None:
        if seat := seating.seat_of(situation.record, client):
            self._heard_at[seat] = situation.now

    def follow(self, situation: Situation, saved: Saved, by: Actor) -> None:
        """After each change of the table."""
        now, record, old = situation.now, situation.record, saved.old_position
        if record.match != saved.old_record.match:
            self._may_want_match.clear()
        elif old and old.seat and old is not situation.position and by in ("hand", "buttons", "phone"):
            if by != "phone" or self._quiet_since is not None:
                self._may_want_match.add(old.seat)
            self._quiet_since = None
        elif self._quiet_since is None and _has_votes(saved.old_record):
            # The vote is from before a restart, and so is all that was known of the others.
            self._may_want_match.update(record.seats)
        for seat, held in record.seats.items():
            if held.client != saved.old_record.seats.get(seat, held).client:
                self._heard_at[seat] = now
        if not (situation.playing and _has_votes(record)):
            self._quiet_since = None
        elif self._quiet_since is None:
            self._quiet_since = now

    def _has_gone(self, seat: str, now: int) -> bool:
        since = self._quiet_since
        return since is not None and now >= max(since, self._heard_at.get(seat, since)) + SILENCE_MS


def _has_votes(record: TableRecord) -> bool:
    return any(held.abandons or held.shelves for held in record.seats.values())


def _people(record: TableRecord) -> list[str]:
    """An open seat counts once it has been played: it was opened for someone to go on with it."""
    played = {tenure.seat for tenure in record.tenures if tenure.has_played}
    return [
        seat
        for seat, held in record.seats.items()
        if held.holder != "bot" and (seating.holder_of(held) != "open" or seat in played)
    ]


def _needs_board(situation: Situation) -> bool:
    """Someone who plays with the buttons has no vote, so their match ends only by the table menu."""
    record = situation.record
    return situation.has_buttons and any(record.seats[seat].holder != "phone" for seat in _people(record))
