"""Which rules matter at each moment of a guided race. Their words are in words/*/lessons.toml."""

from collections.abc import Iterator

from engine.protocol import Seat
from engine.quartier import Race
from engine.quartier.rules.city import DOORS
from engine.quartier.views import Public
from engine.squares import INDEX, SIZE, Square

_STAYING_BY_ROUND = 3
"""A player who has not yet needed to stay put should still know that they may."""


def rules_that_matter(race: Race, public: Public, seat: Seat) -> Iterator[str]:
    """For the seat to decide, in the order in which to teach them. Only the public view is read."""
    player = public.players[seat]
    if public.phase == "answer":
        yield "answer"
    if not player.found and (public.phase == "setup" or public.round):
        yield "mission"
    if public.phase == "setup":
        yield from ("blocks", "own_blocks", "placing")
    elif public.phase == "roll":
        yield "roll"
        if player.found:
            yield "door"
        if player.zipline == "held":
            yield "zipline"
        if player.cards:
            yield "kept_card"
    elif public.phase == "move":
        yield from _rules_of_moving(race, public, seat)


def _rules_of_moving(race: Race, public: Public, seat: Seat) -> Iterator[str]:
    city, player, here = race.city, public.players[seat], public.pawns[seat]
    in_reach = {*public.moves, *public.ladder_moves}
    yield "moving"
    if public.ladder_moves:
        yield "orange"
    yield from ("points", "parity")
    # That is enough for a first move, unless the pawn is stuck.
    has_room = public.round > 1 or not public.moves
    if has_room and any(
        _is_tall(race, public, index) for square in (here, *public.moves) for index in _beside(square)
    ):
        yield "heights"
    if has_room and public.ladder_moves:
        yield "ladders"
    if not public.may_stay:
        yield "must_leave"
    elif not public.moves or public.round >= _STAYING_BY_ROUND:
        yield "staying"
    # Any square of the colour's deck, or the lesson would tell where the key is.
    if not player.found and in_reach & set(race.missions[seat]):
        yield "key"
    if any(city.mysteries >> INDEX[square] & 1 for square in in_reach):
        yield "mystery"
    if any(end in in_reach or end == here for ends in public.ziplines for end in ends):
        yield "riding"
    if player.found and (INDEX[here] in DOORS or any(INDEX[square] in DOORS for square in in_reach)):
        yield "doorstep"


def _beside(square: Square) -> Iterator[int]:
    row, column = divmod(INDEX[square], SIZE)
    for near_row, near_column in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
        if 0 <= near_row < SIZE and 0 <= near_column < SIZE:
            yield near_row * SIZE + near_column


def _is_tall(race: Race, public: Public, index: int) -> bool:
    return race.city.cells[index][0].isdigit() or any(INDEX[square] == index for square in public.blocks)
