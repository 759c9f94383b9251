"""Stands in for the Pi 5's LED driver, which is only built for ARM. Like it, this holds the GIL."""

import ctypes
import os


def neopixel_write(_pin, buffer):
    if not os.access("/dev/pio0", os.W_OK):
        raise RuntimeError("Failed to open PIO device (error -1)")
    ctypes.PyDLL(None).standin_send(bytes(buffer), len(buffer), 0)
