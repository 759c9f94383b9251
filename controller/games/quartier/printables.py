"""What `lumiboard kit` prints for the race."""

from functools import partial

from controller.api.printables import Printable
from controller.games.quartier.board import city
from controller.games.quartier.leaflets import block_labels, player_aid
from engine.quartier import Race


def printables(game: Race) -> list[Printable]:
    return [
        Printable("board", "Quartier Central", partial(city, printed=game.city)),
        Printable("block-labels", "Block labels", partial(block_labels, components=game.components), False),
        Printable("player-aid", "Player aid", partial(player_aid, components=game.components), False),
    ]
