"""The card game's file on the owner's page: the built-in one to start from, and how an upload was read."""

from controller.owner.game_files import Preview
from controller.words import Words
from engine.caylus.card_file import DEFAULT_PATH
from engine.caylus.game import CaylusGame

BUILT_IN = {"cards": DEFAULT_PATH}


def preview(game: CaylusGame, key: str, words: Words) -> Preview:
    named = ((getattr(card.name, words.language, card.name.en), card) for card in game.box.cards.values())
    return Preview([words.say("file.card", name=name, n=card.points) for name, card in named])
