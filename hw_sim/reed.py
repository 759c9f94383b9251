"""A matrix of 256 reed switches, each worked by the field along it: one bit a square."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from math import inf
from operator import add
from random import Random

from hw_sim.geometry import PITCH_MM, Disc, Placed, Reed
from hw_sim.grid import COUNT, SIZE, STRAIGHT, Order, around
from hw_sim.magnets import along_reed

BOUNCE_MS = (0, 3)
CHATTER_MS = (1, 30)
_ROW = (1 << SIZE) - 1
_STEPS = [(across, down) for _, across, down in around(SIZE + 1)]
_NEAR = tuple(
    [(other, _STEPS.index((across, down))) for other, across, down in around(square)]
    for square in range(COUNT)
)
"""For each square, the reeds that feel it, each with its place in `_STEPS`."""
_NO_FIELD = (0,) * len(_STEPS)
_LOW_MM = 2.0


@lru_cache(maxsize=1 << 14)
def _cast(magnet: Disc, reed: Reed, x: float, y: float, above: float) -> tuple[int, ...]:
    """Returns a magnet's field along the nine nearest reeds, in whole microtesla so that sums never drift."""
    return tuple(
        round(1000 * along_reed(magnet, reed, x - across * PITCH_MM, y - down * PITCH_MM, above))
        for across, down in _STEPS
    )


class ReedSwitches:
    """Simulates the reeds. Each has its own sensitivity, and opens at a weaker field than it closes at."""

    def __init__(self, rng: Random, reed: Reed) -> None:
        self._rng = rng
        self._reed = reed
        self._closes = [round(1000 * rng.uniform(*reed.closes_mt)) for _ in range(COUNT)]
        self._opens = [round(closes * rng.uniform(*reed.opens_at)) for closes in self._closes]
        self._cast: list[tuple[int, ...]] = [_NO_FIELD] * COUNT
        self._field = [0] * COUNT
        self._bands: list[tuple[float, float]] = [(-closes, closes) for closes in self._closes]
        """The fields between which each reed stays as it is."""
        self._sensor_of: Order = STRAIGHT
        self._closed: set[int] = set()
        self._stuck: Mapping[int, bool] = {}
        self._bouncing: dict[int, int] = {}
        self._quiet = 0
        self._bounce_ms = BOUNCE_MS
        self.built = COUNT

    @property
    def restless(self) -> bool:
        """Checks whether scans can differ with nothing moved."""
        return bool(self._bouncing)

    def set_faults(self, order: Order, stuck: Mapping[int, bool], switched_on: Collection[str]) -> None:
        self._sensor_of = tuple(sorted(range(COUNT), key=order.__getitem__))
        self._stuck = stuck
        self._bounce_ms = CHATTER_MS if "chatter" in switched_on else BOUNCE_MS
        closed = (self._closed - stuck.keys()) | {square for square, on in stuck.items() if on}
        self._quiet = sum(1 << self._sensor_of[square] for square in closed)

    def feel(self, square: int, pieces: Sequence[Placed], now: int) -> None:
        cast: tuple[int, ...] = _NO_FIELD
        for placed in pieces:
            # Half millimetres near the board, and coarser steps above it, let the cache do the work.
            above = placed.height(now)
            if above < _LOW_MM:
                spot = (placed.x + 0.25) // 0.5 / 2, (placed.y + 0.25) // 0.5 / 2, (above + 0.25) // 0.5 / 2
            else:
                spot = (placed.x + 1) // 2 * 2, (placed.y + 1) // 2 * 2, (above + 0.5) // 1
            own = _cast(placed.magnet, self._reed, *spot)
            cast = own if cast is _NO_FIELD else tuple(map(add, cast, own))
        before = self._cast[square]
        if cast == before:
            return
        self._cast[square] = cast
        fields, bands = self._field, self._bands
        for other, step in _NEAR[square]:
            fields[other] = field = fields[other] + cast[step] - before[step]
            low, high = bands[other]
            if not low < field < high:
                self._switch(other, field, now)

    def _switch(self, square: int, field: int, now: int) -> None:
        """Opens or closes a reed. A field that reverses has passed through zero, so must close it anew."""
        closes, opens = self._closes[square], self._opens[square]
        closed = abs(field) >= closes
        held = (opens, inf) if field > 0 else (-inf, -opens)
        self._bands[square] = held if closed else (-closes, closes)
        if closed != (square in self._closed):
            self._closed ^= {square}
            self._bouncing[square] = now + self._rng.randint(*self._bounce_ms)
            if square not in self._stuck:
                self._quiet ^= 1 << self._sensor_of[square]

    def scan(self, now: int, flips: Sequence[int]) -> int:
        closed = self._quiet
        if self._bouncing:
            self._bouncing = {square: until for square, until in self._bouncing.items() if until > now}
            for square in self._bouncing:
                if square not in self._stuck:
                    closed ^= self._rng.getrandbits(1) << self._sensor_of[square]
        for square in flips:
            closed ^= 1 << self._sensor_of[square]
        return closed if self.built == COUNT else closed & (1 << self.built) - 1


def with_ghosts(closed: int) -> int:
    """Returns what a matrix without diodes reads: rows that share a closed column share them all."""
    rows = [closed >> (SIZE * row) & _ROW for row in range(SIZE)]
    nets: list[int] = []
    for columns in filter(None, rows):
        joined = columns | sum(net for net in nets if net & columns)
        nets = [net for net in nets if not net & columns] + [joined]
    return sum(net << (SIZE * row) for row, columns in enumerate(rows) for net in nets if net & columns)
