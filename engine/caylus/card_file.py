"""Reads the cards from TOML or from a saved match, and names the entry that is wrong."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect
from msgspec.structs import replace

from engine.caylus.cards import FORMAT, Box, Card, Effect
from engine.caylus.cubes import ANY, LETTERS, in_order
from engine.caylus.layout import ROAD
from engine.caylus.rules import HAND
from engine.caylus.views import RESIDENCE
from engine.errors import LumiboardError
from engine.protocol import SEATS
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

MAX_CUBES = 10
MAX_ANY = 3
MAX_PRESTIGE = 16
MAX_BUILDINGS = (len(ROAD) - len(SEATS)) // len(SEATS)

_EFFECT_KEYS: Mapping[str, tuple[str, ...]] = {
    "gain": ("cubes", "deniers"),
    "stock": ("cubes",),
    "buy": ("prices",),
    "gold": ("prices",),
    "sell": ("deniers",),
    "swap": (),
    "tokens": ("prices",),
    "convert": ("cubes",),
}
_NEEDED: Mapping[str, tuple[str, ...]] = {
    "neutral": ("primary",),
    "building": ("cost", "primary"),
    "prestige": ("cost",),
}
_UNUSED: Mapping[str, tuple[str, ...]] = {
    "neutral": ("cost", "points", "secondary", "income", "advanced"),
    "building": ("income", "last"),
    "prestige": ("primary", "secondary", "last"),
}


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


class CardError(Exception):
    """A fault in a set of cards, with the place where it is."""

    def __init__(self, entry: str, problem: str) -> None:
        self.entry = entry
        self.problem = problem


def checked_card(name: str, card: Card) -> Card:
    """The card with its cubes in their one spelling."""
    entry = f"cards.{name:.40}"
    if not re.fullmatch("[a-z][a-z0-9_]{0,23}", name) or name == RESIDENCE:
        raise CardError(entry, f"an id is up to 24 small letters, digits and _, and is not {RESIDENCE}")
    card = replace(
        card,
        cost=_cubes(f"{entry}.cost", card.cost, LETTERS + ANY),
        primary=card.primary and _effect(f"{entry}.primary", card.primary),
        secondary=card.secondary and _effect(f"{entry}.secondary", card.secondary),
    )
    blank = Card(card.name, card.kind)
    for key in _NEEDED[card.kind]:
        if not getattr(card, key):
            raise CardError(entry, f"a {card.kind} card needs `{key}`")
    for key in _UNUSED[card.kind]:
        if getattr(card, key) != getattr(blank, key):
            raise CardError(f"{entry}.{key}", f"a {card.kind} card has none, so remove it")
    if card.primary and card.primary.effect == "stock":
        raise CardError(f"{entry}.primary", "only the secondary effect can take from a stock")
    converts = any(effect and effect.effect == "convert" for effect in (card.primary, card.secondary))
    if converts and not card.advanced:
        raise CardError(entry, "only the advanced game has residences, so add `advanced = true`")
    return card


def _cubes(entry: str, text: str, allowed: str) -> str:
    """Reads `F S S`, `fss`, `F, 2 S` and `F + 2S` alike."""
    packed = re.sub(r"[\s,+]", "", text).upper()
    one_kind = f"([1-9][0-9]?)?([{allowed}])"
    if not re.fullmatch(f"(?:{one_kind})*", packed):
        raise CardError(entry, f"{text!r:.40} is not a list of cubes; use the letters {' '.join(allowed)}")
    cubes = "".join(letter * int(number or 1) for number, letter in re.findall(one_kind, packed))
    if len(cubes) > MAX_CUBES or cubes.count(ANY) > MAX_ANY:
        raise CardError(entry, f"give at most {MAX_CUBES} cubes, of which at most {MAX_ANY} are {ANY}")
    return in_order(cubes)


def _effect(entry: str, effect: Effect) -> Effect:
    allowed = LETTERS + ANY if effect.effect == "convert" else LETTERS
    effect = replace(effect, cubes=_cubes(f"{entry}.cubes", effect.cubes, allowed))
    keys = _EFFECT_KEYS[effect.effect]
    given = [key for key in ("cubes", "deniers", "prices") if getattr(effect, key)]
    if extra := [key for key in given if key not in keys]:
        raise CardError(f"{entry}.{extra[0]}", f"the effect {effect.effect} has none, so remove it")
    if keys and not given:
        raise CardError(entry, f"the effect {effect.effect} needs `{'` or `'.join(keys)}`")
    if effect.effect == "stock" and len(effect.cubes) != 1:
        raise CardError(f"{entry}.cubes", "a stock gives one cube at a time")
    return effect


def check_box(box: Box) -> None:
    cards = box.cards.values()
    neutrals = [card for card in cards if card.kind == "neutral"]
    buildings = [card for card in cards if card.kind == "building"]
    if len(neutrals) < len(SEATS):
        raise CardError("cards", f"four players need {len(SEATS)} neutral cards, not {len(neutrals)}")
    if sum(card.last for card in neutrals) != 1:
        raise CardError("cards", "exactly one neutral card must have `last = true`")
    if sum(not card.advanced for card in buildings) < HAND:
        raise CardError("cards", f"a first hand needs {HAND} buildings that are not `advanced`")
    if len(buildings) > MAX_BUILDINGS:
        raise CardError(
            "cards", f"the road has room for {MAX_BUILDINGS} buildings each, not {len(buildings)}"
        )
    if sum(card.kind == "prestige" for card in cards) > MAX_PRESTIGE:
        raise CardError("cards", f"give at most {MAX_PRESTIGE} prestige cards")
