"""The layers of a board with sensors, and its pieces, as sheets to cut in SVG and DXF.

All are seen from above, in millimetres from the sheet's top left. Red lines are cut, and blue ones marked.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import ceil
from pathlib import Path
from typing import NamedTuple

from ezdxf import colors, units, zoom
from ezdxf.filemanagement import new

from hw_sim import geometry
from hw_sim.geometry import BOARD_MM, GRID_HEIGHT_MM, PARTS, PITCH_MM, Parts
from hw_sim.grid import SIZE

Point = tuple[float, float]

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
_COLOURS = {"MARK": ("#0000ff", colors.BLUE), "CUT": ("#ff0000", colors.RED)}


class Circle(NamedTuple):
    """A round hole or outline."""

    x: float
    y: float
    diameter: float

    def moved(self, across: float, down: float) -> "Circle":
        return Circle(self.x + across, self.y + down, self.diameter)


class Polygon(NamedTuple):
    """A hole or outline with straight sides."""

    corners: tuple[Point, ...]

    def moved(self, across: float, down: float) -> "Polygon":
        return Polygon(tuple((x + across, y + down) for x, y in self.corners))


Shape = Circle | Polygon


class Sheet(NamedTuple):
    """One cut file."""

    name: str
    material: str
    thickness: float
    size: tuple[float, float]
    cuts: Sequence[Shape]
    """In the order to cut them. A part's holes come first, since it may shift once its outline is cut."""
    marks: Sequence[Shape] = ()
    """Drawn on the surface, and not cut through."""

    def describe(self) -> str:
        return f"{self.material}, {self.thickness:g} mm thick, {self.size[0]:g} × {self.size[1]:g} mm"


def _rectangle(left: float, top: float, right: float, bottom: float) -> Polygon:
    return Polygon(((left, top), (right, top), (right, bottom), (left, bottom)))


def _square(side: float) -> Polygon:
    """Returns a square that is centred on the origin."""
    return _rectangle(-side / 2, -side / 2, side / 2, side / 2)


def sheets(kind: str) -> list[Sheet]:
    """Returns the layers from the top down, and then the pieces."""
    parts, recess = PARTS[kind], _square(geometry.RECESS_SIDE_MM)
    places = _square(PITCH_MM - _WALL_MM), _square(_LED_MM)
    return [
        _layer("top-frame", "Opaque acrylic", geometry.FRAME_MM, _on_every_square(recess)),
        _layer("top-floor", "Opal acrylic", geometry.FLOOR_MM),
        _layer(
            f"sensor-sheet-{kind}",
            "Clear acrylic",
            geometry.SENSOR_SHEET_MM,
            _on_every_square(sensor_opening(parts)),
        ),
        _light_grid(),
        _layer("base", "Plywood or acrylic", geometry.BASE_MM, marks=_on_every_square(*places)),
        _pieces(kind, parts),
    ]


def sensor_opening(parts: Parts) -> Polygon:
    """Returns the opening that holds a sensor and lets its leads down, from the centre of its square."""
    reed = parts.reed
    if reed is None:
        # A TO-92 body of 4 × 3.15 mm lies flat on the centre, with its leads towards the next row.
        return _rectangle(-2.2, -1.8, 2.2, 4.5)
    # The outer lead passes over the corner of the light grid, and goes down in the square beyond.
    inner, outer, side = -reed.length / 2 - 4, reed.length / 2 + 7, reed.diameter / 2 + 0.2
    corners = (inner, -side), (outer, -side), (outer, side), (inner, side)
    return Polygon(tuple(reed.point(*corner) for corner in corners))


def _on_every_square(*shapes: Shape) -> list[Shape]:
    centres = [_BORDER_MM + (step + 0.5) * PITCH_MM for step in range(SIZE)]
    return [shape.moved(x, y) for y, x in product(centres, repeat=2) for shape in shapes]


def _layer(
    name: str, material: str, thickness: float, holes: Sequence[Shape] = (), marks: Sequence[Shape] = ()
) -> Sheet:
    """Returns one layer. The corner by A1 is cut off, to show which way round it goes."""
    side, cut = _LAYER_MM, _CUT_CORNER_MM
    outline = Polygon(((cut, 0), (side, 0), (side, side), (0, side), (0, cut)))
    # The middle screws are beside a square, since the walls' ends stick out between squares.
    near, middle, far = _BORDER_MM / 2, _BORDER_MM + 7.5 * PITCH_MM, side - _BORDER_MM / 2
    screws = (
        Circle(x, y, _SCREW_MM) for x, y in product((near, middle, far), repeat=2) if not x == y == middle
    )
    cuts = [shape.moved(_MARGIN_MM, _MARGIN_MM) for shape in (*screws, *holes, outline)]
    marks = [shape.moved(_MARGIN_MM, _MARGIN_MM) for shape in marks]
    return Sheet(name, material, thickness, (side + 2 * _MARGIN_MM,) * 2, cuts, marks)


def _light_grid() -> Sheet:
    """Returns walls that slot together. Half of them go in upside down, across the others."""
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
    wall = Polygon((*edge(slots + notches), *reversed(bottom)))
    walls = [wall.moved(_MARGIN_MM, _MARGIN_MM + n * (height + _GAP_MM)) for n in range(count)]
    size = length + 2 * _MARGIN_MM, count * (height + _GAP_MM) - _GAP_MM + 2 * _MARGIN_MM
    return Sheet("light-grid", "Opaque white acrylic or card", _WALL_MM, size, walls)


def _pieces(kind: str, parts: Parts) -> Sheet:
    def hole(diameter: float, x: float = 0, y: float = 0) -> Circle:
        return Circle(x, y, diameter + _CLEARANCE_MM)

    corners = list(product((-_PIN_ASIDE_MM, _PIN_ASIDE_MM), repeat=2))[: parts.block_pins]
    pins: list[Shape] = [hole(geometry.PIN_MM, x, y) for x, y in corners]
    block, foot = _square(geometry.BLOCK_SIDE_MM), Circle(0, 0, geometry.PAWN_FOOT_MM)
    upper_layers = round(parts.block_mm / _PIECE_SHEET_MM) - 1
    cutouts: list[list[Shape]] = [[hole(parts.block_magnet.diameter), *pins, block]] * BLOCKS
    cutouts += [[*pins, block]] * (BLOCKS * upper_layers)
    cutouts += [[hole(parts.pawn_magnet.diameter), foot]] * sum(count for count, _ in STANDING_PIECES)
    cutouts += [[Circle(0, 0, _BODY_MM)]] * sum(count * discs for count, discs in STANDING_PIECES)
    step = geometry.BLOCK_SIDE_MM + _GAP_MM
    first = _MARGIN_MM + geometry.BLOCK_SIDE_MM / 2
    placed = [
        shape.moved(first + n % _PIECES_ACROSS * step, first + n // _PIECES_ACROSS * step)
        for n, cutout in enumerate(cutouts)
        for shape in cutout
    ]
    rows = ceil(len(cutouts) / _PIECES_ACROSS)
    size = 2 * first + (_PIECES_ACROSS - 1) * step, 2 * first + (rows - 1) * step
    return Sheet(f"pieces-{kind}", "Frosted acrylic", _PIECE_SHEET_MM, size, placed)


def write_cut_files(folder: Path) -> Iterator[Path]:
    """Writes every sheet in both formats, and yields each file once it is written."""
    for sheet in {sheet.name: sheet for kind in PARTS for sheet in sheets(kind)}.values():
        for suffix, write in (("svg", _write_svg), ("dxf", _write_dxf)):
            write(path := folder / f"{sheet.name}.{suffix}", sheet)
            yield path


def _write_svg(path: Path, sheet: Sheet) -> None:
    width, height = sheet.size
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}mm" height="{height:g}mm" '
        f'viewBox="0 0 {width:g} {height:g}">',
        f"<title>Lumiboard {sheet.name}: {sheet.describe()}</title>",
    ]
    for layer, shapes in ("MARK", sheet.marks), ("CUT", sheet.cuts):
        lines.append(f'<g id="{layer}" fill="none" stroke="{_COLOURS[layer][0]}" stroke-width="0.1">')
        lines += [*map(_svg_shape, shapes), "</g>"]
    path.write_text("\n".join([*lines, "</svg>\n"]), encoding="utf-8")


def _svg_shape(shape: Shape) -> str:
    if isinstance(shape, Circle):
        return f'<circle cx="{shape.x:.3f}" cy="{shape.y:.3f}" r="{shape.diameter / 2:.3f}"/>'
    points = " ".join(f"{x:.3f},{y:.3f}" for x, y in shape.corners)
    return f'<polygon points="{points}"/>'


def _write_dxf(path: Path, sheet: Sheet) -> None:
    """Writes a sheet as DXF, in which y runs upwards."""
    drawing = new("R2000", units=units.MM)
    space, height = drawing.modelspace(), sheet.size[1]
    for layer, shapes in ("MARK", sheet.marks), ("CUT", sheet.cuts):
        drawing.layers.add(layer, color=_COLOURS[layer][1])
        for shape in shapes:
            if isinstance(shape, Circle):
                space.add_circle((shape.x, height - shape.y), shape.diameter / 2, dxfattribs={"layer": layer})
            else:
                corners = [(x, height - y) for x, y in shape.corners]
                space.add_lwpolyline(corners, close=True, dxfattribs={"layer": layer})
    zoom.window(space, (0, 0), sheet.size)
    drawing.saveas(path)
