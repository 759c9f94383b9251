"""Reads and checks the missions, the deck and the box, from an owner's files or from a saved match."""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Final, TypeVar

from engine.errors import LumiboardError, prefixed
from engine.protocol import SEATS
from engine.quartier.files.city import read_rows
from engine.quartier.files.deck import check_cards
from engine.quartier.files.fields import entries, whole
from engine.quartier.rules.city import CENTRE_SQUARES, CORNERS, HEIGHTS, City
from engine.quartier.rules.components import Box, Cards, Components, Deck, Missions
from engine.squares import Square, parse_square
from engine.textfile import printable, read_toml

DATA: Final = Path(__file__).parent.with_name("data")
MAX_BYTES: Final = 16 * 1024
MAX_MISSIONS: Final = 12
MAX_LADDERS: Final = 9
MAX_BLOCKS: Final = 10
MAX_SPARES: Final = 40

T = TypeVar("T")


@cache
def default_components() -> Components:
    """Returns the built-in city, missions, deck and box."""
    rows = (DATA / "map.csv").read_text(encoding="utf-8").splitlines()[1:]
    city, (deck, cards) = City([row.split(",")[1:] for row in rows]), check_cards(_shipped("deck"), {})
    return Components(city, check_missions(_shipped("missions")), deck, check_box(_shipped("box")), cards)


def _shipped(name: str) -> dict[str, object]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def missions_of_positions() -> Missions:
    """Returns both built-in lists of missions as one, since a position may name a key of either."""
    first, today = check_missions(_shipped("first-missions")), default_components().missions
    return {seat: tuple(dict.fromkeys(first[seat] + today[seat])) for seat in SEATS}


def read_components(files: Mapping[str, Path]) -> Components:
    """Returns the built-in components, with each of the given files read in place of its part."""
    city, missions, deck, box, cards = default_components()
    if "map" in files:
        city = City(read_rows(files["map"]))
    if "deck" in files:
        deck, cards = _read(files["deck"], "deck file", check_deck)
    if "box" in files:
        box = _read(files["box"], "box file", check_box)
    if "missions" in files:
        missions = _read(files["missions"], "missions file", check_missions)
    return Components(city, missions, deck, box, cards)


def check_missions(table: object) -> Missions:
    decks = entries(table, SEATS, required=SEATS)
    return {seat: _mission_deck(seat, decks[seat]) for seat in SEATS}


def check_deck(table: object) -> tuple[Deck, Cards]:
    """Returns a deck from its table, in which each entry counts a built-in card or defines a new one."""
    return check_cards(table, default_components().cards)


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


def _read(path: Path, what: str, check: Callable[[object], T]) -> T:
    table = read_toml(path, MAX_BYTES, what)
    with prefixed(f"The {what} {printable(str(path))} is wrong."):
        if not table:
            raise LumiboardError("It has only comments: add its entries, one a line.")
        return check(table)
