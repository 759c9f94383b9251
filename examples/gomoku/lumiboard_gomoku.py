"""Gomoku: take turns to place a stone. Five or more in a line win."""

from dataclasses import dataclass

from engine.basics import BasicGame, BasicState, BasicTabletop, NoSecrets
from engine.protocol import Event, GameType, Public, Seat
from engine.squares import COLUMNS, Square
from engine.tabletop import Offer, Piece, Supply


class GomokuPublic(Public, frozen=True):
    """What everyone sees, besides `turn`, `round` and `winners`."""

    size: int
    stones: dict[Square, Seat]


def free_squares(size: int, stones: dict[Square, Seat]) -> list[Square]:
    squares = (f"{column}{row}" for column in COLUMNS[:size] for row in range(1, size + 1))
    return [square for square in squares if square not in stones]


def has_five(stones: dict[Square, Seat], seat: Seat) -> bool:
    own = {(COLUMNS.index(square[0]), int(square[1:])) for square in stones if stones[square] == seat}
    return any(
        all((x + step * across, y + step * down) in own for step in range(5))
        for x, y in own
        for across, down in ((1, 0), (0, 1), (1, 1), (1, -1))
    )


@dataclass(frozen=True)
class Position(BasicState):
    """The stones that have been placed so far."""

    seats: tuple[Seat, ...]
    size: int
    stones: dict[Square, Seat]
    winners: tuple[Seat, ...] | None = None

    @property
    def actor(self) -> Seat | None:
        return None if self.winners else self.seats[len(self.stones) % 2]

    def actions(self) -> list[str]:
        return [] if self.winners else [f"place {square}" for square in free_squares(self.size, self.stones)]

    def play(self, action: str) -> tuple["Position", list[Event]]:
        seat, square = self.seats[len(self.stones) % 2], action.removeprefix("place ")
        stones = {**self.stones, square: seat}
        draw = self.seats if len(stones) == self.size**2 else None
        after = Position(self.seats, self.size, stones, (seat,) if has_five(stones, seat) else draw)
        return after, [Event("placed", {"seat": seat, "square": square})]

    def public(self) -> GomokuPublic:
        rounds = len(self.stones) // 2 + 1
        return GomokuPublic(self.size, self.stones, turn=self.actor, round=rounds, winners=self.winners)


class GomokuTabletop(BasicTabletop):
    """Each stone is a pawn, which comes from the box and never moves again."""

    def pieces(self, public: GomokuPublic) -> list[Piece]:
        return [Piece("pawn", seat, square) for square, seat in public.stones.items()]

    def offers(self, public: GomokuPublic) -> list[Offer]:
        return [
            Offer(f"place {square}", (square[0], square), (square,), drop=Piece("pawn", public.turn, square))
            for square in (free_squares(public.size, public.stones) if public.turn else ())
        ]


class Gomoku(BasicGame):
    """The game, once its seats and its size are chosen."""

    name = "gomoku"
    tabletop = GomokuTabletop()

    def start(self) -> Position:
        return Position(self.seats, int(self.options["size"]), {})


GAME_TYPE = GameType(
    name="gomoku",
    players=(2,),
    options={"size": ("15", "9")},
    files=(),
    box=(Supply("pawn", 113),),
    needs_phones=False,
    uses_die=False,
    create=Gomoku.create,
    restore=Gomoku.restore,
    public_type=GomokuPublic,
    private_type=NoSecrets,
)
