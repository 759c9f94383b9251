"""How many presses a zipline takes by the menu: python -m benchmarks.ziplines [--races N]

Bots play races. Each zipline that one of them places is then placed again at a bench, in the same position
and before the roll, with the buttons alone.
"""

import argparse
from statistics import mean
from typing import Any

from controller.inputs import Button, Input
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from engine.protocol import Action, State
from engine.quartier import game_from_position
from engine.quartier.views import Public
from engine.selfplay import play_game


class _CountingBench(Bench):
    """Counts the presses."""

    presses = 0

    def post(self, given: Input | None) -> None:
        self.presses += isinstance(given, Button) and given.down
        super().post(given)


def ziplines_placed(level: str, races: int, seed: str) -> list[tuple[Public, Action]]:
    game, placed = new_game("quartier", 4), []

    def watch(state: State, action: Action, _: object) -> None:
        if action.startswith("zipline"):
            placed.append((state.view().public, action))

    for number in range(races):
        play_game(game, dict.fromkeys(game.seats, level), f"{seed} {number}", watch=watch)
    return placed


def presses_for(public: Public, action: Action) -> int:
    position: dict[str, Any] = {
        name: getattr(public, name) for name in ("turn", "pawns", "blocks", "ziplines")
    }
    bench = _CountingBench("hall", game_from_position({**position, "zipline_held": [public.turn]}))
    Player(bench).choose(*next(offer.path for offer in bench.table.scene().offers if offer.action == action))
    assert bench.match.actions() == [action]
    return bench.presses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=60, help="for each level of bot")
    parser.add_argument("--seed", default="ziplines")
    arguments = parser.parse_args()
    for level in "greedy", "expert":
        counts = [presses_for(*each) for each in ziplines_placed(level, arguments.races, arguments.seed)]
        print(
            f"{level}: {len(counts)} ziplines take {mean(counts):.1f} presses on average",
            f"({min(counts)} to {max(counts)}); {mean(count <= 6 for count in counts):.0%} take 6 at most",
        )


if __name__ == "__main__":
    main()
