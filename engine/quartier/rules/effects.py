"""What each legal action does. Every function returns the next position, and appends to `events`."""

from collections.abc import Callable
from typing import Any, Final, TypeVar

from msgspec.structs import replace

from engine.protocol import Event
from engine.quartier.rules.city import CENTRE
from engine.quartier.rules.components import Card
from engine.quartier.rules.position import (
    FIRST_BATCH,
    Player,
    Position,
    block_heights,
    block_sites,
    destinations,
    rivals_of,
    with_roll,
)
from engine.quartier.rules.spreading import can_spread
from engine.quartier.rules.terrain import zipline_between
from engine.squares import INDEX, NAMES, mask_of

Events = list[Event]
T = TypeVar("T")


def _first(position: Position, seat: str, events: Events) -> Position:
    events.append(Event("first_player", {"seat": seat}))
    position = replace(position, first=position.rules.seats.index(seat), phase="mission")
    return _next_spread(position, events) if position.rules.spreads_blocks else position


def _spread(position: Position, height_and_squares: str, events: Events) -> Position:
    digit, *squares = height_and_squares.split()
    height, terrain = int(digit), position.terrain
    for square in squares:
        terrain = terrain.with_block(INDEX[square], height)
    players = tuple(replace(player, blocks=_without(player.blocks, height)) for player in position.players)
    spread = position.spread | mask_of(squares)
    return _next_spread(replace(position, terrain=terrain, players=players, spread=spread), events)


def _next_spread(position: Position, events: Events) -> Position:
    if can_spread(position):
        return replace(position, phase="spread")
    if position.phase == "spread":
        events.append(Event("blocks_spread", {}))
    players = tuple(replace(player, blocks=()) for player in position.players)
    return replace(position, players=players, phase="mission")


def _mission(position: Position, square: str, events: Events) -> Position:
    events.append(Event("mission_drawn", {"seat": _seat(position)}))
    position = _with_player(position, position.mover, key=INDEX[square])
    if position.mover + 1 < len(position.players):
        return replace(position, mover=position.mover + 1)
    order = _clockwise_from(position, position.first)
    blocks = position.players[0].blocks
    batches = blocks[:FIRST_BATCH], blocks[FIRST_BATCH:]
    placers = tuple(placer for batch in batches for placer in order for _ in batch)
    return _next_placer(replace(position, phase="setup", mover=position.first, placers=placers), events)


def _block(position: Position, height_and_square: str, events: Events) -> Position:
    digit, square = height_and_square.split()
    height, placer = int(digit), position.placers[0]
    events.append(
        Event("block_placed", {"seat": position.rules.seats[placer], "square": square, "height": height})
    )
    left = _without(block_heights(position), height)
    position = (
        _with_player(position, placer, blocks=left)
        if position.phase == "setup"
        else replace(position, box=left)
    )
    terrain = position.terrain.with_block(INDEX[square], height)
    return _next_placer(replace(position, terrain=terrain, placers=position.placers[1:]), events)


def _next_placer(position: Position, events: Events) -> Position:
    if position.placers and block_heights(position) and block_sites(position):
        return position
    for placer in dict.fromkeys(position.placers):
        events.append(Event("block_skipped", {"seat": position.rules.seats[placer]}))
        position = _with_player(position, placer, blocks=())
    position = replace(position, placers=())
    if position.phase == "answer":
        return _finish_move(position, events)
    events.append(Event("race_started", {"seat": _seat(position)}))
    return replace(position, phase="roll", round=1)


def _roll(position: Position, _: str, events: Events) -> Position:
    return replace(position, phase="die")


def _die(position: Position, face: str, events: Events) -> Position:
    die, seat = int(face), _seat(position)
    position = with_roll(position, die)
    events.append(Event("rolled", {"seat": seat, "die": die, "points": position.points}))
    if position.door_shut:
        needs = position.players[position.mover].door
        events.append(Event("door_shut", {"seat": seat, "die": die, "needs": needs}))
    return position


def _stay(position: Position, _: str, events: Events) -> Position:
    player = position.players[position.mover]
    events.append(Event("stayed", {"seat": _seat(position), "square": NAMES[player.square]}))
    if player.slowing and not position.card_move:
        position = _with_player(position, position.mover, slowing=0)
    return _end_move(position, events)


def _move(position: Position, name: str, events: Events) -> Position:
    mover, seat, square = position.mover, _seat(position), INDEX[name]
    player = position.players[mover]
    ladder = player.ladders > 0 and bool(destinations(position)[1] >> square & 1)
    events.append(Event("moved", {"seat": seat, "from": NAMES[player.square], "to": name, "ladder": ladder}))
    slowing = player.slowing if position.card_move else 0
    player = replace(player, square=square, ladders=player.ladders - ladder, slowing=slowing)
    position = replace(position, players=_swapped(position, mover, player))
    if CENTRE >> square & 1:
        events.append(Event("won", {"seat": seat}))
        return replace(position, phase="over")
    if not player.has_key and square == player.key:
        events.append(Event("key_found", {"seat": seat, "square": name}, reveals=True))
        # A turn that goes on after a card's move brings the zipline only as it ends, for later turns.
        position = _with_player(position, mover, has_key=True, zipline="none" if position.paused else "held")
        rivals = _clockwise_from(position, mover)[1:]
        return _next_placer(replace(position, phase="answer", placers=rivals), events)
    if not player.has_key and position.rules.mission_masks[mover] >> square & 1:
        position = _with_player(position, mover, ruled_out=player.ruled_out | 1 << square)
    return _finish_move(position, events)


def _finish_move(position: Position, events: Events) -> Position:
    square = position.players[position.mover].square
    if position.terrain.city.mysteries >> square & 1 and not position.card_move:
        if position.discards and not position.deck:
            events.append(Event("deck_rebuilt", {}))
            position = replace(position, deck=tuple(sorted(position.discards)), discards=())
        if position.deck:
            return replace(position, phase="draw")
    return _end_move(position, events)


def _end_move(position: Position, events: Events) -> Position:
    if pause := position.paused:
        return replace(
            position, phase=pause.phase, die=pause.die, points=pause.points, card_move=False, paused=None
        )
    return _pass_turn(position, events)


def _draw(position: Position, word: str, events: Events) -> Position:
    card, hand = position.rules.components.cards[word], position.players[position.mover].cards
    # With real cards only the size of the deck counts.
    deck = position.deck[1:] if position.rules.real_cards else _without(position.deck, word)
    position = replace(position, deck=deck)
    if card.keep:
        events.append(Event("card_kept", {"seat": _seat(position)}))
        return _pass_turn(_with_player(position, position.mover, cards=tuple(sorted((*hand, word)))), events)

    events.append(Event("card_drawn", {"seat": _seat(position), "card": word}))
    position = replace(position, discards=(*position.discards, word))
    if card.target == "rival":
        position, rivals = replace(position, phase="aim", aiming=word), rivals_of(position)
        return position if len(rivals) > 1 else _play(position, f"{word} {rivals[0]}", events)
    position = _take_effect(position, card, position.mover)
    return position if position.card_move else _pass_turn(position, events)


def _play(position: Position, card_and_target: str, events: Events) -> Position:
    word, _, target = card_and_target.partition(" ")
    card, mover = position.rules.components.cards[word], position.mover
    args = {"seat": _seat(position), "card": word, "target": target or None}
    events.append(Event("card_played", args, shows_own=bool(card.keep)))
    subject = position.rules.seats.index(target) if target else mover
    if not card.keep:
        return _pass_turn(_take_effect(replace(position, aiming=None), card, subject), events)
    position = _with_player(position, mover, cards=_without(position.players[mover].cards, word))
    position = replace(position, discards=(*position.discards, word), card_played=True)
    return _take_effect(position, card, subject)


def _take_effect(position: Position, card: Card, subject: int) -> Position:
    """Applies a card to the player `subject`. Penalties do not add up: the heavier one stands."""
    player, amount = position.players[subject], card.amount
    match card.effect:
        case "move":
            pause = position if card.keep else None
            return replace(position, phase="move", die=amount, points=amount, card_move=True, paused=pause)
        case "extra_turn":
            return replace(position, extra_turns=position.extra_turns + 1)
        case "reroll":
            return replace(position, phase="die")
        case "points" if position.phase == "roll":
            return replace(position, bonus=amount)
        case "points":
            return replace(position, points=position.points + amount)
        case "ladders":
            return _with_player(position, subject, ladders=max(0, player.ladders + amount))
        case "slow":
            return _with_player(position, subject, slowing=max(player.slowing, amount))
        case "skip":
            return _with_player(position, subject, turns_to_miss=max(player.turns_to_miss, amount))


def _zipline(position: Position, names: str, events: Events) -> Position:
    ends = names.split()
    events.append(Event("zipline_placed", {"seat": _seat(position), "ends": ends}))
    position = _with_player(position, position.mover, zipline="placed")
    return replace(position, terrain=position.terrain.with_zipline(zipline_between(*ends)))


def _pass_turn(position: Position, events: Events) -> Position:
    mover, round_number = position.mover, position.round
    if position.players[mover].has_key and position.players[mover].zipline == "none":
        position = _with_player(position, mover, zipline="held")
    if extra := position.extra_turns:
        return replace(position, phase="roll", card_move=False, card_played=False, extra_turns=extra - 1)
    while True:
        mover = (mover + 1) % len(position.players)
        round_number += mover == position.first
        if not (to_miss := position.players[mover].turns_to_miss):
            return replace(
                position, phase="roll", card_move=False, card_played=False, mover=mover, round=round_number
            )
        events.append(Event("turn_missed", {"seat": position.rules.seats[mover]}))
        position = _with_player(position, mover, turns_to_miss=to_miss - 1)


def _seat(position: Position) -> str:
    return position.rules.seats[position.mover]


def _clockwise_from(position: Position, start: int) -> tuple[int, ...]:
    count = len(position.players)
    return tuple((start + step) % count for step in range(count))


def _swapped(position: Position, index: int, player: Player) -> tuple[Player, ...]:
    players = list(position.players)
    players[index] = player
    return tuple(players)


def _with_player(position: Position, index: int, **changes: Any) -> Position:
    return replace(position, players=_swapped(position, index, replace(position.players[index], **changes)))


def _without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    at = items.index(item)
    return items[:at] + items[at + 1 :]


EFFECTS: Final[dict[str, Callable[[Position, str, Events], Position]]] = {
    "first": _first,
    "spread": _spread,
    "mission": _mission,
    "block": _block,
    "roll": _roll,
    "die": _die,
    "stay": _stay,
    "move": _move,
    "draw": _draw,
    "play": _play,
    "zipline": _zipline,
}
"""By an action's first word. Each takes the rest of its words."""
