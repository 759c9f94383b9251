"""What `lumiboard kit` prints for the race."""

from functools import partial

from controller.api.printables import Printable
from controller.games.quartier import leaflets, printed_cards
from controller.games.quartier.board import city
from engine.quartier import Race


def printables(game: Race) -> list[Printable]:
    components = game.components
    sheets = [
        ("Block labels", leaflets.block_labels, True),
        ("Player aid", leaflets.player_aid, True),
        ("Mission cards", printed_cards.mission_cards, True),
        ("Mystery cards", printed_cards.mystery_cards, components.cards_in_play()),
        ("Ladder cards", printed_cards.ladder_cards, printed_cards.ladder_count(components)),
    ]
    return [
        Printable("board", "Quartier Central", partial(city, printed=game.city)),
        *(
            Printable(title.lower().replace(" ", "-"), title, partial(draw, components=components), False)
            for title, draw, is_needed in sheets
            if is_needed
        ),
        Printable("zipline-tokens", "Zipline tokens", printed_cards.zipline_tokens, False),
    ]
