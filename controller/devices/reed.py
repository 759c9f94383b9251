"""Scans the reed matrix. Two 74HC595s pull one row low, and a closed reed pulls its column down with it."""

from time import perf_counter_ns

from controller.devices.pins import Pins
from controller.settings.devices import SensorSettings
from engine.squares import SIZE


class ReedMatrix:
    def __init__(self, settings: SensorSettings, pins: Pins) -> None:
        self._data = pins.output(settings.data_pin, "the rows' data")
        self._clock = pins.output(settings.clock_pin, "the rows' clock")
        self._latch = pins.output(settings.latch_pin, "the rows' latch")
        self._columns = [
            (1 << column, pins.pulled_up(pin, f"column {column + 1}"))
            for column, pin in enumerate(settings.column_pins)
        ]
        self._settle_ns = settings.settle_us * 1000
        # The registers power up holding anything.
        self._data.state = True
        for _ in range(SIZE):
            self._step()

    def scan(self) -> int:
        """Bit 16 × row + column is set for each closed reed. Afterwards no row is selected."""
        self._data.state = False
        self._step()
        self._data.state = True
        closed = 0
        for row in range(SIZE):
            closed |= self.low_columns() << row * SIZE
            self._step()
        return closed

    def low_columns(self) -> int:
        """Between scans, a column that is low is a fault in the wiring."""
        low = 0
        for bit, pin in self._columns:
            if not pin.state:
                low |= bit
        return low

    def is_unpowered(self) -> bool:
        """Between scans, every column is low: the pull-ups have lost their 3.3 V."""
        return not any(pin.state for _, pin in self._columns)

    def _step(self) -> None:
        self._clock.state = True
        self._latch.state = True
        settled = perf_counter_ns() + self._settle_ns
        self._clock.state = False
        self._latch.state = False
        # Sleeping would take several times longer than the wait itself.
        while perf_counter_ns() < settled:
            pass
