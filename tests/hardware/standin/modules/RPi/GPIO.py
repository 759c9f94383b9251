"""Stands in for RPi.GPIO, which writes to the chip's registers and so never meets a kernel.

It has no `add_event_detect`, which fails on Linux 6.6 and later.
"""

import ctypes

OUT, IN, BCM, UNKNOWN = 0, 1, 11, -1
PUD_OFF, PUD_DOWN, PUD_UP = 20, 21, 22
RISING, FALLING, BOTH = 31, 32, 33
SERIAL, SPI, I2C, HARD_PWM = 40, 41, 42, 43

_circuit = ctypes.PyDLL(None)
_directions, _pulls = {}, {}


def setmode(_mode):
    pass


def setwarnings(_on):
    pass


def cleanup(pin=None):
    _directions.pop(pin, None)


def setup(pin, direction, pull=PUD_OFF, initial=None):
    _directions[pin], _pulls[pin] = direction, pull
    if initial is not None:
        output(pin, initial)


def gpio_function(pin):
    return _directions[pin]


def input(pin):
    return _circuit.standin_read_pins((_pulls[pin] == PUD_UP) << pin) >> pin & 1


def output(pin, level):
    assert _directions[pin] == OUT
    _circuit.standin_write_pins(1 << pin, bool(level) << pin)
