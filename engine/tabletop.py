"""How a game lies on the physical board.

Every method takes the public view only, so no light and no delay can depend on a secret.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from engine.squares import Square

Spot = Square
"""Squares that count as one place, named by the top left one: a single square, or a card's tile."""

PieceKind = Literal["pawn", "block"]
PublicT_contra = TypeVar("PublicT_contra", contravariant=True)


class Piece(NamedTuple):
    """A piece that stands on a spot."""

    kind: PieceKind
    """Its magnet: workers and the provost are pawns too."""
    label: str
    """A seat, `provost`, or a block's height."""
    spot: Spot


@dataclass(frozen=True)
class Supply:
    """Pieces of one sort in a game's box."""

    kind: PieceKind
    count: int
    label: str | None = None
    """Left out, each seat has `count` of them, labelled with its name."""

    def labels(self, seats: Sequence[str]) -> Sequence[str]:
        return seats if self.label is None else (self.label,)


class Change(NamedTuple):
    """What an action does to one piece.

    With only `lift` the piece leaves the board, and with only `drop` it comes from the box. With both on
    one spot, it is turned over or exchanged where it stands.
    """

    lift: Piece | None = None
    drop: Piece | None = None


class Price(NamedTuple):
    """What an action costs its player, such as `Price(1, "denier")`. A question about it names this."""

    amount: int
    unit: str


class Offer(NamedTuple):
    """An action as the table shows it to everyone."""

    action: str
    path: tuple[str, ...]
    """The words that lead to it through the button menu, such as ("block", "4", "B", "B2").

    No path is the start of another.
    """
    spots: tuple[Spot, ...] = ()
    """What to light while it is chosen."""
    lift: Piece | None = None
    """The piece that it takes up from the board, where it stands now."""
    drop: Piece | None = None
    """The piece that it puts down, where it will stand. Without one, sensors cannot play it."""
    quick: bool = False
    """The piece could go no further and little is at stake, so no countdown is needed."""
    default: bool = False
    """OK alone plays it."""
    secret: bool = False
    """Listed whether or not it is legal, because that depends on a secret."""
    also: tuple[Change, ...] = ()
    """The other pieces that it touches, such as a captured one. Hands may deal with them in any order."""
    on_the_way: bool = False
    """A player who counts aloud may touch this spot on the way to another."""
    quick_if_carried: bool = False
    """Little is at stake, so a piece that comes here in one hop over other spots needs no countdown."""
    price: Price | None = None


class Reason(NamedTuple):
    """Why a square can or cannot be played, as a code that the pages put into words."""

    code: str
    args: dict[str, Any]


class Tabletop(Protocol[PublicT_contra]):
    """Ties a game's rules to pieces and buttons."""

    @property
    def spots(self) -> Mapping[Spot, tuple[Square, ...]]:
        """Every square belongs to exactly one spot."""

    def pieces(self, public: PublicT_contra) -> Sequence[Piece]:
        """What should stand on the board now."""

    def offers(self, public: PublicT_contra) -> Sequence[Offer]:
        """What the seat to decide can do with pieces and buttons, in menu order."""

    def die_faces(self, public: PublicT_contra) -> Sequence[Offer]:
        """The chance actions that a real die could give now; none unless a roll is pending."""

    def forced(self, public: PublicT_contra) -> str | None:
        """The action to play unasked, when everyone can see that there is no other."""

    def explain(self, public: PublicT_contra, square: Square) -> Reason:
        """Why the seat to decide can or cannot put its piece on a square."""
