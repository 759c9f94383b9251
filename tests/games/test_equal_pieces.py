"""Pieces of one name on one spot are all the same to a player."""

import pytest

from controller.simulator.bench import Bench
from engine import new_game


@pytest.mark.parametrize("sensors", ["hall", "reed"])
@pytest.mark.parametrize("which", [0, -1])
def test_any_pawn_of_a_ludo_yard_may_be_carried_out_for_a_bot(examples, sensors, which):
    bench = Bench(
        sensors, new_game("ludo", 2), bots={"red": "greedy", "blue": "greedy"}, dice=[6, 3, 1, 6, 2] * 3
    )
    for _ in range(6):
        assert bench.wait(20_000, lambda: bench.table.prompt.fixes)
        (fix,) = bench.table.prompt.fixes
        bench.move([square for square in fix.source if bench.world.at(square)][which], fix.target[0])
        assert bench.wait(1000, lambda: not bench.table.prompt.fixes), bench.table.prompt
