"""A Raspberry Pi for the real lgpio, gpiod, Blinka and rpi_ws281x to run on. kernel.c says how."""

import ctypes
import functools
import json
import mmap
import os
import re
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from benchmarks.harness.play import wait_for
from benchmarks.harness.programs import ROOT, missing, program

HERE = Path(__file__).parent
ZERO_2_W, PI_3B_PLUS, PI_4, PI_5 = 0x902120, 0xA020D3, 0xC03114, 0xD04171
UNLISTED_3A_PLUS = 0x9020E1
UNMADE_PI_4, UNMADE_PI_5 = 0xC032F0, 0xE042F0
"""Types that no library lists, with the processors of a Pi 4 and of a Pi 5."""

WS2812B = {"0": ((220, 380), (580, 1000)), "1": ((580, 1000), (580, 1000))}
"""For each bit, the nanoseconds for which the line may be high and then low, from the current datasheet."""
THREE_BIT_SK6812 = {"0": ((150, 450), (750, 1050)), "1": ((620, 1000), (200, 1000))}
"""A zero as in the first datasheet, and a one as in the current one. The first wants a shorter one."""

_BUTTON_PINS = {"ok": 14, "next": 15, "back": 7}
_SPI_CHIP_SELECT = 8


class Wires(ctypes.Structure):
    _fields_ = (
        ("closed_reeds", ctypes.c_uint8 * 32),
        *(
            (name, ctypes.c_uint32)
            for name in ("grounded_pins", "button_reads", "kernel_pins", "gpio_ioctls", "data_races")
        ),
        *((name, ctypes.c_uint32) for name in ("spi_fails", "cut_frames")),
        *((name, ctypes.c_uint32) for name in ("hold_frames", "frames_begun", "frames", "spi_hz", "length")),
        ("sent", ctypes.c_uint8 * 4096),
    )


@functools.cache
def _built():
    if not find_spec("lgpio"):
        missing("lgpio", "pip install adafruit-lgpio, which needs swig")
    folder = tempfile.TemporaryDirectory(prefix="lumiboard-kernel-")
    command = [program("cc"), "-shared", "-fPIC", "-o", f"{folder.name}/kernel.so", HERE / "kernel.c", "-ldl"]
    subprocess.run(command, check=True)
    return folder


class StandInPi:
    """Set up as docs/first-boot.md says, on a recent kernel. Its files are under `root`."""

    def __init__(self, folder, revision):
        self.root = folder / "pi"
        processor = revision >> 12 & 0xF
        self.write("proc/device-tree/system/linux,revision", revision.to_bytes(4, "big"))
        self.write("proc/device-tree/compatible", "raspberrypi,board\0brcm,bcm2837\0")
        self.write("proc/device-tree/model", "Raspberry Pi\0")
        self.write("proc/cpuinfo", f"Revision\t: {revision:x}\n")
        self.write("wires", bytes(ctypes.sizeof(Wires)))
        with (self.root / "wires").open("r+b") as file:
            self.wires = Wires.from_buffer(mmap.mmap(file.fileno(), 0))
        if processor >= 4:
            for number in range(11, 15):
                self.write(f"dev/gpiochip{number}", "gpio-brcmstb@107d508500")
            self.write("dev/gpiochip15", "pinctrl-rp1")
            self.write("dev/pio0", "")
        else:
            self.write("dev/gpiochip0", "pinctrl-bcm2711" if processor == 3 else "pinctrl-bcm2835")
            self.write("dev/gpiochip1", "raspberrypi-exp-gpio")
            (self.root / "dev/gpiochip4").symlink_to("gpiochip0")
            self.write("dev/spidev0.0", "")
            self.write("boot/firmware/config.txt", "core_freq_min=500" if processor == 3 else "core_freq=250")
            self.wires.kernel_pins = 1 << _SPI_CHIP_SELECT
        self.environment = os.environ | {
            "LD_PRELOAD": f"{_built().name}/kernel.so",
            "STANDIN_ROOT": str(self.root),
            "PYTHONPATH": os.pathsep.join(map(str, (HERE / "modules", ROOT))),
            # A board that is told to switch off must never reach this machine's own logind.
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.root}/bus",
        }

    def write(self, path, content):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content.encode() if isinstance(content, str) else content)

    def call(self, function, *arguments):
        """Runs a function of inside.py on this Pi, and returns its result."""
        command = [sys.executable, "-m", f"{__name__}.inside", function, json.dumps(arguments)]
        return json.loads(subprocess.check_output(command, env=self.environment).splitlines()[0])

    def close_reeds(self, mask):
        self.wires.closed_reeds[:] = mask.to_bytes(32, "little")

    def press(self, button, down):
        """Lasts until the pins have been read for a while, however busy this machine is."""
        bit = 1 << _BUTTON_PINS[button]
        self.wires.grounded_pins = self.wires.grounded_pins & ~bit | bit * down
        for _ in range(2):
            reads = self.wires.button_reads + 2
            wait_for(lambda reads=reads: self.wires.button_reads >= reads, "the buttons to be read")
            time.sleep(0.025)

    def click(self, button):
        self.press(button, True)
        self.press(button, False)

    def led_bytes(self, windows=WS2812B):
        """What a chain of LEDs makes of the last frame, going by the widths of its pulses."""
        sent, hz = bytes(self.wires.sent[: self.wires.length]), self.wires.spi_hz
        if not hz:
            return sent
        levels = "".join(f"{byte:08b}" for byte in sent)
        assert (len(levels) - len(levels.rstrip("0"))) / hz >= 280e-6, "Too short a pause to show the frame"
        pulses, bits = re.findall("(1+)(0+)", levels), {}
        # The last bit's low runs into the pause, so it is taken to be as long as the first bit.
        pulses[-1] = pulses[-1][0], "0" * (len("".join(pulses[0])) - len(pulses[-1][0]))
        for pulse in set(pulses):
            widths = [round(len(part) * 1e9 / hz) for part in pulse]
            for bit, allowed in windows.items():
                if all(least <= ns <= most for ns, (least, most) in zip(widths, allowed, strict=True)):
                    bits[pulse] = bit
            assert pulse in bits, f"High and then low for {widths} ns is no bit"
        return int("".join(map(bits.get, pulses)), 2).to_bytes(len(pulses) // 8, "big")
