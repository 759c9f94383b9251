"""A mystery card in words and pictures, from its definition."""

from controller.api.lights import Glyph, Label, picture
from controller.words import Words
from engine.quartier.files import default_components
from engine.quartier.rules.components import Card


def card_name(card: Card, words: Words) -> str:
    return card.name.get(words.language, card.name["en"])


def card_effect(card: Card, words: Words) -> str:
    """Returns what a card does, in one sentence. The pages choose its phrase in the same way."""
    kind = "lose_ladders" if card.amount < 0 else card.effect
    return words.say(f"does.{card.target}.{kind}", n=abs(card.amount))


def card_picture(card: Card) -> Glyph:
    """Returns a card's own picture, or else that of the built-in card that is most like it."""

    def likeness(other: Card) -> tuple[bool, bool, bool]:
        return other.effect == card.effect, other.harms == card.harms, other.target == card.target

    rows = card.picture or max(default_components().cards.values(), key=likeness).picture
    assert rows, "every built-in card has a picture"
    return Glyph(rows)


def card_label(card: Card) -> Label:
    """Returns a card's label for the lights. Cards that share a picture differ by initials or amount."""
    faces = [card_picture(card)]
    if card.picture is None:
        # In capitals, so that they are never taken for the name of an icon.
        faces.append(picture(card.id[:2].upper()))
    if card.effect == "move" or (card.amount and card.picture is None):
        faces.append(picture(str(abs(card.amount))))
    return Label(tuple(faces), card.name, card.is_penalty)
