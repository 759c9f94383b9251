"""Lists the actions that a position allows, and reads one that was typed."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Final

from engine.caylus.cards import Effect
from engine.caylus.cubes import GOLD, LETTERS, PLAIN, in_order, quote
from engine.caylus.layout import ROAD
from engine.caylus.position import Position, cubes_of
from engine.caylus.rules import AMOUNTS
from engine.errors import MalformedActionError
from engine.protocol import SEATS, Action

SKIP: Final = "skip"
PASS: Final = "pass"
TAKES_WORKERS: Final = ("neutral", "building")

_WORKER_ACTIONS = tuple(f"worker {tile.number}" for tile in ROAD)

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


def legal_actions(position: Position) -> Sequence[Action]:
    if position.draws:
        return [f"deal {position.turn} {card}" for card in position.decks[position.turn]]
    match position.phase:
        case "actions":
            return _turn_choices(position)
        case "buildings":
            return [*effect_choices(position), SKIP]
        case "provost":
            return [*provost_choices(position), SKIP]
        case "castle":
            return [*batch_choices(position), SKIP]
        case "mulligan":
            return ["mulligan", SKIP]
        case "setup" if position.first is None:
            return [f"first {seat}" for seat in position.rules.seats]
        case "setup":
            laid = [building.card for building in position.road]
            return [f"lay {card}" for card in position.rules.neutrals if card not in laid]
    return []


def _turn_choices(position: Position) -> list[Action]:
    player = position.players[position.turn]
    can_pay_fee = player.deniers >= AMOUNTS.fee
    actions = []
    if can_pay_fee and player.workers:
        actions = [
            action
            for action, building in zip(_WORKER_ACTIONS, position.road, strict=False)
            if building.worker is None and building.kind in TAKES_WORKERS
        ]
    if affordable := position.rules.prices(cubes_of(player)).actions:
        cards = position.hands[position.turn]
        if player.residences or not position.rules.advanced:
            cards += position.prestige
        for card in cards:
            if card in affordable:
                actions += affordable[card]
    if can_pay_fee and (player.deck_size or player.discards):
        actions.append("draw")
        if player.hand_size:
            actions.append("replace")
    actions.append(PASS)
    return actions


def provost_choices(position: Position) -> list[Action]:
    here = position.provost or 0
    reach = min(AMOUNTS.provost_reach, position.players[position.turn].deniers)
    numbers = range(max(here - reach, 1), min(here + reach, len(position.road)) + 1)
    return [f"provost {number}" for number in numbers if number != here]


def batch_choices(position: Position) -> Sequence[Action]:
    if not position.tokens_left:
        return ()
    return position.rules.prices(cubes_of(position.players[position.turn])).batches


def present_effect(position: Position) -> Effect:
    effect = position.rules.effect(position.road[position.resolving - 1], position.secondary)
    assert effect is not None, "Nobody is asked about an effect that the card lacks."
    return effect


def effect_choices(position: Position) -> Sequence[Action]:
    """Returns the ways in which `turn` can use the effect that is resolving."""
    effect = present_effect(position)
    player = position.players[position.turn]
    held = cubes_of(player)
    amounts = [amount for amount, price in enumerate(effect.prices, 1) if price <= player.deniers]
    match effect.effect:
        case "buy":
            return [action for amount in amounts for action in _purchases(amount)]
        case "gold":
            return [f"buy {GOLD * amount}" for amount in amounts]
        case "tokens":
            return [f"tokens {amount}" for amount in amounts if amount <= position.tokens_left]
        case "sell":
            return [f"sell {letter}" for letter, number in zip(LETTERS, held, strict=True) if number]
        case "swap":
            return [f"swap {letter}" for letter, number in zip(PLAIN, held, strict=False) if number]
        case "convert":
            payments = quote(effect.cubes, held).payments
            return [f"convert {number} {paid}" for number in convertible(position) for paid in payments]
    return ()


@lru_cache
def _purchases(amount: int) -> tuple[Action, ...]:
    return tuple(f"buy {''.join(cubes)}" for cubes in combinations_with_replacement(PLAIN, amount))


def convertible(position: Position) -> list[int]:
    return [
        number
        for number, building in enumerate(position.road, 1)
        if building.owner == position.turn
        and building.kind == "building"
        and building.card not in position.rules.lawyers
    ]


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
    """Returns the word in its one form, or nothing if it is not of this kind."""
    if kind == "CUBES":
        return in_order(word.upper()) if re.fullmatch("[fwsg]{1,20}", word) else ""
    if kind == "NUMBER":
        return str(int(word)) if re.fullmatch("[0-9]{1,3}", word) and 1 <= int(word) <= len(ROAD) else ""
    return word if word in (SEATS if kind == "SEAT" else cards) else ""
