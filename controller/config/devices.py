"""The `[sensors]`, `[buttons]` and `[strip]` sections of the config. Pins are BCM (GPIO) numbers."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from controller.inputs import SensorKind
from engine.errors import LumiboardError

# GPIO0 and GPIO1 belong to the HAT EEPROM.
Pin = Annotated[int, Meta(ge=2, le=27)]
Corner = Literal["A1", "P1", "A16", "P16"]
ColourOrder = Literal[
    "GRB", "RGB", "BGR", "BRG", "GBR", "RBG", "GRBW", "RGBW", "BGRW", "BRGW", "GBRW", "RBGW", "WRGB", "WGRB"
]

SPI_DATA_PIN = 10
_COLUMN_PINS = (5, 6, 12, 13, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27)


class SensorSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The kind of sensors, and how they are connected."""

    kind: SensorKind = "reed"
    pin_factory: Literal["lgpio", "rpigpio"] = "lgpio"
    """Also reads the buttons of a hall board. `rpigpio` is for the Pi 4 and older."""
    gpio_chip: Annotated[int, Meta(ge=-1, le=63)] = -1
    """The N of /dev/gpiochipN, for lgpio. -1 finds the header by its label."""
    scan_hz: Annotated[int, Meta(ge=10, le=200)] = 50
    data_pin: Pin = 2
    clock_pin: Pin = 3
    latch_pin: Pin = 4
    column_pins: Annotated[tuple[Pin, ...], Meta(min_length=16, max_length=16)] = _COLUMN_PINS
    settle_us: Annotated[int, Meta(ge=0, le=1000)] = 20
    """How long the columns get to settle after a row is selected."""
    serial_device: Annotated[str, Meta(min_length=1, max_length=300)] = "/dev/serial/by-id/usb-MicroPython_*"
    """A name that survives replugging. With a `*`, it must match exactly one device."""
    serial_wait_ms: Annotated[int, Meta(ge=100, le=60_000)] = 8000
    """How long the Pico gets to appear and answer at start-up."""


class ButtonSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Each button joins its pin to ground."""

    fitted: bool = True
    """False frees their pins. Only a board with no sensors can do without them."""
    ok_pin: Pin = 14
    next_pin: Pin = 15
    back_pin: Pin = 7
    debounce_ms: Annotated[int, Meta(ge=0, le=200)] = 20

    @property
    def pins(self) -> tuple[int, int, int]:
        return self.ok_pin, self.next_pin, self.back_pin


class StripSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The kind of LED strip, and how it is connected and laid."""

    pin: Pin = SPI_DATA_PIN
    spi_chip_selects: Annotated[int, Meta(ge=1, le=2)] = 1
    """1 with `dtoverlay=spi0-1cs`, which frees GPIO7; 2 with `dtparam=spi=on`."""
    colour_order: ColourOrder = "GRB"
    skip: Annotated[int, Meta(ge=0, le=64)] = 0
    """How many spare LEDs come before the first square. At 64, a frame still fits SPI's 4,096 bytes."""
    check_core_clock: bool = True
    """Leaves LEDs on SPI off unless config.txt fixes the core clock."""
    first_led: Corner = "A1"
    """This and the next two give the wiring order, until `lumiboard calibrate` has learnt it."""
    runs_along: Literal["rows", "columns"] = "rows"
    zigzag: bool = True
    fps: Annotated[int, Meta(ge=1, le=30)] = 30


def pins_in_use(
    sensors: SensorSettings, buttons: ButtonSettings, strip: StripSettings
) -> list[tuple[int, str]]:
    """Each pin that the settings claim, with the key that claims it."""
    uses = [(strip.pin, "[strip] pin")]
    if sensors.kind == "reed":
        rows = {"data": sensors.data_pin, "clock": sensors.clock_pin, "latch": sensors.latch_pin}
        uses += [(pin, f"[sensors] {name}_pin") for name, pin in rows.items()]
        uses += [(pin, f"[sensors] column_pins (column {n})") for n, pin in enumerate(sensors.column_pins, 1)]
    if not buttons.fitted:
        return uses
    names = ("ok", "next", "back")
    return uses + [(pin, f"[buttons] {name}_pin") for name, pin in zip(names, buttons.pins, strict=True)]


def _spi_pins(strip: StripSettings) -> dict[int, str]:
    if strip.pin != SPI_DATA_PIN:
        return {}
    pins = {8: "CE0", 9: "MISO", 11: "SCLK"}
    return pins | {7: "CE1"} if strip.spi_chip_selects == 2 else pins


def check_pins(sensors: SensorSettings, buttons: ButtonSettings, strip: StripSettings) -> None:
    """Refuses a pin that has two jobs, and sensors with no buttons."""
    if not buttons.fitted and sensors.kind != "none":
        raise LumiboardError(
            f"A {sensors.kind} board needs its buttons: remove fitted = false from [buttons]."
        )
    uses = pins_in_use(sensors, buttons, strip)
    spi = _spi_pins(strip)
    free = sorted(set(range(2, 28)) - {pin for pin, _ in uses} - set(spi))
    remedy = f"Free pins: {', '.join(map(str, free))}." if free else "No pin is free."
    owners: dict[int, str] = {}
    for pin, key in uses:
        if pin in spi:
            overlay = " To free it, use dtoverlay=spi0-1cs and spi_chip_selects = 1." if pin == 7 else ""
            raise LumiboardError(
                f"{key} is GPIO{pin}, which SPI takes as {spi[pin]} to drive the LEDs on GPIO10."
                f"{overlay} {remedy}"
            )
        if pin in owners:
            raise LumiboardError(f"GPIO{pin} is both {owners[pin]} and {key}: change one. {remedy}")
        owners[pin] = key
