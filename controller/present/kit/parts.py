"""What to buy for each kind of board, and how much soldering it takes."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from controller.present.kit.cut_files import BLOCKS, STANDING_PIECES, sheets
from hw_sim import PARTS, margins
from hw_sim.geometry import GRID_HEIGHT_MM, PIN_MM
from hw_sim.grid import COUNT, SIZE

KINDS = ("none", *PARTS)


class Part(NamedTuple):
    """One line of a parts list."""

    quantity: int
    name: str
    specification: str
    note: str = ""
    joints: int = 0
    """Solder joints for each one, with no printed circuit. A joint of two parts counts for one of them."""


def write_parts_lists(folder: Path) -> Iterator[Path]:
    """Writes a list for each kind of board, and yields each file once it is written."""
    for kind in KINDS:
        path = folder / f"parts-{kind}.csv"
        # Excel needs the byte order mark to read µ and Ω.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            table = csv.writer(file)
            table.writerow(("Quantity", "Part", "Specification", "Note", "Solder joints in all"))
            table.writerows((*part[:-1], part.quantity * part.joints) for part in parts_list(kind))
        yield path


def parts_list(kind: str) -> list[Part]:
    if kind == "none":
        panel = Part(1, "LED panel", "16 × 16 WS2812B, 160 mm square, with its leads")
        diffuser = Part(1, "Diffuser", "Tracing paper or opal acrylic, 160 mm square", "Optional")
        return [_PI, panel, *_LED_DRIVE, diffuser, *_buttons("Optional. ")]
    sensors = _REED_MATRIX if kind == "reed" else _HALL_MATRIX
    return [_PI, *_WIRED_LEDS, *_LED_DRIVE, *_buttons(), *sensors, *_body(kind), *_pieces(kind)]


_PI = Part(1, "Raspberry Pi", "3, 4, 5 or Zero 2 W, with its supply and a card", "A Zero 2 W needs a header")
_LED_DRIVE = (
    Part(
        1,
        "LED supply",
        "5 V, 4 A, certified, with overload and short-circuit protection",
        "With a screw terminal for its plug",
    ),
    Part(
        1,
        "Fuse",
        "4 A, in a holder with leads",
        "In the 5 V wire, next to the supply. It does not replace the supply's protection",
        2,
    ),
    Part(1, "74AHCT125", "DIP-14", "Raises the LEDs' data to 5 V", 14),
    Part(1, "Capacitor", "100 nF, ceramic", "Across the 74AHCT125's supply", 2),
    Part(1, "Capacitor", "1,000 µF, 6.3 V or more", "Across the LEDs' supply", 2),
    Part(1, "Resistor", "330 Ω", "In the data wire, at the LEDs' end", 2),
    Part(1, "Resistor", "10 kΩ", "From the 74AHCT125's input, 1A, to ground", 2),
    Part(1, "Stripboard and wire", "With jumpers for the Pi's header, and 0.75 mm² wire for power", "", 8),
)
_WIRED_LEDS = (
    Part(
        COUNT, "WS2812B", "Each on its own small board, with 100 nF", "Stock panels do not fit the pitch", 6
    ),
    Part(
        1, "Wire", "25 m of 0.25 mm² for the LEDs, and 2 m of 0.75 mm²", "Feed each row at its end", 2 * SIZE
    ),
)
_REED_MATRIX = (
    Part(COUNT, "Reed switch", "Normally open, 2 × 14 mm glass, 15 to 20 ampere-turns", "Buy spares", 2),
    Part(COUNT, "Diode", "BAT85", "In series with each reed, cathode to the row", 1),
    Part(2, "74HC595", "DIP-16", "", 16),
    Part(2, "Capacitor", "100 nF, ceramic", "One for each 74HC595", 2),
    Part(SIZE, "Resistor", "10 kΩ", "From each column to 3.3 V", 2),
    Part(1, "Wire", "25 m of thin wire", "Rows and columns", 2 * SIZE + 10),
)
_HALL_MATRIX = (
    Part(COUNT, "DRV5055A2", "TO-92", "All the same face up", 3),
    Part(
        COUNT,
        "Capacitor",
        "10 nF, ceramic",
        "One for each sensor: small, as its row is switched on and off",
        2,
    ),
    Part(SIZE + 1, "CD74HC4067", "On a breakout board", "One for each row, and one that picks the row", 24),
    Part(1, "74HC154", "DIP-24, or on an adapter", "Chooses the row that has power", 24),
    Part(SIZE, "AO3401", "P-channel MOSFET, on an adapter", "Switches a row's power", 6),
    Part(SIZE + 2, "Capacitor", "100 nF, ceramic", "One for each logic chip", 2),
    Part(1, "Raspberry Pi Pico", "With a USB data cable", "Remove R7. A Zero 2 W needs an OTG adapter", 12),
    Part(1, "Regulator", "3.3 V from 5 V, linear, 250 mA or more", "For the sensors and ADC_VREF", 5),
    Part(1, "Capacitor", "47 µF", "On the regulator's output", 2),
    Part(1, "Wire", "100 m of thin wire", "From each sensor to its multiplexer", 2 * SIZE),
)


def _buttons(remark: str = "") -> list[Part]:
    return [
        Part(3, "Push button", "Normally open", f"{remark}OK, Next and Back", 2),
        Part(3, "Resistor", "1 kΩ", f"{remark}In series with each button", 1),
    ]


def _body(kind: str) -> Iterator[Part]:
    for sheet in sheets(kind):
        yield Part(1, "Sheet", sheet.describe(), f"Cut from {sheet.name}.svg or .dxf")
    spacer = f"M3 × {GRID_HEIGHT_MM:g} mm, brass or nylon, male to female, with a 6 mm screw"
    yield Part(8, "Spacer", spacer, "Use no steel near the squares")
    yield Part(1, "Film and glue", "Film to print the boards on, and glue for acrylic")


def _pieces(kind: str) -> Iterator[Part]:
    parts = PARTS[kind]
    room = "; ".join(f"{m.what}: {m.has:.2f} {m.unit} against {m.needs:.2f}" for m in margins(parts))
    standing = sum(count for count, _ in STANDING_PIECES)
    yield Part(standing, "Magnet for a pawn or worker", f"Disc, {parts.pawn_magnet}", "No stronger grade")
    yield Part(BLOCKS, "Magnet for a block", f"Disc, {parts.block_magnet}", f"Calculated margins. {room}")
    if parts.block_pins:
        size, weight = f"{PIN_MM:g} × {parts.block_mm:g} mm", f"{parts.block_grams:.1f} g"
        yield Part(BLOCKS * parts.block_pins, "Brass pin", size, f"They bring a block to {weight}")
