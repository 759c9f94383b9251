"""Checks the tables that an owner typed: the missions, the box and the deck. An error names the entry."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, Final, TypeVar, get_args

from engine.errors import LumiboardError, prefixed
from engine.protocol import SEATS
from engine.quartier.rules.city import CENTRE_SQUARES, HEIGHTS
from engine.quartier.rules.components import Box, Card, Cards, Deck, Effect, Missions, Target, Timing
from engine.squares import CORNERS, Square, parse_square

LANGUAGES: Final = ("en", "fr")
FIELDS: Final = ("name", "keep", "effect", "amount", "target", "picture")
MAX_MISSIONS: Final = 12
MAX_LADDERS: Final = 9
MAX_BLOCKS: Final = 10
MAX_SPARES: Final = 40
MAX_KINDS: Final = 40
MAX_COPIES: Final = 20
MAX_ID: Final = 32
MAX_NAME: Final = 40
PICTURE_SIZE: Final = 7
PICTURE_INKS: Final = ".#w-gocvmrnRGBY"

_AMOUNTS: Final[Mapping[Effect, tuple[int, int]]] = {
    "move": (1, 6),
    "ladders": (-9, 9),
    "points": (1, 9),
    "slow": (1, 9),
    "skip": (1, 9),
}
_EMOJI_JOINER = "\u200d"

T = TypeVar("T", bound=str)


def entries(table: object, names: tuple[str, ...], required: tuple[str, ...] = ()) -> dict[str, Any]:
    """Returns a table by its proper names, whatever their letter case, hyphens and spaces."""
    if not isinstance(table, Mapping):
        raise LumiboardError(f"Expected a table of {', '.join(names)}, not {table!r:.40}.")
    proper = {_squeezed(name): name for name in names}
    found = {}
    for written, value in table.items():
        name = proper.get(_squeezed(str(written)))
        if name is None:
            raise LumiboardError(f"{written!r:.40} is unknown: the names are {', '.join(names)}.")
        if name in found:
            raise LumiboardError(f"{name} is given twice: keep one.")
        found[name] = value
    for name in required:
        if name not in found:
            raise LumiboardError(f"{name} is missing: give each of {', '.join(required)}.")
    return found


def _squeezed(name: str) -> str:
    """Returns a name in lower case with no spaces, hyphens or underscores, to compare its spellings."""
    return re.sub(r"[\s_-]", "", name.lower())


def whole(value: object, name: str, least: int, most: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9]{1,4}\s*", value):
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or value not in range(least, most + 1):
        raise LumiboardError(f"{name} cannot be {value!r:.40}: give a whole number from {least} to {most}.")
    return int(value)


def check_missions(table: object) -> Missions:
    decks = entries(table, SEATS, required=SEATS)
    return {seat: _mission_deck(seat, decks[seat]) for seat in SEATS}


def _mission_deck(seat: str, squares: object) -> tuple[Square, ...]:
    if isinstance(squares, str):
        squares = re.findall(r"[^\s,;]+", squares)
    if not isinstance(squares, list | tuple) or not 1 <= len(squares) <= MAX_MISSIONS:
        raise LumiboardError(f'{seat} needs a list of 1 to {MAX_MISSIONS} squares, such as ["O2", "N8"].')
    deck = tuple(key_square(seat, square) for square in squares)
    for square in deck:
        if deck.count(square) > 1:
            raise LumiboardError(f"{seat} has {square} twice: keep one.")
    return deck


def key_square(seat: str, written: object) -> Square:
    square = parse_square(written)
    if square in CENTRE_SQUARES or square == CORNERS[seat]:
        raise LumiboardError(f"{seat}'s key cannot lie on {square}: keep off the centre and its own corner.")
    return square


def check_box(table: object) -> Box:
    box = entries(table, Box._fields, required=Box._fields)
    return Box(
        whole(box["ladders"], "ladders", 0, MAX_LADDERS),
        _heights(box["blocks"], "blocks", MAX_BLOCKS),
        _heights(box["spares"], "spares", MAX_SPARES),
    )


def _heights(heights: object, name: str, most: int) -> tuple[int, ...]:
    if not isinstance(heights, list | tuple) or len(heights) > most:
        raise LumiboardError(f"{name} needs a list of at most {most} heights, such as [2, 3, 4].")
    return tuple(sorted(whole(height, f"A height in {name}", HEIGHTS[0], HEIGHTS[-1]) for height in heights))


def _card_id(written: object) -> str:
    """Returns the word that a heading has in actions: `vent_arriere` for `Vent arrière`."""
    plain = unicodedata.normalize("NFKD", str(written).casefold().replace("œ", "oe"))
    plain = "".join(char for char in plain if not unicodedata.combining(char))
    word = re.sub(r"[\s_'’-]+", "_", plain).strip("_")
    if not re.fullmatch(rf"[a-z0-9_]{{1,{MAX_ID}}}", word):
        raise LumiboardError(
            f"{written!r:.40} cannot head a card: use up to {MAX_ID} letters, digits and _, such as [turbo]. "
            "Its name may be anything."
        )
    return word


def check_card(word: str, table: object) -> Card:
    """Returns the card that a table defines. An error names the field at fault."""
    fields = entries(table, FIELDS, required=("name", "effect"))
    keep, target = fields.get("keep"), fields.get("target")
    effect: Effect = _one_of(fields["effect"], "effect", get_args(Effect))
    card = Card(
        id=word,
        name=_names(fields["name"]),
        keep=None if keep is None or keep is False else _one_of(keep, "keep", get_args(Timing)),
        effect=effect,
        amount=_amount(effect, fields.get("amount")),
        target="self" if target is None else _one_of(target, "target", get_args(Target)),
        picture=_picture(fields.get("picture")),
    )
    if card.target == "rival" and card.effect not in ("ladders", "slow", "skip"):
        raise LumiboardError(
            f"target cannot be rival with the effect {card.effect}: only ladders, slow and skip reach one."
        )
    if card.effect == "reroll" and card.keep != "after_roll":
        raise LumiboardError(
            'keep must be "after_roll" with the effect reroll, which needs a roll to replace.'
        )
    if card.effect == "points" and card.keep is None:
        raise LumiboardError(
            'keep must be "before_roll" or "after_roll" with the effect points, which adds to a roll. '
            "For one more move at once, use the effect move."
        )
    if card.keep and card.is_penalty:
        raise LumiboardError(
            f"With target {card.target}, this effect is bad for the card's holder, who would never play it: "
            "change target, or leave keep out."
        )
    return card


def _one_of(value: object, field: str, words: tuple[T, ...]) -> T:
    for word in words:
        if isinstance(value, str) and _squeezed(value) == _squeezed(word):
            return word
    otherwise = ", or leave it out for a card that acts at once" if field == "keep" else ""
    raise LumiboardError(f"{field} cannot be {value!r:.40}: choose among {', '.join(words)}{otherwise}.")


def _amount(effect: Effect, value: object) -> int:
    if effect not in _AMOUNTS:
        if value is not None:
            raise LumiboardError(f"amount has no meaning with the effect {effect}: leave it out.")
        return 0
    least, most = _AMOUNTS[effect]
    if value is None:
        raise LumiboardError(f"amount is missing: the effect {effect} needs one from {least} to {most}.")
    amount = whole(value, "amount", least, most)
    if not amount:
        raise LumiboardError(
            "amount cannot be 0: give how many ladders are gained, or -1 for one that is lost."
        )
    return amount


def _names(value: object) -> dict[str, str]:
    with prefixed("name has a wrong language."):
        written = entries(value, LANGUAGES) if isinstance(value, Mapping) else {LANGUAGES[0]: value}
    given = {language: _name(text) for language, text in written.items()}
    if not given:
        raise LumiboardError('name is empty: give one such as "Turbo", or { en = "Jam", fr = "Bouchon" }.')
    return {language: given.get(language) or next(iter(given.values())) for language in LANGUAGES}


def _name(value: object) -> str:
    text = " ".join(unicodedata.normalize("NFC", value).split()) if isinstance(value, str) else ""
    if not 1 <= len(text) <= MAX_NAME or not text.replace(_EMOJI_JOINER, "").isprintable():
        raise LumiboardError(
            f"name cannot be {value!r:.50}: give 1 to {MAX_NAME} printable characters, in quotes."
        )
    return text


def _picture(value: object) -> tuple[str, ...] | None:
    if value is None:
        return None
    rows = value.split() if isinstance(value, str) else value
    if (
        not isinstance(rows, list | tuple)
        or not 1 <= len(rows) <= PICTURE_SIZE
        or not all(isinstance(row, str) and 1 <= len(row) == len(rows[0]) <= PICTURE_SIZE for row in rows)
    ):
        raise LumiboardError(
            f"picture needs up to {PICTURE_SIZE} rows of one length, each of up to {PICTURE_SIZE} characters."
        )
    for number, row in enumerate(rows, 1):
        if wrong := [ink for ink in row if ink not in PICTURE_INKS]:
            raise LumiboardError(
                f"picture has {wrong[0]!r} in its row {number}: choose among {' '.join(PICTURE_INKS)}"
            )
    if not "".join(rows).strip("."):
        raise LumiboardError("picture is blank: draw it with #, or leave it out.")
    return tuple(rows)


def check_cards(table: object, built_in: Cards) -> tuple[Deck, Cards]:
    """Returns the count and the definition of each card in a deck's table."""
    if not isinstance(table, Mapping) or len(table) > MAX_KINDS:
        raise LumiboardError(f"A deck is a table of at most {MAX_KINDS} kinds of card.")
    spellings = {_squeezed(word): word for word in built_in}
    counts, cards = {}, dict(built_in)
    for written, entry in table.items():
        word = _card_id(written)
        word = spellings.get(_squeezed(word), word)
        if word in counts:
            raise LumiboardError(f"{word} is given twice: keep one.")
        if isinstance(entry, Mapping):
            with prefixed(f"Card {word}:"):
                fields = _card_fields(entry, built_in)
                counts[word] = whole(fields.pop("count"), "count", 0, MAX_COPIES)
                if fields or word not in built_in:
                    cards[word] = check_card(word, fields)
        elif word in built_in:
            counts[word] = whole(entry, word, 0, MAX_COPIES)
        else:
            raise LumiboardError(
                f"{written!r:.40} is unknown: the built-in cards are {', '.join(built_in)}. "
                "A card of your own starts with a heading, such as [turbo]."
            )
    return {word: counts[word] for word in cards if word in counts}, cards


def _card_fields(table: Mapping[str, object], built_in: Cards) -> dict[str, object]:
    if strays := [word for word in built_in if word in table]:
        raise LumiboardError(
            f"{strays[0]} stands under this card's heading: move the built-in cards' counts to the top."
        )
    return entries(table, ("count", *FIELDS), required=("count",))
