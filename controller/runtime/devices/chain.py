"""A chain of LEDs, whatever drives its data line."""

import os
from typing import Any, Protocol


class Chain(Protocol):
    """Any method may raise `OSError` or `RuntimeError`."""

    def show(self, colours: bytes) -> None:
        """`colours` is RGB for each LED, in the order of the chain."""

    def close(self) -> None:
        """Leaves the LEDs dark."""


class PixelChain:
    """A chain behind one of Adafruit's pixel buffers, which puts the channels in the LEDs' order."""

    def __init__(self, pixels: Any) -> None:
        self._pixels = pixels
        self._shown = bytes(3 * len(pixels))
        # A white channel stays off. The library would use it for greys, whose tint would then differ.
        self._white = bytes(pixels.bpp - 3)
        # A driver only starts, or fails to, at its first frame. After a failure it must not get another.
        pixels.show()

    def show(self, colours: bytes) -> None:
        shown = self._shown
        if colours != shown:
            for at in range(0, len(shown), 3):
                if (colour := colours[at : at + 3]) != shown[at : at + 3]:
                    self._pixels[at // 3] = tuple(colour + self._white)
            self._shown = colours
        self._pixels.show()

    def close(self) -> None:
        self._pixels.deinit()


def open_neopixels(pin: int, count: int, colour_order: str) -> PixelChain:
    """Through Adafruit's neopixel library and Blinka, whose errors are of many kinds."""
    # Else Blinka may stop to ask whether to run pip.
    os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"
    import board
    import neopixel

    # Brightness is applied before this, since the library's would round dim colours to black.
    return PixelChain(
        neopixel.NeoPixel(getattr(board, f"D{pin}"), count, auto_write=False, pixel_order=colour_order)
    )
