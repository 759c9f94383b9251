"""One moment of a race, as plain data, and what it allows."""

from collections.abc import Callable
from itertools import filterfalse
from operator import itemgetter
from typing import Final

from msgspec import Struct

from engine.protocol import Action, Seat
from engine.quartier.rules.actions import BLOCK, DICE, ROLL, STAY, moves_to, plays_of, zipline_action
from engine.quartier.rules.city import CORNERS
from engine.quartier.rules.components import Components, Timing
from engine.quartier.rules.terrain import FACES, Terrain
from engine.quartier.views import Phase, ZiplineCard
from engine.squares import INDEX, mask_of

FIRST_BATCH: Final = 3
"""How many blocks each player places in the first round of the set-up."""


class Rules(Struct, frozen=True):
    """What stays the same through a match. Players are numbered by their place in `seats`."""

    seats: tuple[Seat, ...]
    components: Components
    mission_masks: tuple[int, ...]
    mission_squares: frozenset[int]
    real_cards: bool
    """The players draw from printed decks, so any card of the deck may come up at any draw."""

    @classmethod
    def of(cls, seats: tuple[Seat, ...], components: Components, real_cards: bool = False) -> "Rules":
        decks = [components.missions[seat] for seat in seats]
        squares = frozenset(INDEX[square] for deck in decks for square in deck)
        return cls(seats, components, tuple(map(mask_of, decks)), squares, real_cards)


class Player(Struct, frozen=True):
    """One seat's pawn and holdings, secrets included."""

    square: int
    ladders: int
    blocks: tuple[int, ...] = ()
    key: int | None = None
    has_key: bool = False
    ruled_out: int = 0
    cards: tuple[str, ...] = ()
    zipline: ZiplineCard = "none"
    slowing: int = 0
    """The points that its next roll loses."""
    turns_to_miss: int = 0
    tally: tuple[int, ...] = (0,) * len(FACES)


class Pause(Struct, frozen=True):
    """Where a turn goes on once the move of a kept card has been made."""

    phase: Phase
    die: int
    points: int


class Position(Struct, frozen=True):
    """One moment of a match, secrets included. The rules only ever change a `copy()` of it."""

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
    card_move: bool = False
    """The move to be made comes from a card, and not from the die."""
    card_played: bool = False
    aiming: str | None = None
    """The card just drawn, while its rival is chosen."""
    bonus: int = 0
    """Points that a card has promised to the coming roll."""
    extra_turns: int = 0
    paused: Pause | None = None


def legal_actions(position: Position) -> tuple[Action, ...]:
    return _ACTIONS[position.phase](position)


def points_for(die: int, slowing: int, bonus: int = 0) -> int:
    return max(1, die - slowing) + bonus


def rivals_of(position: Position) -> tuple[Seat, ...]:
    seats = position.rules.seats
    return seats[: position.mover] + seats[position.mover + 1 :]


def pawn_mask(position: Position) -> int:
    pawns = 0
    for player in position.players:
        pawns |= 1 << player.square
    return pawns


def destinations(position: Position) -> tuple[int, int]:
    """Returns where the mover may go with no ladder, and where else with one."""
    player = position.players[position.mover]
    return position.terrain.destinations(
        player.square,
        position.die,
        position.points,
        pawns=pawn_mask(position),
        ladder=player.ladders > 0,
        key=player.has_key and not position.card_move,
    )


def may_stay(position: Position, walks: int) -> bool:
    """Returns whether the mover may stay. Nobody may sit where a rival's key could lie, if they can walk."""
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
    return (ROLL, *_card_actions(position, "before_roll"), *_zipline_actions(position))


def _move_actions(position: Position) -> tuple[Action, ...]:
    walks, climbs = destinations(position)
    actions = moves_to(walks | climbs)
    if may_stay(position, walks):
        actions += (STAY,)
    if position.card_move:
        return actions
    return actions + _card_actions(position, "after_roll") + _zipline_actions(position)


def _card_actions(position: Position, timing: Timing) -> tuple[Action, ...]:
    hand = position.players[position.mover].cards
    if not hand or position.card_played:
        return ()
    cards = [card for word, card in position.rules.components.cards.items() if word in hand]
    rivals = rivals_of(position)
    return tuple([action for card in cards if card.keep == timing for action in plays_of(card, rivals)])


def _aim_actions(position: Position) -> tuple[Action, ...]:
    return tuple(f"play {position.aiming} {rival}" for rival in rivals_of(position))


def _draw_actions(position: Position) -> tuple[Action, ...]:
    # A printed deck is beyond the board's knowledge, and a refusal would tell what the others hold.
    cards = position.rules.components.whole_deck() if position.rules.real_cards else position.deck
    return tuple([f"draw {card}" for card in cards])


def _zipline_actions(position: Position) -> tuple[Action, ...]:
    if position.players[position.mover].zipline != "held":
        return ()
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
    "draw": _draw_actions,
    "aim": _aim_actions,
    "over": lambda _: (),
}


def opening(rules: Rules) -> Position:
    city, box = rules.components.city, rules.components.box
    players = tuple(Player(INDEX[CORNERS[seat]], box.ladders, box.blocks) for seat in rules.seats)
    return Position(rules, Terrain(city), players, box.spares, rules.components.whole_deck())
