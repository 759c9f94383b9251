"""Checks the Pi itself: its model, supply, Wi-Fi, libraries, boot settings and permissions."""

import os
from collections.abc import Iterator
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from controller.bringup.findings import CheckResult, failed, ok, skipped, warning
from controller.bringup.words import say
from controller.config import Config
from controller.config.devices import SPI_DATA_PIN, pins_in_use
from controller.runtime.devices import wifi
from controller.runtime.devices.gpio import INSTALL_PI_EXTRA, chip_labels, header_chip
from controller.runtime.devices.pi import Pi, boot_file, core_clock_remedy, find_pi
from controller.runtime.devices.strip import uses_spi
from controller.runtime.devices.supply import supply_state
from controller.runtime.devices.voice_files import chosen_voices, model_on_disk
from engine.errors import LumiboardError

_PWM_PINS = (12, 13, 18, 19)
_PCM_PIN = 21


def check_pi(config: Config) -> Iterator[CheckResult]:
    """Compares what the settings need with what this Pi has."""
    if not (pi := find_pi()):
        yield failed("Pi model", say("pi.none"), say("pi.simulate"))
        return
    if pi.generation >= 3:
        yield ok("Pi model", f"Raspberry Pi {pi.model}")
    else:
        yield warning("Pi model", say("pi.slow", model=pi.model), say("pi.faster"))
    yield _check_supply()
    yield from _check_wifi()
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
            yield ok(check, str(model)) if model else skipped(check, say("pi.voice_later", voice=voice))


def _check_supply() -> CheckResult:
    detail = say(f"supply.{(state := supply_state())}")
    if state in ("low_now", "was_low"):
        return warning("Power supply", detail, say("supply.mend"))
    return ok("Power supply", detail) if state == "ok" else skipped("Power supply", detail)


def _check_wifi() -> list[CheckResult]:
    saves_power, has_hotspot = wifi.power_saving(), wifi.has_hotspot()
    faults = []
    if emptied := [str(path) for path in wifi.emptied_profiles()]:
        faults.append(warning("Wi-Fi", say("wifi.emptied", files=emptied), say("wifi.join_again")))
    if saves_power:
        faults.append(warning("Wi-Fi", say("wifi.saving"), say("wifi.stop_saving")))
    if has_hotspot is False:
        faults.append(warning("Wi-Fi", say("wifi.no_hotspot"), say("wifi.add_hotspot")))
    is_known = saves_power is not None and has_hotspot is not None
    return faults or [ok("Wi-Fi", say("wifi.sound")) if is_known else skipped("Wi-Fi", say("wifi.unknown"))]


def _check_chip(config: Config) -> CheckResult:
    try:
        number = header_chip(config.sensors.gpio_chip)
    except ImportError:
        return skipped("GPIO chip", say("pi.needs_gpiod"))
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
        yield failed("Libraries", say("pi.rpigpio"), say("pi.use_lgpio"))
    elif missing := [name for name in needed if find_spec(name) is None]:
        yield failed("Libraries", say("pi.not_installed", names=missing), INSTALL_PI_EXTRA)
    elif not uses_lgpio and _is_installed("rpi-lgpio") and _is_installed("RPi.GPIO"):
        yield failed("Libraries", say("pi.two_libraries"), say("pi.one_library"))
    else:
        yield ok("Libraries", ", ".join(needed))


def _check_led_output(config: Config, pi: Pi) -> Iterator[CheckResult]:
    pin, check = config.strip.pin, "LED output"
    if pi.generation == 5:
        yield _check_pio(config)
    elif uses_spi(pi, config.strip):
        yield from _check_spi(config, pi)
    elif pin not in (*_PWM_PINS, _PCM_PIN):
        yield failed(check, say("leds.wrong_pin", pin=pin), say("leds.right_pins"))
    elif os.geteuid() != 0:
        yield failed(check, say("leds.needs_root", pin=pin), say("leds.no_root"))
    elif pin in _PWM_PINS and "snd_bcm2835" in _loaded_modules():
        yield failed(check, say("leds.audio"), _install_again())
    else:
        yield ok(check, say("leds.as_root", pin=pin))


def _check_pio(config: Config) -> CheckResult:
    if not os.path.exists("/dev/pio0"):
        return failed("LED output", say("leds.no_pio"), say("leds.update"))
    if config.strip.pin == SPI_DATA_PIN and os.path.exists("/dev/spidev0.0"):
        return failed("LED output", say("leds.spi_on"), _install_again())
    return ok("LED output", say("leds.through_pio", pin=config.strip.pin))


def _check_spi(config: Config, pi: Pi) -> Iterator[CheckResult]:
    if os.path.exists("/dev/spidev0.0"):
        yield ok("SPI", "/dev/spidev0.0")
    else:
        yield failed("SPI", say("leds.spi_off"), _install_again())
    if not config.strip.check_core_clock:
        yield skipped("Core clock", say("leds.clock_unchecked"))
    elif remedy := core_clock_remedy(pi, boot_file()):
        yield failed("Core clock", say("leds.clock_unsteady"), remedy)
    else:
        yield ok("Core clock", say("leds.clock_fixed", file=str(boot_file())))


def _check_shared_pins(config: Config, pi: Pi) -> Iterator[CheckResult]:
    used = dict(pins_in_use(config.sensors, config.buttons, config.strip))
    # On a Pi 5, serial0 is the separate debug connector.
    uart = "/dev/ttyAMA0" if pi.generation == 5 else "/dev/serial0"
    rivals = (
        ("i2c", "/sys/bus/i2c/devices/i2c-1", (2, 3)),
        ("one_wire", "/sys/bus/w1/devices/w1_bus_master1", (4,)),
        ("serial", uart, (14, 15)),
        ("chip_select", "/dev/spidev0.1", (7,)),
    )
    clashes = [
        say("pins.held", rival=say(f"pins.{name}"), pin=taken[0], use=used[taken[0]])
        for name, sign, pins in rivals
        if (taken := [pin for pin in pins if pin in used]) and os.path.exists(sign)
    ]
    yield from (failed("Pins", clash, _install_again()) for clash in clashes)
    if not clashes:
        yield ok("Pins", say("pins.free", n=len(used)))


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
            yield failed("Permissions", say("pi.closed", device=device), say("pi.join_group", group=group))


def _install_again() -> str:
    return say("pi.install_again", file=str(boot_file()))


def _loaded_modules() -> list[str]:
    try:
        return [line.partition(" ")[0] for line in Path("/proc/modules").read_text().splitlines()]
    except OSError:
        return []


def _is_installed(distribution: str) -> bool:
    return any(metadata.distributions(name=distribution))
