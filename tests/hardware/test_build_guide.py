"""The build guide's pin tables against the default settings, and against gpiozero's map of the header."""

import re

from gpiozero.pins.pi import PiBoardInfo

from controller.config import Config
from controller.settings.devices import pins_in_use
from tests.hardware.standin import PI_4
from tests.support.programs import ROOT

GUIDE = (ROOT / "docs" / "build.md").read_text()
CONFIG = Config()


def numbers(text):
    return [int(number) for number in text.split(",")]


def test_every_pin_is_the_default_one_and_at_its_place_on_the_header():
    rows = re.findall(r"(?m)^\| ([^|]+) \| ([\d, ]+) \| ([\d, ]+) \|$", GUIDE)
    header = PiBoardInfo.from_revision(PI_4).headers["J8"].pins
    for _, pins, places in rows:
        assert [header[place].name for place in numbers(places)] == [f"GPIO{pin}" for pin in numbers(pins)]
    led, buttons, *reed = (numbers(pins) for _, pins, _ in rows)
    used = [pin for pin, _ in pins_in_use(CONFIG.sensors, CONFIG.buttons, CONFIG.strip)]
    assert [pin for row in (led, *reed, buttons) for pin in row] == used
