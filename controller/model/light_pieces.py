"""Which pieces are made of light, so that nobody carries them, and what that leaves for hands to do.

A seat's pieces are light while a bot holds it. A piece of no seat, such as a block or the provost, is light
once a bot has put it down, or if the game itself brought it to a table with bots. A table can choose to carry
all of these. The pieces that a game declares to be light always are, and so is every piece on a board with no
sensors.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from controller.model.position import Position
from controller.model.records import TableRecord
from engine.tabletop import Change, Offer, Piece


class RealPieces:
    """A position as hands and sensors meet it, without its pieces of light."""

    def __init__(self, record: TableRecord, position: Position, *, has_sensors: bool = True) -> None:
        self._position, self._has_sensors = position, has_sensors
        self._bots = _bots_of_light(record)
        self._light = {*record.light_pieces, *position.light_pieces}
        self.reserves = position.reserves if record.has_reserves else {}
        self._boxed = () if record.has_reserves else position.reserves

    def is_light(self, piece: Piece) -> bool:
        return not self._has_sensors or piece.label in self._bots or piece in self._light

    @cached_property
    def pieces(self) -> Sequence[Piece]:
        """What should stand on the board."""
        return [p for p in self._position.pieces if not (self.is_light(p) or p.spot in self._boxed)]

    @property
    def ranks(self) -> Mapping[Piece, str]:
        return self._position.ranks

    @cached_property
    def light(self) -> frozenset[Piece]:
        return frozenset(filter(self.is_light, self._position.pieces))

    @cached_property
    def offers(self) -> Sequence[Offer]:
        """The offers that a hand can make with a piece. Any piece of light that they touch moves itself."""
        offers = self._position.offers
        return [
            self._by_hand(each) for each in offers if each.drop and not self.is_light(each.lift or each.drop)
        ]

    def _by_hand(self, offer: Offer) -> Offer:
        if offer.lift and offer.lift.spot in self._boxed:
            offer = offer._replace(lift=None, quick=False)
        return offer._replace(also=tuple(filter(self._is_real, offer.also))) if offer.also else offer

    def _is_real(self, change: Change) -> bool:
        return not any(piece and self.is_light(piece) for piece in change)


class Ranks(NamedTuple):
    """The pieces' ranks, before and after a change."""

    before: Mapping[Piece, str] = {}
    after: Mapping[Piece, str] = {}


NO_RANKS = Ranks()


def journeys(before: Sequence[Piece], after: Sequence[Piece], ranks: Ranks = NO_RANKS) -> Iterator[Change]:
    """Yields each piece that has moved or come from the box, and then each that has gone.

    A piece keeps its rank wherever that can be so, as a king and a rook do when they castle.
    """
    gone, arrived, moved = list(before), list(after), []
    for keeps_rank, stays in (True, True), (True, False), (False, True), (False, False):
        for piece in list(arrived):
            alike = (
                old
                for old in gone
                if (old == piece if stays else (old.kind, old.label) == (piece.kind, piece.label))
            )
            if source := next(
                (old for old in alike if not keeps_rank or ranks.before.get(old) == ranks.after.get(piece)),
                None,
            ):
                gone.remove(source)
                arrived.remove(piece)
                moved += [] if stays else [Change(source, piece)]
    yield from sorted(
        [*moved, *(Change(None, piece) for piece in arrived)], key=lambda change: after.index(change.drop)
    )
    yield from map(Change, gone)


class Step(NamedTuple):
    """A change of the position, as far as it decides which pieces are light."""

    before: Sequence[Piece]
    after: Sequence[Piece]
    is_by_bot: bool
    put_down_by_person: Collection[Piece]


def light_after(record: TableRecord, step: Step) -> tuple[Piece, ...]:
    """Returns the record's `light_pieces` once the step has been made."""
    has_bots, was_light = bool(_bots_of_light(record)), record.light_pieces
    before, after = ([p for p in each if p.label not in record.seats] for each in (step.before, step.after))
    light = [piece for piece in was_light if piece in after and piece in before]
    for source, piece in journeys(before, after):
        is_the_games_own = source is None and piece not in step.put_down_by_person
        if piece and (source in was_light or (has_bots and (step.is_by_bot or is_the_games_own))):
            light.append(piece)
    return tuple(light)


def _bots_of_light(record: TableRecord) -> set[str]:
    is_light = record.bot_pieces == "light"
    return {seat for seat, held in record.seats.items() if is_light and held.holder == "bot"}
