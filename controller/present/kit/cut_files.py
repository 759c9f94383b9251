"""Sheets as SVG and DXF, in millimetres. Red lines are cut, and blue ones only marked."""

from collections.abc import Iterator
from pathlib import Path

from ezdxf import colors, units, zoom
from ezdxf.filemanagement import new

from controller.present.kit.shapes import Circle, Shape, Sheet
from controller.present.kit.sheets import sheets
from hw_sim.geometry import PARTS

_COLOURS = {"MARK": ("#0000ff", colors.BLUE), "CUT": ("#ff0000", colors.RED)}


def write_cut_files(folder: Path) -> Iterator[Path]:
    """Gives each file once it is written."""
    for sheet in {sheet.name: sheet for kind in PARTS for sheet in sheets(kind)}.values():
        for suffix, write in (("svg", _write_svg), ("dxf", _write_dxf)):
            write(path := folder / f"{sheet.name}.{suffix}", sheet)
            yield path


def _layers(sheet: Sheet) -> dict[str, list[Shape]]:
    """In the order to cut them: a part may shift once its outline is cut."""
    return {
        "MARK": [mark for cutout in sheet.cutouts for mark in cutout.marks],
        "CUT": [shape for cutout in sheet.cutouts for shape in (*cutout.holes, cutout.outline)],
    }


def _write_svg(path: Path, sheet: Sheet) -> None:
    width, height = sheet.size
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}mm" height="{height:g}mm" '
        f'viewBox="0 0 {width:g} {height:g}">',
        f"<title>Lumiboard {sheet.name}: {sheet.describe()}</title>",
    ]
    for layer, shapes in _layers(sheet).items():
        lines.append(f'<g id="{layer}" fill="none" stroke="{_COLOURS[layer][0]}" stroke-width="0.1">')
        lines += [*map(_svg_shape, shapes), "</g>"]
    path.write_text("\n".join([*lines, "</svg>\n"]), encoding="utf-8")


def _svg_shape(shape: Shape) -> str:
    if isinstance(shape, Circle):
        return f'<circle cx="{shape.x:.3f}" cy="{shape.y:.3f}" r="{shape.diameter / 2:.3f}"/>'
    points = " ".join(f"{x:.3f},{y:.3f}" for x, y in shape.corners)
    return f'<polygon points="{points}"/>'


def _write_dxf(path: Path, sheet: Sheet) -> None:
    """In DXF, y runs upwards."""
    drawing = new("R2000", units=units.MM)
    space, height = drawing.modelspace(), sheet.size[1]
    for layer, shapes in _layers(sheet).items():
        drawing.layers.add(layer, color=_COLOURS[layer][1])
        for shape in shapes:
            if isinstance(shape, Circle):
                space.add_circle((shape.x, height - shape.y), shape.diameter / 2, dxfattribs={"layer": layer})
            else:
                corners = [(x, height - y) for x, y in shape.corners]
                space.add_lwpolyline(corners, close=True, dxfattribs={"layer": layer})
    zoom.window(space, (0, 0), sheet.size)
    drawing.saveas(path)
