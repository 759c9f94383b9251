"""One moment of a race, as plain data, and what it allows."""

from collections.abc import Mapping
from itertools import filterfalse
from operator import itemgetter
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from engine.protocol import Action, Seat
from engine.quartier.rules.actions import BLOCK, DICE, ROLL, STAY, moves_to, plays_of, zipline_action
from engine.quartier.rules.city import DOORS, DOORSTEPS
from engine.quartier.rules.components import Components, Timing
from engine.quartier.rules.paths import POINTS, distance
from engine.quartier.rules.terrain import DOOR_FACE, FACES, Terrain
from engine.quartier.views import Phase, ZiplineCard
from engine.squares import CORNERS, INDEX, mask_of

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
    spreads_blocks: bool
    """Chance places the blocks of the set-up."""
    door_eases: bool
    """Each roll that a player fails at the door lowers their number by one."""

    @classmethod
    def of(cls, seats: tuple[Seat, ...], components: Components, options: Mapping[str, str]) -> "Rules":
        decks = [components.missions[seat] for seat in seats]
        squares = frozenset(INDEX[square] for deck in decks for square in deck)
        return cls(
            seats,
            components,
            tuple(map(mask_of, decks)),
            squares,
            real_cards=options.get("draws") == "printed",
            spreads_blocks=options.get("setup") == "quick",
            door_eases=options.get("door") == "easing",
        )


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
    door: int = DOOR_FACE
    """The least die that lets it in on its next roll."""


class Position(Struct, frozen=True):
    """One moment of a match, secrets included."""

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
    paused: "Position | None" = None
    """Where the turn goes on, with its phase and its roll, once the move of a kept card has been made."""
    spread: int = 0
    """The mask of the blocks that chance placed."""
    door_shut: bool = False
    """The roll being played has failed at the door."""


def legal_actions(position: Position) -> tuple[Action, ...]:
    rules = position.rules
    match position.phase:
        case "roll":
            return (ROLL, *_cards_and_ziplines(position, "before_roll"))
        case "die":
            return DICE
        case "move":
            walks, climbs = destinations(position)
            actions = moves_to(walks | climbs) + ((STAY,) if may_stay(position, walks) else ())
            return actions if position.card_move else actions + _cards_and_ziplines(position, "after_roll")
        case "setup" | "answer":
            return _block_actions(position)
        case "draw":
            # A printed deck is beyond the board's knowledge, and a refusal would tell what the others hold.
            cards = rules.components.whole_deck() if rules.real_cards else position.deck
            return tuple([f"draw {card}" for card in cards])
        case "aim":
            return tuple(f"play {position.aiming} {rival}" for rival in rivals_of(position))
        case "first":
            return tuple(f"first {seat}" for seat in rules.seats)
        case "mission":
            return tuple(f"mission {key}" for key in rules.components.missions[rules.seats[position.mover]])
    return ()


def points_for(die: int, slowing: int, bonus: int = 0) -> int:
    return max(1, die - slowing) + bonus


def with_roll(position: Position, die: int) -> Position:
    """Returns the position once the mover has rolled that die."""
    players = list(position.players)
    player = players[position.mover]
    is_shut = player.has_key and die < player.door and player.square in DOORS
    tally = list(player.tally)
    tally[die - 1] += 1
    next_door = player.door - (is_shut and position.rules.door_eases)
    players[position.mover] = replace(player, tally=tuple(tally), door=next_door)
    return replace(
        position,
        players=tuple(players),
        phase="move",
        die=die,
        points=points_for(die, player.slowing, position.bonus),
        bonus=0,
        door_shut=is_shut,
    )


def finishing_order(position: Position) -> tuple[Seat, ...]:
    """Returns the winner, then the key holders, then the others, each by the points of the way left.

    A tie goes to the lower door number, and then to whoever would have played sooner.
    """
    grid, count = position.terrain.grid, len(position.players)

    def lag(index: int) -> tuple[bool, int, int]:
        player = position.players[index]
        key = player.square if player.has_key or player.key is None else player.key
        way = distance(grid, player.square, 1 << key, POINTS) + distance(grid, key, DOORSTEPS, POINTS)
        return not player.has_key, way, player.door

    others = sorted(((position.mover + step) % count for step in range(1, count)), key=lag)
    return tuple(position.rules.seats[index] for index in (position.mover, *others))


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
        enters=player.has_key
        and position.die >= player.door
        and not (position.door_shut or position.card_move),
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


def _cards_and_ziplines(position: Position, timing: Timing) -> tuple[Action, ...]:
    player = position.players[position.mover]
    actions: tuple[Action, ...] = ()
    if player.cards and not position.card_played:
        for word, card in position.rules.components.cards.items():
            if word in player.cards and card.keep == timing:
                actions += tuple(plays_of(card, rivals_of(position)))
    if player.zipline == "held":
        actions += tuple(map(zipline_action, position.terrain.free_zipline_sites()))
    return actions


def opening(rules: Rules) -> Position:
    city, box = rules.components.city, rules.components.box
    players = tuple(Player(INDEX[CORNERS[seat]], box.ladders, box.blocks) for seat in rules.seats)
    return Position(rules, Terrain(city), players, box.spares, rules.components.whole_deck())
