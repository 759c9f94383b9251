"""What `lumiboard kit` prints for the card game."""

from functools import partial

from controller.api.printables import Printable
from controller.games.caylus.board import road
from engine.caylus.game import CaylusGame


def printables(game: CaylusGame) -> list[Printable]:
    title = "Overlay for Caylus Magna Carta (unofficial)"
    return [Printable("overlay", title, partial(road, box=game.box))]
