"""Holds a layout: one guess at which physical piece is where."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from controller.recognition.sight import SensedKind, Sight, is_near
from engine.squares import Square
from engine.tabletop import Piece, Spot

LONG_AGO = -(10**12)


class Doubt(IntEnum):
    """Why the place of a piece may be no move, from the least reason to the most."""

    NONE = 0
    UNSURE = 1
    """It came when no action could be made, or while the sensors were off. The board asks."""
    POINTED_OUT = 2
    """The lights have shown it as wrong. They go on doing so, and the board asks."""
    DENIED = 3
    """A player has said that it is no move."""
    SWEPT = 4
    """It was scattered with others, and must go back before anything counts."""


class Stop(NamedTuple):
    """A spot where a piece rested on its way."""

    spot: Spot
    came: int
    left: int

    @property
    def ms(self) -> int:
        return self.left - self.came


class Tracked(NamedTuple):
    """One physical piece, followed from square to square."""

    kind: SensedKind
    label: str | None = None
    home: Spot | None = None
    """Where the record has it. A stray, which the record does not have on the board, has none."""
    square: Square | None = None
    """Where it stands. None is in the air, or in the box."""
    lifted_from: Square | None = None
    left_at: int = LONG_AGO
    """When it left its home, or first came from the box."""
    moved_at: int = LONG_AGO
    stops: tuple[Stop, ...] = ()
    doubt: Doubt = Doubt.NONE
    left_unseen: bool = False
    """No sensor saw it leave its home."""
    vouched_for: bool = False
    """A player has said that the sensors are wrong about it."""

    @property
    def identity(self) -> tuple[SensedKind, str | None, Spot | None]:
        """Says which piece it is, wherever it stands. It equals the record's `Piece`, if there is one."""
        return self.kind, self.label, self.home

    @property
    def recorded(self) -> Piece | None:
        return Piece(self.kind, self.label, self.home) if self.kind and self.label and self.home else None

    @property
    def may_be_two(self) -> bool:
        """Its landing showed before its lift, or with it and far away, so it may be another piece's."""
        lifted_at = self.stops[-1].left if self.stops else self.left_at
        is_far = not is_near(self.lifted_from, self.square, 1)
        return not self.left_unseen and (self.moved_at < lifted_at or (self.moved_at == lifted_at and is_far))

    def at_rest(self, square: Square) -> "Tracked":
        """Returns the piece standing where the record has it, with its journey forgotten."""
        return Tracked(self.kind, self.label, self.home, square, self.lifted_from, moved_at=self.moved_at)

    def arrived_at(self, spot: Spot, stops: int) -> int:
        """Returns when it came to the spot that it reached after so many of its stops."""
        there = [stop for stop in self.stops[max(0, stops - 1) : stops + 1] if stop.spot == spot]
        return there[0].came if there else self.moved_at

    def was_in_the_air_at(self, time: int) -> bool:
        """Checks whether this time lies between its lift and its last landing, and in none of its stops."""
        is_on_its_way = LONG_AGO < self.left_at <= time < self.moved_at
        return is_on_its_way and not any(stop.came <= time < stop.left for stop in self.stops)

    def doubted(self, doubt: Doubt) -> "Tracked":
        return self._replace(doubt=max(self.doubt, doubt))


class Layout(NamedTuple):
    """Every piece's place under one way of pairing the lifts with the landings."""

    pieces: tuple[Tracked, ...]
    cost: float = 0
    """How unlikely that pairing is. See `costs`."""
    behind_since: int | None = None
    """When another layout became much likelier."""

    def swap(self, old: Tracked | None, new: Tracked | None, cost: float = 0) -> "Layout":
        """Replaces, adds or drops one piece. The new one goes last, and so is on top of its square."""
        pieces = list(self.pieces)
        if old is not None:
            pieces.remove(old)
        if new is not None:
            pieces.append(new)
        return Layout(tuple(pieces), self.cost + cost, self.behind_since)

    def map(self, change: Callable[[Tracked], Tracked | None]) -> "Layout":
        return Layout(tuple(filter(None, map(change, self.pieces))), self.cost, self.behind_since)

    def signature(self, *, with_stops: bool) -> frozenset[tuple[object, ...]]:
        """Returns a value that is equal for layouts which no later touch could tell apart."""
        return frozenset(
            (
                p.kind,
                p.label,
                p.home,
                p.square,
                p.doubt,
                with_stops and p.stops and frozenset(stop.spot for stop in p.stops),
            )
            for p in self.pieces
        )

    def away(self, sight: Sight) -> list[Tracked]:
        """Returns the pieces that do not stand where the record has them, strays included."""
        spot_of = sight.spot_of
        return [piece for piece in self.pieces if not piece.square or spot_of[piece.square] != piece.home]

    def hidden(self, sight: Sight) -> list[Tracked]:
        """Returns the pieces that could leave unnoticed, such as a pawn on a block over a reed."""
        found, taken = [], set()
        for piece in sorted(self.pieces, key=lambda piece: piece.kind == "pawn"):
            if piece.square:
                place = piece.square, sight.tells_kinds and piece.kind
                if place in taken or sight.spot_of[piece.square] in sight.masked_spots:
                    found.append(piece)
                taken.add(place)
        return found

    def would_hide(self, kind: SensedKind, spot: Spot, sight: Sight) -> bool:
        """Checks whether a piece could land on the spot unseen, on top of one that belongs there."""
        if spot in sight.masked_spots:
            return True
        squares = sight.spots[spot]
        taken = {
            p.square
            for p in self.pieces
            if p.home == spot and p.square in squares and sight.look_alike(p.kind, kind)
        }
        return kind == "pawn" and len(taken) == len(squares)


def is_same_sort(one: Piece | Tracked, other: Piece) -> bool:
    return one.kind == other.kind and one.label == other.label
