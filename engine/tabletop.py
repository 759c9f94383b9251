"""How a game lies on the physical board.

Every method takes the public view only, so no light and no delay can depend on a secret.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from engine.grid import WHOLE_BOARD, Grid
from engine.squares import Square

Spot = Square
"""Squares that count as one place, named by the top left one: a single square, or a card's tile."""

PieceKind = Literal["pawn", "block"]
PublicT_contra = TypeVar("PublicT_contra", contravariant=True)


class Piece(NamedTuple):
    """A piece that stands on a spot."""

    kind: PieceKind
    """The strength of its magnet. Anything that stands up, such as a worker, is a pawn."""
    label: str
    """A seat, or a short word such as a block's height."""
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
    route: tuple[Spot, ...] = ()
    """The spots between `lift` and `drop`, in order, on which the piece may rest for as long as it likes."""
    foreseeable: bool = False
    """In a game with secrets: all that follows from it is public, so the board may look ahead to a reply."""


class Reason(NamedTuple):
    """Why a square can or cannot be played, as a code that the pages put into words."""

    code: str
    args: dict[str, Any]


class Tabletop(Protocol[PublicT_contra]):
    """Ties a game's rules to pieces and buttons. It may also define any of `TabletopHooks`."""

    @property
    def spots(self) -> Mapping[Spot, tuple[Square, ...]]:
        """The squares of each spot. Every square belongs to exactly one."""

    def pieces(self, public: PublicT_contra) -> Sequence[Piece]:
        """Returns what should stand on the board now."""

    def offers(self, public: PublicT_contra) -> Sequence[Offer]:
        """Returns what the seat to decide can do with pieces and buttons, in menu order."""

    def die_faces(self, public: PublicT_contra) -> Sequence[Offer]:
        """Returns the chance actions that a real die could give: none unless a roll is pending."""

    def forced(self, public: PublicT_contra) -> str | None:
        """Returns the action to play unasked, when everyone can see that there is no other."""

    def explain(self, public: PublicT_contra, square: Square) -> Reason:
        """Returns why the seat to decide can or cannot put its piece on a square."""


class TabletopHooks(NamedTuple):
    """What a tabletop may define but need not, each with its default. The functions take the public view."""

    spent_pieces: Callable[[Any], Sequence[Piece]] = lambda _: ()
    """Returns those of `pieces` that can do no more by staying, so that players may take them off early."""
    printed_cards: Callable[[Any], Sequence[Offer]] = lambda _: ()
    """Returns the cards that a pending draw could give, if the players draw from a printed deck."""
    dealing_events: Collection[str] = ()
    """The codes of events that deal a secret to their `seat`, which is then invited to peek."""
    light_pieces: Callable[[Any], Sequence[Piece]] = lambda _: ()
    """Returns those of `pieces` that are only ever drawn in light, whoever plays."""
    finishing_order: Callable[[Any], Sequence[str]] = lambda _: ()
    """Returns the seats of a finished match, the best first, in a game that has no scores to order them."""
    winning_spots: Callable[[Any], Collection[Spot]] = lambda _: ()
    """Returns the spots that decided a finished match, such as a line of five."""
    grid: Grid = WHOLE_BOARD
    """The names and the size of the game's cells."""
    rank: Callable[[Any, Piece], str] = lambda _public, _piece: ""
    """Returns a word for a piece's rank or type, such as `king`. No sensor can feel it."""
    reserves: Mapping[Spot, str] = {}
    """The spots where pieces wait to be played, each with its pieces' label."""
