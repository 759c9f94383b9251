"""Checks the Pi itself: its model, libraries, boot settings and permissions."""

import os
from collections.abc import Iterator
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from controller.commands.bringup.findings import CheckResult, failed, ok, skipped, warning
from controller.config import Config
from controller.config.devices import SPI_DATA_PIN, pins_in_use
from controller.runtime.devices.gpio import INSTALL_PI_EXTRA, chip_labels, header_chip
from controller.runtime.devices.pi import Pi, boot_file, core_clock_remedy, find_pi
from controller.runtime.devices.strip import UNSTEADY_CLOCK, uses_spi
from controller.runtime.devices.voice_files import chosen_voices, model_on_disk
from engine.errors import LumiboardError

_PWM_PINS = (12, 13, 18, 19)
_PCM_PIN = 21


def check_pi(config: Config) -> Iterator[CheckResult]:
    """Compares what the settings need with what this Pi has."""
    if not (pi := find_pi()):
        remedy = "Run this on the board's Pi. To see what it does, run: lumiboard doctor --simulate reed"
        yield failed("Pi model", "This machine is not a Raspberry Pi.", remedy)
        return
    if pi.generation >= 3:
        yield ok("Pi model", f"Raspberry Pi {pi.model}")
    else:
        yield warning("Pi model", f"A Pi {pi.model} may be too slow.", "Use a Pi 3, 4, 5 or Zero 2 W.")
    yield from _check_libraries(config, pi)
    if config.buttons.fitted or not uses_spi(pi, config.strip):
        yield _check_chip(config)
    yield from _check_led_output(config, pi)
    yield from _check_shared_pins(config, pi)
    yield from _check_permissions(config, pi)


def check_voices(config: Config) -> Iterator[CheckResult]:
    """Looks for the files of each Piper voice that the board would use."""
    for language, voice in chosen_voices(config.speech).items():
        check = f"Voice ({language})"
        try:
            model = model_on_disk(voice, language)
        except LumiboardError as error:
            yield failed(check, str(error))
        else:
            later = f"{voice} is downloaded when the board first speaks that language"
            yield ok(check, str(model)) if model else skipped(check, later)


def _check_chip(config: Config) -> CheckResult:
    try:
        number = header_chip(config.sensors.gpio_chip)
    except ImportError:
        return skipped("GPIO chip", "Finding it needs gpiod")
    except LumiboardError as error:
        detail, _, remedy = str(error).partition(". ")
        return failed("GPIO chip", f"{detail}.", remedy)
    return ok("GPIO chip", f"/dev/gpiochip{number} ({chip_labels()[number]})")


def _check_libraries(config: Config, pi: Pi) -> Iterator[CheckResult]:
    uses_lgpio = config.sensors.pin_factory == "lgpio"
    needed = ["lgpio" if uses_lgpio else "RPi", "gpiod"]
    if not uses_spi(pi, config.strip):
        needed.append("adafruit_raspberry_pi5_neopixel_write" if pi.generation == 5 else "_rpi_ws281x")
    if pi.generation == 5 and not uses_lgpio:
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


def _check_led_output(config: Config, pi: Pi) -> Iterator[CheckResult]:
    pin, check = config.strip.pin, "LED output"
    if pi.generation == 5:
        yield _check_pio(config)
    elif uses_spi(pi, config.strip):
        yield from _check_spi(config, pi)
    elif pin not in (*_PWM_PINS, _PCM_PIN):
        yield failed(check, f"This Pi cannot drive LEDs on GPIO{pin}.", "Use GPIO10, 12, 13, 18, 19 or 21.")
    elif os.geteuid() != 0:
        yield failed(check, f"Only root can drive LEDs on GPIO{pin}.", "Use GPIO10, or run as root.")
    elif pin in _PWM_PINS and "snd_bcm2835" in _loaded_modules():
        yield failed(check, "Analogue audio shares the LEDs' PWM.", _in_boot_file("Set dtparam=audio=off in"))
    else:
        yield ok(check, f"GPIO{pin}, as root")


def _check_pio(config: Config) -> CheckResult:
    if not os.path.exists("/dev/pio0"):
        update = "Run: sudo apt full-upgrade && sudo rpi-eeprom-update -a, then reboot."
        return failed("LED output", "There is no /dev/pio0, which a Pi 5 drives LEDs with.", update)
    if config.strip.pin == SPI_DATA_PIN and os.path.exists("/dev/spidev0.0"):
        remedy = _in_boot_file("Remove dtparam=spi=on and dtoverlay=spi0-1cs from")
        return failed("LED output", "SPI is on and holds GPIO10. A Pi 5 does not need it.", remedy)
    return ok("LED output", f"GPIO{config.strip.pin}, through PIO")


def _check_spi(config: Config, pi: Pi) -> Iterator[CheckResult]:
    if os.path.exists("/dev/spidev0.0"):
        yield ok("SPI", "/dev/spidev0.0")
    else:
        line = "dtoverlay=spi0-1cs" if config.strip.spi_chip_selects == 1 else "dtparam=spi=on"
        yield failed("SPI", "SPI is off, and the LEDs on GPIO10 need it.", _in_boot_file(f"Add {line} to"))
    if not config.strip.check_core_clock:
        yield skipped("Core clock", "[strip] check_core_clock is false")
    elif remedy := core_clock_remedy(pi, boot_file()):
        yield failed("Core clock", UNSTEADY_CLOCK, remedy)
    else:
        yield ok("Core clock", f"Fixed in {boot_file()}")


def _check_shared_pins(config: Config, pi: Pi) -> Iterator[CheckResult]:
    used = dict(pins_in_use(config.sensors, config.buttons, config.strip))
    raspi_config = "Turn it off with `sudo raspi-config`, under Interface Options, then reboot."
    one_select = (
        "Remove dtparam=spi=on from" if pi.generation == 5 else "Put dtoverlay=spi0-1cs for dtparam=spi=on in"
    )
    # On a Pi 5, serial0 is the separate debug connector.
    uart = "/dev/ttyAMA0" if pi.generation == 5 else "/dev/serial0"
    rivals = (
        ("I2C", "/sys/bus/i2c/devices/i2c-1", (2, 3), raspi_config),
        ("1-Wire", "/sys/bus/w1/devices/w1_bus_master1", (4,), raspi_config),
        ("The serial port", uart, (14, 15), raspi_config),
        ("SPI's second chip select", "/dev/spidev0.1", (7,), _in_boot_file(one_select)),
    )
    clashes = [
        failed("Pins", f"{name} is on and holds GPIO{taken[0]}, which is {used[taken[0]]}.", remedy)
        for name, sign, pins, remedy in rivals
        if (taken := [pin for pin in pins if pin in used]) and os.path.exists(sign)
    ]
    yield from clashes or [ok("Pins", f"No interface holds any of the {len(used)} pins")]


def _check_permissions(config: Config, pi: Pi) -> Iterator[CheckResult]:
    groups = {}
    if pi.generation == 5:
        groups["/dev/pio0"] = "gpio"
    elif uses_spi(pi, config.strip):
        groups["/dev/spidev0.0"] = "spi"
    if config.sensors.pin_factory == "rpigpio":
        groups["/dev/gpiomem"] = "gpio"
    for device, group in groups.items():
        if os.access(device, os.R_OK | os.W_OK):
            yield ok("Permissions", device)
        elif os.path.exists(device):
            remedy = (
                f"Run `sudo adduser USER {group}` and log in again. "
                "The install script does this for the service, and adds its udev rules."
            )
            yield failed("Permissions", f"This user may not open {device}.", remedy)


def _in_boot_file(change: str) -> str:
    return f"{change} {boot_file()}, then reboot."


def _loaded_modules() -> list[str]:
    try:
        return [line.partition(" ")[0] for line in Path("/proc/modules").read_text().splitlines()]
    except OSError:
        return []


def _is_installed(distribution: str) -> bool:
    return any(metadata.distributions(name=distribution))
