"""Each word of the buttons' menus, as it is said."""

from collections.abc import Sequence

from controller.model import extras
from controller.present.speech.phrasing import Phrasing
from controller.words.catalogue import plain_words
from engine.protocol import SEATS


def menu_word(phrasing: Phrasing, word: str, path: Sequence[str]) -> str:
    prompt = phrasing.scene.prompt
    if prompt.code in ("lobby", "menu", "over") or phrasing.public is None:
        return _table_word(phrasing, word, path)
    if not path:
        if answer := next((each for each in prompt.answers if each.word == word), None):
            return phrasing.answer(answer)
        # A move that no sensor can see is offered whole.
        if " " in word:
            return _priced_action(phrasing, word)
    return phrasing.menu_word(word, path)


def _priced_action(phrasing: Phrasing, action: str) -> str:
    said = phrasing.action(action)
    price = next((offer.price for offer in phrasing.scene.offers if offer.action == action), None)
    return phrasing.say("answer.priced", answer=said, price=phrasing.price(*price)) if price else said


def game_name(game: str, language: str) -> str:
    return extras.words(game, language).first(["name"], plain_words(game))


def _table_word(phrasing: Phrasing, word: str, path: Sequence[str]) -> str:
    menu = phrasing.scene.prompt.menu
    if phrase := menu.phrases.get(word) if menu else None:
        if phrase.game:
            return game_name(phrase.game, phrasing.words.language)
        return phrasing.first([phrase.key], plain_words(word), n=phrase.n)
    if word in SEATS:
        return phrasing.say(f"seat.{word}")
    return phrasing.first([f"menu.{path[0]}.{word}" if path else f"menu.{word}"], plain_words(word))
