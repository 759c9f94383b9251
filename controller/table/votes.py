"""The phones' vote to abandon the match, or to shelve it."""

from typing import Literal

from msgspec.structs import replace

from controller.table import seating, shelf, updates
from controller.table.situation import Situation
from controller.table.updates import Update
from engine.protocol import Event

Motion = Literal["abandon", "shelve"]
_FIELDS: dict[Motion, str] = {"abandon": "abandons", "shelve": "shelves"}


def vote(situation: Situation, seat: str, motion: Motion, agree: bool) -> Update:
    """A seat is for one motion at a time, so a vote for one withdraws its vote for the other."""
    updates.playing(situation)
    field, held = _FIELDS[motion], situation.record.seats[seat]
    if agree:
        held = replace(held, abandons=False, shelves=False)
    record = seating.with_seat(situation.record, seat, replace(held, **{field: agree}))
    # Someone who plays with the buttons has no vote, so their game ends only at the board.
    voters = [held for held in record.seats.values() if seating.holder_of(held) in ("phone", "buttons")]
    if all(getattr(held, field) for held in voters):
        return updates.abandon(situation) if motion == "abandon" else shelf.shelve(situation)
    return updates.change(situation, record, [Event(f"{motion}_voted", {"seat": seat, "agree": agree})])
