"""Turns scans into a reading. Each square is debounced by itself, so noise on one never delays another."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from controller.config.devices import SensingSettings
from controller.inputs import Scan, SensorKind
from controller.recognition.sensing.calibration import COUNT, Calibration
from controller.recognition.sensing.hall import BLOCK, EMPTY, PAWN, STACK, HallDecoder
from engine.squares import indices_in
from firmware_bridge.protocol import FASTEST_SCAN_HZ

_FIRST_SCANS = 5
_GLIMPSE_SCANS = 2
"""One scan alone may be noise."""


def scan_rate(kind: SensorKind, wanted_hz: int) -> int:
    """Returns how many scans a second really come when the settings ask for `wanted_hz`."""
    return min(wanted_hz, FASTEST_SCAN_HZ) if kind == "hall" else wanted_hz


class ReedDecoder:
    """Decodes a reed scan. A closed reed counts as a pawn, since it cannot tell what closed it."""

    def __init__(self) -> None:
        self._closed = 0

    def start(self, scans: Sequence[int | bytes]) -> list[int]:
        masks = [raw for raw in scans if isinstance(raw, int)]
        votes = Counter(sensor for mask in masks for sensor in indices_in(mask))
        states = [PAWN if 2 * votes[sensor] > len(scans) else EMPTY for sensor in range(COUNT)]
        self._closed = sum(1 << sensor for sensor, state in enumerate(states) if state)
        return states

    def differences(self, raw: int | bytes, now: int) -> dict[int, int]:
        assert isinstance(raw, int)
        return {sensor: PAWN if raw >> sensor & 1 else EMPTY for sensor in indices_in(raw ^ self._closed)}

    def settle(self, sensor: int, state: int) -> None:
        self._closed = self._closed & ~(1 << sensor) | bool(state) << sensor


class Reading(NamedTuple):
    """The squares with pawns and with blocks, as masks by index. Every closed reed is in `pawns`."""

    pawns: int
    blocks: int


class Sensors:
    """Turns raw scans of either kind of sensor into a settled reading."""

    def __init__(self, kind: SensorKind, settings: SensingSettings, calibration: Calibration) -> None:
        self.reading: Reading | None = None
        """None until the first scans have settled."""
        self._settings = settings
        self._order = calibration.sensor_order
        self._decoder = HallDecoder(settings, calibration) if kind == "hall" else ReedDecoder()
        self._first: list[int | bytes] = []
        self._pending: dict[int, tuple[int, int, int]] = {}
        """For each sensor that is changing: its new state, for how many scans, and since when."""
        self._glimpses: dict[int, int] = {}

    def take_glimpses(self) -> dict[int, int]:
        """Returns and forgets when each square, by index, last began to show a piece, however briefly."""
        glimpses, self._glimpses = self._glimpses, {}
        return glimpses

    def reset(self) -> None:
        """Forgets the reading, as after an outage. What was learnt of the sensors' drift is kept."""
        self.reading = None
        self._first, self._pending = [], {}

    def feed(self, scan: Scan, now: int) -> bool:
        """Takes a scan, and returns whether the reading changed. Every scan must be fed, changed or not."""
        if self.reading is None:
            return self._start(scan)
        differences = self._decoder.differences(scan.raw, now)
        before, earlier, self._pending = self.reading, self._pending, {}
        reading = before
        for sensor, state in differences.items():
            was, scans, since = earlier.get(sensor, (state, 0, now))
            scans, since = (scans + 1, since) if was == state else (1, now)
            if state and scans == _GLIMPSE_SCANS:
                self._glimpses[self._order[sensor]] = now
            if scans >= self._settings.debounce_scans and now - since >= self._settings.debounce_ms:
                self._decoder.settle(sensor, state)
                reading = _with(reading, self._order[sensor], state)
            else:
                self._pending[sensor] = state, scans, since
        self.reading = reading
        return reading != before

    def _start(self, scan: Scan) -> bool:
        self._first.append(scan.raw)
        if len(self._first) < max(_FIRST_SCANS, self._settings.debounce_scans):
            return False
        states, self._first = self._decoder.start(self._first), []
        if states is None:
            return False
        reading = Reading(0, 0)
        for square, state in zip(self._order, states, strict=True):
            reading = _with(reading, square, state)
        self.reading = reading
        return True


def _with(reading: Reading, square: int, state: int) -> Reading:
    others = ~(1 << square)
    return Reading(
        reading.pawns & others | (state in (PAWN, STACK)) << square,
        reading.blocks & others | (state in (BLOCK, STACK)) << square,
    )
