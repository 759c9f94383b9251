"""Decodes hall sensors' values as empty, block, pawn on block or pawn, and follows their drift."""

import struct
from collections.abc import Sequence
from statistics import median, median_low

from controller.config.devices import SensingSettings
from controller.recognition.sensing.calibration import COUNT, Calibration, HallLevels
from engine.squares import SIZE

EMPTY, BLOCK, STACK, PAWN = range(4)
"""What one sensor can tell, from the weakest field to the strongest. STACK is a pawn on a block."""

# Where each threshold lies between two levels. A piece that is off centre only ever reads lower,
# so all three are nearer the lower level.
THRESHOLDS = (0.36, 0.30, 0.40)

_WORDS = struct.Struct(f"<{COUNT}H")
_TOP = 0x8000
_FULL_SCALE = 0x0FFF
_TOPS = int.from_bytes(_WORDS.pack(*[_TOP] * COUNT), "little")
_TWELVE_BITS = int.from_bytes(_WORDS.pack(*[_FULL_SCALE] * COUNT), "little")
_TRACK_EVERY_MS = 2000


class HallDecoder:
    """Finds the sensors that have left the band of values that belongs to their state.

    A scan is checked against all 256 bands at once, as one long integer, so a quiet board costs a few
    microseconds. Only the sensors outside their bands are looked at one by one.
    """

    def __init__(self, settings: SensingSettings, calibration: Calibration) -> None:
        levels, order = calibration.hall or HallLevels(), calibration.sensor_order
        self._order = order
        self._cold = [levels.empty[square] for square in order]
        self._zero = [float(level) for level in self._cold]
        self._sign = [1 if levels.pawn[square] > levels.empty[square] else -1 for square in order]
        self._thresholds = [_thresholds(levels, square) for square in order]
        block = median(abs(levels.block[square] - levels.empty[square]) for square in order)
        self._hysteresis = block * settings.hysteresis_percent / 100
        self._most_drift = 2 * block
        self._follow = (
            min(1.0, _TRACK_EVERY_MS / 1000 / settings.drift_seconds) if settings.drift_seconds else 0
        )
        self._states = [EMPTY] * COUNT
        self._floors = self._ceilings = 0
        self._tracked_at: int | None = None

    def start(self, scans: Sequence[int | bytes]) -> list[int] | None:
        """Returns every sensor's first state, or None if the scans cannot come from working sensors."""
        values = [median_low(column) for column in zip(*map(_words, scans), strict=True)]
        # Most squares are empty, so the median tells how far a warm board is from its calibration.
        warming = median(value - cold for value, cold in zip(values, self._cold, strict=True))
        if abs(warming) > self._most_drift:
            return None
        if self._follow:
            shift = median(value - zero for value, zero in zip(values, self._zero, strict=True))
            self._zero = [zero + shift for zero in self._zero]
        self._states = [self._classify(sensor, value) for sensor, value in enumerate(values)]
        self._tracked_at = None
        self._pack()
        return self._states.copy()

    def differences(self, raw: int | bytes, now: int) -> dict[int, int]:
        """Returns the new state of each sensor that no longer reads its settled one."""
        assert isinstance(raw, bytes)
        if self._tracked_at is None:
            self._tracked_at = now
        scan = int.from_bytes(raw, "little") & _TWELVE_BITS
        # A word's top bit survives the sum if it is at or over its floor, and the difference if it
        # is at or under its ceiling.
        outside = (scan + self._floors) & (self._ceilings - scan) & _TOPS ^ _TOPS
        if outside and self._is_unpowered(raw):
            return {}
        found = {}
        while outside:
            sensor = outside.bit_length() // 16 - 1
            outside ^= _TOP << 16 * sensor
            state = self._classify(sensor, (raw[2 * sensor] | raw[2 * sensor + 1] << 8) & _FULL_SCALE)
            if state != self._states[sensor]:
                found[sensor] = state
        if now - self._tracked_at >= _TRACK_EVERY_MS and self._follow:
            self._tracked_at = now
            self._track(_words(raw))
        return found

    def settle(self, sensor: int, state: int) -> None:
        self._states[sensor] = state
        low, high = self._span(sensor)
        zero, shift = int(self._zero[sensor]), 16 * sensor
        others = ~(0xFFFF << shift)
        self._floors = self._floors & others | (_TOP - zero - low) << shift
        self._ceilings = self._ceilings & others | (_TOP + zero + high) << shift

    def _is_unpowered(self, raw: bytes) -> bool:
        """Checks for a lost supply, which sends all sensors to a rail and says nothing about the pieces."""
        return all(
            abs((raw[2 * sensor] | raw[2 * sensor + 1] << 8) - cold) > self._most_drift
            for sensor, cold in enumerate(self._cold)
        )

    def _classify(self, sensor: int, value: int) -> int:
        signal = (value - self._zero[sensor]) * self._sign[sensor]
        block, stack, pawn = self._thresholds[sensor]
        return EMPTY if signal < block else BLOCK if signal < stack else STACK if signal < pawn else PAWN

    def _span(self, sensor: int) -> tuple[int, int]:
        """Returns the band of the sensor's state, measured from its zero."""
        edges, state = (-_FULL_SCALE, *self._thresholds[sensor], _FULL_SCALE), self._states[sensor]
        low, high = round(edges[state] - self._hysteresis), round(edges[state + 1] + self._hysteresis)
        return (low, high) if self._sign[sensor] > 0 else (-high, -low)

    def _pack(self) -> None:
        zeros, spans = list(map(int, self._zero)), list(map(self._span, range(COUNT)))
        floors = [_TOP - zero - low for zero, (low, _) in zip(zeros, spans, strict=True)]
        ceilings = [_TOP + zero + high for zero, (_, high) in zip(zeros, spans, strict=True)]
        self._floors = int.from_bytes(_WORDS.pack(*floors), "little")
        self._ceilings = int.from_bytes(_WORDS.pack(*ceilings), "little")

    def _track(self, values: Sequence[int]) -> None:
        """Moves each zero with the board's common drift, and with its own if no magnet is near."""
        errors = [value - zero for value, zero in zip(values, self._zero, strict=True)]
        shift = sorted(errors)[COUNT // 2]
        if abs(shift) > self._most_drift:
            return
        states, follow = self._states, self._follow
        # A pawn pulls the squares beside it down, which is no drift.
        pawns = [square for square, state in zip(self._order, states, strict=True) if state >= STACK]
        shaded = {square + step for square in pawns for step in (-SIZE, -1, 1, SIZE)}
        self._zero = [
            zero + shift + (error - shift) * follow
            if state == EMPTY and abs(error) < limits[0] / 2 and square not in shaded
            else zero + shift
            for zero, error, state, limits, square in zip(
                self._zero, errors, states, self._thresholds, self._order, strict=True
            )
        ]
        self._pack()


def _thresholds(levels: HallLevels, square: int) -> tuple[float, ...]:
    empty = levels.empty[square]
    signals = [
        abs(level[square] - empty) for level in (levels.empty, levels.block, levels.stack, levels.pawn)
    ]
    return tuple(
        low + (high - low) * at for low, high, at in zip(signals, signals[1:], THRESHOLDS, strict=False)
    )


def _words(raw: int | bytes) -> Sequence[int]:
    assert isinstance(raw, bytes)
    return _WORDS.unpack((int.from_bytes(raw, "little") & _TWELVE_BITS).to_bytes(2 * COUNT, "little"))
