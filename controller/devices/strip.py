"""The LED strip, through Adafruit's neopixel library."""

import os
from collections.abc import Sequence

from controller.devices.gpio import INSTALL_PI_EXTRA
from controller.settings.devices import SPI_DATA_PIN, StripSettings
from engine.errors import LumiboardError

FRAME_BYTES = 768
DARK = bytes(FRAME_BYTES)


class Strip:
    """Opening it shows a dark frame, because the driver only starts, or fails to, at the first frame."""

    def __init__(self, settings: StripSettings, squares: Sequence[int]) -> None:
        """`squares` has the square that each LED lights, in the order of the chain."""
        self._offsets = [square * 3 for square in squares]
        self._shown = DARK
        # Else Blinka may stop to ask whether to run pip.
        os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"
        try:
            import board
            import neopixel

            # Brightness is applied before this, since the library's would round dim colours to black.
            self._pixels = neopixel.NeoPixel(
                getattr(board, f"D{settings.pin}"),
                len(squares),
                auto_write=False,
                pixel_order=settings.colour_order,
            )
            # After a failure here, another show() would draw on a driver that never started.
            self._pixels.show()
        except Exception as error:  # Blinka raises a different kind for each missing thing
            raise LumiboardError(_why_not_started(settings, error)) from error

    def show(self, frame: bytes) -> None:
        """`frame` is RGB by square."""
        shown = self._shown
        if frame != shown:
            for led, at in enumerate(self._offsets):
                colour = frame[at : at + 3]
                if colour != shown[at : at + 3]:
                    self._pixels[led] = tuple(colour)
            self._shown = frame
        try:
            self._pixels.show()
        except (RuntimeError, OSError) as error:
            raise LumiboardError(f"The LED driver failed ({error}). Run `lumiboard doctor`.") from error

    def close(self) -> None:
        """Leaves the LEDs dark."""
        try:
            self._pixels.deinit()
        except (RuntimeError, OSError):
            self._pixels.pin.deinit()


def _why_not_started(settings: StripSettings, error: Exception) -> str:
    reason = " ".join(str(error).split())[:160]
    if isinstance(error, ImportError) or isinstance(error.__cause__, ImportError):
        remedy = INSTALL_PI_EXTRA
    elif "sudo" in reason and settings.pin != SPI_DATA_PIN:
        remedy = f"Only root can drive LEDs on GPIO{settings.pin}: move them to GPIO{SPI_DATA_PIN}."
    else:
        remedy = "Run `lumiboard doctor`, which checks SPI, permissions and libraries."
    return f"The LED driver did not start on GPIO{settings.pin} ({reason}). {remedy}"
