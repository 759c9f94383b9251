"""Scans the reed matrix. Two 74HC595s pull one row low, and a closed reed pulls its column down with it."""

from contextlib import ExitStack
from time import perf_counter_ns

from controller.config.devices import SensorSettings
from controller.runtime.devices.gpio import Pins, refusal
from engine.squares import SIZE

DATA, CLOCK, LATCH = 1, 2, 4
ALL_COLUMNS = 0xFFFF


class SinglePins:
    """Drives the matrix with one gpiozero call for each pin. This serves RPi.GPIO and the simulator."""

    def __init__(self, settings: SensorSettings, pins: Pins) -> None:
        rows, columns = _jobs_by_pin(settings)
        self._rows = [(1 << n, pins.output(*pin)) for n, pin in enumerate(rows.items())]
        self._columns = [(1 << n, pins.pulled_up(*pin)) for n, pin in enumerate(columns.items())]
        self._levels = 0

    def drive(self, levels: int) -> None:
        """Raises those of `DATA`, `CLOCK` and `LATCH` that are in `levels`, and lowers the others."""
        changed, self._levels = levels ^ self._levels, levels
        for bit, pin in self._rows:
            if changed & bit:
                pin.state = bool(levels & bit)

    def low_columns(self) -> int:
        """Returns a mask in which bit n is set if column n is low."""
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
        rows, columns = _jobs_by_pin(settings)
        # lgpio names a group by its first pin.
        self._rows, self._columns = settings.data_pin, settings.column_pins[0]
        self._chip = lgpio.gpiochip_open(chip)
        opened.callback(lgpio.gpiochip_close, self._chip)
        # A group is refused as a whole, so each pin is tried alone first, to name the one that is taken.
        for pin, job in (rows | columns).items():
            try:
                lgpio.gpio_claim_input(self._chip, pin)
            except lgpio.error as error:
                raise refusal(pin, job, error) from error
            lgpio.gpio_free(self._chip, pin)
        lgpio.group_claim_output(self._chip, list(rows))
        lgpio.group_claim_input(self._chip, list(columns), lgpio.SET_PULL_UP)

    def drive(self, levels: int) -> None:
        self._write(self._chip, self._rows, levels)

    def low_columns(self) -> int:
        high: int = self._read(self._chip, self._columns)[1]
        return ~high & ALL_COLUMNS


def _jobs_by_pin(settings: SensorSettings) -> tuple[dict[int, str], dict[int, str]]:
    """Returns what each of the rows' pins is for, and each of the columns'."""
    lines = {settings.data_pin: "data", settings.clock_pin: "clock", settings.latch_pin: "latch"}
    rows = {pin: f"the rows' {line}" for pin, line in lines.items()}
    return rows, {pin: f"column {number}" for number, pin in enumerate(settings.column_pins, 1)}


class ReedMatrix:
    """Walks one low bit through the shift registers, and reads the columns at each step."""

    def __init__(self, lines: SinglePins | LgpioGroups, settle_us: int) -> None:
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

    def is_grounded(self) -> bool:
        """Returns whether every column is low between scans, as when their resistors lead to ground.

        A loose wire to the resistors does not show, since the Pi's own pull-ups then hold the columns high.
        """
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
