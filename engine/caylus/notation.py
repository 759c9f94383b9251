"""Reads an action as a person or a program typed it."""

import re
from collections.abc import Collection, Mapping

from engine.caylus.cubes import in_order
from engine.caylus.layout import ROAD
from engine.errors import MalformedActionError
from engine.protocol import SEATS, Action

_FORMS: Mapping[str, tuple[str, ...]] = {
    "worker": ("NUMBER",),
    "build": ("CARD", "CUBES"),
    "prestige": ("CARD", "CUBES"),
    "draw": (),
    "replace": (),
    "pass": (),
    "mulligan": (),
    "provost": ("NUMBER",),
    "buy": ("CUBES",),
    "sell": ("CUBES",),
    "swap": ("CUBES",),
    "tokens": ("NUMBER",),
    "convert": ("NUMBER", "CUBES"),
    "batch": ("CUBES",),
    "skip": (),
    "first": ("SEAT",),
    "lay": ("CARD",),
    "deal": ("SEAT", "CARD"),
}
_MEANINGS = {
    "NUMBER": f"NUMBER is 1 to {len(ROAD)}",
    "CARD": "CARD is a card's id, such as small_farm",
    "CUBES": "CUBES are the letters F, W, S and G",
    "SEAT": f"SEAT is one of {', '.join(SEATS)}",
}


def parse_action(text: str, cards: Collection[str]) -> Action:
    verb, *words = text.lower().split() or [""]
    if verb not in _FORMS:
        raise MalformedActionError(f"{text!r:.70} is not an action: begin with one of {', '.join(_FORMS)}.")
    form = _FORMS[verb]
    if form[-1:] == ("CUBES",) and len(words) > len(form):
        words[len(form) - 1 :] = ["".join(words[len(form) - 1 :])]
    read = [_read(kind, word, cards) for kind, word in zip(form, words, strict=False)]
    if len(words) != len(form) or not all(read):
        meanings = f", where {' and '.join(_MEANINGS[kind] for kind in form)}" if form else ""
        raise MalformedActionError(
            f"{text!r:.70} is not an action: write `{' '.join((verb, *form))}`{meanings}."
        )
    return " ".join((verb, *read))


def _read(kind: str, word: str, cards: Collection[str]) -> str:
    """The word in its one form, or nothing if it is not of this kind."""
    if kind == "CUBES":
        return in_order(word.upper()) if re.fullmatch("[fwsg]{1,20}", word) else ""
    if kind == "NUMBER":
        return str(int(word)) if re.fullmatch("[0-9]{1,3}", word) and 1 <= int(word) <= len(ROAD) else ""
    return word if word in (SEATS if kind == "SEAT" else cards) else ""
