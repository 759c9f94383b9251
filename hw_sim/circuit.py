"""gpiozero's mock pins, and what is wired to them: two shift registers, the reed matrix, and buttons."""

import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin

from hw_sim.grid import SIZE
from hw_sim.world import World

_PI_4 = "c03114"
_ALL = (1 << SIZE) - 1
# A 74HC595 powers up holding anything.
_POWER_ON_BITS = 0b1010_0110_0011_0101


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

    def read(self) -> bool:
        """Returns its pin's level, which is low while it is down."""
        if self._held and self._waiting:
            self._down, self._first_read, self._held = self._waiting.popleft(), None, False
        if not self._held:
            now = time.monotonic()
            self._first_read = self._first_read or now
            self._held = now - self._first_read >= self._hold_seconds
        return not self._down


class MatrixCircuit:
    """Simulates the reed matrix. A column is pulled up, unless a path leads from it to a low row."""

    def __init__(self, world: World, data: int, clock: int, latch: int, columns: Sequence[int]) -> None:
        """Takes the pins of the shift registers and of the columns. The world is scanned once a sweep."""
        self.readers = {pin: self._reader(1 << column) for column, pin in enumerate(columns)}
        self._world = world
        self._data, self._clock, self._latch = data, clock, latch
        self._levels: dict[int, bool] = {}
        self._shifted = _POWER_ON_BITS
        self._paths = self._low_columns = 0

    def write(self, pin: int, level: bool) -> None:
        rising = level and not self._levels.get(pin)
        self._levels[pin] = level
        if rising and pin == self._clock:
            self._shifted = (self._shifted << 1 | self._levels.get(self._data, False)) & _ALL
        elif rising and pin == self._latch:
            if not self._shifted & 1:
                self._paths = int(self._world.scan())
            self._low_columns = 0
            for row in range(SIZE):
                if not self._shifted >> row & 1:
                    self._low_columns |= self._paths >> row * SIZE & _ALL

    def _reader(self, column_bit: int) -> Callable[[], bool]:
        return lambda: not self._low_columns & column_bit


class _WiredPin(MockPin):  # type: ignore[misc]
    """A mock pin that reads from the simulated circuit, and drives it."""

    def __init__(self, factory: "WiredFactory", info: Any) -> None:
        self._matrix = factory.matrix
        super().__init__(factory, info)
        self._read = factory.readers.get(self._number)

    def _get_state(self) -> bool:
        # An input that nothing pulls up reads low here, whatever is wired to it.
        return self._state and (self._read is None or self._read())

    # gpiozero's own property adds a call to each of a scan's 340 reads and writes.
    state = property(_get_state, MockPin._set_state)

    def _change_state(self, value: bool) -> bool:
        # Unlike MockPin, this keeps no history, which would grow with every scan.
        changed = value != self._state
        self._state: Any = value
        if self._matrix and self._function == "output":
            self._matrix.write(self._number, value)
        return bool(changed)


class WiredFactory(MockFactory):  # type: ignore[misc]
    """Gives gpiozero pins that are wired to the simulated circuit."""

    def __init__(self, buttons: Mapping[int, PushButton], matrix: MatrixCircuit | None) -> None:
        super().__init__(revision=_PI_4, pin_class=_WiredPin)
        self.matrix = matrix
        self.readers: dict[int, Callable[[], bool]] = {pin: button.read for pin, button in buttons.items()}
        self.readers |= matrix.readers if matrix else {}
