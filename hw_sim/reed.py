"""A matrix of 256 reed switches: one bit a square."""

from collections.abc import Sequence
from random import Random

from hw_sim.grid import COUNT, SIZE, STRAIGHT, Order
from hw_sim.pieces import Placed

BOUNCE_MS = (0, 3)
CHATTER_MS = (1, 30)
_REACH_MM = 5.0
"""A reed closes under a magnet lower than this, so a pawn on a block adds nothing to the block."""
_ROW = (1 << SIZE) - 1


class ReedSwitches:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._sensor_of: Order = STRAIGHT
        self._closed: set[int] = set()
        self._stuck: dict[int, bool] = {}
        self._bouncing: dict[int, int] = {}
        self._quiet = 0
        self.chatter = False

    def wire(self, order: Order) -> None:
        self._sensor_of = tuple(sorted(range(COUNT), key=order.__getitem__))
        self._refresh()

    def stick(self, square: int, on: bool | None) -> None:
        self._stuck.pop(square, None)
        if on is not None:
            self._stuck[square] = on
        self._refresh()

    def feel(self, square: int, pieces: Sequence[Placed], now: int) -> None:
        if any(placed.height(now) < _REACH_MM for placed in pieces) != (square in self._closed):
            self._closed ^= {square}
            self._bouncing[square] = now + self._rng.randint(*(CHATTER_MS if self.chatter else BOUNCE_MS))
            self._refresh()

    def scan(self, now: int, flips: Sequence[int]) -> int:
        closed = self._quiet
        if self._bouncing:
            self._bouncing = {square: until for square, until in self._bouncing.items() if until > now}
            for square in self._bouncing:
                if square not in self._stuck:
                    closed ^= self._rng.getrandbits(1) << self._sensor_of[square]
        for square in flips:
            closed ^= 1 << self._sensor_of[square]
        return closed

    def _refresh(self) -> None:
        closed = (self._closed - self._stuck.keys()) | {square for square, on in self._stuck.items() if on}
        self._quiet = sum(1 << self._sensor_of[square] for square in closed)


def with_ghosts(closed: int) -> int:
    """What a matrix without diodes reads: rows that share a closed column share all their columns."""
    rows = [closed >> (SIZE * row) & _ROW for row in range(SIZE)]
    nets: list[int] = []
    for columns in filter(None, rows):
        joined = columns | sum(net for net in nets if net & columns)
        nets = [net for net in nets if not net & columns] + [joined]
    return sum(net << (SIZE * row) for row, columns in enumerate(rows) for net in nets if net & columns)
