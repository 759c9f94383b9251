"""The race's files on the owner's page: the built-in ones to start from, and how an upload was read."""

from controller.games.quartier.cards import card_effect, card_name
from controller.games.quartier.printables import CELL_INKS
from controller.owner.game_files import Preview
from controller.words import Words
from engine.quartier import Race
from engine.quartier.analysis.fairness import assess
from engine.quartier.files import DATA

BUILT_IN = {"map": DATA / "map.csv"} | {key: DATA / f"{key}.toml" for key in ("missions", "deck", "box")}
# On a small screen, the streets must be darker than on paper to stand out from white buildings.
_INKS = CELL_INKS | {"S": "#8d96ad"}


def preview(game: Race, key: str, words: Words) -> Preview:
    parts = game.components
    if key == "deck":
        return Preview(
            [
                words.say(
                    "file.card",
                    n=parts.deck[card.id],
                    name=card_name(card, words),
                    does=card_effect(card, words),
                )
                for card in parts.cards_in_play()
            ]
        )
    if key == "box":
        box = parts.box
        return Preview(
            [words.say("file.pieces", ladders=box.ladders, blocks=box.blocks or 0, spares=box.spares or 0)]
        )
    missions = [
        words.say("file.keys", who=words.say(f"seat.{seat}"), squares=keys)
        for seat, keys in parts.missions.items()
    ]
    squares = [(cell.lstrip("SW"), _INKS[cell[0]]) for row in parts.city.rows for cell in row]
    return Preview(missions, squares, assess(parts).warnings)
