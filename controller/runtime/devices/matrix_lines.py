"""The reed matrix's 19 wires: three to the rows' shift registers, and one from each column."""

from contextlib import ExitStack
from typing import Protocol

from controller.config.devices import SensorSettings
from controller.runtime.devices.pins import Pins, refusal

DATA, CLOCK, LATCH = 1, 2, 4
ALL_COLUMNS = 0xFFFF
_ROW_JOBS = ("the rows' data", "the rows' clock", "the rows' latch")


class MatrixLines(Protocol):
    """What a scan needs of a GPIO library."""

    def drive(self, levels: int) -> None:
        """Raises those of `DATA`, `CLOCK` and `LATCH` that are in `levels`, and lowers the others."""

    def low_columns(self) -> int:
        """Bit n is set if column n is low."""


class SinglePins:
    """A call for each pin, through gpiozero. This serves RPi.GPIO and the simulator."""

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
    """One call into the kernel sets the three outputs, and one reads all 16 columns."""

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
