"""Reads the city, the missions, the deck and the box: the built-in ones, or an owner's files."""

import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Final, TypeVar

from engine.errors import LumiboardError, prefixed
from engine.protocol import SEATS
from engine.quartier.files.city import read_rows
from engine.quartier.files.tables import check_box, check_cards, check_missions
from engine.quartier.rules.city import City
from engine.quartier.rules.components import Cards, Components, Deck, Missions
from engine.textfile import printable, read_toml

DATA: Final = Path(__file__).parent.with_name("data")
MAX_BYTES: Final = 16 * 1024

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


def check_deck(table: object) -> tuple[Deck, Cards]:
    """Returns a deck from its table, in which each entry counts a built-in card or defines a new one."""
    return check_cards(table, default_components().cards)


def _read(path: Path, what: str, check: Callable[[object], T]) -> T:
    table = read_toml(path, MAX_BYTES, what)
    with prefixed(f"The {what} {printable(str(path))} is wrong."):
        if not table:
            raise LumiboardError("It has only comments: add its entries, one a line.")
        return check(table)
