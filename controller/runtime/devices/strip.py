"""The LEDs under the squares: chooses their driver, and puts each frame in the order of the chain."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from operator import itemgetter
from typing import Literal, NamedTuple, get_args

from controller.config.devices import SPI_DATA_PIN, Corner, StripSettings
from controller.runtime.devices.chain import ChainProcess, PixelChain, open_neopixels
from controller.runtime.devices.gpio import INSTALL_PI_EXTRA
from controller.runtime.devices.pi import Pi, boot_file, core_clock_remedy
from engine.errors import LumiboardError
from engine.squares import SIZE

DARK = bytes(3 * SIZE * SIZE)
UNSTEADY_CLOCK = "The core clock can change, which could turn every LED full white, so they are left off."

# Blinka knows boards from a list. Every board of this generation drives LEDs the same way.
_AS_A_PI_5 = {"BLINKA_FORCEBOARD": "RASPBERRY_PI_5", "BLINKA_FORCECHIP": "BCM2XXX"}


def uses_spi(pi: Pi, settings: StripSettings) -> bool:
    return pi.generation < 5 and settings.pin == SPI_DATA_PIN


class Strip:
    """Shows frames on the LEDs under the squares. Opening it shows a dark one."""

    def __init__(self, settings: StripSettings, squares: Sequence[int], pi: Pi | None = None) -> None:
        """Opens the driver. `squares` has each LED's square, in chain order. The simulator has no `pi`."""
        self._in_chain_order = itemgetter(
            *(square * 3 + channel for square in squares for channel in range(3))
        )
        self._spare_leds = bytes(3 * settings.skip)
        try:
            self._chain = _open_chain(settings, settings.skip + len(squares), pi)
        except (ImportError, OSError, RuntimeError) as error:
            raise LumiboardError(_why_not_started(settings, error)) from error

    def show(self, frame: bytes) -> None:
        """Shows one frame, which is RGB by square. After a failure, the strip can only be closed."""
        try:
            self._chain.show(self._spare_leds + bytes(self._in_chain_order(frame)))
        except (RuntimeError, OSError) as error:
            raise LumiboardError(f"The LED driver failed ({error}). Run `lumiboard doctor`.") from error

    def close(self) -> None:
        """Leaves the LEDs dark."""
        with suppress(RuntimeError, OSError):
            self._chain.close()


def _open_chain(settings: StripSettings, count: int, pi: Pi | None) -> PixelChain | ChainProcess:
    if pi is None:
        return open_neopixels(settings.pin, count, settings.colour_order)
    if not uses_spi(pi, settings):
        environment = _AS_A_PI_5 if pi.generation == 5 else {}
        return ChainProcess(settings.pin, count, settings.colour_order, environment)
    if settings.check_core_clock:
        was_steady, remedy = _was_clock_steady_at_first(pi), core_clock_remedy(pi, boot_file())
        if remedy or not was_steady:
            raise LumiboardError(f"{UNSTEADY_CLOCK} {remedy or 'Reboot the Pi.'}")
    from controller.runtime.devices.spi_pixels import open_spi_pixels

    return open_spi_pixels(count, settings.colour_order)


@cache
def _was_clock_steady_at_first(pi: Pi) -> bool:
    """Keeps this process's first answer, since a line that is added to config.txt later is not in force."""
    return core_clock_remedy(pi, boot_file()) is None


def _why_not_started(settings: StripSettings, error: Exception) -> str:
    reason = " ".join(str(error).split())[:160]
    if isinstance(error, ImportError) or "not installed" in reason:
        remedy = INSTALL_PI_EXTRA
    elif "sudo" in reason:
        remedy = f"Only root can drive LEDs on GPIO{settings.pin}: move them to GPIO{SPI_DATA_PIN}."
    elif "revision is not supported" in reason:
        remedy = (
            f"rpi_ws281x does not know this board: move the LEDs to GPIO{SPI_DATA_PIN}, which needs no list."
        )
    else:
        remedy = "Run `lumiboard doctor`, which checks SPI, permissions and libraries."
    return f"The LED driver did not start on GPIO{settings.pin} ({reason}). {remedy}"


class Wiring(NamedTuple):
    """The route of one chain: its first corner, its direction, and whether it zigzags."""

    first: Corner
    runs_along: Literal["rows", "columns"]
    zigzag: bool

    def squares(self) -> tuple[int, ...]:
        """Returns the square of each place in the chain."""
        return tuple(self._square(*divmod(place, SIZE)) for place in range(SIZE * SIZE))

    def _square(self, run: int, step: int) -> int:
        if self.zigzag and run % 2:
            step = SIZE - 1 - step
        row, column = (run, step) if self.runs_along == "rows" else (step, run)
        if self.first.startswith("P"):
            column = SIZE - 1 - column
        if self.first.endswith("16"):
            row = SIZE - 1 - row
        return row * SIZE + column


WIRINGS = tuple(Wiring(*choice) for choice in product(get_args(Corner), ("rows", "columns"), (False, True)))
