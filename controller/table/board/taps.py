"""Choosing with a piece in place of the buttons: a tap points at a choice, and a corner takes a seat."""

from collections.abc import Sequence
from functools import partial

from controller.model import seating
from controller.model.position import Position
from controller.model.records import SeatRecord
from controller.present.scene import DIE_FIELDS
from controller.recognition import LONG_AGO, HandState
from controller.recognition.sensing import Reading
from controller.table import changes
from controller.table.board.cursor import Cursor
from controller.table.commands import Attempt, Command
from controller.table.situation import Situation
from engine import game_type
from engine.catalogue import player_counts
from engine.protocol import SEATING
from engine.squares import CORNERS, INDEX, NAMES, Square, indices_in
from engine.tabletop import Offer

_LONGEST_TAP_MS = 60_000
"""A newcomer leaves the piece standing until the board asks for it back. Two taps may be this far apart."""
_REMEMBERED_MS = 6000
_NO_MOVE = (HandState.RESTING, HandState.DISTURBED, HandState.REPAIRING)


class Taps:
    """Moves the cursor to the squares on which a piece is put down and taken up again. OK must follow."""

    def __init__(self) -> None:
        self._position: Position | None = None
        self._down: dict[Square, int] = {}
        self._tapped: list[Square] = []
        self._tapped_at = LONG_AGO
        self._is_new = False
        self._path: tuple[str, ...] = ()
        """Where the menu stood when the piece came down, since a doubt about that piece can close it."""

    def see(self, before: Reading, after: Reading, situation: Situation, cursor: Cursor) -> bool:
        """Returns whether a tap has just ended that points at a choice."""
        now, has_tapped = situation.now, False
        if situation.position is not self._position:
            self._position, self._down, self._tapped, self._path = situation.position, {}, [], ()
        for square in _left(before, after):
            if now - self._down.pop(square, LONG_AGO) <= _LONGEST_TAP_MS:
                earlier = self._tapped[-1:] if now - self._tapped_at <= _LONGEST_TAP_MS else []
                self._tapped, self._tapped_at, self._is_new = [*earlier, square], now, True
                has_tapped = True
        for square in _left(after, before):
            self._down[square], self._path = now, cursor.path
        position = situation.playing
        return bool(
            has_tapped
            and position
            and _takes_taps(situation)
            and _pointed_at(position, self._tapped, self._path)
        )

    def is_under_way(self, situation: Situation) -> bool:
        """Returns whether a piece still stands where its tap would point at a choice."""
        position = situation.playing
        if position is None or position is not self._position or not may_tap(situation):
            return False
        fresh = {square for square, at in self._down.items() if situation.now - at <= _LONGEST_TAP_MS}
        spare = fresh - {piece.spot for piece in situation.real_pieces}
        return any(spare.intersection(offer.spots) for offer in position.offers if _is_picked_by_taps(offer))

    def point(self, cursor: Cursor, situation: Situation) -> None:
        """Moves the cursor to what was tapped, once the tapping piece is back in its place."""
        position, verdict = situation.playing, situation.verdict
        if position is None or position is not self._position:
            return
        is_moving = verdict.state not in _NO_MOVE and bool(situation.hand_offers)
        if is_moving or verdict.countdown:
            self._down, self._tapped = {}, []
        self._is_new &= situation.now - self._tapped_at <= _REMEMBERED_MS
        if self._is_new and self._tapped and may_tap(situation) and cursor.shown:
            self._is_new = False
            if offer := _pointed_at(position, self._tapped, self._path):
                cursor.go_to(offer.path)


class Corners:
    """In the lobby, seats a person at each corner that a pawn is put on, until it is lifted again."""

    def __init__(self) -> None:
        self._unseated: dict[str, SeatRecord] = {}
        """The bots that pawns have unseated."""

    def see(self, before: Reading, after: Reading, situation: Situation) -> list[Command]:
        if situation.position or game_type(situation.record.game).needs_phones:
            self._unseated.clear()
            return []
        return [
            Attempt(partial(self._sit if after.pawns >> INDEX[square] & 1 else self._leave, seat))
            for seat, square in CORNERS.items()
            if (before.pawns ^ after.pawns) >> INDEX[square] & 1
        ]

    def _sit(self, seat: str, situation: Situation) -> list[Command]:
        record = situation.record
        counts = [count for count in player_counts(record.game) if seat in SEATING[count]]
        if seat not in record.seats and counts:
            record = seating.with_players(record, min(counts), may_unseat=False)
        if seat not in record.seats or record.seats[seat].holder != "bot":
            return []
        self._unseated[seat] = record.seats[seat]
        return [changes.give_seat(situation, seat, SeatRecord(), record)]

    def _leave(self, seat: str, situation: Situation) -> list[Command]:
        bot = self._unseated.pop(seat, None)
        is_still_open = situation.record.seats.get(seat) == SeatRecord()
        return [changes.give_seat(situation, seat, bot)] if bot and is_still_open else []


def _left(before: Reading, after: Reading) -> list[Square]:
    """Returns the squares that a piece has left between two readings."""
    return [NAMES[index] for index in indices_in(before.pawns & ~after.pawns | before.blocks & ~after.blocks)]


def may_tap(situation: Situation) -> bool:
    return situation.verdict.state in _NO_MOVE and _takes_taps(situation)


def _takes_taps(situation: Situation) -> bool:
    """Returns whether taps can choose. Not if one could be the move of a piece that left unseen."""
    position = situation.playing
    if position is None or not situation.board_may_decide:
        return False
    if position.is_chance:
        return len(position.offers) == len(DIE_FIELDS) and not position.printed_cards
    if not any(map(_is_picked_by_taps, position.offers)):
        return False
    movers = {offer.lift for offer in situation.hand_offers}
    return not any(piece is None or situation.sight.hides(piece, situation.real_pieces) for piece in movers)


def _is_picked_by_taps(offer: Offer) -> bool:
    return len(offer.spots) == 2 and offer.drop is None and not offer.secret


def _pointed_at(position: Position, tapped: Sequence[Square], path: tuple[str, ...]) -> Offer | None:
    if position.is_chance:
        return next(
            face for face, field in zip(position.offers, DIE_FIELDS, strict=True) if tapped[-1] in field
        )
    offers = list(filter(_is_picked_by_taps, position.offers))
    both = (offer for offer in offers if set(offer.spots) == set(tapped))
    # One tap is enough inside the offers' own menu, so a spot that no sensor shows can be the other.
    one = (offer for offer in offers if tapped[-1] in offer.spots and offer.path[:1] == path[:1])
    return next(both, None) or next(one, None)
