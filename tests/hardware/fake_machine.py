"""MicroPython's `machine` for the firmware's tests: the hall board's multiplexers, as the guide wires them.

The sensors' counts come from the file that `FIELDS` names. A reading taken before the row has had power
for long enough, or before the multiplexer has settled, is wrong, as a real one would be.
"""

import os
import sys
import time

ROW_PINS = (2, 3, 4, 5)
COLUMN_PINS = (6, 7, 8, 9)
POWER_ON_US = 330
SETTLE_US = 10


class _Circuit:
    row = column = 0
    row_age = column_age = 0
    reads = 0
    counts = b""


def _sleep_us(microseconds):
    _Circuit.row_age += microseconds
    _Circuit.column_age += microseconds


class _Time:
    """`time`, but that the short waits only age the circuit."""

    sleep_us = staticmethod(_sleep_us)

    def __getattr__(self, name):
        return getattr(time, name)


class Pin:
    OUT = 1

    def __init__(self, number, mode=None, value=None):
        self.number, self.mode = number, mode
        if value is not None:
            self.value(value)

    def value(self, level):
        assert self.mode == Pin.OUT
        if self.number in ROW_PINS:
            bit = 1 << ROW_PINS.index(self.number)
            _Circuit.row = _Circuit.row & ~bit | bit * level
            _Circuit.row_age = 0
        else:
            bit = 1 << COLUMN_PINS.index(self.number)
            _Circuit.column = _Circuit.column & ~bit | bit * level
            _Circuit.column_age = 0


class ADC:
    def __init__(self, pin):
        assert pin.number == 26

    def read_u16(self):
        if _Circuit.reads % 256 == 0:
            with open(os.getenv("FIELDS"), "rb") as file:
                _Circuit.counts = file.read(512)
        _Circuit.reads += 1
        if _Circuit.row_age < POWER_ON_US or _Circuit.column_age < SETTLE_US:
            return 0
        at = (_Circuit.row * 16 + _Circuit.column) * 2
        count = _Circuit.counts[at] | _Circuit.counts[at + 1] << 8
        # The RP2040 port stretches 12 bits to 16 this way.
        return count << 4 | count >> 8


def reset():
    sys.exit(3)


def boot(firmware):
    sys.modules["machine"] = sys.modules[__name__]
    sys.modules["time"] = _Time()
    with open(firmware) as file:
        exec(file.read(), {"__name__": "__main__"})
