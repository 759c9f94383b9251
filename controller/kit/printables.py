"""The kit's files."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from controller.games.caylus.board import road
from controller.games.quartier import leaflets
from controller.games.quartier.board import city
from controller.kit.drilling import DRILLING_TITLE, drilling
from controller.kit.paper import Drawing, document, write_tiled, write_whole
from engine.caylus.cards import Box
from engine.quartier.components import Components


def write_kit(folder: Path, race: Components, cards: Box) -> Iterator[Path]:
    """Gives each file once it is written."""
    folder.mkdir(parents=True, exist_ok=True)
    drawings: dict[str, tuple[str, Drawing]] = {
        "board": ("Quartier Central", partial(city, printed=race.city)),
        "caylus-overlay": ("Overlay for Caylus Magna Carta (unofficial)", partial(road, box=cards)),
        "drilling": (DRILLING_TITLE, drilling),
    }
    for name, (title, drawing) in drawings.items():
        for suffix, write in (("", write_whole), ("-a4", write_tiled)):
            write(path := folder / f"{name}{suffix}.pdf", title, drawing)
            yield path
    for title, leaflet in (("Block labels", leaflets.block_labels), ("Player aid", leaflets.player_aid)):
        with document(path := folder / f"{title.lower().replace(' ', '-')}.pdf", title) as paper:
            leaflet(paper, race)
        yield path
