"""Reads the cards from TOML or from a saved match, and names the entry that is wrong."""

import re
import tomllib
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
from engine.caylus.rules import AMOUNTS
from engine.caylus.views import RESIDENCE
from engine.errors import LumiboardError, prefixed
from engine.protocol import SEATS
from engine.textfile import allowed_values, printable, read_toml

DEFAULT_PATH = Path(__file__).parent / "data" / "cards.toml"
MAX_BYTES = 64 * 1024
_KEYS = ("format", "stock", "castle", "cards")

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
    """Returns the built-in cards."""
    return check_box(tomllib.loads(DEFAULT_PATH.read_text(encoding="utf-8")), "The built-in card file")


def read_box(path: Path) -> Box:
    """Returns the cards of an owner's file."""
    data, source = read_toml(path, MAX_BYTES, "card file"), f"The card file {printable(str(path))}"
    if unknown := [key for key in data if key not in _KEYS]:
        raise LumiboardError(f"{source} has an unknown key {unknown[0]!r:.40}: use {', '.join(_KEYS)}.")
    return check_box(data, source)


def check_box(data: Mapping[str, Any], source: str) -> Box:
    """Returns the cards in `data`, if they can be played. An error begins with `source`."""
    with prefixed(f"{source} is wrong at"):
        if (version := data.get("format", FORMAT)) not in (FORMAT, str(FORMAT)):
            raise _fault("format", f"this version reads {FORMAT}, not {version!r:.20}; upgrade Lumiboard")
        if not isinstance(entries := data.get("cards"), Mapping):
            raise _fault("cards", "give each card a table, such as [cards.park]")
        cards = {name: _card(name, entry) for name, entry in entries.items()}
        box = replace(_convert({**data, "cards": {}}, Box, ""), cards=cards)
        _check_counts(box)
    return box


def _fault(entry: str, problem: str) -> LumiboardError:
    return LumiboardError(printable(f"{entry}: {problem}."))


def _lower_case(entry: object, key: str = "") -> object:
    """Returns a card's table with its `kind` and `effect` in small letters."""
    if isinstance(entry, Mapping) and key in ("", "primary", "secondary"):
        return {name: _lower_case(value, name) for name, value in entry.items()}
    return entry.strip().lower() if isinstance(entry, str) and key in ("kind", "effect") else entry


def _convert(data: object, kind: type[StructT], entry: str) -> StructT:
    try:
        # Not strict, so that "3" and 3.0 are 3.
        return msgspec.convert(data, kind, strict=False)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).removesuffix("`").partition(" - at `$")
    expected = inspect.type_info(kind)
    for name in re.findall(r"\.(\w+)", path):
        if isinstance(expected, inspect.StructType):
            expected = next(field.type for field in expected.fields if field.name == name)
        if isinstance(expected, inspect.UnionType):
            expected = expected.types[0]
    remedy, key = f"use {allowed_values(expected)}", problem.partition("field `")[2].strip("`")
    if key:
        remedy = f"add `{key}`" if "missing required" in problem else f"`{key:.40}` is no key here; {remedy}"
    raise _fault((entry + path).strip(".") or "the top level", remedy)


def _card(name: str, written: object) -> Card:
    """Checks one card, and returns it with its cubes in their standard spelling."""
    entry = f"cards.{name:.40}"
    if not re.fullmatch("[a-z][a-z0-9_]{0,23}", name) or name == RESIDENCE:
        raise _fault(entry, f"an id is up to 24 small letters, digits and _, and is not {RESIDENCE}")
    card = _convert(_lower_case(written), Card, entry)
    card = replace(
        card,
        cost=_cubes(f"{entry}.cost", card.cost, LETTERS + ANY),
        primary=card.primary and _effect(f"{entry}.primary", card.primary),
        secondary=card.secondary and _effect(f"{entry}.secondary", card.secondary),
    )
    blank = Card(card.name, card.kind)
    for key in _NEEDED[card.kind]:
        if not getattr(card, key):
            raise _fault(entry, f"a {card.kind} card needs `{key}`")
    for key in _UNUSED[card.kind]:
        if getattr(card, key) != getattr(blank, key):
            raise _fault(f"{entry}.{key}", f"a {card.kind} card has none, so remove it")
    if card.primary and card.primary.effect == "stock":
        raise _fault(f"{entry}.primary", "only the secondary effect can take from a stock")
    converts = any(effect and effect.effect == "convert" for effect in (card.primary, card.secondary))
    if converts and not card.advanced:
        raise _fault(entry, "only the advanced game has residences, so add `advanced = true`")
    return card


def _cubes(entry: str, text: str, allowed: str) -> str:
    """Reads `F S S`, `fss`, `F, 2 S` and `F + 2S` alike."""
    packed = re.sub(r"[\s,+]", "", text).upper()
    one_kind = f"([1-9][0-9]?)?([{allowed}])"
    if not re.fullmatch(f"(?:{one_kind})*", packed):
        raise _fault(entry, f"{text!r:.40} is not a list of cubes; use the letters {' '.join(allowed)}")
    cubes = "".join(letter * int(number or 1) for number, letter in re.findall(one_kind, packed))
    if len(cubes) > MAX_CUBES or cubes.count(ANY) > MAX_ANY:
        raise _fault(entry, f"give at most {MAX_CUBES} cubes, of which at most {MAX_ANY} are {ANY}")
    return in_order(cubes)


def _effect(entry: str, effect: Effect) -> Effect:
    allowed = LETTERS + ANY if effect.effect == "convert" else LETTERS
    effect = replace(effect, cubes=_cubes(f"{entry}.cubes", effect.cubes, allowed))
    keys = _EFFECT_KEYS[effect.effect]
    given = [key for key in ("cubes", "deniers", "prices") if getattr(effect, key)]
    if extra := [key for key in given if key not in keys]:
        raise _fault(f"{entry}.{extra[0]}", f"the effect {effect.effect} has none, so remove it")
    if keys and not given:
        raise _fault(entry, f"the effect {effect.effect} needs `{'` or `'.join(keys)}`")
    if effect.effect == "stock" and len(effect.cubes) != 1:
        raise _fault(f"{entry}.cubes", "a stock gives one cube at a time")
    return effect


def _check_counts(box: Box) -> None:
    cards = box.cards.values()
    neutrals = [card for card in cards if card.kind == "neutral"]
    buildings = [card for card in cards if card.kind == "building"]
    if len(neutrals) < len(SEATS):
        raise _fault("cards", f"four players need {len(SEATS)} neutral cards, not {len(neutrals)}")
    if sum(card.last for card in neutrals) != 1:
        raise _fault("cards", "exactly one neutral card must have `last = true`")
    if sum(not card.advanced for card in buildings) < AMOUNTS.hand:
        raise _fault("cards", f"a first hand needs {AMOUNTS.hand} buildings that are not `advanced`")
    if len(buildings) > MAX_BUILDINGS:
        raise _fault("cards", f"the road has room for {MAX_BUILDINGS} buildings each, not {len(buildings)}")
    if sum(card.kind == "prestige" for card in cards) > MAX_PRESTIGE:
        raise _fault("cards", f"give at most {MAX_PRESTIGE} prestige cards")
