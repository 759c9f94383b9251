"""The phones' vote to abandon the match, or to shelve it. The record holds the votes."""

from msgspec.structs import replace

from controller.model import seating
from controller.model.records import TableRecord
from controller.payloads import Motion, Vote
from controller.table import changes
from controller.table.commands import Command, Reply
from controller.table.journal import Saved
from controller.table.situation import Situation, Voters
from engine.protocol import Event

SILENCE_MS = 120_000
"""A seat that is silent for this long during a vote has gone, and is not waited for."""
_FIELDS: dict[Motion, str] = {"shelve": "shelves", "abandon": "abandons"}
"""Shelving loses nothing, so it is counted first."""


def cast(situation: Situation, seat: str, motion: Motion, agree: bool) -> list[Command]:
    """Casts or withdraws a seat's vote. A vote for one motion withdraws that for the other."""
    changes.playing(situation)
    field, held, voters = _FIELDS[motion], situation.record.seats[seat], situation.voters
    if not agree:
        voters = voters._replace(may_want_match=voters.may_want_match | {seat})
    if getattr(held, field) == agree:
        return [voters, Reply()]
    if agree:
        held = replace(held, abandons=False, shelves=False)
    record = seating.with_seat(situation.record, seat, replace(held, **{field: agree}))
    after = situation._replace(record=record, voters=voters)
    args = {"seat": seat, "agree": agree} | ({"needs_board": True} if agree and _needs_board(after) else {})
    voted = changes.change(after, events=[Event(f"{motion}_voted", args)])._replace(keeps_choices=True)
    return [voters, *(advance(after) or [voted])]


def advance(situation: Situation) -> list[Command]:
    """Ends the match, if a vote has nobody left to wait for."""
    for vote in open_votes(situation):
        if not vote.needs_board and all(_has_gone(seat, situation) for seat in vote.awaited):
            seats, may_want = situation.record.seats, situation.voters.may_want_match
            is_wanted = any(seat in may_want or seats[seat].shelves for seat in vote.awaited)
            # Silence alone must not cost somebody a match that they were playing.
            is_kept = vote.motion == "shelve" or is_wanted
            return [changes.shelve(situation) if is_kept else changes.abandon(situation)]
    return []


def open_votes(situation: Situation) -> tuple[Vote, ...]:
    votes = []
    for motion, field in _FIELDS.items() if situation.playing else ():
        if agreed := tuple(seat for seat, held in situation.record.seats.items() if getattr(held, field)):
            awaited = tuple(seat for seat in _people(situation.record) if seat not in agreed)
            votes.append(Vote(motion, agreed, awaited, _needs_board(situation)))
    return tuple(votes)


def deadlines(situation: Situation) -> list[int]:
    quiet_since, heard_at, _ = situation.voters
    return [] if quiet_since is None else [heard + SILENCE_MS for heard in (quiet_since, *heard_at.values())]


def heard_from(situation: Situation, seat: str) -> Voters:
    return situation.voters._replace(heard_at={**situation.voters.heard_at, seat: situation.now})


def after_change(situation: Situation, saved: Saved) -> Voters:
    """Returns who is there to vote, after a change of the table."""
    now, record, old, by = situation.now, situation.record, saved.old_position, saved.update.by
    quiet_since, heard_at, may_want_match = situation.voters
    if record.match != saved.old_record.match:
        may_want_match = frozenset()
    elif old and old.seat and old is not situation.position and by in ("hand", "buttons", "phone"):
        if by != "phone" or quiet_since is not None:
            may_want_match |= {old.seat}
        quiet_since = None
    elif quiet_since is None and _has_votes(saved.old_record):
        # The vote is from before a restart, and so is all that was known of the others.
        may_want_match |= set(record.seats)
    for seat, held in record.seats.items():
        if held.client != saved.old_record.seats.get(seat, held).client:
            heard_at = {**heard_at, seat: now}
    if not (situation.playing and _has_votes(record)):
        return Voters(None, heard_at, may_want_match)
    return Voters(now if quiet_since is None else quiet_since, heard_at, may_want_match)


def _has_gone(seat: str, situation: Situation) -> bool:
    since, heard_at, _ = situation.voters
    return since is not None and situation.now >= max(since, heard_at.get(seat, since)) + SILENCE_MS


def _has_votes(record: TableRecord) -> bool:
    return any(held.abandons or held.shelves for held in record.seats.values())


def _people(record: TableRecord) -> list[str]:
    """Returns the seats that people play. An open one counts once it has been played."""
    played = {tenure.seat for tenure in record.tenures if tenure.has_played}
    return [
        seat
        for seat, held in record.seats.items()
        if held.holder != "bot" and (seating.holder_of(held) != "open" or seat in played)
    ]


def _needs_board(situation: Situation) -> bool:
    """Returns whether someone plays with the buttons. They have no vote, so only the menu ends the match."""
    record = situation.record
    return situation.has_buttons and any(record.seats[seat].holder != "phone" for seat in _people(record))
