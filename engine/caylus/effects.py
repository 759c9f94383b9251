"""What the buildings do, in road order."""

from msgspec.structs import replace

from engine.caylus.cards import Effect
from engine.caylus.cubes import GOLD
from engine.caylus.legal import effect_choices, present_effect
from engine.caylus.position import Events, Position
from engine.caylus.rules import RESIDENCE_INCOME, RESIDENCE_POINTS
from engine.caylus.views import RESIDENCE, Building
from engine.protocol import Event


def resolve_until_question(position: Position, events: Events) -> bool:
    """Goes on from the last effect. False once there is none left to resolve."""
    while effect := _move_to_next_effect(position, events):
        if _needs_answer(position, events, effect):
            return True
    position.resolving, position.secondary = 0, False
    return False


def _move_to_next_effect(position: Position, events: Events) -> Effect | None:
    road = position.road
    if position.resolving and not position.secondary:
        building = road[position.resolving - 1]
        effect = position.rules.effect(building, secondary=True)
        if effect and building.owner and building.owner != building.worker:
            position.turn, position.secondary = building.owner, True
            return effect
    for index in range(position.resolving, position.provost or len(road)):
        building = road[index]
        if building.worker:
            position.turn, position.resolving, position.secondary = building.worker, index + 1, False
            card = building.covers or building.card
            events.append(Event("activated", {"seat": building.worker, "number": index + 1, "card": card}))
            return position.rules.cards[card].primary
    return None


def _needs_answer(position: Position, events: Events, effect: Effect) -> bool:
    """Settles the effect, unless it leaves its taker more than one sensible answer."""
    number = position.resolving
    building = position.road[number - 1]
    if effect.effect == "gain":
        _gain(position, events, effect)
    elif effect.effect == "stock" and building.stock:
        position.put(number, replace(building, stock=building.stock - 1))
        _gain(position, events, effect)
    elif not (choices := effect_choices(position)):
        events.append(Event("unusable", {"seat": position.turn, "number": number}))
    elif effect.effect == "swap" and len(choices) == 1:
        # Gold does all that another cube does, and scores more.
        swap(position, events, choices[0][-1])
    else:
        return True
    return False


def _report(position: Position, events: Events, code: str, **details: object) -> None:
    events.append(Event(code, {"seat": position.turn, "number": position.resolving, **details}))


def _gain(position: Position, events: Events, effect: Effect) -> None:
    position.trade(position.turn, get=effect.cubes, deniers=effect.deniers)
    _report(position, events, "gained", cubes=effect.cubes, deniers=effect.deniers)


def decline(position: Position, events: Events) -> None:
    _report(position, events, "declined")


def buy(position: Position, events: Events, cubes: str) -> None:
    price = present_effect(position).prices[len(cubes) - 1]
    position.trade(position.turn, get=cubes, deniers=-price)
    _report(position, events, "bought", cubes=cubes, deniers=price)


def sell(position: Position, events: Events, cube: str) -> None:
    price = present_effect(position).deniers
    position.trade(position.turn, pay=cube, deniers=price)
    _report(position, events, "sold", cubes=cube, deniers=price)


def swap(position: Position, events: Events, cube: str) -> None:
    position.trade(position.turn, pay=cube, get=GOLD)
    _report(position, events, "swapped", paid=cube)


def buy_tokens(position: Position, events: Events, amount: str) -> None:
    price = present_effect(position).prices[int(amount) - 1]
    tokens = position.take_tokens(int(amount))
    player = position.players[position.turn]
    position.change(position.turn, deniers=player.deniers - price, tokens=player.tokens + tokens)
    _report(position, events, "tokens_bought", tokens=list(tokens), deniers=price)


def convert(position: Position, events: Events, target: str, paid: str) -> None:
    seat, number = position.turn, int(target)
    old = position.road[number - 1]
    # A worker that is still to resolve finds the old card whole. The stock goes when the worker does.
    stock = old.stock if old.worker and number > position.resolving else 0
    position.put(number, Building(RESIDENCE, "residence", seat, stock, old.worker, covers=old.card))
    position.trade(seat, pay=paid)
    player = position.players[seat]
    position.change(
        seat,
        residences=player.residences + 1,
        income=player.income + RESIDENCE_INCOME,
        building_points=player.building_points - position.rules.cards[old.card].points + RESIDENCE_POINTS,
    )
    _report(position, events, "converted", target=number, card=old.card, paid=paid)
