"""Reads the cards from TOML or from a saved match, and names the entry that is wrong."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect

from engine.caylus.card_checks import CardError, check_box, checked_card
from engine.caylus.cards import FORMAT, Box, Card
from engine.errors import LumiboardError
from engine.textfile import parse_toml, printable, read_text

DEFAULT_PATH = Path(__file__).parent / "data" / "cards.toml"
MAX_BYTES = 64 * 1024
_KEYS = ("format", "stock", "castle", "cards")
_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a decimal number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
    "object | null": "a table",
}

StructT = TypeVar("StructT", bound=Struct)


@cache
def default_box() -> Box:
    return read_box(DEFAULT_PATH)


def read_box(path: Path) -> Box:
    text = read_text(path, MAX_BYTES, "card file")
    source = f"The card file {printable(str(path))}"
    try:
        data = parse_toml(text)
    except (ValueError, RecursionError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else f"{error!s:.120}"
        hint = ' Use straight quotes ("), not « and ».' if re.search("[«»]", text) else ""
        raise LumiboardError(f"{source} is not valid TOML: {printable(reason)}.{hint}") from None
    if unknown := [key for key in data if key not in _KEYS]:
        raise LumiboardError(f"{source} has an unknown key {unknown[0]!r:.40}: use {', '.join(_KEYS)}.")
    return box_from(data, source)


def box_from(data: Mapping[str, Any], source: str) -> Box:
    """`source` begins the error's sentence."""
    try:
        return _box_from(data)
    except CardError as error:
        raise LumiboardError(printable(f"{source} is wrong at {error.entry}: {error.problem}.")) from None


def _box_from(data: Mapping[str, Any]) -> Box:
    if (version := data.get("format", FORMAT)) not in (FORMAT, str(FORMAT)):
        raise CardError(
            "format", f"this version reads format {FORMAT}, not {version!r:.20}; upgrade Lumiboard"
        )
    entries = data.get("cards")
    if not isinstance(entries, Mapping):
        raise CardError("cards", "give each card a table, such as [cards.park]")
    cards = {
        name: checked_card(name, _convert(_folded(entry), Card, f"cards.{name:.40}"))
        for name, entry in entries.items()
    }
    box = _convert({**data, "cards": {}}, Box, "")
    box = Box(box.stock, box.castle, cards)
    check_box(box)
    return box


def _folded(entry: object, key: str = "") -> object:
    """With the words that are chosen from a list in small letters."""
    if isinstance(entry, Mapping) and key in ("", "primary", "secondary"):
        return {name: _folded(value, name) for name, value in entry.items()}
    return entry.strip().lower() if isinstance(entry, str) and key in ("kind", "effect") else entry


def _convert(data: object, kind: type[StructT], entry: str) -> StructT:
    try:
        # Not strict, so that "3" and 3.0 are 3.
        return msgspec.convert(data, kind, strict=False)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        path = path.removesuffix("`")
        where = (entry + path).strip(".") or "the top level"
        raise CardError(where, _in_plain_words(problem, _type_at(kind, path))) from None


def _type_at(kind: type[Struct], path: str) -> inspect.Type:
    found = inspect.type_info(kind)
    for name in re.findall(r"\.(\w+)", path):
        if isinstance(found, inspect.StructType):
            found = next(field.type for field in found.fields if field.name == name)
        if isinstance(found, inspect.UnionType):
            found = found.types[0]
    return found.item_type if isinstance(found, inspect.VarTupleType) else found


def _in_plain_words(problem: str, expected: inspect.Type) -> str:
    if isinstance(expected, inspect.LiteralType):
        return f"choose one of {', '.join(map(str, expected.values))}"
    if isinstance(expected, inspect.StructType) and "unknown field" in problem:
        keys = ", ".join(field.name for field in expected.fields)
        return f"{problem.partition('field ')[2]:.40} is no key here; use {keys}"
    if "missing required field" in problem:
        return f"add {problem.partition('field ')[2]}"
    words = re.sub("`([^`]+)`", lambda found: _TYPE_WORDS.get(found[1], found[1]), problem)
    return f"{words[:1].lower()}{words[1:120]}"
