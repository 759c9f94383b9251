"""`lumiboard kit`: the printables."""

from pathlib import Path
from typing import Annotated

import typer

from controller.commands._files import BoxFile, CardsFile, DeckFile, MapFile, given
from engine.errors import LumiboardError
from engine.textfile import printable


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where the PDFs go.")
    ] = Path("kit"),
    city: MapFile = None,
    deck: DeckFile = None,
    box: BoxFile = None,
    cards: CardsFile = None,
) -> None:
    """Write the boards, the drilling template, block labels and a player aid, at true scale."""
    from controller.kit.printables import write_kit
    from engine.caylus.card_file import default_box, read_box
    from engine.quartier.files import load_components

    race = load_components(given(map=city, deck=deck, box=box))
    try:
        for path in write_kit(output, race, read_box(cards) if cards else default_box()):
            print(printable(str(path)))
    except OSError as error:
        raise LumiboardError(
            f"The kit cannot be written in {printable(str(output))} ({error.strerror}): "
            "choose another folder with --output."
        ) from None
