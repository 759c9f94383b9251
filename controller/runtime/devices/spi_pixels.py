"""LEDs on GPIO10 of a Pi 4 or older, written straight to the SPI device.

Blinka would use rpi_ws281x here, which refuses any board revision newer than itself, and stops every
Python thread during a transfer. The kernel's device does neither.
"""

import os
from contextlib import ExitStack
from functools import partial

from adafruit_pixelbuf import PixelBuf
from Adafruit_PureIO.spi import SPI

from controller.runtime.devices.chain import PixelChain

SPI_DEVICE = "/dev/spidev0.0"

_LED_HZ = 800_000
# spidev takes no more at once, and the LEDs would take the pause between two transfers for a frame's end.
_MOST_BYTES = 4096
# The line may idle high, so each frame starts low. Recent LEDs show a frame after 280 µs of low.
_LEAD_IN = bytes(16)
_LATCH_US = 300


class _Encoding:
    """Spells each bit for an LED as a short or a long pulse, which is a few bits of SPI."""

    def __init__(self, zero: str, one: str) -> None:
        self._width = len(zero)
        self.spi_hz = self._width * _LED_HZ
        spelling = str.maketrans({"0": zero, "1": one})
        self._pulses = [
            int(f"{level:08b}".translate(spelling), 2).to_bytes(self._width, "big") for level in range(256)
        ]
        self._latch = bytes(self.spi_hz * _LATCH_US // 8_000_000)

    def encode(self, levels: bytes | bytearray) -> bytes:
        return b"".join([_LEAD_IN, *map(self._pulses.__getitem__, levels), self._latch])


_FOUR_BITS = _Encoding("1000", "1100")
_THREE_BITS = _Encoding("100", "110")
"""For four-channel LEDs, which do not fit otherwise. Its zero, of 420 ns, is too long for a WS2812B."""


class _SpiPixels(PixelBuf):  # type: ignore[misc]
    """The buffer that `neopixel.NeoPixel` is built on. That class would take GPIO10 away from SPI."""

    def __init__(self, spi: SPI, count: int, colour_order: str) -> None:
        fits = len(_FOUR_BITS.encode(bytes(count * len(colour_order)))) <= _MOST_BYTES
        self._spi, self._encoding = spi, _FOUR_BITS if fits else _THREE_BITS
        spi.max_speed_hz, spi.bits_per_word, spi.mode = self._encoding.spi_hz, 8, 0
        super().__init__(count, byteorder=colour_order)

    def _transmit(self, buffer: bytearray) -> None:
        pulses = self._encoding.encode(buffer)
        try:
            self._spi.writebytes(pulses)
        except Exception as error:  # PureIO turns a timeout into a bare Exception
            raise OSError(f"SPI: {error}") from error


def open_spi_pixels(count: int, colour_order: str) -> PixelChain:
    """Opens a chain on the SPI device. A failure leaves nothing open, so it can be tried again."""
    spi = SPI(SPI_DEVICE)
    release = partial(os.close, spi.handle)
    with ExitStack() as on_failure:
        on_failure.callback(release)
        chain = PixelChain(_SpiPixels(spi, count, colour_order), release)
        on_failure.pop_all()
    return chain
