"""Stand-ins for the two GPIO libraries, over a simulated header. gpiozero's real factories run on them."""

import sys
from types import SimpleNamespace

from gpiozero.pins import local

REVISIONS = {"3B+": 0xA020D3, "4B": 0xC03114, "5B": 0xD04170, "Zero2W": 0x902120}
_PULL_UP, _OUTPUT = 32, 2


class _Lines:
    def __init__(self, header):
        self._header, self.modes, self._levels = header, {}, {}

    def read(self, pin):
        if self.modes[pin] & _OUTPUT:
            return self._levels.get(pin, 0)
        wired = self._header.reader(pin)
        return int(bool(self.modes[pin] & _PULL_UP) and (wired is None or wired()))

    def write(self, pin, level):
        assert self.modes[pin] & _OUTPUT
        self._levels[pin] = int(level)
        self._header.write(pin, bool(level))


def _lgpio(lines):
    return SimpleNamespace(
        error=type("error", (Exception,), {}),
        BOTH_EDGES=3,
        RISING_EDGE=1,
        FALLING_EDGE=2,
        SET_PULL_UP=_PULL_UP,
        SET_PULL_DOWN=64,
        SET_PULL_NONE=128,
        gpiochip_open=lambda chip: 1,
        gpiochip_close=lambda handle: None,
        gpio_claim_input=lambda handle, pin, flags=0: lines.modes.update({pin: flags}),
        gpio_claim_output=lambda handle, pin: lines.modes.update({pin: _OUTPUT}),
        gpio_free=lambda handle, pin: lines.modes.pop(pin),
        gpio_get_mode=lambda handle, pin: lines.modes[pin],
        gpio_read=lambda handle, pin: lines.read(pin),
        gpio_write=lambda handle, pin, level: lines.write(pin, level),
    )


def _rpi_gpio(lines):
    """It has no `add_event_detect`, which fails on Linux 6.6 and later."""

    def setup(pin, direction, pull=20, initial=None):
        lines.modes[pin] = _OUTPUT if direction == 0 else _PULL_UP * (pull == 22)
        if initial is not None:
            lines.write(pin, initial)

    return SimpleNamespace(
        OUT=0,
        IN=1,
        BCM=11,
        SERIAL=40,
        SPI=41,
        I2C=42,
        HARD_PWM=43,
        UNKNOWN=-1,
        PUD_OFF=20,
        PUD_DOWN=21,
        PUD_UP=22,
        RISING=31,
        FALLING=32,
        BOTH=33,
        setmode=lambda mode: None,
        setwarnings=lambda on: None,
        cleanup=lambda pin=None: lines.modes.pop(pin, None),
        setup=setup,
        gpio_function=lambda pin: 0 if lines.modes[pin] & _OUTPUT else 1,
        input=lines.read,
        output=lines.write,
    )


def install(header, library, model):
    """For the rest of this process, it is on that Pi, with that library alone."""
    local.get_pi_revision = lambda: REVISIONS[model]
    if library == "lgpio":
        sys.modules["lgpio"] = _lgpio(_Lines(header))
    else:
        sys.modules["RPi"] = SimpleNamespace(GPIO=_rpi_gpio(_Lines(header)))
