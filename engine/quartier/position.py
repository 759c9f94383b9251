"""One moment of a race, as plain data, and what it allows."""

from collections.abc import Callable
from itertools import filterfalse
from operator import itemgetter
from typing import Final

from msgspec import Struct

from engine.protocol import Action, Seat
from engine.quartier.actions import BLOCK, DICE, ROLL, STAY, moves_to, zipline_action
from engine.quartier.components import AFTER_ROLL, BEFORE_ROLL, Components
from engine.quartier.terrain import FACES, Terrain
from engine.quartier.views import Phase, ZiplineCard
from engine.squares import INDEX, mask_of

SLOWING: Final = 2
BOOST: Final = 2
FIRST_BATCH: Final = 3
"""How many blocks each player places in the first round of the set-up."""


class Rules(Struct, frozen=True):
    """What stays the same through a match. Players are numbered by their place in `seats`."""

    seats: tuple[Seat, ...]
    components: Components
    mission_masks: tuple[int, ...]
    mission_squares: frozenset[int]

    @classmethod
    def of(cls, seats: tuple[Seat, ...], components: Components) -> "Rules":
        decks = [components.missions[seat] for seat in seats]
        squares = frozenset(INDEX[square] for deck in decks for square in deck)
        return cls(seats, components, tuple(map(mask_of, decks)), squares)


class Player(Struct, frozen=True):
    square: int
    ladders: int
    blocks: tuple[int, ...] = ()
    key: int | None = None
    has_key: bool = False
    ruled_out: int = 0
    cards: tuple[str, ...] = ()
    zipline: ZiplineCard = "none"
    slowed: bool = False
    misses_turn: bool = False
    tally: tuple[int, ...] = (0,) * len(FACES)


class Position(Struct, frozen=True):
    rules: Rules
    terrain: Terrain
    players: tuple[Player, ...]
    box: tuple[int, ...]
    deck: tuple[str, ...]
    """Sorted: chance picks any of them."""
    discards: tuple[str, ...] = ()
    phase: Phase = "first"
    round: int = 0
    first: int = 0
    mover: int = 0
    """Whose turn it is, even while the others answer its key. In the end, the winner."""
    placers: tuple[int, ...] = ()
    """Who is still to place a block: one entry a block."""
    die: int = 0
    points: int = 0
    tailwind: bool = False
    card_played: bool = False


def legal_actions(position: Position) -> tuple[Action, ...]:
    return _ACTIONS[position.phase](position)


def points_for(die: int, slowed: bool) -> int:
    return max(1, die - SLOWING) if slowed else die


def pawn_mask(position: Position) -> int:
    pawns = 0
    for player in position.players:
        pawns |= 1 << player.square
    return pawns


def destinations(position: Position) -> tuple[int, int]:
    """Where the mover may go with no ladder, and where else with one."""
    player = position.players[position.mover]
    return position.terrain.destinations(
        player.square,
        position.die,
        position.points,
        pawns=pawn_mask(position),
        ladder=player.ladders > 0,
        key=player.has_key,
    )


def may_stay(position: Position, walks: int) -> bool:
    """Nobody may sit where a rival's key could lie, if they can walk away."""
    square = position.players[position.mover].square
    if square not in position.rules.mission_squares:
        return True
    for index, missions in enumerate(position.rules.mission_masks):
        if missions >> square & 1 and index != position.mover and not position.players[index].has_key:
            return not walks
    return True


def block_sites(position: Position) -> int:
    return position.terrain.free_whites & ~pawn_mask(position)


def block_heights(position: Position) -> tuple[int, ...]:
    return position.players[position.placers[0]].blocks if position.phase == "setup" else position.box


def _block_actions(position: Position) -> tuple[Action, ...]:
    used = {*dict(position.terrain.blocks), *[player.square for player in position.players]}
    sites = list(filterfalse(used.__contains__, position.terrain.city.block_sites))
    # With one index, `itemgetter` would give the item itself and no tuple.
    pick = itemgetter(*sites) if len(sites) > 1 else itemgetter(slice(sites[0], sites[0] + 1))
    actions: tuple[Action, ...] = ()
    for height in dict.fromkeys(block_heights(position)):
        actions += pick(BLOCK[height])
    return actions


def _roll_actions(position: Position) -> tuple[Action, ...]:
    player = position.players[position.mover]
    actions: tuple[Action, ...] = (ROLL,)
    if player.cards and not position.card_played:
        seats = position.rules.seats
        rivals = seats[: position.mover] + seats[position.mover + 1 :]
        actions += tuple(
            [f"play {card} {seat}" for card in BEFORE_ROLL if card in player.cards for seat in rivals]
        )
    return actions + _zipline_actions(position) if player.zipline == "held" else actions


def _move_actions(position: Position) -> tuple[Action, ...]:
    player = position.players[position.mover]
    walks, climbs = destinations(position)
    actions = moves_to(walks | climbs)
    if may_stay(position, walks):
        actions += (STAY,)
    if position.tailwind:
        return actions
    if player.cards and not position.card_played:
        actions += tuple([f"play {card}" for card in AFTER_ROLL if card in player.cards])
    return actions + _zipline_actions(position) if player.zipline == "held" else actions


def _zipline_actions(position: Position) -> tuple[Action, ...]:
    return tuple(map(zipline_action, position.terrain.free_zipline_sites()))


def _mission_actions(position: Position) -> tuple[Action, ...]:
    rules = position.rules
    return tuple(f"mission {square}" for square in rules.components.missions[rules.seats[position.mover]])


_ACTIONS: Final[dict[Phase, Callable[[Position], tuple[Action, ...]]]] = {
    "first": lambda position: tuple(f"first {seat}" for seat in position.rules.seats),
    "mission": _mission_actions,
    "setup": _block_actions,
    "roll": _roll_actions,
    "die": lambda _: DICE,
    "move": _move_actions,
    "answer": _block_actions,
    "draw": lambda position: tuple([f"draw {card}" for card in position.deck]),
    "over": lambda _: (),
}
