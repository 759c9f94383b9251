"""What tests do on the stand-in Pi, in a process that has its kernel: see `StandInPi.call`."""

import ctypes
import json
import os
import sys
import time
from contextlib import ExitStack
from unittest import mock

import msgspec
import psutil

from controller.config import Config
from controller.config.devices import SensorSettings, StripSettings
from controller.runtime.devices.chain import ChainProcess
from controller.runtime.devices.gpio import Pins, open_pin_factory
from controller.runtime.devices.pi import require_pi
from controller.runtime.devices.reed import LgpioGroups, ReedMatrix, SinglePins
from controller.runtime.devices.strip import Strip
from engine.errors import LumiboardError
from tests.hardware.standin import Wires

NOBODY = 65534


def _wires():
    with open(f"{os.environ['STANDIN_ROOT']}/wires", "rb") as file:
        return Wires.from_buffer_copy(file.read(ctypes.sizeof(Wires)))


def host_findings(config):
    from controller.bringup.host import check_pi

    return msgspec.to_builtins(list(check_pi(msgspec.convert(config, Config))))


def scan(grouped):
    """The closed reeds, then the ioctls and the calls from Python that one scan took."""
    settings, calls = SensorSettings(settle_us=0), []
    factory = open_pin_factory(settings, require_pi())
    pins = Pins(factory)
    lines = LgpioGroups(settings, factory.chip, ExitStack()) if grouped else SinglePins(settings, pins)
    matrix = ReedMatrix(lines, settings.settle_us)
    before = _wires().gpio_ioctls
    sys.setprofile(lambda _frame, event, _: calls.append(event in ("call", "c_call")))
    closed, _ = matrix.scan(), matrix.is_grounded()
    sys.setprofile(None)
    return closed, _wires().gpio_ioctls - before, sum(calls)


def show(strip_settings, frame):
    """Leaves the frame on the LEDs. Returns it as the stand-in got it, before the driver can darken it."""
    strip = Strip(msgspec.convert(strip_settings, StripSettings), range(256), require_pi())
    strip.show(bytes(frame))
    shown = _wires()
    strip.close()
    return list(bytes(shown))


def show_through_rpi_ws281x(frame):
    from controller.runtime.devices.chain import open_neopixels

    try:
        open_neopixels(10, 256, "GRB").show(bytes(frame))
    except RuntimeError as error:
        return str(error)
    return None


def outlive_the_led_process():
    """What three frames raise: two just after the process is killed, and one a minute later."""
    chain, errors = ChainProcess(10, 256, "GRB", {}), []
    (child,) = psutil.Process().children()
    child.kill()
    for seconds_later in (0, 0, 60):
        with mock.patch("time.monotonic", return_value=time.monotonic() + seconds_later):
            try:
                errors.append(chain.show(bytes([9]) * 768))
            except RuntimeError as error:
                errors.append(str(error))
    chain.close()
    return errors


def open_pins_when_locked_out(start, home):
    """As after `sudo -u lumiboard` in someone else's home."""
    # Once as ourselves, since another user may not be able to read the modules.
    pi = require_pi()
    open_pin_factory(SensorSettings(), pi).close()
    os.chdir(start)
    os.chmod(home, 0)
    if os.geteuid() == 0:
        os.setuid(NOBODY)
    return type(open_pin_factory(SensorSettings(), pi)).__name__


if __name__ == "__main__":
    try:
        result = globals()[sys.argv[1]](*json.loads(sys.argv[2]))
    except LumiboardError as error:
        result = str(error)
    print(json.dumps(result), flush=True)
