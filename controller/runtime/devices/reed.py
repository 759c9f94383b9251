"""Scans the reed matrix. Two 74HC595s pull one row low, and a closed reed pulls its column down with it."""

from time import perf_counter_ns

from controller.runtime.devices.matrix_lines import ALL_COLUMNS, CLOCK, DATA, LATCH, MatrixLines
from engine.squares import SIZE


class ReedMatrix:
    """Walks one low bit through the shift registers, and reads the columns at each step."""

    def __init__(self, lines: MatrixLines, settle_us: int) -> None:
        self._lines = lines
        self._settle_ns = settle_us * 1000
        # The registers power up holding anything.
        lines.drive(DATA)
        for _ in range(SIZE):
            self._shift_in(DATA)

    def scan(self) -> int:
        """Bit 16 × row + column is set for each closed reed. Afterwards no row is selected."""
        self._lines.drive(0)
        self._shift_in(0)
        closed = 0
        for row in range(SIZE):
            closed |= self._lines.low_columns() << row * SIZE
            self._shift_in(DATA)
        return closed

    def is_unpowered(self) -> bool:
        """Between scans, every column is low: the pull-ups have lost their 3.3 V."""
        return self._lines.low_columns() == ALL_COLUMNS

    def _shift_in(self, data: int) -> None:
        # The data line already has this level: it must never change together with the clock's rise.
        self._lines.drive(data | CLOCK)
        self._lines.drive(DATA | LATCH)
        if self._settle_ns:
            # Sleeping would take several times longer than the wait itself.
            settled = perf_counter_ns() + self._settle_ns
            while perf_counter_ns() < settled:
                pass
