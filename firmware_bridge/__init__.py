"""The serial protocol, the Pi's end of the link, and the Pico's firmware."""

from pathlib import Path

FIRMWARE = Path(__file__).with_name("pico") / "main.py"
