"""Reads where a match starts, if not in an empty city: a scenario's turn, or the city of the last match."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, Final, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from engine.errors import LumiboardError, prefixed
from engine.protocol import SEATS, Seat
from engine.quartier.files.tables import MAX_LADDERS, entries, key_square, whole
from engine.quartier.rules.city import CENTRE_SQUARES, HEIGHTS, City, Zipline
from engine.quartier.rules.position import Player, Position, Rules, opening
from engine.quartier.rules.terrain import DOOR_FACE, Block, Terrain, zipline_between
from engine.squares import INDEX, Square, mask_of, parse_square

_FIELDS: Final = (
    *("turn", "pawns", "keys", "ladders", "cards", "blocks", "ziplines"),
    *("found", "zipline_held", "slowed", "misses_turn", "door"),
)
_SLOWING: Final = 2
"""The points that a seat listed in `slowed` loses."""

T = TypeVar("T")


class KeptCity(Struct, frozen=True):
    """What a rematch takes over from the match before."""

    blocks: dict[Square, int]
    spread: tuple[Square, ...]
    box: tuple[int, ...]
    """The heights of the spares that are not in the city."""


def kept_opening(rules: Rules, kept: KeptCity) -> Position:
    """Returns the start of a match in a kept city, where nobody has blocks to place."""
    start, city = opening(rules), rules.components.city
    with prefixed("The kept city is damaged."):
        blocks = check_blocks(city, kept.blocks)
        if not {*kept.spread} <= kept.blocks.keys() & INDEX.keys() or Counter(kept.box) - Counter(start.box):
            raise LumiboardError("It names blocks that the game does not have: use an unedited copy.")
    return replace(
        start,
        terrain=Terrain(city, blocks),
        players=tuple(replace(player, blocks=()) for player in start.players),
        box=kept.box,
        spread=mask_of(kept.spread),
    )


def seats_in(description: object) -> tuple[Seat, ...]:
    fields = entries(description, _FIELDS, required=("pawns",))
    pawns = _field(fields, "pawns", lambda table: entries(table, SEATS))
    if len(pawns) < 2:
        raise LumiboardError(
            'A position needs the pawns of two seats at least: {"red": "A1", "blue": "P16"}.'
        )
    return tuple(seat for seat in SEATS if seat in pawns)


def described_position(rules: Rules, description: object) -> Position:
    """Returns the described turn, before its roll."""
    fields, seats, city = entries(description, _FIELDS), rules.seats, rules.components.city

    def by_seat(name: str, check: Callable[[Seat, Any], T]) -> dict[Seat, T]:
        return _field(fields, name, lambda table: {s: check(s, v) for s, v in entries(table, seats).items()})

    def some_seats(name: str) -> list[Seat]:
        return _field(fields, name, lambda names: _among(names or [], seats))

    pawns = by_seat("pawns", lambda _, square: parse_square(square))
    if len({*pawns.values(), *CENTRE_SQUARES}) < len(pawns) + len(CENTRE_SQUARES):
        raise LumiboardError("The position's pawns are wrong. Give each its own square, outside the centre.")
    keys = by_seat("keys", key_square)
    ladders = by_seat("ladders", lambda seat, count: whole(count, seat, 0, MAX_LADDERS))
    doors = by_seat("door", lambda seat, number: whole(number, seat, 1, DOOR_FACE))
    if not rules.door_eases and set(doors.values()) - {DOOR_FACE}:
        raise LumiboardError("The position has a `door` below 6, which needs the option door=easing.")
    kept = tuple(word for word, card in rules.components.cards.items() if card.keep)
    cards = by_seat("cards", lambda _, names: _among(names, kept))
    found, held, slowed, missing = map(some_seats, ("found", "zipline_held", "slowed", "misses_turn"))
    players = tuple(
        Player(
            square=INDEX[pawns[seat]],
            ladders=ladders.get(seat, rules.components.box.ladders),
            key=INDEX[keys.get(seat, rules.components.missions[seat][0])],
            has_key=seat in found or seat in held,
            cards=tuple(sorted(cards.get(seat, ()))),
            zipline="held" if seat in held else "placed" if seat in found else "none",
            slowing=_SLOWING * (seat in slowed),
            turns_to_miss=int(seat in missing),
            door=doors.get(seat, DOOR_FACE),
        )
        for seat in seats
    )
    turn = seats.index(_field(fields, "turn", lambda seat: _among([seat or seats[0]], seats)[0]))
    blocks = _field(fields, "blocks", lambda table: check_blocks(city, table))
    ziplines = _field(fields, "ziplines", lambda pairs: check_ziplines(city, pairs or []))
    deck = Counter(rules.components.deck) - Counter(card for hand in cards.values() for card in hand)
    return replace(
        opening(rules),
        terrain=Terrain(city, blocks, ziplines),
        players=players,
        deck=tuple(sorted(deck.elements())),
        phase="roll",
        round=1,
        first=turn,
        mover=turn,
    )


def _field(fields: Mapping[str, Any], name: str, check: Callable[[Any], T]) -> T:
    with prefixed(f"The position has a wrong `{name}`."):
        return check(fields.get(name, {}))


def _among(names: object, allowed: tuple[str, ...]) -> list[str]:
    if isinstance(names, list | tuple):
        tidy = [str(name).strip().lower() for name in names]
        if set(tidy) <= set(allowed):
            return tidy
    raise LumiboardError(f"It holds {names!r:.40}: choose among {', '.join(allowed)}.")


def check_blocks(city: City, table: object) -> tuple[Block, ...]:
    if not isinstance(table, Mapping):
        raise LumiboardError('Give the heights by square: {"B2": 3}.')
    blocks = {}
    for written, height in table.items():
        square = parse_square(written)
        if not city.whites >> INDEX[square] & 1:
            raise LumiboardError(f"{square} is no white building: a block goes only on one.")
        blocks[INDEX[square]] = whole(height, square, HEIGHTS[0], HEIGHTS[-1])
    return tuple(blocks.items())


def check_ziplines(city: City, pairs: object) -> tuple[Zipline, ...]:
    ziplines = []
    for pair in pairs if isinstance(pairs, list | tuple) else [pairs]:
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise LumiboardError('Give pairs of squares: [["C2", "E2"]].')
        end, other = map(parse_square, pair)
        ziplines.append(zipline_between(end, other))
        if ziplines[-1] not in city.zipline_sites:
            raise LumiboardError(
                f"No zipline joins {end} to {other}: it needs two buildings across one street square."
            )
    return tuple(dict.fromkeys(ziplines))
