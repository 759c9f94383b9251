"""A chain of LEDs, whatever drives its data line."""

import os
from itertools import compress
from operator import ne
from struct import Struct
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
        self._by_led = Struct("3s" * len(pixels))
        self._shown = (bytes(3),) * len(pixels)
        # A white channel stays off. The library would use it for greys, whose tint would then differ.
        self._white = bytes(pixels.bpp - 3)
        # A driver only starts, or fails to, at its first frame. After a failure it must not get another.
        pixels.show()

    def show(self, colours: bytes) -> None:
        wanted = self._by_led.unpack(colours)
        # The library is slow to set a pixel, so it is given only those that have changed.
        for led in compress(range(len(wanted)), map(ne, wanted, self._shown)):
            self._pixels[led] = wanted[led] + self._white
        self._shown = wanted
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
