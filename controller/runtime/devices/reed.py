"""Scans the reed matrix. Two 74HC595s pull one row low, and a closed reed pulls its column down with it."""

from contextlib import ExitStack
from time import perf_counter_ns
from typing import Protocol

from controller.config.devices import SensorSettings
from controller.runtime.devices.gpio import Pins, refusal
from engine.squares import SIZE

DATA, CLOCK, LATCH = 1, 2, 4
ALL_COLUMNS = 0xFFFF
_ROW_JOBS = ("the rows' data", "the rows' clock", "the rows' latch")


class MatrixLines(Protocol):
    """What a scan needs of a GPIO library."""

    def drive(self, levels: int) -> None:
        """Raises those of `DATA`, `CLOCK` and `LATCH` that are in `levels`, and lowers the others."""

    def low_columns(self) -> int:
        """Returns a mask in which bit n is set if column n is low."""


class SinglePins:
    """Drives the matrix with one gpiozero call for each pin. This serves RPi.GPIO and the simulator."""

    def __init__(self, settings: SensorSettings, pins: Pins) -> None:
        numbers = _row_pins(settings)
        self._rows = [(1 << n, pins.output(numbers[n], job)) for n, job in enumerate(_ROW_JOBS)]
        self._columns = [
            (1 << n, pins.pulled_up(pin, f"column {n + 1}")) for n, pin in enumerate(settings.column_pins)
        ]
        self._levels = 0

    def drive(self, levels: int) -> None:
        changed, self._levels = levels ^ self._levels, levels
        for bit, pin in self._rows:
            if changed & bit:
                pin.state = bool(levels & bit)

    def low_columns(self) -> int:
        low = 0
        for bit, pin in self._columns:
            if not pin.state:
                low |= bit
        return low


class LgpioGroups:
    """Drives the matrix with one kernel call for the three outputs, and one for all 16 columns."""

    def __init__(self, settings: SensorSettings, chip: int, opened: ExitStack) -> None:
        import lgpio

        self._write, self._read = lgpio.group_write, lgpio.group_read
        rows, columns = _row_pins(settings), list(settings.column_pins)
        # lgpio names a group by its first pin.
        self._rows, self._columns = rows[0], columns[0]
        self._chip = lgpio.gpiochip_open(chip)
        opened.callback(lgpio.gpiochip_close, self._chip)
        # A group is refused as a whole, so each pin is tried alone first, to name the one that is taken.
        jobs = (*_ROW_JOBS, *(f"column {n + 1}" for n in range(len(columns))))
        for pin, job in zip(rows + columns, jobs, strict=True):
            try:
                lgpio.gpio_claim_input(self._chip, pin)
            except lgpio.error as error:
                raise refusal(pin, job, error) from error
            lgpio.gpio_free(self._chip, pin)
        lgpio.group_claim_output(self._chip, rows)
        lgpio.group_claim_input(self._chip, columns, lgpio.SET_PULL_UP)

    def drive(self, levels: int) -> None:
        self._write(self._chip, self._rows, levels)

    def low_columns(self) -> int:
        high: int = self._read(self._chip, self._columns)[1]
        return ~high & ALL_COLUMNS


def _row_pins(settings: SensorSettings) -> list[int]:
    return [settings.data_pin, settings.clock_pin, settings.latch_pin]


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
        """Returns a mask with bit 16 × row + column set for each closed reed, and leaves no row selected."""
        self._lines.drive(0)
        self._shift_in(0)
        closed = 0
        for row in range(SIZE):
            closed |= self._lines.low_columns() << row * SIZE
            self._shift_in(DATA)
        return closed

    def is_unpowered(self) -> bool:
        """Returns whether every column is low between scans, as when the pull-ups lose their 3.3 V."""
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
