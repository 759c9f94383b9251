"""What each action does. The action is known to be legal, and its words are the arguments."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from engine.caylus import effects, flow
from engine.caylus.legal import batch_choices
from engine.caylus.position import Events, Position
from engine.caylus.rules import FEE, FIRST_PASS, RESIDENCE_INCOME, RESIDENCE_POINTS
from engine.caylus.views import Building
from engine.protocol import Action, Event, Seat


def play(position: Position, action: Action) -> tuple[Position, Events]:
    """The position at the next decision or draw, and what happened on the way."""
    after = position.copy()
    events: Events = []
    verb, *words = action.split()
    if after.phase == "buildings":
        _ANSWERS[verb](after, events, *words)
        flow.next_effect(after, events)
    else:
        _ACTIONS[verb](after, events, *words)
    return after, events


def _first(position: Position, events: Events, seat: Seat) -> None:
    position.first = position.turn = seat
    events.append(Event("first_player", {"seat": seat}))


def _lay(position: Position, events: Events, card: str) -> None:
    flow.lay_neutral(position, events, card)
    if len(position.road) == len(position.players) - 1:
        flow.lay_neutral(position, events, position.rules.last_neutral)
        flow.start_dealing(position, events)


def _deal(position: Position, events: Events, seat: Seat, card: str) -> None:
    hand = tuple(sorted((*position.hands[seat], card)))
    position.set_cards(seat, hand, _without(position.decks[seat], card))
    events.append(Event("card_drawn", {"seat": seat}, reveals=True))
    flow.draw(position, events, seat, position.draws - 1)


def _without(cards: tuple[str, ...], card: str) -> tuple[str, ...]:
    index = cards.index(card)
    return cards[:index] + cards[index + 1 :]


def _replace_hand(position: Position, events: Events) -> None:
    seat = position.turn
    player, hand = position.players[seat], position.hands[seat]
    price = 0 if position.phase == "mulligan" else FEE
    position.change(seat, deniers=player.deniers - price, discards=player.discards + hand)
    position.set_cards(seat, (), position.decks[seat])
    events.append(Event("hand_replaced", {"seat": seat, "cards": list(hand), "deniers": price}, reveals=True))
    flow.draw(position, events, seat, len(hand))


def _draw(position: Position, events: Events) -> None:
    seat = position.turn
    position.change(seat, deniers=position.players[seat].deniers - FEE)
    events.append(Event("card_bought", {"seat": seat, "deniers": FEE}))
    flow.draw(position, events, seat, 1)


def _worker(position: Position, events: Events, place: str) -> None:
    seat, number = position.turn, int(place)
    player, building = position.players[seat], position.road[number - 1]
    position.players[seat] = replace(player, deniers=player.deniers - FEE, workers=player.workers - 1)
    position.put(number, replace(building, worker=seat))
    events.append(Event("worker_placed", {"seat": seat, "number": number, "card": building.card}))
    flow.next_turn(position, events)


def _build(position: Position, events: Events, name: str, paid: str) -> None:
    seat, card = position.turn, position.rules.cards[name]
    stocked = card.secondary is not None and card.secondary.effect == "stock"
    position.road += (Building(name, "building", seat, position.rules.stock if stocked else 0),)
    position.set_cards(seat, _without(position.hands[seat], name), position.decks[seat])
    position.trade(seat, pay=paid)
    position.change(seat, building_points=position.players[seat].building_points + card.points)
    details = {"seat": seat, "card": name, "number": len(position.road), "paid": paid}
    events.append(Event("built", details, reveals=True))
    flow.next_turn(position, events)


def _prestige(position: Position, events: Events, name: str, paid: str) -> None:
    seat, card = position.turn, position.rules.cards[name]
    number = _cover_residence(position, name) if position.rules.advanced else None
    position.prestige = _without(position.prestige, name)
    position.trade(seat, pay=paid)
    player = position.players[seat]
    position.change(
        seat,
        prestige=(*player.prestige, name),
        prestige_points=player.prestige_points + card.points,
        income=player.income + card.income.deniers,
    )
    events.append(Event("prestige_built", {"seat": seat, "card": name, "number": number, "paid": paid}))
    flow.next_turn(position, events)


def _cover_residence(position: Position, name: str) -> int:
    """A player's residences are all alike, so the first is covered without asking."""
    seat = position.turn
    number, residence = next(
        (number, building)
        for number, building in enumerate(position.road, 1)
        if building.kind == "residence" and building.owner == seat
    )
    position.put(number, replace(residence, card=name, kind="prestige"))
    player = position.players[seat]
    position.change(
        seat,
        residences=player.residences - 1,
        income=player.income - RESIDENCE_INCOME,
        building_points=player.building_points - RESIDENCE_POINTS,
    )
    return number


def _pass(position: Position, events: Events) -> None:
    seat = position.turn
    bonus = 0 if position.passed else FIRST_PASS
    if bonus:
        position.change(seat, deniers=position.players[seat].deniers + bonus)
    position.passed += (seat,)
    events.append(Event("passed", {"seat": seat, "deniers": bonus}))
    flow.next_turn(position, events)


def _provost(position: Position, events: Events, place: str) -> None:
    seat, start, number = position.turn, position.provost or 0, int(place)
    price = abs(number - start)
    position.change(seat, deniers=position.players[seat].deniers - price)
    position.provost = number
    events.append(Event("provost_moved", {"seat": seat, "start": start, "number": number, "deniers": price}))
    flow.next_bid(position, events)


def _batch(position: Position, events: Events, paid: str) -> None:
    seat = position.turn
    tokens = position.take_tokens(1)
    position.trade(seat, pay=paid)
    player = position.players[seat]
    position.change(seat, tokens=player.tokens + tokens, batches=player.batches + 1)
    events.append(Event("batch_given", {"seat": seat, "paid": paid, "tokens": list(tokens)}))
    if not batch_choices(position):
        flow.next_builder(position, events)


def _skip(position: Position, events: Events) -> None:
    if position.phase == "castle":
        flow.next_builder(position, events)
    elif position.phase == "provost":
        events.append(Event("provost_left", {"seat": position.turn, "number": position.provost}))
        flow.next_bid(position, events)
    else:
        events.append(Event("hand_kept", {"seat": position.turn}))
        flow.next_mulligan(position, events)


_ACTIONS: Mapping[str, Callable[..., None]] = {
    "first": _first,
    "lay": _lay,
    "deal": _deal,
    "mulligan": _replace_hand,
    "replace": _replace_hand,
    "draw": _draw,
    "worker": _worker,
    "build": _build,
    "prestige": _prestige,
    "pass": _pass,
    "provost": _provost,
    "batch": _batch,
    "skip": _skip,
}
_ANSWERS: Mapping[str, Callable[..., None]] = {
    "buy": effects.buy,
    "sell": effects.sell,
    "swap": effects.swap,
    "tokens": effects.buy_tokens,
    "convert": effects.convert,
    "skip": effects.decline,
}
