"""The engine's bit masks against the rules read word for word, on seeded random cities."""

from random import Random

import pytest

from engine.quartier.rules.city import CENTRE_SQUARES, HEIGHTS, City
from engine.quartier.rules.terrain import FACES, Terrain
from engine.squares import NAMES, SIZE, indices_in


def random_terrain(rng):
    cells = ["C" if name in CENTRE_SQUARES else rng.choice("SSSSSWWW223456") for name in NAMES]
    city = City([cells[start : start + SIZE] for start in range(0, len(cells), SIZE)])
    blocks = tuple((site, rng.choice(HEIGHTS)) for site in rng.sample(city.block_sites, 15))
    return Terrain(city, blocks, tuple(rng.sample(city.zipline_sites, 12)))


def neighbours(square):
    row, column = divmod(square, SIZE)
    steps = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
    return [y * SIZE + x for y, x in steps if 0 <= y < SIZE and 0 <= x < SIZE]


def step_by_step(terrain, start, die, points, ladders):
    cells, blocks = terrain.city.cells, dict(terrain.blocks)
    seen, waiting = set(), [(start, points, ladders)]
    while waiting:
        here, left, ladders = pawn = waiting.pop()
        if left < 0 or ladders < 0 or pawn in seen:
            continue
        seen.add(pawn)
        waiting += [(sum(ends) - here, left - 1, ladders) for ends in terrain.ziplines if here in ends]
        for there in neighbours(here):
            if cells[there] == "C":
                continue
            waiting.append((there, left - 1, ladders - 1))
            up, down = cells[here] == "S" != cells[there], cells[here] != "S" == cells[there]
            if not (up if die % 2 else down):
                cost = int(cells[there]) if cells[there].isdigit() else blocks.get(there, 1)
                waiting.append((there, left - cost, ladders))
    return {square for square, _, _ in seen} - {start}


@pytest.mark.parametrize("seed", range(4))
def test_destinations_are_those_of_a_walk_square_by_square(seed):
    rng = Random(seed)
    terrain = random_terrain(rng)
    for start in (square for square, cell in enumerate(terrain.city.cells) if cell != "C"):
        die, points = rng.choice(FACES), rng.randrange(9)
        on_foot, by_ladder = (step_by_step(terrain, start, die, points, ladders) for ladders in (0, 1))
        walks, climbs = terrain.destinations(start, die, points, ladder=True)
        assert (set(indices_in(walks)), set(indices_in(climbs))) == (on_foot, by_ladder - on_foot)
        assert terrain.destinations(start, die, points) == (walks, 0)
