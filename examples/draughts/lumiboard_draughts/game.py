"""English draughts: the rules, and how they lie on the board."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from engine.basics import BasicGame, BasicState, BasicTabletop, NoSecrets
from engine.grid import Grid
from engine.protocol import Event, GameType, Public, Seat
from engine.tabletop import Change, Offer, Piece, Supply

GRID = Grid("abcdefgh", "87654321", is_chequered=True, bottom="red")
CELLS = list(GRID.cells)
SPOTS = [GRID.spot(cell) for cell in CELLS]
START = ".b.b.b.bb.b.b.b..b.b.b.b" + "." * 16 + "r.r.r.r..r.r.r.rr.r.r.r."
"""A board has a letter for each of `CELLS`: `r` or `b` for a man, a capital for a king, and else a dot."""
OWNERS: dict[str, Seat] = {"r": "red", "R": "red", "b": "blue", "B": "blue"}
RIVALS: dict[Seat, Seat] = {"red": "blue", "blue": "red"}
STEPS = {"r": (-9, -7), "b": (7, 9), "R": (-9, -7, 7, 9), "B": (-9, -7, 7, 9)}
QUIET_MOVES_TO_DRAW = 80

Move = tuple[int, ...]
"""The cell that a piece leaves, and each one that it lands on."""


def is_diagonal(start: int, end: int) -> bool:
    return 0 <= end < 64 and abs(start % 8 - end % 8) == abs(start // 8 - end // 8)


def victims(move: Move) -> list[int]:
    return [(start + end) // 2 for start, end in pairwise(move) if abs(end - start) > 9]


def chains(board: str, move: Move) -> Iterator[Move]:
    """Yields each whole chain of jumps that begins so. A man stops on the far row, not yet being a king."""
    letter, here, is_whole = board[move[0]], move[-1], len(move) > 1
    for step in STEPS[letter]:
        over, end = here + step, here + 2 * step
        is_rival = is_diagonal(here, end) and OWNERS.get(board[over]) == RIVALS[OWNERS[letter]]
        if is_rival and (board[end] == "." or end == move[0]) and over not in victims(move):
            is_whole = False
            yield from chains(board, (*move, end))
    if is_whole:
        yield move


def legal_moves(board: str, seat: Seat | None) -> dict[str, Move]:
    """Returns the moves by their actions, such as `move c3 d4` or `jump c3 e5 g7`."""
    own = [cell for cell, letter in enumerate(board) if letter != "." and OWNERS[letter] == seat]
    jumps = [chain for cell in own for chain in chains(board, (cell,))]
    steps = ((cell, cell + step) for cell in own for step in STEPS[board[cell]])
    moves = jumps or [(start, end) for start, end in steps if is_diagonal(start, end) and board[end] == "."]
    return {" ".join(["jump" if jumps else "move", *(CELLS[cell] for cell in move)]): move for move in moves}


class DraughtsPublic(Public, frozen=True):
    """What everyone sees, besides `turn`, `round` and `winners`."""

    board: str
    quiet_moves: int
    """The moves since the last capture, or since a man last moved."""


@dataclass(frozen=True)
class Position(BasicState):
    """The board after some moves."""

    board: str = START
    played: int = 0
    quiet_moves: int = 0

    @property
    def seat(self) -> Seat:
        return "blue" if self.played % 2 else "red"

    @cached_property
    def moves(self) -> dict[str, Move]:
        return legal_moves(self.board, self.seat)

    @property
    def actor(self) -> Seat | None:
        return self.seat if self.moves and self.quiet_moves < QUIET_MOVES_TO_DRAW else None

    def actions(self) -> list[str]:
        return list(self.moves) if self.actor else []

    def play(self, action: str) -> tuple["Position", list[Event]]:
        move, board = self.moves[action], list(self.board)
        letter, end, taken = board[move[0]], move[-1], victims(move)
        for cell in (move[0], *taken):
            board[cell] = "."
        board[end] = letter.upper() if end // 8 in (0, 7) else letter
        args = {"seat": self.seat, "from": CELLS[move[0]], "to": CELLS[end]}
        events = [Event("jumped", {**args, "n": len(taken)}) if taken else Event("stepped", args)]
        if board[end] != letter:
            events.append(Event("crowned", args))
        quiet_moves = 0 if taken or letter.islower() else self.quiet_moves + 1
        return Position("".join(board), self.played + 1, quiet_moves), events

    def public(self) -> DraughtsPublic:
        winners = None if self.actor else tuple(RIVALS) if self.moves else (RIVALS[self.seat],)
        rounds = (self.played + (2 if self.actor else 1)) // 2
        return DraughtsPublic(self.board, self.quiet_moves, turn=self.actor, round=rounds, winners=winners)


class DraughtsTabletop(BasicTabletop):
    """Men and kings are pawns. A chain of jumps is one offer, with its landings as the route."""

    grid = GRID

    def pieces(self, public: DraughtsPublic) -> list[Piece]:
        return [self.piece(public, cell) for cell, letter in enumerate(public.board) if letter != "."]

    def piece(self, public: DraughtsPublic, cell: int) -> Piece:
        return Piece("pawn", OWNERS[public.board[cell]], SPOTS[cell])

    def rank(self, public: DraughtsPublic, piece: Piece) -> str:
        return "king" if public.board[SPOTS.index(piece.spot)].isupper() else ""

    def offers(self, public: DraughtsPublic) -> list[Offer]:
        return [
            Offer(
                action,
                tuple(CELLS[cell] for cell in move),
                tuple(SPOTS[cell] for cell in move),
                lift=self.piece(public, move[0]),
                drop=self.piece(public, move[0])._replace(spot=SPOTS[move[-1]]),
                route=tuple(SPOTS[cell] for cell in move[1:-1]),
                also=tuple(Change(lift=self.piece(public, cell)) for cell in victims(move)),
                quick=True,
            )
            for action, move in legal_moves(public.board, public.turn).items()
        ]


class Draughts(BasicGame):
    """The game for two. Red sits at the bottom, and begins."""

    name = "draughts"
    tabletop = DraughtsTabletop()

    def start(self) -> Position:
        return Position()


GAME_TYPE = GameType(
    name="draughts",
    players=(2,),
    options={},
    files=(),
    box=(Supply("pawn", 12),),
    needs_phones=False,
    uses_die=False,
    create=Draughts.create,
    restore=Draughts.restore,
    public_type=DraughtsPublic,
    private_type=NoSecrets,
)
