"""Debounces each square by itself, so that noise on one never holds up another."""

from typing import NamedTuple

from controller.config.devices import SensingSettings
from controller.inputs import Scan, SensorKind
from controller.recognition.sensing.calibration import COUNT, Calibration
from controller.recognition.sensing.hall import HallDecoder
from controller.recognition.sensing.reed import ReedDecoder
from controller.recognition.sensing.states import BLOCK, PAWN, STACK

_FIRST_SCANS = 5
_GLIMPSE_SCANS = 2
"""One scan alone may be noise."""


class Reading(NamedTuple):
    """Sets of squares, as masks by square index. A reed board has every closed reed in `pawns`."""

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
        """When each square, by index, last began to show a piece since the last call, however briefly."""
        glimpses, self._glimpses = self._glimpses, {}
        return glimpses

    def reset(self) -> None:
        """Forgets the reading, as after an outage. What was learnt of the sensors' drift is kept."""
        self.reading = None
        self._first, self._pending = [], {}

    def feed(self, scan: Scan, now: int) -> bool:
        """Whether the settled reading changed. Every scan must be fed, changed or not."""
        if self.reading is None:
            return self._start(scan)
        differences = self._decoder.differences(scan.raw, now)
        if not differences:
            if self._pending:
                self._pending = {}
            return False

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
        for sensor in range(COUNT):
            if states[sensor]:
                reading = _with(reading, self._order[sensor], states[sensor])
        self.reading = reading
        return True


def _with(reading: Reading, square: int, state: int) -> Reading:
    others = ~(1 << square)
    return Reading(
        reading.pawns & others | (state in (PAWN, STACK)) << square,
        reading.blocks & others | (state in (BLOCK, STACK)) << square,
    )
