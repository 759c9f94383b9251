"""Writes the kit: what each game brings, the drilling template, the cut files and the parts lists."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from controller.model import extras
from controller.model.position import grid_of
from controller.present.kit.cut_files import sensor_opening, write_cut_files
from controller.present.kit.overlay import draw_grid, draw_key
from controller.present.kit.paper import Drawing, Paper, corner_of, document, write_tiled, write_whole
from controller.present.kit.parts import write_parts_lists
from controller.present.lighting.cells import opening_patterns, pattern_of
from controller.words.catalogue import FALLBACK_LANGUAGE
from engine import LumiboardError, plugins
from engine.defaults import DEFAULT_GAME
from engine.grid import WHOLE_BOARD, Grid
from engine.protocol import Game
from engine.squares import NAMES
from hw_sim.geometry import PARTS, PITCH_MM

_MIDDLE = PITCH_MM / 2
_ARM_MM = 2.5
_DRILLING_TITLE = (
    "Drilling template, from above: LED and hall sensor on the cross; reed in the slot, from the cross"
)


@dataclass(frozen=True)
class Printable:
    """One drawing of the kit."""

    name: str
    """The file's name, with no suffix. The game's name is put before it."""
    title: str
    draw: Drawing
    is_board: bool = True
    """A board is written whole, and again tiled on A4. Anything else is drawn on A4 pages."""


def write_kit(folder: Path, games: Iterable[Game]) -> Iterator[Path]:
    """Writes the whole kit, and yields each file once it is written."""
    folder.mkdir(parents=True, exist_ok=True)
    yield from _write(folder, "", Printable("drilling", _DRILLING_TITLE, _drilling))
    for game in games:
        prefix = "" if game.name == DEFAULT_GAME else f"{game.name}-"
        with plugins.guarded(game.name, "printables"):
            for printable in _printables(game):
                yield from _write(folder, prefix, printable, grid_of(game))
    yield from write_cut_files(folder)
    yield from write_parts_lists(folder)


def _printables(game: Game) -> Iterator[Printable]:
    """Yields a game's own, and then its grid and the key to its ranks if it has brought no board."""
    module, grid, name = extras.module(game.name, "printables"), grid_of(game), game.name
    own = list(module.printables(game)) if module else []
    yield from own
    if grid is WHOLE_BOARD or any(printable.is_board for printable in own):
        return
    words = extras.words(name, FALLBACK_LANGUAGE)
    title = words.first(["name"], name)
    yield Printable("board", f"{title}: stand each piece in its cell’s ring", partial(draw_grid, grid))
    ranks = {words.first([f"rank.{rank}"], rank): pattern_of(name, rank) for rank in opening_patterns(name)}
    if len(ranks) > 1 and grid.cell_size > 1:
        heading = f"{title}: the pieces on the lights"
        yield Printable("lights", heading, partial(draw_key, heading, ranks), is_board=False)


def _write(folder: Path, prefix: str, printable: Printable, grid: Grid = WHOLE_BOARD) -> Iterator[Path]:
    if not re.fullmatch(r"[\w-]{1,64}", printable.name):
        raise LumiboardError(
            f"a printable cannot be called {printable.name!r:.60}: use letters, digits, - or _"
        )
    stem = prefix + printable.name
    if printable.is_board:
        for suffix, write in (("", write_whole), ("-a4", write_tiled)):
            write(path := folder / f"{stem}{suffix}.pdf", printable.title, printable.draw, grid)
            yield path
    else:
        with document(path := folder / f"{stem}.pdf", printable.title) as paper:
            printable.draw(paper)
        yield path


def _drilling(paper: Paper) -> None:
    """Draws the template that shows where each sensor and LED goes."""
    slot = sensor_opening(PARTS["reed"]).corners
    for square in NAMES:
        x, y = corner_of(square)
        paper.box(x, y, PITCH_MM, PITCH_MM, edge="#b8bcc8")
        paper.text(x + 1.5, y + PITCH_MM - 1.8, square, 2.6)
        x, y = x + _MIDDLE, y + _MIDDLE
        for (from_x, from_y), (to_x, to_y) in pairwise((*slot, slot[0])):
            paper.line(x + from_x, y + from_y, to_x - from_x, to_y - from_y, "#3e7bfa")
        paper.line(x - _ARM_MM, y, 2 * _ARM_MM, 0)
        paper.line(x, y - _ARM_MM, 0, 2 * _ARM_MM)
