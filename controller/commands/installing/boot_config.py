"""Gives the Pi's config.txt the lines that the board needs, and turns off those that take its pins."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from controller.commands.installing.system import Changes, System
from controller.config import Config
from controller.config.devices import SPI_DATA_PIN, pins_in_use
from controller.runtime.devices.pi import (
    BOOT_FILES,
    NEEDS_REBOOT,
    BootLine,
    Pi,
    boot_lines,
    find_pi,
    missing_clock_line,
)
from engine.atomic_file import free_name

_NEW_LINES = "/run/lumiboard-new-boot-config"
_BOM = "\ufeff"
_OFF = ("off", "false", "no", "n", "0")
_ALIASES = {"i2c": "i2c_arm", "i2c1": "i2c_arm"}
_PWM_PINS = (12, 13, 18, 19)
_SERIAL, _I2C, _SPI = {14, 15}, {2, 3}, {8, 9, 10, 11}
# The pins that each parameter or overlay takes, unless one of the overlay's own parameters moves it.
_PINS = {
    **dict.fromkeys(("enable_uart", "uart0", "uart0_console", "uart1"), _SERIAL),
    **dict.fromkeys(("i2c_arm", "i2c1", "i2c-rtc", "i2c-sensor"), _I2C),
    **dict.fromkeys(("spi", "spi0-2cs"), _SPI | {7}),
    "spi0-1cs": _SPI,
    "spi0-0cs": _SPI - {8},
    "i2s": {18, 19, 20, 21},
}
_MOVES_IT = re.compile(r"pins_(?!2_3).*|txd\d_pin|i2c([03-9]|_csi_dsi\d?)")


@dataclass
class _Setting:
    """An overlay, or one parameter of the Pi's own, that this Pi may obey."""

    name: str
    line: BootLine
    item: str
    """Its own part of the line's value."""
    is_on: bool = True
    parameters: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.line.key.strip()}={self.item}"

    @property
    def pins(self) -> set[int]:
        if self.name.startswith("w1-gpio"):
            pin = self.parameters.get("gpiopin", "4")
            return {int(pin)} if pin.isdecimal() else set()
        is_elsewhere = any(map(_MOVES_IT.fullmatch, self.parameters))
        return _PINS.get(self.name, set()) if self.is_on and not is_elsewhere else set()


def update(system: System, changes: Changes, config: Config) -> None:
    """Writes config.txt and the files that it includes, if they must change, with a copy of each."""
    path = next(filter(Path.exists, map(system.path, BOOT_FILES)), None)
    if not (pi := _find_pi(system)):
        system.notes.append("This is not a Raspberry Pi, so no config.txt was changed.")
    elif not path or b"\0" in path.read_bytes():
        fault = f"Save {path} as plain text" if path else f"Mount the partition with {BOOT_FILES[0]}"
        system.note_failure(
            f"config.txt cannot be read, so the pins are not set up. {fault}, and run this again."
        )
    else:
        _edit(system, changes, config, pi, path)
        if pi.generation == 5 and not system.path("/dev/pio0").exists():
            system.notes.append(
                "This Pi 5 has no /dev/pio0, so it needs newer firmware to drive LEDs. "
                "Run: sudo apt update && sudo apt full-upgrade && sudo rpi-eeprom-update -a && sudo reboot"
            )


def needs_reboot(system: System) -> bool:
    """Returns whether config.txt has been changed since the Pi started, by this run or an earlier one."""
    return system.path(NEEDS_REBOOT).exists() or system.path(_NEW_LINES).exists()


def _find_pi(system: System) -> Pi | None:
    if system.is_real:
        return find_pi()
    file = system.path("/proc/device-tree/system/linux,revision")
    return Pi.from_revision(int.from_bytes(file.read_bytes())) if file.exists() else None


def _edit(system: System, changes: Changes, config: Config, pi: Pi, path: Path) -> None:
    settings = list(_settings(pi, path))
    unwanted = list(_unwanted(settings, pi, config))
    gone = [setting for setting, _ in unwanted]
    added = dict(
        _missing([each for each in settings if each not in gone and each.line.is_certain], pi, config)
    )
    is_checked = _has_spi_leds(pi, config) and config.strip.check_core_clock
    if is_checked and (line := missing_clock_line(pi, path)):
        added[line] = "the LEDs need a steady clock"
        # Before the file, since the LED driver takes the file's word for the clock.
        changes.write(NEEDS_REBOOT, b"")
    elif added or gone:
        changes.write(_NEW_LINES, b"")
    for file in dict.fromkeys([each.line.file for each in gone] + [path] * bool(added)):
        new = list(added) if file == path else []
        copy = free_name(file.parent, f"{file.name}.before-lumiboard")
        changes.write(copy, file.read_bytes())
        changes.write(file, _edited(file, gone, new).encode(errors="surrogateescape"))
        done = [f"Turned off {each}: {why}." for each, why in unwanted if each.line.file == file]
        done += [f"Added {line}: {added[line]}." for line in new]
        system.notes.append("\n  ".join([f"Changed {file}, and kept the old one as {copy.name}.", *done]))


def _has_spi_leds(pi: Pi, config: Config) -> bool:
    return pi.generation < 5 and config.strip.pin == SPI_DATA_PIN


def _unwanted(settings: list[_Setting], pi: Pi, config: Config) -> Iterator[tuple[_Setting, str]]:
    """Yields each setting that stands in the board's way, and how."""
    used = dict(pins_in_use(config.sensors, config.buttons, config.strip))
    has_one_select = any(each.name == "spi0-1cs" and each.line.is_certain for each in settings)
    for index, setting in enumerate(settings):
        pins = setting.pins
        if _has_spi_leds(pi, config) and setting.name.startswith("spi"):
            if setting.name == "spi" and not setting.is_on:
                yield setting, "the LEDs need SPI"
            pins = set() if has_one_select and setting.name == "spi" else pins - _SPI
        elif any(
            each.name == setting.name and each.line.is_certain and not each.is_on for each in settings[index:]
        ):
            continue
        if taken := sorted(pins & used.keys()):
            yield setting, f"it takes GPIO{taken[0]}, which is {used[taken[0]]}"
        elif (
            setting.name == "audio" and setting.is_on and pi.generation < 5 and config.strip.pin in _PWM_PINS
        ):
            yield setting, f"the headphone socket shares its PWM with the LEDs on GPIO{config.strip.pin}"


def _missing(settings: list[_Setting], pi: Pi, config: Config) -> Iterator[tuple[str, str]]:
    """Yields each line that must be added to these settings, apart from the clock's, and why."""
    names = {each.name for each in settings}
    if _has_spi_leds(pi, config) and not names & {"spi", "spi0-1cs", "spi0-2cs"}:
        line = "dtoverlay=spi0-1cs" if config.strip.spi_chip_selects == 1 else "dtparam=spi=on"
        yield line, "the LEDs need SPI"
    # The serial port is on by default, unless Bluetooth has the better UART.
    lacks_bluetooth = pi.generation < 3 or pi.model.startswith("CM3") or names & {"disable-bt", "miniuart-bt"}
    used = _SERIAL & dict(pins_in_use(config.sensors, config.buttons, config.strip)).keys()
    if pi.generation < 5 and lacks_bluetooth and used and "enable_uart" not in names:
        yield "enable_uart=0", f"the serial port would take GPIO{min(used)}"


def _edited(file: Path, gone: list[_Setting], added: list[str]) -> str:
    """Returns the file with some settings made into comments, and lines added. All other bytes stay."""
    lines = [line.decode(errors="surrogateescape") for line in file.read_bytes().splitlines(keepends=True)]
    end = "\r\n" if any(line.endswith("\r\n") for line in lines) else "\n"
    for index, line in enumerate(lines):
        if here := [each for each in gone if (each.line.file, each.line.number) == (file, index)]:
            mark = _BOM if line.startswith(_BOM) else ""
            lines[index] = f"{mark}# Turned off by Lumiboard: {line.removeprefix(_BOM).rstrip()}{end}"
            others = [item for item in _items(here[0].line) if all(item != each.item for each in here)]
            if here[0].line.key.strip() == "dtparam" and others:
                lines[index] += f"dtparam={','.join(others)}{end}"
    text = "".join(lines)
    if added:
        text += "" if text.endswith("\n") else end
        text += end.join(["", "[all]", "# Added by Lumiboard", *added, ""])
    return text


def _settings(pi: Pi, path: Path) -> Iterator[_Setting]:
    overlay: dict[str, str] = {}
    for line in boot_lines(pi, path):
        key, items = line.key.strip(), _items(line)
        if key == "enable_uart":
            yield _Setting(key, line, items[0], items[0] != "0")
        elif key == "dtoverlay":
            name, *given = re.split("[,:]", item := ",".join(items))
            overlay = dict(each.partition("=")[::2] for each in given)
            yield _Setting(name.removesuffix("-pi5"), line, item, True, overlay)
        elif key == "dtparam":
            for item in items:
                name, _, value = item.partition("=")
                # An overlay's parameters may also follow it, on lines of their own.
                if name == "gpiopin":
                    overlay[name] = value
                yield _Setting(_ALIASES.get(name, name), line, item, value not in _OFF)


def _items(line: BootLine) -> list[str]:
    return [item.strip() for item in line.value.split(",")]
