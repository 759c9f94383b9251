"""How often four people press a button in a race: python -m benchmarks.presses [--races N]

Each chooses as the greedy bot would from their own view, and then goes by the word or the cue on
show. Every press counts, from the lobby to the win, and every action is compared
with the record.
"""

import argparse
import sys
from collections import Counter
from random import Random
from statistics import mean

from controller.config import Config
from controller.config.table import GameSettings
from controller.inputs import Button, Input, SensorKind
from controller.present.scene import DIE_FIELDS
from controller.simulator.bench import Bench
from controller.simulator.players import LostError, Player
from engine.squares import CORNERS, Square
from hw_sim import Piece

TARGETS = {"board": 150, "real": 280}
_SPARE = Piece("block", "2")
_TAP_MS = 350
_LOOK_MS = 5000


class _CountingBench(Bench):
    """Counts each press under what it was for."""

    purpose = "lobby"
    presses: Counter[str]

    def post(self, given: Input | None) -> None:
        if isinstance(given, Button) and given.down:
            self.presses[self.purpose] += 1
        super().post(given)


class Family:
    """Four people at one board."""

    def __init__(self, kind: SensorKind, die: str, seed: int, *, shuffles_blocks: bool = False) -> None:
        """The bot takes its tallest block first, which is also the one that the lights suggest."""
        self._shuffles_blocks = shuffles_blocks
        self.bench = _CountingBench(kind, config=Config(game=GameSettings(real_die=die == "real")), seed=seed)
        self.presses = self.bench.presses = Counter[str]()
        self.taps = 0
        self._player, self._rng = Player(self.bench, seed=seed), Random(seed)

    def race(self) -> None:
        """Raises `LostError` if the board records anything but what was meant."""
        bench = self.bench
        for seat, corner in CORNERS.items():
            bench.world.drop(corner, Piece("pawn", seat))
            bench.wait(800)
        self._player.choose("start")
        bot = bench.match.game.bot("greedy", self._rng)
        while (state := bench.match.state).actor:
            bench.wait(800)
            self._look()
            self._player.follow_lights()
            self._look()
            is_die = bench.table.prompt.code == "die"
            action = f"die {self._rng.randint(1, 6)}" if is_die else bot.choose(state.view(state.actor))
            if self._shuffles_blocks and action.startswith("block"):
                site = action.split()[-1]
                action = self._rng.choice([each for each in state.actions() if each.split()[-1] == site])
            before = bench.match.actions()
            self._make(action)
            if bench.match.actions()[: len(before) + 1] != [*before, action]:
                raise LostError(f"`{action}` was recorded as {bench.match.actions()[len(before) - 1 :]}.")

    def _look(self) -> None:
        """Whenever the lights show the eye."""
        self.bench.purpose = "look"
        while self.bench.table.scene().look:
            self.bench.press("next", _LOOK_MS)

    def _make(self, action: str) -> None:
        bench = self.bench
        bench.purpose, *words = action.split()
        if bench.purpose == "die":
            self._tap(self._rng.choice([s for s in DIE_FIELDS[int(words[0]) - 1] if not bench.world.at(s)]))
            self._player.choose(words[0])
        elif bench.purpose == "zipline":
            self._place_zipline(words, action)
        else:
            self._player.play(action)

    def _place_zipline(self, ends: list[Square], action: str) -> None:
        """With a piece on one roof, the other is tapped inside the menu. With both taken, buttons do it."""
        bench = self.bench
        free = [end for end in ends if not bench.world.at(end)]
        if not (free and bench.table.scene().may_tap):
            return self._player.play(action)
        if len(free) == 1:
            self._player.choose("zipline")
        for end in free:
            self._tap(end)
        if not self._shows("-".join(ends)) and bench.table.prompt.menu:
            while bench.table.prompt.menu.path[1:] not in ((), (ends[0][0],)):
                bench.press("back")
            if len(bench.table.prompt.menu.path) == 1:
                self._player.choose(ends[0][0])
        return self._player.choose("-".join(ends))

    def _shows(self, word: str) -> bool:
        menu = self.bench.table.prompt.menu
        return menu is not None and menu.cursor is not None and menu.options[menu.cursor] == word

    def _tap(self, square: Square) -> None:
        self.taps += 1
        self.bench.world.drop(square, _SPARE)
        self.bench.wait(_TAP_MS)
        self.bench.world.lift(square)
        self.bench.wait(_TAP_MS)
        self.bench.world.put_away()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=20, help="for each sensor and each kind of die")
    parser.add_argument("--shuffle-blocks", action="store_true", help="choose each block's height at random")
    arguments = parser.parse_args()
    races, is_met = arguments.races, True
    kinds: tuple[SensorKind, ...] = ("hall", "reed")
    for kind, (die, target) in ((kind, each) for kind in kinds for each in TARGETS.items()):
        families = [
            Family(kind, die, seed, shuffles_blocks=arguments.shuffle_blocks) for seed in range(races)
        ]
        for family in families:
            family.race()
        totals = [family.presses.total() for family in families]
        purposes = sum((family.presses for family in families), Counter[str]()).most_common()
        print(
            f"{kind}, {die} die: {mean(totals):.0f} presses",
            f"({min(totals)} to {max(totals)}; target {target})",
            f"and {mean(family.taps for family in families):.0f} taps:",
            ", ".join(f"{purpose} {count / races:.0f}" for purpose, count in purposes),
            flush=True,
        )
        is_met &= mean(totals) <= target
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
