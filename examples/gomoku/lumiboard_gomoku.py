"""Take turns to place a stone. Five or more in a line win."""

from dataclasses import dataclass
from functools import cached_property

from engine.basics import BasicGame, BasicState, BasicTabletop, NoSecrets
from engine.grid import Grid
from engine.protocol import Event, GameType, Public, Seat
from engine.squares import COLUMNS
from engine.tabletop import Offer, Piece, Spot, Supply


class GomokuPublic(Public, frozen=True):
    """What everyone sees, besides `turn`, `round` and `winners`."""

    size: int
    stones: dict[str, Seat]


def free_cells(size: int, stones: dict[str, Seat]) -> list[str]:
    cells = (f"{column}{row}" for column in COLUMNS[:size] for row in range(1, size + 1))
    return [cell for cell in cells if cell not in stones]


def lines_of_five(stones: dict[str, Seat], seat: Seat) -> set[str]:
    """Returns the cells of every line of five that the seat has."""
    own = {(COLUMNS.index(cell[0]), int(cell[1:])): cell for cell in stones if stones[cell] == seat}
    lines = (
        [(x + step * across, y + step * down) for step in range(5)]
        for x, y in own
        for across, down in ((1, 0), (0, 1), (1, 1), (1, -1))
        if (x + 4 * across, y + 4 * down) in own
    )
    return {own[place] for line in lines if all(place in own for place in line) for place in line}


@dataclass(frozen=True)
class Position(BasicState):
    """The stones that have been placed so far."""

    seats: tuple[Seat, ...]
    size: int
    stones: dict[str, Seat]
    winners: tuple[Seat, ...] | None = None

    @property
    def actor(self) -> Seat | None:
        return None if self.winners else self.seats[len(self.stones) % 2]

    def actions(self) -> list[str]:
        return [] if self.winners else [f"place {cell}" for cell in free_cells(self.size, self.stones)]

    def play(self, action: str) -> tuple["Position", list[Event]]:
        seat, cell = self.seats[len(self.stones) % 2], action.removeprefix("place ")
        stones = {**self.stones, cell: seat}
        draw = self.seats if len(stones) == self.size**2 else None
        after = Position(self.seats, self.size, stones, (seat,) if lines_of_five(stones, seat) else draw)
        return after, [Event("placed", {"seat": seat, "square": cell})]

    def public(self) -> GomokuPublic:
        rounds = (len(self.stones) + (1 if self.winners else 2)) // 2
        return GomokuPublic(self.size, self.stones, turn=self.actor, round=rounds, winners=self.winners)


class GomokuTabletop(BasicTabletop):
    """Each stone is a pawn, which comes from the box and never moves again."""

    def __init__(self, size: int) -> None:
        self.grid = Grid(COLUMNS[:size], [str(row) for row in range(1, size + 1)])

    def stone(self, seat: Seat, cell: str) -> Piece:
        return Piece("pawn", seat, self.grid.spot(cell))

    def pieces(self, public: GomokuPublic) -> list[Piece]:
        return [self.stone(seat, cell) for cell, seat in public.stones.items()]

    def offers(self, public: GomokuPublic) -> list[Offer]:
        return [
            Offer(
                f"place {cell}", (cell[0], cell), (self.grid.spot(cell),), drop=self.stone(public.turn, cell)
            )
            for cell in (free_cells(public.size, public.stones) if public.turn else ())
        ]

    def winning_spots(self, public: GomokuPublic) -> list[Spot]:
        cells = (cell for seat in public.winners for cell in lines_of_five(public.stones, seat))
        return [self.grid.spot(cell) for cell in cells]


class Gomoku(BasicGame):
    """The game, once its seats and its size are chosen."""

    name = "gomoku"

    @cached_property
    def tabletop(self) -> GomokuTabletop:
        return GomokuTabletop(int(self.options["size"]))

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
