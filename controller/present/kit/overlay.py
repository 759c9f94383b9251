"""The printed board of a game that has a grid and brings no board, and a key to the patterns of its ranks."""

from collections.abc import Mapping

from controller.present.kit.paper import INK, PITCH, SEAT_INKS, Paper, corner_of
from controller.present.lighting.glyphs import Glyph
from engine.grid import Grid

_DARK_CELL, _LINE, _RING = "#e6d8bd", "#6b6f80", "#9a9eae"
_KEY_INKS = {".": "#1b2038", "#": SEAT_INKS["blue"], "w": "#ffffff"}
_KEY_SIDE = 20


def draw_grid(grid: Grid, paper: Paper) -> None:
    """Draws each cell with its name, and a ring over one of its sensors for a piece to stand in."""
    side = grid.cell_size * PITCH
    # The middle of a cell with an even side lies between sensors.
    to_sensor = ((grid.cell_size - 1) // 2 + 0.5) * PITCH
    size = 2.6 if grid.cell_size == 1 else 4.5
    for name in grid.cells:
        x, y = corner_of(grid.spot(name))
        paper.box(x, y, side, side, _DARK_CELL if grid.is_chequered and grid.is_dark(name) else "", _LINE)
        paper.disc(x + to_sensor, y + to_sensor, PITCH * 0.6, edge=_RING)
        paper.centred(x + side - 0.4 * size * len(name) - 1, y + side - size, name, size, _LINE)


def draw_key(title: str, patterns: Mapping[str, Glyph], paper: Paper) -> None:
    """Draws each pattern of light beside its rank's name."""
    paper.text(20, 25, title, 6, bold=True)
    for number, (name, pattern) in enumerate(patterns.items()):
        left, top = 20 + number // 8 * 60, 35 + number % 8 * (_KEY_SIDE + 10)
        width, height = _KEY_SIDE / pattern.width, _KEY_SIDE / pattern.height
        for y, row in enumerate(pattern.rows):
            for x, ink in enumerate(row):
                fill = _KEY_INKS.get(ink, SEAT_INKS["yellow"])
                paper.box(left + x * width, top + y * height, width, height, fill, INK)
        paper.text(left + _KEY_SIDE + 5, top + _KEY_SIDE / 2 + 2, name, 5)
