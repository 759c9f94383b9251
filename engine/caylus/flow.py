"""The course of a game between decisions: each function runs on until somebody has a real choice."""

from msgspec.structs import replace

from engine.caylus import effects
from engine.caylus.legal import batch_choices, provost_choices
from engine.caylus.position import Events, Position
from engine.caylus.rules import HAND, IDLE_DISCARD, PROVOST_ADVANCE, WORKERS
from engine.caylus.scoring import final_scores, winners_of
from engine.caylus.views import Building
from engine.protocol import Event, Seat


def lay_neutral(position: Position, events: Events, card: str) -> None:
    position.road += (Building(card, "neutral", None),)
    events.append(Event("card_laid", {"card": card, "number": len(position.road)}))


def start_dealing(position: Position, events: Events) -> None:
    if position.rules.advanced:
        position.provost = len(position.road)
    position.phase = "deal"
    draw(position, events, position.turn_order()[0], HAND)


def draw(position: Position, events: Events, seat: Seat, cards: int) -> None:
    """Leaves the next of these cards to chance, or carries on with the phase when none is left to draw."""
    player = position.players[seat]
    position.turn = seat
    position.draws = min(cards, player.deck_size + len(player.discards))
    if not position.draws:
        _after_drawing(position, events)
    elif not player.deck_size:
        position.set_cards(seat, position.hands[seat], tuple(sorted(player.discards)))
        position.change(seat, discards=())
        events.append(Event("reshuffled", {"seat": seat}))


def _after_drawing(position: Position, events: Events) -> None:
    if position.phase == "actions":
        next_turn(position, events)
    elif position.phase == "mulligan":
        next_mulligan(position, events)
    elif position.phase == "income":
        _deal_income(position, events, _after(position.turn_order(), position.turn))
    elif waiting := _after(position.turn_order(), position.turn):
        draw(position, events, waiting[0], HAND)
    else:
        position.phase = "mulligan"
        position.turn = position.turn_order()[0]


def _after(order: tuple[Seat, ...], seat: Seat) -> tuple[Seat, ...]:
    return order[order.index(seat) + 1 :]


def next_mulligan(position: Position, events: Events) -> None:
    if waiting := _after(position.turn_order(), position.turn):
        position.turn = waiting[0]
    else:
        _start_round(position, events)


def _start_round(position: Position, events: Events) -> None:
    position.round += 1
    position.phase = "income"
    position.passed = ()
    order = position.turn_order()
    events.append(Event("round_started", {"round": position.round, "seat": order[0]}))
    for seat in order:
        player = position.players[seat]
        position.players[seat] = replace(player, deniers=player.deniers + player.income, batches=0)
        events.append(Event("income", {"seat": seat, "deniers": player.income}))
    _deal_income(position, events, order)


def _deal_income(position: Position, events: Events, seats: tuple[Seat, ...]) -> None:
    for seat in seats:
        prestige = position.players[seat].prestige
        if prestige and (cards := sum(position.rules.cards[card].income.cards for card in prestige)):
            draw(position, events, seat, cards)
            return
    position.phase = "actions"
    position.turn = position.turn_order()[0]


def next_turn(position: Position, events: Events) -> None:
    for seat in position.rules.clockwise[position.rules.left_of[position.turn]]:
        if seat not in position.passed:
            position.turn = seat
            return
    _offer_provost(position, events, position.passed if position.rules.advanced else ())


def next_bid(position: Position, events: Events) -> None:
    _offer_provost(position, events, _after(position.passed, position.turn))


def _offer_provost(position: Position, events: Events, seats: tuple[Seat, ...]) -> None:
    position.phase = "provost"
    for seat in seats:
        position.turn = seat
        if provost_choices(position):
            return
    position.phase = "buildings"
    next_effect(position, events)


def next_effect(position: Position, events: Events) -> None:
    if not effects.resolve_until_question(position, events):
        _bring_workers_home(position, events)
        position.phase = "castle"
        _offer_castle(position, events, position.passed)


def _bring_workers_home(position: Position, events: Events) -> None:
    road = list(position.road)
    numbers = [number for number, building in enumerate(road, 1) if building.worker]
    if not numbers:
        return
    for number in numbers:
        building = road[number - 1]
        if position.provost and number > position.provost:
            events.append(Event("worker_idle", {"seat": building.worker, "number": number}))
        road[number - 1] = replace(building, worker=None, stock=0 if building.covers else building.stock)
    position.road = tuple(road)
    for seat, player in position.players.items():
        position.players[seat] = replace(player, workers=WORKERS)
    events.append(Event("workers_home", {"numbers": numbers}))


def next_builder(position: Position, events: Events) -> None:
    _offer_castle(position, events, _after(position.passed, position.turn))


def _offer_castle(position: Position, events: Events, seats: tuple[Seat, ...]) -> None:
    for seat in seats:
        position.turn = seat
        if batch_choices(position):
            return
    _reward_builders(position, events)
    _end_round(position, events)


def _reward_builders(position: Position, events: Events) -> None:
    # `max` keeps the first of equals, who is the earlier passer.
    best = max(position.passed, key=lambda seat: position.players[seat].batches)
    if batches := position.players[best].batches:
        position.trade(best, get="G")
        events.append(Event("castle_gold", {"seat": best, "batches": batches}))
    elif tokens := position.take_tokens(IDLE_DISCARD):
        events.append(Event("tokens_discarded", {"tokens": list(tokens)}))


def _end_round(position: Position, events: Events) -> None:
    if not position.tokens_left:
        position.phase = "over"
        scores = final_scores(position.players)
        events.append(Event("game_over", {"winners": list(winners_of(scores)), "scores": scores}))
        return
    if (start := position.provost) and start < len(position.road):
        position.provost = min(start + PROVOST_ADVANCE, len(position.road))
        events.append(Event("provost_advanced", {"start": start, "number": position.provost}))
    position.first = position.turn_order()[1]
    _start_round(position, events)
