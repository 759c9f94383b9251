"""The kit's files: what each game brings, the drilling template, the cut files and the parts lists."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from controller.model import extras
from controller.present.kit.cut_files import write_cut_files
from controller.present.kit.drilling import DRILLING_TITLE, drilling
from controller.present.kit.paper import Drawing, document, write_tiled, write_whole
from controller.present.kit.parts import write_parts_lists
from engine import LumiboardError, plugins
from engine.defaults import DEFAULT_GAME
from engine.protocol import Game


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
    """Gives each file once it is written."""
    folder.mkdir(parents=True, exist_ok=True)
    yield from _write(folder, "", Printable("drilling", DRILLING_TITLE, drilling))
    for game in games:
        if own := extras.module(game.name, "printables"):
            prefix = "" if game.name == DEFAULT_GAME else f"{game.name}-"
            with plugins.guarded(game.name, "printables"):
                for printable in own.printables(game):
                    yield from _write(folder, prefix, printable)
    yield from write_cut_files(folder)
    yield from write_parts_lists(folder)


def _write(folder: Path, prefix: str, printable: Printable) -> Iterator[Path]:
    if not re.fullmatch(r"[\w-]{1,64}", printable.name):
        raise LumiboardError(
            f"a printable cannot be called {printable.name!r:.60}: use letters, digits, - or _"
        )
    stem = prefix + printable.name
    if printable.is_board:
        for suffix, write in (("", write_whole), ("-a4", write_tiled)):
            write(path := folder / f"{stem}{suffix}.pdf", printable.title, printable.draw)
            yield path
    else:
        with document(path := folder / f"{stem}.pdf", printable.title) as paper:
            printable.draw(paper)
        yield path
