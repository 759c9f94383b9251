"""What tests do on the stand-in Pi, in a process that has its kernel: see `StandInPi.call`."""

import ctypes
import json
import os
import sys
import threading
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path

import msgspec
import psutil

from benchmarks.harness.play import wait_for
from controller.config import Config
from controller.config.devices import SensorSettings, StripSettings
from controller.runtime.devices import lights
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


def is_grounded():
    settings = SensorSettings(settle_us=0)
    lines = LgpioGroups(settings, open_pin_factory(settings, require_pi()).chip, ExitStack())
    return ReedMatrix(lines, settings.settle_us).is_grounded()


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


def light_through(steps):
    """Runs the lights, and takes each step once they have tried again a few times, or work.

    A step is a file to write, `kill` for the LEDs' process, or whether SPI fails. Returns each change of the
    lights' health, and how many more files are open at the end.
    """
    told, stopping, me = [], threading.Event(), psutil.Process()
    lights._RETRY_SECONDS = 0.01
    driver = lights.Lights(StripSettings(), range(256), lambda now: bytes([now % 200 + 1]) * 768, told.append)
    thread = threading.Thread(target=driver.run, args=(stopping, require_pi()), daemon=True)
    open_files = me.num_fds()

    def await_reports():
        enough = len(told) + 3  # The first may be of a frame or an attempt from before the step.
        wait_for(lambda: len(told) >= enough, "the lights")

    thread.start()
    await_reports()
    for step in steps:
        if step == "kill":
            me.children()[0].kill()
        elif isinstance(step, bool):
            with open(f"{os.environ['STANDIN_ROOT']}/wires", "r+b") as file:
                file.seek(Wires.spi_fails.offset)
                file.write(bytes([step]))
        else:
            Path(os.environ["STANDIN_ROOT"], step[0]).write_text(step[1])
        await_reports()
    stopping.set()
    thread.join()
    return [detail for detail, _ in groupby(health.detail for health in told)], me.num_fds() - open_files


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
