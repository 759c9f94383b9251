"""Reads and checks the missions, the deck and the box, from an owner's files or from a saved match."""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Final, TypeVar

from engine.errors import LumiboardError
from engine.protocol import SEATS
from engine.quartier.files.deck import FIELDS, card_id, check_card
from engine.quartier.files.fields import entries, whole
from engine.quartier.rules.city import CENTRE_SQUARES, CORNERS, HEIGHTS, City
from engine.quartier.rules.components import Box, Cards, Components, Deck, Missions
from engine.squares import Square, parse_square
from engine.textfile import KeyTooDeepError, parse_toml, printable, read_text

DATA: Final = Path(__file__).with_name("data")
MAX_BYTES: Final = 16 * 1024
MAX_MISSIONS: Final = 12
MAX_KINDS: Final = 40
MAX_COPIES: Final = 20
MAX_LADDERS: Final = 9
MAX_BLOCKS: Final = 10
MAX_SPARES: Final = 40

T = TypeVar("T")


@cache
def default_components() -> Components:
    rows = (DATA / "map.csv").read_text(encoding="utf-8").splitlines()[1:]
    deck, cards = _built_in_deck()
    city = City([row.split(",")[1:] for row in rows])
    return Components(city, read_missions(DATA / "missions.toml"), deck, read_box(DATA / "box.toml"), cards)


@cache
def missions_of_positions() -> Missions:
    """A position may name a key of the first list or of today's, so it has both, whichever it names."""
    first, today = read_missions(DATA / "first-missions.toml"), default_components().missions
    return {seat: tuple(dict.fromkeys(first[seat] + today[seat])) for seat in SEATS}


@cache
def _built_in_deck() -> tuple[Deck, Cards]:
    return _read(DATA / "deck.toml", "deck file", "count = 2", lambda table: _deck(table, {}))


def read_components(files: Mapping[str, Path]) -> Components:
    """The defaults, but for the files given."""
    city, missions, deck, box, cards = default_components()
    if "map" in files:
        from engine.quartier.files.city import read_rows

        city = City(read_rows(files["map"]))
    if "deck" in files:
        deck, cards = read_deck(files["deck"])
    if "box" in files:
        box = read_box(files["box"])
    if "missions" in files:
        missions = read_missions(files["missions"])
    return Components(city, missions, deck, box, cards)


def read_missions(path: Path) -> Missions:
    return _read(path, "missions file", 'red = ["O2", "N8"]', check_missions)


def read_deck(path: Path) -> tuple[Deck, Cards]:
    return _read(path, "deck file", "count = 2", check_deck)


def read_box(path: Path) -> Box:
    return _read(path, "box file", "blocks = [2, 3, 4]", check_box)


def check_missions(table: object) -> Missions:
    decks = entries(table, SEATS, required=SEATS)
    return {seat: _mission_deck(seat, decks[seat]) for seat in SEATS}


def check_deck(table: object) -> tuple[Deck, Cards]:
    """Each entry is a count of a built-in card, or a table that defines a card."""
    return _deck(table, _built_in_deck()[1])


def _deck(table: object, built_in: Cards) -> tuple[Deck, Cards]:
    if not isinstance(table, Mapping) or len(table) > MAX_KINDS:
        raise LumiboardError(f"A deck is a table of at most {MAX_KINDS} kinds of card.")
    spellings = {word.replace("_", ""): word for word in built_in}
    counts, cards = {}, dict(built_in)
    for written, entry in table.items():
        word = card_id(written)
        word = spellings.get(word.replace("_", ""), word)
        if word in counts:
            raise LumiboardError(f"{word} is given twice: keep one.")
        if isinstance(entry, Mapping):
            try:
                fields = _card_fields(entry, built_in)
                counts[word] = whole(fields.pop("count"), "count", 0, MAX_COPIES)
                if fields or word not in built_in:
                    cards[word] = check_card(word, fields)
            except LumiboardError as error:
                raise LumiboardError(f"Card {word}: {error}") from None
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


def check_box(table: object) -> Box:
    box = entries(table, Box._fields, required=Box._fields)
    return Box(
        whole(box["ladders"], "ladders", 0, MAX_LADDERS),
        _heights(box["blocks"], "blocks", MAX_BLOCKS),
        _heights(box["spares"], "spares", MAX_SPARES),
    )


def key_square(seat: str, written: object) -> Square:
    square = parse_square(written)
    if square in CENTRE_SQUARES or square == CORNERS[seat]:
        raise LumiboardError(f"{seat}'s key cannot lie on {square}: keep off the centre and its own corner.")
    return square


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


def _heights(heights: object, name: str, most: int) -> tuple[int, ...]:
    if not isinstance(heights, list | tuple) or len(heights) > most:
        raise LumiboardError(f"{name} needs a list of at most {most} heights, such as [2, 3, 4].")
    return tuple(sorted(whole(height, f"A height in {name}", HEIGHTS[0], HEIGHTS[-1]) for height in heights))


def _read(path: Path, what: str, example: str, check: Callable[[object], T]) -> T:
    text = read_text(path, MAX_BYTES, what)
    name = f"The {what} {printable(str(path))}"
    remedy = f"write one entry a line, such as `{example}`"
    try:
        table = parse_toml(text)
    except (ValueError, RecursionError) as error:
        is_clear = isinstance(error, tomllib.TOMLDecodeError | KeyTooDeepError)
        cause = error if is_clear else "a value is too long or too deep"
        raise LumiboardError(f"{name} is not TOML ({cause}): {remedy}.") from None
    if not table:
        raise LumiboardError(f"{name} is empty: {remedy}.")
    try:
        return check(table)
    except LumiboardError as error:
        raise LumiboardError(f"{name} is wrong. {error}") from None
