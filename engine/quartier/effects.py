"""What each legal action does. Every function returns the next position, and appends to `events`."""

from collections.abc import Callable
from typing import Any, Final, TypeVar

from msgspec.structs import replace

from engine.protocol import Action, Event
from engine.quartier.city import CENTRE
from engine.quartier.components import KEPT, TAILWINDS
from engine.quartier.position import (
    BOOST,
    FIRST_BATCH,
    Player,
    Position,
    block_heights,
    block_sites,
    destinations,
    points_for,
)
from engine.quartier.terrain import zipline_between
from engine.squares import INDEX, NAMES

Events = list[Event]
T = TypeVar("T")


def perform(position: Position, action: Action, events: Events) -> Position:
    verb, _, rest = action.partition(" ")
    return _VERBS[verb](position, rest, events)


def _first(position: Position, seat: str, events: Events) -> Position:
    events.append(Event("first_player", {"seat": seat}))
    return replace(position, first=position.rules.seats.index(seat), phase="mission")


def _mission(position: Position, square: str, events: Events) -> Position:
    events.append(Event("mission_drawn", {"seat": _seat(position)}))
    position = _with_player(position, position.mover, key=INDEX[square])
    if position.mover + 1 < len(position.players):
        return replace(position, mover=position.mover + 1)
    order = _clockwise_from(position, position.first)
    blocks = position.rules.components.box.blocks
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
    die, player = int(face), position.players[position.mover]
    points = points_for(die, player.slowed)
    events.append(Event("rolled", {"seat": _seat(position), "die": die, "points": points}))
    tally = list(player.tally)
    tally[die - 1] += 1
    players = _swapped(position, position.mover, replace(player, tally=tuple(tally)))
    return replace(position, players=players, phase="move", die=die, points=points)


def _stay(position: Position, _: str, events: Events) -> Position:
    player = position.players[position.mover]
    events.append(Event("stayed", {"seat": _seat(position), "square": NAMES[player.square]}))
    if player.slowed and not position.tailwind:
        position = _with_player(position, position.mover, slowed=False)
    return _pass_turn(position, events)


def _move(position: Position, name: str, events: Events) -> Position:
    mover, seat, square = position.mover, _seat(position), INDEX[name]
    player = position.players[mover]
    ladder = player.ladders > 0 and bool(destinations(position)[1] >> square & 1)
    events.append(Event("moved", {"seat": seat, "from": NAMES[player.square], "to": name, "ladder": ladder}))
    player = replace(
        player, square=square, ladders=player.ladders - ladder, slowed=player.slowed and position.tailwind
    )
    position = replace(position, players=_swapped(position, mover, player))
    if CENTRE >> square & 1:
        events.append(Event("won", {"seat": seat}))
        return replace(position, phase="over")
    if not player.has_key:
        if square == player.key:
            return _find_key(position, events)
        if position.rules.mission_masks[mover] >> square & 1:
            position = _with_player(position, mover, ruled_out=player.ruled_out | 1 << square)
    return _finish_move(position, events)


def _find_key(position: Position, events: Events) -> Position:
    square = NAMES[position.players[position.mover].square]
    events.append(Event("key_found", {"seat": _seat(position), "square": square}, reveals=True))
    position = _with_player(position, position.mover, has_key=True, zipline="held")
    rivals = _clockwise_from(position, position.mover)[1:]
    return _next_placer(replace(position, phase="answer", placers=rivals), events)


def _finish_move(position: Position, events: Events) -> Position:
    if (
        position.terrain.city.mysteries >> position.players[position.mover].square & 1
        and not position.tailwind
    ):
        if position.discards and not position.deck:
            events.append(Event("deck_rebuilt", {}))
            position = replace(position, deck=tuple(sorted(position.discards)), discards=())
        if position.deck:
            return replace(position, phase="draw")
    return _pass_turn(position, events)


def _draw(position: Position, card: str, events: Events) -> Position:
    mover, player = position.mover, position.players[position.mover]
    position = replace(position, deck=_without(position.deck, card))
    if card in KEPT:
        events.append(Event("card_kept", {"seat": _seat(position)}))
        return _pass_turn(_with_player(position, mover, cards=tuple(sorted((*player.cards, card)))), events)

    events.append(Event("card_drawn", {"seat": _seat(position), "card": card}))
    position = replace(position, discards=(*position.discards, card))
    if card in TAILWINDS:
        return replace(position, phase="move", die=TAILWINDS[card], points=TAILWINDS[card], tailwind=True)
    if card == "second_wind":
        return replace(position, phase="roll", card_played=False)
    changes: dict[str, dict[str, Any]] = {
        "ladder": {"ladders": player.ladders + 1},
        "pickpocket": {"ladders": max(0, player.ladders - 1)},
        "patrol": {"misses_turn": True},
        "smog": {"slowed": True},
    }
    return _pass_turn(_with_player(position, mover, **changes[card]), events)


def _play(position: Position, card_and_target: str, events: Events) -> Position:
    card, _, target = card_and_target.partition(" ")
    events.append(
        Event("card_played", {"seat": _seat(position), "card": card, "target": target or None}, reveals=True)
    )
    position = _with_player(
        position, position.mover, cards=_without(position.players[position.mover].cards, card)
    )
    position = replace(position, discards=(*position.discards, card), card_played=True)
    if card == "booster":
        return replace(position, points=position.points + BOOST)
    if card == "hack":
        return replace(position, phase="die")
    rival = position.rules.seats.index(target)
    if card == "jammer":
        return _with_player(position, rival, slowed=True)
    return _with_player(position, rival, misses_turn=True)


def _zipline(position: Position, names: str, events: Events) -> Position:
    ends = names.split()
    events.append(Event("zipline_placed", {"seat": _seat(position), "ends": ends}))
    position = _with_player(position, position.mover, zipline="placed")
    return replace(position, terrain=position.terrain.with_zipline(zipline_between(*ends)))


def _pass_turn(position: Position, events: Events) -> Position:
    mover, round_number = position.mover, position.round
    while True:
        mover = (mover + 1) % len(position.players)
        round_number += mover == position.first
        if not position.players[mover].misses_turn:
            return replace(
                position, phase="roll", mover=mover, round=round_number, tailwind=False, card_played=False
            )
        events.append(Event("turn_missed", {"seat": position.rules.seats[mover]}))
        position = _with_player(position, mover, misses_turn=False)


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


_VERBS: Final[dict[str, Callable[[Position, str, Events], Position]]] = {
    "first": _first,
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
