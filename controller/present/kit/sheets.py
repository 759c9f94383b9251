"""The layers of a board with sensors, and its pieces, as sheets to cut. All are seen from above."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import ceil

from controller.present.kit.shapes import Circle, Cutout, Point, Polygon, Shape, Sheet, rectangle, square
from hw_sim import geometry
from hw_sim.geometry import BOARD_MM, GRID_HEIGHT_MM, PARTS, PITCH_MM, Parts
from hw_sim.grid import SIZE

BLOCKS = 30
STANDING_PIECES = ((4, 2), (16, 1), (1, 3))
"""Pawns, workers and one tall pawn: how many there are, and how many discs are glued on the foot of each."""

_BORDER_MM = 12
_LAYER_MM = BOARD_MM + 2 * _BORDER_MM
_MARGIN_MM = 3
"""Of uncut sheet, round the parts."""
_GAP_MM = 2
_CUT_CORNER_MM = 4
_SCREW_MM = 3.2
_WALL_MM = 2.0
_WALL_OVERHANG_MM = 4
_NOTCH_WIDTH_MM, _NOTCH_DEPTH_MM = 6, 3
_LED_MM = 5
_PIECE_SHEET_MM = 6.0
_BODY_MM = 12
_PIECES_ACROSS = 12
_PIN_ASIDE_MM = 6.25
_CLEARANCE_MM = 0.1
"""Added to a hole that something is glued into, and to a slot that takes a wall."""


def sheets(kind: str) -> list[Sheet]:
    """From the top down, and then the pieces."""
    parts, recess = PARTS[kind], square(geometry.RECESS_SIDE_MM)
    places = square(PITCH_MM - _WALL_MM), square(_LED_MM)
    return [
        _layer("top-frame", "Opaque acrylic", geometry.FRAME_MM, _on_every_square(recess)),
        _layer("top-floor", "Opal acrylic", geometry.FLOOR_MM),
        _layer(
            f"sensor-sheet-{kind}", "Clear acrylic", geometry.SENSOR_SHEET_MM, _on_every_square(seat(parts))
        ),
        _light_grid(),
        _layer("base", "Plywood or acrylic", geometry.BASE_MM, marks=_on_every_square(*places)),
        _pieces(kind, parts),
    ]


def seat(parts: Parts) -> Polygon:
    """The opening that holds a sensor and lets its leads down, from the centre of its square."""
    reed = parts.reed
    if reed is None:
        # A TO-92 body of 4 × 3.15 mm lies flat on the centre, with its leads towards the next row.
        return rectangle(-2.2, -1.8, 2.2, 4.5)
    # The outer lead passes over the corner of the light grid, and goes down in the square beyond.
    inner, outer, side = -reed.length / 2 - 4, reed.length / 2 + 7, reed.diameter / 2 + 0.2
    corners = (inner, -side), (outer, -side), (outer, side), (inner, side)
    return Polygon(tuple(reed.point(*corner) for corner in corners))


def _on_every_square(*shapes: Shape) -> tuple[Shape, ...]:
    centres = [_BORDER_MM + (step + 0.5) * PITCH_MM for step in range(SIZE)]
    return tuple(shape.moved(x, y) for y, x in product(centres, repeat=2) for shape in shapes)


def _layer(
    name: str, material: str, thickness: float, holes: tuple[Shape, ...] = (), marks: tuple[Shape, ...] = ()
) -> Sheet:
    """The corner by A1 is cut off, to show which way round the layer goes."""
    side, cut = _LAYER_MM, _CUT_CORNER_MM
    outline = Polygon(((cut, 0), (side, 0), (side, side), (0, side), (0, cut)))
    # The middle screws are beside a square, since the walls' ends stick out between squares.
    near, middle, far = _BORDER_MM / 2, _BORDER_MM + 7.5 * PITCH_MM, side - _BORDER_MM / 2
    screws = (
        Circle(x, y, _SCREW_MM) for x, y in product((near, middle, far), repeat=2) if not x == y == middle
    )
    layer = Cutout(outline, (*screws, *holes), marks).moved(_MARGIN_MM, _MARGIN_MM)
    return Sheet(name, material, thickness, (side + 2 * _MARGIN_MM,) * 2, [layer])


def _light_grid() -> Sheet:
    """Walls that slot together. Half of them go in upside down, across the others."""
    length, height, count = BOARD_MM + 2 * _WALL_OVERHANG_MM, GRID_HEIGHT_MM, 2 * (SIZE + 1)
    lines = [_WALL_OVERHANG_MM + step * PITCH_MM for step in range(SIZE + 1)]
    slots = [(x, _WALL_MM + _CLEARANCE_MM, height / 2) for x in lines]
    notches = [(x + PITCH_MM / 2, _NOTCH_WIDTH_MM, _NOTCH_DEPTH_MM) for x in lines[:-1]]

    def edge(bites: Sequence[tuple[float, float, float]]) -> Iterator[Point]:
        yield 0, 0
        for x, width, depth in sorted(bites):
            left, right = x - width / 2, x + width / 2
            yield from ((left, 0), (left, depth), (right, depth), (right, 0))
        yield length, 0

    bottom = [(x, height - depth) for x, depth in edge(notches)]
    wall = Cutout(Polygon((*edge(slots + notches), *reversed(bottom))))
    walls = [wall.moved(_MARGIN_MM, _MARGIN_MM + n * (height + _GAP_MM)) for n in range(count)]
    size = length + 2 * _MARGIN_MM, count * (height + _GAP_MM) - _GAP_MM + 2 * _MARGIN_MM
    return Sheet("light-grid", "Opaque white acrylic or card", _WALL_MM, size, walls)


def _pieces(kind: str, parts: Parts) -> Sheet:
    def hole(diameter: float, x: float = 0, y: float = 0) -> Circle:
        return Circle(x, y, diameter + _CLEARANCE_MM)

    corners = list(product((-_PIN_ASIDE_MM, _PIN_ASIDE_MM), repeat=2))[: parts.block_pins]
    pins = tuple(hole(geometry.PIN_MM, x, y) for x, y in corners)
    block, foot = square(geometry.BLOCK_SIDE_MM), Circle(0, 0, geometry.PAWN_FOOT_MM)
    upper_layers = round(parts.block_mm / _PIECE_SHEET_MM) - 1
    cutouts = [
        *[Cutout(block, (hole(parts.block_magnet.diameter), *pins))] * BLOCKS,
        *[Cutout(block, pins)] * (BLOCKS * upper_layers),
        *[Cutout(foot, (hole(parts.pawn_magnet.diameter),))] * sum(count for count, _ in STANDING_PIECES),
        *[Cutout(Circle(0, 0, _BODY_MM))] * sum(count * discs for count, discs in STANDING_PIECES),
    ]
    step = geometry.BLOCK_SIDE_MM + _GAP_MM
    first = _MARGIN_MM + geometry.BLOCK_SIDE_MM / 2
    placed = [
        cutout.moved(first + n % _PIECES_ACROSS * step, first + n // _PIECES_ACROSS * step)
        for n, cutout in enumerate(cutouts)
    ]
    rows = ceil(len(cutouts) / _PIECES_ACROSS)
    size = 2 * first + (_PIECES_ACROSS - 1) * step, 2 * first + (rows - 1) * step
    return Sheet(f"pieces-{kind}", "Frosted acrylic", _PIECE_SHEET_MM, size, placed)
