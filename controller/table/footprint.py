"""Pieces as the sensors can see them: how many of each kind on each spot, and no identity."""

from collections.abc import Collection, Iterable, Mapping

from controller.inputs import SensorKind
from controller.sensing import Reading
from engine.squares import INDEX, Square, indices_in
from engine.tabletop import Piece, PieceKind, Spot

Place = tuple[Spot, PieceKind | None]
"""Reeds cannot tell the kind."""
Footprint = dict[Place, int]
"""Never holds a zero. In a difference, a piece too many is positive and a missing one negative."""


class Sight:
    """What one board's sensors can see of one game."""

    def __init__(
        self, kind: SensorKind, spots: Mapping[Spot, tuple[Square, ...]], masked: Collection[Square]
    ) -> None:
        self.spots = spots
        self._reeds = kind == "reed"
        self._blind = {spot for spot, squares in spots.items() if any(s in masked for s in squares)}
        self._spot_at = {
            INDEX[square]: spot
            for spot, squares in spots.items()
            if spot not in self._blind
            for square in squares
        }

    def place(self, spot: Spot, kind: PieceKind | None) -> Place:
        return spot, None if self._reeds else kind

    def squares(self, spot: Spot | None) -> tuple[Square, ...]:
        return self.spots[spot] if spot else ()

    def seen(self, reading: Reading) -> Footprint:
        found: Footprint = {}
        masks: tuple[tuple[PieceKind, int], ...] = (("pawn", reading.pawns), ("block", reading.blocks))
        for kind, mask in masks:
            for index in indices_in(mask):
                if spot := self._spot_at.get(index):
                    place = self.place(spot, kind)
                    found[place] = found.get(place, 0) + 1
        return found

    def expected(self, pieces: Iterable[Piece]) -> Footprint:
        found: Footprint = {}
        counts: dict[tuple[Spot, PieceKind], int] = {}
        for kind, _, spot in pieces:
            if spot not in self._blind:
                count = counts[spot, kind] = counts.get((spot, kind), 0) + 1
                # A pawn on a block closes one reed, as the block alone does.
                place = self.place(spot, kind)
                found[place] = max(found.get(place, 0), count)
        return found

    def change(self, pieces: Iterable[Piece], lift: Piece | None, drop: Piece | None) -> Footprint:
        """What the sensors would see of one piece being taken up, put down, or both."""
        touched = {piece.spot for piece in (lift, drop) if piece}
        before = [piece for piece in pieces if piece.spot in touched]
        after = [*before, drop] if drop else [*before]
        if lift in after:
            after.remove(lift)
        return minus(self.expected(after), self.expected(before))


def minus(first: Footprint, second: Footprint) -> Footprint:
    result = dict(first)
    for place, count in second.items():
        if left := result.pop(place, 0) - count:
            result[place] = left
    return result


def contains(whole: Footprint, part: Footprint) -> bool:
    return all(whole.get(place, 0) / count >= 1 for place, count in part.items())


def spots_in(footprint: Footprint) -> set[Spot]:
    return {spot for spot, _ in footprint}
