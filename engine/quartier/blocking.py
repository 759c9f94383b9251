"""Where a floor block does most harm to the rivals, and least to its owner."""

from collections import defaultdict
from typing import NamedTuple

from engine.quartier.grid import Grid
from engine.quartier.paths import UNREACHABLE, cheapest_ways, distance
from engine.quartier.rivals import POINTS_A_TURN, guess_key, prices_for, threats
from engine.quartier.sight import Sight, legs
from engine.squares import INDEX, indices_in

_UNLIKELY = 0.02


class Placement(NamedTuple):
    """A site and a height for a block, and what its owner gains by them."""

    gain: float
    """Roughly, the turns that the rivals lose less those that the player loses."""
    site: int
    height: int


def placements(sight: Sight) -> list[Placement]:
    """Every legal block, the best first."""
    gains: dict[tuple[int, int], float] = defaultdict(float)
    heights, sites = set(sight.block_heights()), sight.block_sites()

    def add_delays(square: int, key: int | None, ladders: int, weight: float) -> None:
        grid, prices = sight.terrain.grid, prices_for(ladders)
        for start, goals in legs(square, key, sight.doorsteps):
            direct = distance(grid, start, goals, prices)
            for site in indices_in(cheapest_ways(grid, start, goals, prices) & sites):
                around = (
                    UNREACHABLE if goals == 1 << site else distance(_closed(grid, site), start, goals, prices)
                )
                for height in heights:
                    gains[site, height] += (
                        weight * min(around - direct, prices[height - 1] - 1) / POINTS_A_TURN
                    )

    add_delays(sight.square, sight.key, sight.me.ladders, -1)
    for rival, threat in threats(sight).items():
        square, ladders = INDEX[sight.public.pawns[rival]], sight.public.players[rival].ladders
        for key, chance in guess_key(sight, rival).items():
            if threat * chance > _UNLIKELY:
                add_delays(square, key, ladders, threat * chance)

    found = [Placement(gains[site, height], site, height) for site in indices_in(sites) for height in heights]
    return sorted(found, key=lambda placement: (-placement.gain, placement.height))


def _closed(grid: Grid, square: int) -> Grid:
    """For `distance` only, which ignores the grid's `exits`."""
    return grid._replace(buildings=grid.buildings ^ 1 << square)
