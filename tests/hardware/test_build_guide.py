"""The build guide's tables against the default settings, gpiozero's map of the header, and the geometry."""

import re

from gpiozero.pins.pi import PiBoardInfo

from benchmarks.harness.programs import ROOT
from controller.config import Config
from controller.config.devices import pins_in_use
from controller.present.kit.parts import KINDS, parts_list
from hw_sim import PARTS, margins
from tests.hardware.standin import PI_4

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


def row(title):
    return re.search(rf"(?m)^\| {title} \| (.*) \|$", GUIDE)[1].split(" | ")


def test_the_pieces_and_their_margins_are_the_simulators():
    kinds = PARTS.values()
    assert row("Magnet of a pawn or worker") == [str(parts.pawn_magnet) for parts in kinds]
    assert row("Magnet of a block") == [str(parts.block_magnet) for parts in kinds]
    assert row("Block, 21 mm square") == [f"{p.block_mm} mm high, {p.block_grams:.1f} g" for p in kinds]
    for kind, parts in PARTS.items():
        for what, has, needs, unit in margins(parts):
            assert row(rf"{kind.title()} \| {what}")[:2] == [f"{has:.2f} {unit}", f"{needs:.2f} {unit}"]


def test_the_joints_are_those_of_the_parts_lists():
    for kind, about in zip(KINDS, row("Solder joints"), strict=True):
        joints = sum(part.quantity * part.joints for part in parts_list(kind))
        assert abs(int(re.sub(r"\D", "", about)) / joints - 1) < 0.05


def test_the_example_of_other_parts_prints_what_it_says(capsys):
    example = re.search(r"(?s)```python\n(.*?)```", GUIDE)[1]
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*# (.*)", example)
