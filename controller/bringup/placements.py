"""Asks a person to put pieces down, and finds the sensor that feels them."""

import time
from collections import deque
from collections.abc import Collection
from statistics import median_low
from typing import NamedTuple

from controller.bringup.maker import Ask, Maker
from controller.bringup.probe import PIECE_COUNTS, Baseline, Probe
from controller.bringup.words import say
from engine.errors import LumiboardError
from engine.squares import SIZE

_BASELINE_SCANS = 32
_STEADY_SCANS = 20
_PATIENCE_SECONDS = 180


class Felt(NamedTuple):
    """The sensor that noticed a piece, and how strongly."""

    sensor: int
    signal: int


class Placements:
    """Asks for one placement after another, and measures each. It must be made with the board empty."""

    def __init__(self, probe: Probe, maker: Maker) -> None:
        self.baseline = Baseline(probe.fresh_scans(_BASELINE_SCANS), probe.built_rows * SIZE)
        self.count = 0
        self._probe = probe
        self._maker = maker
        self._last: Felt | None = None
        self._latest: deque[list[int]] = deque(maxlen=3)

    def place(self, ask: Ask, *, among: Collection[int] | None = None, quick: bool = False) -> Felt | None:
        """Asks for a pile and measures it once it is still. Returns None if it is skipped instead."""
        self._probe.fresh_scans(0)
        self._probe.presses.clear()
        self._maker.ask(ask)
        steady = _STEADY_SCANS // 4 if quick else _STEADY_SCANS
        recent: deque[Felt] = deque(maxlen=steady)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not ("next" in self._probe.presses or self._maker.skips_square()):
            if time.monotonic() > deadline:
                raise LumiboardError(say("calibrate.nothing_felt"))
            felt = self._only_piece()
            if self._last and (felt is None or not _alike(felt, self._last, slack=0.25)):
                self._last = None
            if felt is None or self._last or (among is not None and felt.sensor not in among):
                recent.clear()
                continue
            recent.append(felt)
            if len(recent) == steady and all(_alike(felt, other, slack=0.05) for other in recent):
                self._last = Felt(felt.sensor, median_low(other.signal for other in recent))
                self.count += 1
                return self._last
        return None

    def _only_piece(self) -> Felt | None:
        self._latest.append(self.baseline.signals(self._probe.scan()))
        raised = {
            sensor
            for scan in self._latest
            for sensor, signal in enumerate(scan)
            if abs(signal) > PIECE_COUNTS
        }
        # The middle one of three scans, so that a single flip is neither a piece nor a lift.
        middles = (
            Felt(sensor, median_low(scan[sensor] for scan in self._latest))
            for sensor in raised - self.baseline.unusable
        )
        found = [felt for felt in middles if abs(felt.signal) > PIECE_COUNTS]
        if not found:
            return None
        # A strong magnet also reaches the squares beside it, far more weakly.
        first, *others = sorted(found, key=lambda felt: -abs(felt.signal))
        return first if all(abs(other.signal) * 10 < abs(first.signal) for other in others) else None


def _alike(one: Felt, other: Felt, slack: float) -> bool:
    return (
        one.sensor == other.sensor
        and abs(one.signal - other.signal) <= PIECE_COUNTS / 2 + abs(one.signal) * slack
    )
