"""Checks the Pi itself: its model, libraries, boot settings and permissions."""

import os
import re
from collections.abc import Iterator
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from controller.bringup.findings import Finding, failed, ok, warning
from controller.config import Config
from controller.devices.gpio import INSTALL_PI_EXTRA, is_pi_5
from controller.settings.devices import SPI_DATA_PIN, pins_in_use

_PWM_PINS = (12, 13, 18, 19)
_PCM_PIN = 21


class Host:
    def __init__(self, config: Config, model: str, root: Path = Path("/")) -> None:
        self._config = config
        self._model = model
        self._root = root
        self._pi_5 = is_pi_5(model)
        self._pi_4 = model.startswith(("4", "CM4"))
        newer = "/boot/firmware/config.txt"
        self._boot_file = (
            newer if self._has(newer) or not self._has("/boot/config.txt") else "/boot/config.txt"
        )

    def findings(self) -> Iterator[Finding]:
        yield self._check_model()
        yield from self._check_libraries()
        yield from self._check_led_output()
        yield from self._check_shared_pins()
        yield from self._check_permissions()

    def _check_model(self) -> Finding:
        if self._pi_5 or self._pi_4 or self._model.startswith(("3", "CM3", "Zero2")):
            return ok("Pi model", f"Raspberry Pi {self._model}")
        return warning("Pi model", f"A Pi {self._model} may be too slow.", "Use a Pi 3, 4, 5 or Zero 2 W.")

    def _check_libraries(self) -> Iterator[Finding]:
        uses_lgpio = self._config.sensors.pin_factory == "lgpio"
        leds = "adafruit_raspberry_pi5_neopixel_write" if self._pi_5 else "_rpi_ws281x"
        needed = ["lgpio" if uses_lgpio else "RPi", "gpiod", leds]
        if self._pi_5 and not uses_lgpio:
            yield failed("Libraries", "RPi.GPIO cannot drive a Pi 5.", 'Set [sensors] pin_factory = "lgpio".')
        elif missing := [name for name in needed if find_spec(name) is None]:
            yield failed("Libraries", f"Not installed: {', '.join(missing)}.", INSTALL_PI_EXTRA)
        elif not uses_lgpio and _is_installed("rpi-lgpio") and _is_installed("RPi.GPIO"):
            yield failed(
                "Libraries",
                "rpi-lgpio and RPi.GPIO are both installed, and overwrite each other.",
                "Run: pip uninstall rpi-lgpio && pip install --force-reinstall RPi.GPIO",
            )
        else:
            yield ok("Libraries", ", ".join(needed))

    def _check_led_output(self) -> Iterator[Finding]:
        pin, check = self._config.strip.pin, "LED output"
        if self._pi_5:
            yield self._check_pio()
        elif pin == SPI_DATA_PIN:
            yield from self._check_spi()
        elif pin not in (*_PWM_PINS, _PCM_PIN):
            yield failed(
                check, f"This Pi cannot drive LEDs on GPIO{pin}.", "Use GPIO10, 12, 13, 18, 19 or 21."
            )
        elif os.geteuid() != 0:
            yield failed(check, f"Only root can drive LEDs on GPIO{pin}.", "Use GPIO10, or run as root.")
        elif pin in _PWM_PINS and re.search(r"^snd_bcm2835 ", self._read("/proc/modules"), re.MULTILINE):
            yield failed(
                check, "Analogue audio shares the LEDs' PWM.", self._boot("Set dtparam=audio=off in")
            )
        else:
            yield ok(check, f"GPIO{pin}, as root")

    def _check_pio(self) -> Finding:
        if not self._has("/dev/pio0"):
            update = "Run: sudo apt full-upgrade && sudo rpi-eeprom-update -a, then reboot."
            return failed("LED output", "There is no /dev/pio0, which a Pi 5 drives LEDs with.", update)
        if self._config.strip.pin == SPI_DATA_PIN and self._has("/dev/spidev0.0"):
            remedy = self._boot("Remove dtparam=spi=on and dtoverlay=spi0-1cs from")
            return failed("LED output", "SPI is on and holds GPIO10. A Pi 5 does not need it.", remedy)
        return ok("LED output", f"GPIO{self._config.strip.pin}, through PIO")

    def _check_spi(self) -> Iterator[Finding]:
        if self._has("/dev/spidev0.0"):
            yield ok("SPI", "/dev/spidev0.0")
        else:
            line = "dtoverlay=spi0-1cs" if self._config.strip.spi_chip_selects == 1 else "dtparam=spi=on"
            yield failed("SPI", "SPI is off, and the LEDs on GPIO10 need it.", self._boot(f"Add {line} to"))
        clock = "core_freq_min=500" if self._pi_4 else "core_freq=250"
        if clock in self._boot_lines():
            yield ok("Core clock", clock)
        else:
            detail = "The core clock can change, which makes the LEDs flash white."
            yield failed("Core clock", detail, self._boot(f"Add {clock} to"))

    def _check_shared_pins(self) -> Iterator[Finding]:
        config = self._config
        used = dict(pins_in_use(config.sensors, config.buttons, config.strip))
        raspi_config = "Turn it off with `sudo raspi-config`, under Interface Options, then reboot."
        one_select = (
            "Remove dtparam=spi=on from" if self._pi_5 else "Put dtoverlay=spi0-1cs for dtparam=spi=on in"
        )
        # On a Pi 5, serial0 is the separate debug connector.
        uart = "/dev/ttyAMA0" if self._pi_5 else "/dev/serial0"
        rivals = (
            ("I2C", "/sys/bus/i2c/devices/i2c-1", (2, 3), raspi_config),
            ("1-Wire", "/sys/bus/w1/devices/w1_bus_master1", (4,), raspi_config),
            ("The serial port", uart, (14, 15), raspi_config),
            ("SPI's second chip select", "/dev/spidev0.1", (7,), self._boot(one_select)),
        )
        clashes = [
            failed("Pins", f"{name} is on and holds GPIO{taken[0]}, which is {used[taken[0]]}.", remedy)
            for name, sign, pins, remedy in rivals
            if (taken := [pin for pin in pins if pin in used]) and self._has(sign)
        ]
        yield from clashes or [ok("Pins", f"No interface holds any of the {len(used)} pins")]

    def _check_permissions(self) -> Iterator[Finding]:
        groups = {f"/dev/gpiochip{max(0, self._config.sensors.gpio_chip)}": "gpio"}
        if self._pi_5:
            groups["/dev/pio0"] = "gpio"
        else:
            groups["/dev/gpiomem"] = "gpio"
            if self._config.strip.pin == SPI_DATA_PIN:
                groups["/dev/spidev0.0"] = "spi"
        present = [device for device in groups if self._has(device)]
        refusals = [
            failed(
                "Permissions",
                f"This user may not open {device}.",
                f"Run `sudo adduser USER {groups[device]}` and log in again. "
                "The install script does this for the service, and adds its udev rules.",
            )
            for device in present
            if not os.access(self._path(device), os.R_OK | os.W_OK)
        ]
        if not present:
            refusals = [failed("Permissions", "There are no GPIO devices in /dev.", "Use Raspberry Pi OS.")]
        yield from refusals or [ok("Permissions", ", ".join(present))]

    def _boot(self, change: str) -> str:
        return f"{change} {self._boot_file}, then reboot."

    def _boot_lines(self) -> set[str]:
        """The settings that apply to this model: a `[pi4]` line hides what follows from any other."""
        own = {"all", "pi4" if self._pi_4 else "pi3", self._model.lower(), f"pi{self._model.lower()}"}
        if self._model.startswith("Zero2"):
            own = {"all", "pi0", "pi0w", "pi02"}
        lines, applies = set(), True
        for line in self._read(self._boot_file).splitlines():
            line = line.partition("#")[0].strip()
            if line.startswith("["):
                applies = line.strip("[]").lower() in own
            elif applies:
                lines.add(line)
        return lines

    def _path(self, path: str) -> Path:
        return self._root / path.lstrip("/")

    def _has(self, path: str) -> bool:
        return os.path.exists(self._path(path))

    def _read(self, path: str) -> str:
        try:
            return self._path(path).read_text(encoding="utf-8-sig", errors="replace")
        except OSError:
            return ""


def _is_installed(distribution: str) -> bool:
    return any(metadata.distributions(name=distribution))
