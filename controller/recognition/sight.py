"""Describes what one board's sensors can see of one game."""

from collections.abc import Collection, Iterable, Mapping

from controller.inputs import SensorKind
from engine.squares import INDEX, NAMES, SIZE, Square
from engine.tabletop import Piece, PieceKind, Spot

SensedKind = PieceKind | None
"""A reed cannot tell what closed it."""
_REACH = 6
"""A piece that is knocked, dropped or moved out of turn comes down within this many squares."""


class Sight:
    """Maps squares to a game's spots, and knows where a piece would be invisible."""

    def __init__(
        self, kind: SensorKind, spots: Mapping[Spot, tuple[Square, ...]], masked: Collection[Square]
    ) -> None:
        self.spots = spots
        self.tells_kinds = kind != "reed"
        self.spot_of = {square: spot for spot, squares in spots.items() for square in squares}
        self.masked_spots = frozenset(self.spot_of[square] for square in masked)
        self._neighbours: dict[Spot, frozenset[Spot]] = {}

    def squares(self, spot: Spot | None) -> tuple[Square, ...]:
        return self.spots.get(spot, (spot,)) if spot else ()

    def spot_at(self, square: Square | None) -> Spot | None:
        """Returns the spot that a piece on this square stands on, or None for a piece in the air."""
        return self.spot_of[square] if square else None

    def is_masked(self, square: Square) -> bool:
        return self.spot_of[square] in self.masked_spots

    def sensed(self, kind: SensedKind) -> SensedKind:
        return kind if self.tells_kinds else None

    def look_alike(self, one: SensedKind, other: SensedKind) -> bool:
        return not self.tells_kinds or one == other

    def hides(self, piece: Piece, pieces: Iterable[Piece]) -> bool:
        """Checks whether the sensors would read the same without this one of the pieces."""
        if piece.spot in self.masked_spots:
            return True
        alike = sum(other.spot == piece.spot and self.look_alike(other.kind, piece.kind) for other in pieces)
        return piece.kind == "pawn" and alike > len(self.spots[piece.spot])

    def are_next_door(self, spot: Spot, other: Spot) -> bool:
        """Checks whether two spots touch, if only at a corner."""
        return any(is_near(one, two, 1) for one in self.squares(spot) for two in self.squares(other))

    def neighbours(self, spot: Spot) -> frozenset[Spot]:
        """Returns the spots that share a side with this one."""
        if spot in self._neighbours:
            return self._neighbours[spot]
        found = set()
        for square in self.spots[spot]:
            row, column = divmod(INDEX[square], SIZE)
            for down, across in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                if 0 <= row + down < SIZE and 0 <= column + across < SIZE:
                    found.add(self.spot_of[NAMES[(row + down) * SIZE + column + across]])
        return self._neighbours.setdefault(spot, frozenset(found - {spot}))


def is_near(one: Square | None, other: Square | None, reach: int = _REACH) -> bool:
    """Checks whether there are two squares, at most `reach` apart. A diagonal step counts as one."""
    if one is None or other is None:
        return False
    (row, column), (other_row, other_column) = divmod(INDEX[one], SIZE), divmod(INDEX[other], SIZE)
    return max(abs(row - other_row), abs(column - other_column)) <= reach
