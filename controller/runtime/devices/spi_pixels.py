"""LEDs on GPIO10 of a Pi 4 or older, written straight to the SPI device.

Blinka would use rpi_ws281x here, which refuses any board revision newer than itself, and stops every
Python thread during a transfer. The kernel's device does neither.
"""

import os

from adafruit_pixelbuf import PixelBuf
from Adafruit_PureIO.spi import SPI

SPI_DEVICE = "/dev/spidev0.0"

# An LED reads 800,000 bits a second, each a long or a short pulse: 110 or 100 at three times that rate.
_SPI_HZ = 2_400_000
_PULSES = [int("".join(f"1{bit}0" for bit in f"{level:08b}"), 2).to_bytes(3, "big") for level in range(256)]
# The line may idle high, so each frame starts low. Recent LEDs show a frame after 280 µs of low.
_LEAD_IN = bytes(16)
_LATCH = bytes(90)


class SpiPixels(PixelBuf):  # type: ignore[misc]
    """The buffer that `neopixel.NeoPixel` is built on. That class would take GPIO10 away from SPI."""

    def __init__(self, count: int, colour_order: str) -> None:
        self._spi = SPI(SPI_DEVICE, max_speed_hz=_SPI_HZ, bits_per_word=8)
        self._spi.mode = 0
        super().__init__(count, byteorder=colour_order)

    def deinit(self) -> None:
        try:
            self.fill(0)
            self.show()
        finally:
            os.close(self._spi.handle)

    def _transmit(self, buffer: bytearray) -> None:
        pulses = b"".join([_LEAD_IN, *map(_PULSES.__getitem__, buffer), _LATCH])
        try:
            self._spi.writebytes(pulses)
        except Exception as error:  # PureIO turns a timeout into a bare Exception
            raise OSError(f"SPI: {error}") from error
