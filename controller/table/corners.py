"""In the lobby, a pawn that is put on a corner seats a person there, until it is lifted again."""

from controller.model.records import SeatRecord
from controller.recognition.sensing import Reading
from controller.table import seating, updates
from controller.table.situation import Situation
from controller.table.updates import Update
from engine import game_type
from engine.catalogue import player_counts
from engine.protocol import SEATING
from engine.squares import INDEX

_CORNERS = {"red": "A1", "green": "P1", "blue": "P16", "yellow": "A16"}


class Corners:
    """Remembers the bots that pawns have unseated."""

    def __init__(self) -> None:
        self._unseated: dict[str, SeatRecord] = {}

    def changed_seats(self, before: Reading, after: Reading, situation: Situation) -> list[str]:
        if situation.position or game_type(situation.record.game).needs_phones:
            self._unseated.clear()
            return []
        changed = before.pawns ^ after.pawns
        return [seat for seat, square in _CORNERS.items() if changed >> INDEX[square] & 1]

    def step_for(self, seat: str, reading: Reading, situation: Situation) -> Update | None:
        record = situation.record
        if not reading.pawns >> INDEX[_CORNERS[seat]] & 1:
            bot = self._unseated.pop(seat, None)
            is_still_open = record.seats.get(seat) == SeatRecord()
            return updates.give_seat(situation, seat, bot) if bot and is_still_open else None
        if seat not in record.seats:
            counts = [count for count in player_counts(record.game) if seat in SEATING[count]]
            if not counts:
                return None
            record = seating.with_players(record, min(counts), may_unseat=False)
        if seat not in record.seats or record.seats[seat].holder != "bot":
            return None
        self._unseated[seat] = record.seats[seat]
        return updates.give_seat(situation, seat, SeatRecord(), record)
