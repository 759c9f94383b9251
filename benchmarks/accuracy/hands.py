"""Several hands at one bench, and the ways in which they take a piece somewhere."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random

from controller.simulator.bench import Bench
from engine.squares import INDEX, NAMES, SIZE, Square
from hw_sim import Piece, World

Gestures = Iterator[int]
"""Acts on the world, and yields the milliseconds that pass before it goes on."""


class Hand:
    """One of several hands. A habit of `hw_sim` takes it for the world, and it keeps its own pieces."""

    def __init__(self, world: World, holding: Piece | None = None, kept: Square | None = None) -> None:
        """`kept` is a square that another hand is busy with, and that this one keeps clear of."""
        self.held = [holding] if holding else []
        self._world, self._kept = world, kept

    def at(self, square: Square) -> list[Piece]:
        return self._world.at(square) + [Piece("pawn", "kept")] * (square == self._kept)

    def lift(self, square: Square, *, ms: int = 80) -> Piece:
        self.held.append(self._world.lift(square, ms=ms))
        return self.held[-1]

    def drop(self, square: Square, *, ms: int = 40, off_centre: float | None = None) -> None:
        self._world.drop(square, self.held.pop(), ms=ms, off_centre=off_centre)

    def inject(self, fault: str) -> None:
        """A block clings to the pawn, and stays behind in the hand."""
        self._world.inject(fault)
        self.held.append(self._world.hand[-1])

    def put_away(self) -> None:
        if (piece := self.held.pop()) in self._world.hand:
            self._world.put_away(piece)


def together(bench: Bench, gestures: Iterable[Gestures], watch: Callable[[], object]) -> None:
    """Runs them side by side, to their ends. `watch` is called at every scan."""
    queue = [(bench.now, number, gesture) for number, gesture in enumerate(gestures)]
    while queue:
        due, number, gesture = heapq.heappop(queue)
        bench.wait(due - bench.now, watch)
        if (ms := next(gesture, None)) is not None:
            heapq.heappush(queue, (bench.now + ms, number, gesture))


def after(ms: int, gestures: Gestures) -> Gestures:
    yield ms
    yield from gestures


def dragged(hand: Hand, start: Square, end: Square, rng: Random) -> Gestures:
    """Pushes a held piece along the board, over whatever squares lie between, and round other pieces."""
    for square in line(start, end)[1:-1]:
        if not hand.at(square):
            hand.drop(square, ms=0, off_centre=rng.uniform(0, 3))
            yield rng.randint(20, 250)
            hand.lift(square, ms=0)
        yield rng.randint(0, 60)
    hand.drop(end, ms=0)


def line(start: Square, end: Square) -> list[Square]:
    (row, column), (last_row, last_column) = divmod(INDEX[start], SIZE), divmod(INDEX[end], SIZE)
    squares = [start]
    while (row, column) != (last_row, last_column):
        if abs(last_row - row) > abs(last_column - column):
            row += 1 if last_row > row else -1
        else:
            column += 1 if last_column > column else -1
        squares.append(NAMES[row * SIZE + column])
    return squares


def near(square: Square, reach: int) -> list[Square]:
    row, column = divmod(INDEX[square], SIZE)
    rows = range(max(0, row - reach), min(SIZE, row + reach + 1))
    columns = range(max(0, column - reach), min(SIZE, column + reach + 1))
    return [NAMES[r * SIZE + c] for r in rows for c in columns if (r, c) != (row, column)]


def free_square(world: World, squares: Sequence[Square], rng: Random, kept: Square | None = None) -> Square:
    """`kept` is the place of a piece that is about to be put back."""
    return rng.choice([square for square in squares if not world.at(square) and square != kept] or squares)


def where(world: World, piece: Piece, squares: Iterable[Square]) -> Square | None:
    return next((square for square in squares if piece in world.at(square)), None)
