"""Reads and checks the missions, the deck and the box, from an owner's files or from a saved match."""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Final, TypeVar

from engine.errors import LumiboardError
from engine.protocol import SEATS
from engine.quartier.city import CENTRE_SQUARES, CORNERS, HEIGHTS, City
from engine.quartier.components import CARDS, Box, Components, Deck, Missions
from engine.squares import Square, parse_square
from engine.textfile import parse_toml, printable, read_text

DATA: Final = Path(__file__).with_name("data")
MAX_BYTES: Final = 16 * 1024
MAX_MISSIONS: Final = 12
MAX_COPIES: Final = 20
MAX_LADDERS: Final = 9
MAX_BLOCKS: Final = 10
MAX_SPARES: Final = 40

T = TypeVar("T")


@cache
def default_components() -> Components:
    rows = (DATA / "map.csv").read_text(encoding="utf-8").splitlines()[1:]
    return Components(
        City([row.split(",")[1:] for row in rows]),
        read_missions(DATA / "missions.toml"),
        read_deck(DATA / "deck.toml"),
        read_box(DATA / "box.toml"),
    )


def load_components(files: Mapping[str, Path]) -> Components:
    """The defaults, but for the files given. Another city with no missions gets balanced ones."""
    city, missions, deck, box = default = default_components()
    if "map" in files:
        from engine.quartier.city_file import read_rows

        city = City(read_rows(files["map"]))
    if "deck" in files:
        deck = read_deck(files["deck"])
    if "box" in files:
        box = read_box(files["box"])
    if "missions" in files:
        missions = read_missions(files["missions"])
    elif city != default.city:
        from engine.quartier.mission_maker import balanced_missions

        missions = balanced_missions(city, box.ladders)
    return Components(city, missions, deck, box)


def read_missions(path: Path) -> Missions:
    return _read(path, "missions file", 'red = ["O2", "N8"]', check_missions)


def read_deck(path: Path) -> Deck:
    return _read(path, "deck file", "second_wind = 2", check_deck)


def read_box(path: Path) -> Box:
    return _read(path, "box file", "blocks = [2, 3, 4]", check_box)


def check_missions(table: object) -> Missions:
    decks = entries(table, SEATS, required=SEATS)
    return {seat: _mission_deck(seat, decks[seat]) for seat in SEATS}


def check_deck(table: object) -> Deck:
    counts = entries(table, CARDS)
    return {card: whole(counts[card], card, 0, MAX_COPIES) for card in CARDS if card in counts}


def check_box(table: object) -> Box:
    box = entries(table, Box._fields, required=Box._fields)
    return Box(
        whole(box["ladders"], "ladders", 0, MAX_LADDERS),
        _heights(box["blocks"], "blocks", MAX_BLOCKS),
        _heights(box["spares"], "spares", MAX_SPARES),
    )


def entries(table: object, names: tuple[str, ...], required: tuple[str, ...] = ()) -> dict[str, Any]:
    """A table by its proper names, whatever their letter case, hyphens and spaces."""
    if not isinstance(table, Mapping):
        raise LumiboardError(f"Expected a table of {', '.join(names)}, not {table!r:.40}.")
    proper = {name.replace("_", ""): name for name in names}
    found = {}
    for written, value in table.items():
        name = proper.get(re.sub(r"[\s_-]", "", str(written).lower()))
        if name is None:
            raise LumiboardError(f"{written!r:.40} is unknown: the names are {', '.join(names)}.")
        if name in found:
            raise LumiboardError(f"{name} is given twice: keep one.")
        found[name] = value
    for name in required:
        if name not in found:
            raise LumiboardError(f"{name} is missing: give each of {', '.join(required)}.")
    return found


def whole(value: object, name: str, least: int, most: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,4}\s*", value):
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or value not in range(least, most + 1):
        raise LumiboardError(f"{name} cannot be {value!r:.40}: give a whole number from {least} to {most}.")
    return int(value)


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
        cause = error if isinstance(error, tomllib.TOMLDecodeError) else "a value is too long or too deep"
        raise LumiboardError(f"{name} is not TOML ({cause}): {remedy}.") from None
    if not table:
        raise LumiboardError(f"{name} is empty: {remedy}.")
    try:
        return check(table)
    except LumiboardError as error:
        raise LumiboardError(f"{name} is wrong. {error}") from None
