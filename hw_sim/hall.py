"""256 linear hall sensors behind a 12-bit ADC."""

import struct
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from math import exp, hypot
from random import Random

from hw_sim.geometry import PITCH_MM, Placed
from hw_sim.grid import COUNT, STRAIGHT, Order, around
from hw_sim.magnets import field

REST = 2048
COUNTS_PER_MT = 30 / 3300 * 4096
RANGE_MT = 44.0
NOISE_MT = 0.1
"""One standard deviation."""
OFFSET_MT = 6.0
GAIN_ERROR = 0.07
DRIFT_MT, DRIFT_MS = 1.5, 600_000
"""What a board gains as it warms up in play, and the time constant."""
HOT_DRIFT_MT, HOT_DRIFT_MS = 3.0, 60_000
"""What the `drift` fault adds."""
DRIFT_SPREAD = 0.25

_WORDS = struct.Struct(f"<{COUNT}H")
_NOISE_BIAS = 64
_NOISE_WORDS = 1 << 15
_LOWEST = round(REST - RANGE_MT * COUNTS_PER_MT)
_HIGHEST = round(REST + RANGE_MT * COUNTS_PER_MT)
_WARM_EVERY_MS = 2000
_AROUND = tuple(around(square) for square in range(COUNT))


@cache
def _noise() -> bytes:
    """Returns a long strip of noise, raised so that no word is negative. Each scan takes a piece of it."""
    rng = Random(0)
    sigma = NOISE_MT * COUNTS_PER_MT
    words = (_NOISE_BIAS + round(rng.gauss(0, sigma)) for _ in range(_NOISE_WORDS + COUNT))
    return struct.pack(f"<{_NOISE_WORDS + COUNT}H", *words)


class HallSensors:
    """Simulates the hall sensors, each with its own offset, gain and drift."""

    restless = True
    """Scans differ with nothing moved."""

    def __init__(self, rng: Random, now: int) -> None:
        self._rng = rng
        self._zero = [REST + rng.uniform(-OFFSET_MT, OFFSET_MT) * COUNTS_PER_MT for _ in range(COUNT)]
        self._gain = [COUNTS_PER_MT * (1 + rng.uniform(-GAIN_ERROR, GAIN_ERROR)) for _ in range(COUNT)]
        self._drift = [COUNTS_PER_MT * (1 + rng.uniform(-DRIFT_SPREAD, DRIFT_SPREAD)) for _ in range(COUNT)]
        self._cast: list[dict[int, float]] = [{} for _ in range(COUNT)]
        """For each square, the field that reaches it from each square nearby."""
        self._cold = self._zero.copy()
        self._covered: set[int] = set()
        self._stuck: Mapping[int, bool] = {}
        self._order: Order = STRAIGHT
        self._warmed_at = now
        self._warmth = self._heat = 0.0
        self._words = [0] * COUNT
        self._quiet: int | None = None
        self._hot = False
        self.built = COUNT
        self._refresh(range(COUNT))

    def set_faults(self, order: Order, stuck: Mapping[int, bool], switched_on: Collection[str]) -> None:
        self._order, self._stuck, self._hot = order, stuck, "drift" in switched_on
        self._refresh(range(COUNT))

    def feel(self, square: int, pieces: Sequence[Placed], now: int) -> None:
        heights = [(placed, placed.magnet, placed.height(now)) for placed in pieces]
        (self._covered.add if pieces else self._covered.discard)(square)
        for other, across, down in _AROUND[square]:
            total = 0.0
            for placed, magnet, height in heights:
                aside = hypot(across * PITCH_MM - placed.x, down * PITCH_MM - placed.y)
                # Far from a magnet its field changes slowly, so whole millimetres will do.
                total += (
                    field(magnet, height, aside)
                    if other == square
                    else field(magnet, height // 1, round(aside))
                )
            cast = self._cast[other]
            cast[square] = total
            self._cold[other] = self._zero[other] + self._gain[other] * sum(cast.values())
        self._refresh([other for other, _, _ in _AROUND[square]])

    def scan(self, now: int, flips: Sequence[int]) -> bytes:
        if now - self._warmed_at >= _WARM_EVERY_MS:
            self._warm(now)
        if self._quiet is None:
            self._quiet = self._pack(self._words)
        quiet = self._quiet
        if flips:
            words = self._words.copy()
            for square in flips:
                level = int(self._zero[square]) if square in self._covered else _HIGHEST
                words[square] = level - _NOISE_BIAS
            quiet = self._pack(words)
        # One addition of long integers puts noise on all 256 words.
        start = 2 * self._rng.getrandbits(15)
        noise = int.from_bytes(_noise()[start : start + 2 * COUNT], "little")
        raw = (quiet + noise).to_bytes(2 * COUNT, "little")
        # The inputs of rows that are not built are tied to ground.
        return raw if self.built == COUNT else raw[: 2 * self.built].ljust(2 * COUNT, b"\0")

    def _pack(self, words: list[int]) -> int:
        wired = words if self._order is STRAIGHT else [words[square] for square in self._order]
        return int.from_bytes(_WORDS.pack(*wired), "little")

    def _warm(self, now: int) -> None:
        elapsed, self._warmed_at = now - self._warmed_at, now
        self._warmth += (DRIFT_MT - self._warmth) * (1 - exp(-elapsed / DRIFT_MS))
        self._heat += (HOT_DRIFT_MT * self._hot - self._heat) * (1 - exp(-elapsed / HOT_DRIFT_MS))
        self._refresh(range(COUNT))

    def _refresh(self, squares: Sequence[int]) -> None:
        drift_mt = self._warmth + self._heat
        cold, drift, words = self._cold, self._drift, self._words
        for square in squares:
            level = int(cold[square] + drift_mt * drift[square])
            words[square] = (
                _HIGHEST if level > _HIGHEST else _LOWEST if level < _LOWEST else level
            ) - _NOISE_BIAS
        for square, on in self._stuck.items():
            words[square] = (_HIGHEST if on else int(self._zero[square])) - _NOISE_BIAS
        self._quiet = None
