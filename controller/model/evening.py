"""The evening's score: how many matches each player at the table has won since play began."""

from collections.abc import Sequence

from msgspec.structs import replace

from controller.model.names import name_key
from controller.model.records import TableRecord
from controller.model.seat_history import is_newcomer

_PAUSE_SECONDS = 6 * 3600
"""After this long with no move, the next one begins another evening."""


def score(record: TableRecord, winners: Sequence[str] | None) -> dict[str, int]:
    """Returns each seat's wins, with the match on the table if it has `winners`."""
    credited = [seat for seat in winners or () if not is_newcomer(record.tenures, seat)]
    return {seat: record.wins.get(seat, 0) + (seat in credited) for seat in record.seats}


def with_score(
    record: TableRecord, old: TableRecord, old_winners: Sequence[str] | None, seconds: int, *, is_move: bool
) -> TableRecord:
    """Carries the score from `old` over to a changed record. `seconds` is the time by the board's clock.

    A win is added only as its match leaves the table, since the last move may yet be taken back.
    """
    has_left = record.match != old.match
    wins = score(old, old_winners if has_left else None)
    if (has_left or is_move) and abs(seconds - old.played_at) > _PAUSE_SECONDS:
        wins = {}
    kept = {seat: wins.get(_former_seat(seat, record, old), 0) for seat in record.seats}
    played_at = seconds if is_move else old.played_at
    return replace(record, wins={seat: count for seat, count in kept.items() if count}, played_at=played_at)


def _former_seat(seat: str, record: TableRecord, old: TableRecord) -> str:
    """Returns where the seat's player sat before the change, or nothing for a new player."""
    held, was = record.seats[seat], old.seats.get(seat)
    key = name_key(held.name)
    namesake = next((each for each, then in old.seats.items() if key and name_key(then.name) == key), "")
    return namesake or (seat if was and (was.client, was.level) == (held.client, held.level) else "")
