"""What is wired to the Pi's header: two shift registers, the reed matrix with its diodes, and buttons."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

_SIZE = 16
_ALL = (1 << _SIZE) - 1
# A 74HC595 powers up holding anything.
_POWER_ON_BITS = 0b1010_0110_0011_0101


class MatrixPins(NamedTuple):
    """The pins to which the reed matrix is wired."""

    data: int
    clock: int
    latch: int
    columns: Sequence[int]


class PushButton:
    """Simulates a button. However brief a click, each level lasts until it has been read for `hold_ms`."""

    def __init__(self, hold_ms: int) -> None:
        self._hold_seconds = hold_ms / 1000
        self._waiting: deque[bool] = deque(maxlen=64)
        self._down = False
        self._first_read: float | None = None
        self._held = True

    def press(self, down: bool) -> None:
        self._waiting.append(down)

    def is_down(self) -> bool:
        if self._held and self._waiting:
            self._down, self._first_read, self._held = self._waiting.popleft(), None, False
        if not self._held:
            now = time.monotonic()
            self._first_read = self._first_read or now
            self._held = now - self._first_read >= self._hold_seconds
        return self._down


class MatrixCircuit:
    """Simulates the reed matrix. A column is pulled up, unless a path leads from it to a low row."""

    def __init__(self, pins: MatrixPins, closed_reeds: Callable[[], int]) -> None:
        """`closed_reeds` has bit 16 × row + column set for each. It is asked once a sweep of the rows."""
        self.pins = pins
        self.missing_diodes = 0
        """The reeds, by the same bits, that conduct both ways."""
        self.grounded_columns = 0
        self._closed_reeds = closed_reeds
        self.levels = dict.fromkeys(pins[:3], False)
        self._shifted = self._rows = _POWER_ON_BITS
        self._closed = self._low_columns = 0

    def write(self, pin: int, level: bool) -> None:
        rising = level and not self.levels[pin]
        self.levels[pin] = level
        if not rising:
            return
        if pin == self.pins.clock:
            self._shifted = (self._shifted << 1 | self.levels[self.pins.data]) & _ALL
        elif pin == self.pins.latch:
            self._rows = self._shifted
            if not self._rows & 1:
                self._closed = self._closed_reeds()
            self._low_columns = self._pulled_low()

    def column_reader(self, column: int) -> Callable[[], bool]:
        bit = 1 << column
        return lambda: not self._low_columns & bit

    def _pulled_low(self) -> int:
        low_rows = ~self._rows & _ALL
        two_way = self._closed & self.missing_diodes
        while True:
            columns = self.grounded_columns
            for row in _bits(low_rows):
                columns |= self._closed >> row * _SIZE & _ALL
            if not two_way:
                return columns
            # With no diode, a low column drags down another row, and that row its other columns.
            dragged = sum(1 << row for row in range(_SIZE) if two_way >> row * _SIZE & columns)
            if not dragged & ~low_rows:
                return columns
            low_rows |= dragged


class Header:
    """The GPIO pins, as any fake of a GPIO library sees them."""

    def __init__(self, buttons: dict[int, PushButton], matrix: MatrixCircuit | None) -> None:
        self.buttons = buttons
        self.matrix = matrix

    def reader(self, pin: int) -> Callable[[], bool] | None:
        """Returns what reads the pin's level when it is pulled up, or None if nothing drives it."""
        if button := self.buttons.get(pin):
            return lambda: not button.is_down()
        matrix = self.matrix
        if matrix is None or pin not in matrix.pins.columns:
            return None
        return matrix.column_reader(matrix.pins.columns.index(pin))

    def write(self, pin: int, level: bool) -> None:
        if self.matrix is not None and pin in self.matrix.levels:
            self.matrix.write(pin, level)


def _bits(mask: int) -> Iterable[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1
