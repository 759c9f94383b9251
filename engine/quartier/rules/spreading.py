"""The quick set-up, in which chance spreads the players' first blocks.

One action, such as `spread 6 B2 O2 O15 B15`, places one block of that height for each player. `even_spreads`
lists those that chance picks from. `is_possible_spread` says which can be played, and asks only for free
sites, so a stored match still replays if `even_spreads` comes to choose differently.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from engine.protocol import SEATS, Action
from engine.quartier.rules.actions import in_column_order, spread_action
from engine.quartier.rules.position import Position, block_sites
from engine.squares import INDEX, SIZE, mask_of, steps_between, turned

_ENOUGH_STEPS = 3
"""Blocks this far apart count as well spread. Asking for more would leave chance little to choose from."""


def can_spread(position: Position) -> bool:
    """Returns whether the players have a block left each, and the city has room for all of those."""
    return bool(position.players[0].blocks) and block_sites(position).bit_count() >= len(position.players)


def is_possible_spread(position: Position, action: Action) -> bool:
    """Returns whether an action puts the next block of every player on a free site of its own."""
    squares = {INDEX[word] for word in action.split() if word in INDEX}
    sites = block_sites(position)
    return (
        len(squares) == len(position.players)
        and all(sites >> square & 1 for square in squares)
        and action == spread_action(max(position.players[0].blocks), squares)
    )


def even_spreads(position: Position) -> tuple[Action, ...]:
    """Returns the spreads of the tallest block left that fill the quarters alike and keep blocks apart.

    Each takes any site, and turns it round the centre for the other players.
    """
    seats, missions = position.rules.seats, position.rules.components.missions
    free = block_sites(position)
    # A tall block on one player's key would decide the race. Every deck counts, so no secret matters.
    keyless = free & ~mask_of(key for deck in missions.values() for key in deck)
    sites = in_column_order(keyless if keyless.bit_count() >= len(seats) else free)
    turns = [SEATS.index(seat) - SEATS.index(seats[0]) for seat in seats]
    groups = {_nearest_sites([turned(site, count) for count in turns], sites) for site in sites}
    standing = [square for square, _ in position.terrain.blocks]
    crowding = {group: _crowding(group, standing) for group in groups}
    least, height = min(crowding.values()), max(position.players[0].blocks)
    return tuple(sorted(spread_action(height, group) for group in groups if crowding[group] == least))


def _nearest_sites(targets: Iterable[int], sites: list[int]) -> frozenset[int]:
    """Returns a different site for each target. In a symmetric city each target is a site itself."""
    left = sites.copy()
    for target in targets:
        left.remove(target if target in left else min(left, key=lambda site: steps_between(site, target)))
    return frozenset(sites).difference(left)


def _crowding(group: frozenset[int], standing: list[int]) -> tuple[int, int]:
    """Returns how unevenly the blocks would fill the quarters, and how close to one another they would be."""
    half = SIZE // 2
    quarters = Counter((square // SIZE // half, square % SIZE // half) for square in (*group, *standing))
    pairs = [*combinations(group, 2), *((new, old) for new in group for old in standing)]
    gap = min(_ENOUGH_STEPS, *(steps_between(*pair) for pair in pairs))
    return sum(count * count for count in quarters.values()), -gap
