"""The config's sections for the sensors, buttons, lights and speaker. Pins are BCM (GPIO) numbers."""

import re
import shlex
from typing import Annotated, Literal

from msgspec import Meta, Struct

from controller.inputs import SensorKind
from controller.words import languages
from engine.errors import LumiboardError

# GPIO0 and GPIO1 belong to the HAT EEPROM.
Pin = Annotated[int, Meta(ge=2, le=27)]
Corner = Literal["A1", "P1", "A16", "P16"]
ColourOrder = Literal[
    "GRB", "RGB", "BGR", "BRG", "GBR", "RBG", "GRBW", "RGBW", "BGRW", "BRGW", "GBRW", "RBGW", "WRGB", "WGRB"
]

SPI_DATA_PIN = 10
_COLUMN_PINS = (5, 6, 12, 13, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27)

Talk = Literal["off", "little", "normal", "all"]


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
    """Whether there are buttons, and their pins. Each button joins its pin to ground."""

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
    """Returns each pin that the settings claim, with the key that claims it."""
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


class SensingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """How much evidence it takes to believe that a square has changed."""

    debounce_scans: Annotated[int, Meta(ge=1, le=50)] = 3
    """A square must read the same in this many scans in a row before it is believed."""
    debounce_ms: Annotated[int, Meta(ge=0, le=1000)] = 35
    """Those scans must also span this long, which is longer than a contact chatters."""
    hysteresis_percent: Annotated[int, Meta(ge=0, le=20)] = 6
    """Hall: how far past a threshold a value must go, as a share of a block's signal."""
    drift_seconds: Annotated[int, Meta(ge=0, le=3600)] = 15
    """Hall: the time constant with which an empty square's level is followed. 0 turns that off."""


class LightSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """How bright the LEDs are, and how much current they may draw."""

    brightness: Annotated[int, Meta(ge=0, le=100)] = 100
    """Percent, until it is changed at the table."""
    dim_after_s: Annotated[int, Meta(ge=0, le=86_400)] = 180
    """A board that nobody has used for this long dims. 0 is never."""
    sleep_after_s: Annotated[int, Meta(ge=0, le=86_400)] = 900
    """After this long it sleeps. 0 is never."""
    facing: Literal["bottom", "player"] = "bottom"
    """Whether signs are read from the board's bottom edge, or turn towards the seat that they address."""
    gamma: Annotated[float, Meta(ge=1.0, le=3.0)] = 2.2
    max_current_ma: Annotated[int, Meta(ge=600, le=20_000)] = 3000
    """No frame draws more than this. Keep it under what the LEDs' supply and fuse allow."""
    channel_ma: Annotated[float, Meta(ge=1.0, le=60.0)] = 20.0
    """What one colour of one LED draws at full."""
    idle_ma: Annotated[float, Meta(ge=0.0, le=1.5)] = 1.0
    """What one dark LED draws."""


class SpeechSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """How much the board says, and what turns it into sound."""

    talk: Talk = "normal"
    """Until it is changed at the table, like `volume`."""
    volume: Annotated[int, Meta(ge=0, le=100)] = 75
    """Percent, of the board's own speaker. 0 leaves the speaking to pages."""
    sounds: bool = True
    words_per_minute: Annotated[int, Meta(ge=80, le=300)] = 160
    device: Annotated[str, Meta(max_length=4096)] = ""
    """An ALSA device, as `aplay -L` lists it. Empty prefers a USB speaker, unless ALSA's default is set."""
    command: Annotated[str, Meta(max_length=4096)] = ""
    """Speaks in place of any voice. It gets each sentence on its standard input, and no shell runs it."""
    voice: dict[str, Annotated[str, Meta(max_length=4096)]] = {}
    """For each language, a Piper voice's name, the path of its file or folder, or `espeak-ng`."""

    def __post_init__(self) -> None:
        for language, voice in self.voice.items():
            if language not in languages() or not voice.strip() or not voice.isprintable():
                raise LumiboardError(
                    f"[speech] voice cannot have {language!r:.40} = {voice!r:.60}. Give a name or a path for "
                    f'{" or ".join(languages())}, as in {{ en = "en_US-ljspeech-medium" }}.'
                )
        if self.voice and self.command:
            raise LumiboardError("[speech] has both a voice and a command: keep one of them.")

    @property
    def names_its_own_output(self) -> bool:
        """Whether a simulated board speaks aloud too. Otherwise it speaks only through its pages."""
        return bool(self.command or self.device or self.voice)

    @staticmethod
    def hub_file(voice: str) -> str:
        """Returns where Piper's repository keeps the voice of this name, or "" if it is a path."""
        name = re.fullmatch(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)", voice)
        return name.expand(r"\2/\1/\3/\4/\g<0>.onnx") if name else ""

    def command_words(self) -> list[str]:
        try:
            words = shlex.split(self.command)
        except ValueError:
            raise LumiboardError("[speech] command has a quote that is not closed, or ends in \\.") from None
        if any(word in ("|", "||", "&&", ";", ">", "<") for word in words):
            raise LumiboardError(
                "[speech] command is run with no shell, so it cannot pipe or redirect. "
                "Put those steps in a script, and name the script."
            )
        if "{text}" in self.command:
            raise LumiboardError("[speech] command has no {text}: the sentence comes on its standard input.")
        if "\0" in self.command + self.device:
            raise LumiboardError("[speech] command and device cannot hold the character U+0000.")
        return words
