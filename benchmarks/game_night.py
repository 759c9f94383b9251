"""How long people wait in a race, and what they carry: python -m benchmarks.game_night [--races N]

They take 2 s to roll, 4 s to move a pawn and 6 s to put a block down, and never wait for the voice. On top
of that come half a second for each press that answers the board, and a look at each secret. They choose as
the greedy bot would from their own view. Times run from the press that starts the match.
"""

import argparse
import sys
from collections.abc import Iterator
from random import Random
from statistics import mean

from controller.config import Config
from controller.config.table import GameSettings
from controller.inputs import Button, ButtonName, SensorKind
from controller.payloads import Fix
from controller.requests import BotPieces
from controller.simulator.bench import PRESS_MS, Bench
from controller.simulator.players import LostError, Player
from hw_sim import Piece

_ROLL_MS, _MOVE_MS, _BLOCK_MS = 2000, 4000, 6000
_IN_THE_AIR_MS, _PRESS_MS, _GLANCE_MS, _PATIENCE_MS = 600, 500, 1000, 4000


class Evening:
    """One race, from the lobby, with a clock on it."""

    def __init__(self, kind: SensorKind, people: int, seed: int, bot_pieces: BotPieces = "light") -> None:
        settings = GameSettings(bots=4 - people, bot_pieces=bot_pieces)
        self.bench = Bench(kind, config=Config(game=settings), seed=seed)
        self.carried_for_bots = 0
        self._rng, self._began = Random(seed), 0

    def start(self, word: str) -> None:
        Player(self.bench).choose(word)
        self._began = self.bench.now

    def seconds_to_first_roll(self) -> float:
        """Plays until a person has rolled, after any bots that come first."""
        while not (
            rolls := [t.ms for t in self.bench.actions if t.action == "roll" and self._is_person(t.seat)]
        ):
            self.step()
        return (rolls[0] - self._began) / 1000

    def share_of_bots_turns(self) -> float:
        """Plays to the end. A turn runs from the record of the action before it to that of its own last."""
        while self.bench.match.state.actor:
            self.step()
        actions = self.bench.actions
        first = next(place for place, timed in enumerate(actions) if timed.action == "roll")
        spans = [
            (now.seat, now.ms - last.ms)
            for last, now in zip(actions[first:], actions[first + 1 :], strict=False)
        ]
        return sum(ms for seat, ms in spans if not self._is_person(seat)) / sum(ms for _, ms in spans)

    def _is_person(self, seat: str | None) -> bool:
        seats = self.bench.table.record.seats
        return seat in seats and seats[seat].holder != "bot"

    def step(self) -> None:
        bench, prompt = self.bench, self.bench.table.prompt
        if prompt.fixes:
            self._carry(prompt.fixes[0])
        elif bench.table.scene().look:
            self._look()
        elif prompt.code == "look":
            self._press("ok", _ROLL_MS)
        elif prompt.code == "decide" and prompt.seat:
            state = bench.match.state
            self._make(bench.match.game.bot("greedy", self._rng).choose(state.view(prompt.seat)))
        elif not bench.wait(60_000, lambda: bench.table.prompt != prompt):
            raise LostError(f"The board stays at {prompt}.")

    def _look(self) -> None:
        bench = self.bench
        bench.post(Button("next", True))
        bench.wait(10_000, lambda: bench.table.scene().peek)
        bench.wait(_GLANCE_MS)
        bench.post(Button("next", False))

    def _carry(self, fix: Fix) -> None:
        bench, last = self.bench, self.bench.actions[-1:]
        owner = fix.label if fix.kind == "pawn" else last[0].seat if last else None
        self.carried_for_bots += not self._is_person(owner)
        self._put(fix.source, fix.target, Piece(fix.kind or "pawn", fix.label or ""))
        length = bench.match.length
        bench.wait(_PRESS_MS, lambda: not bench.table.prompt.fixes)
        if bench.table.prompt.default == "done" and bench.match.length == length:
            bench.press("ok")

    def _put(self, source: tuple[str, ...], target: tuple[str, ...], piece: Piece) -> None:
        bench = self.bench
        bench.wait((_BLOCK_MS if piece.kind == "block" else _MOVE_MS) - _IN_THE_AIR_MS)
        for square in source:
            bench.world.lift(square)
        bench.wait(_IN_THE_AIR_MS)
        bench.world.drop(target[0], piece)

    def _make(self, action: str) -> None:
        bench, before = self.bench, self.bench.match.actions()
        offer = next(offer for offer in bench.table.scene().offers if offer.action == action)
        if offer.drop:
            source = (offer.lift.spot,) if offer.lift else ()
            self._put(source, (offer.drop.spot,), Piece(offer.drop.kind, offer.drop.label))
            bench.wait(
                _PATIENCE_MS,
                lambda: bench.match.length > len(before) or bench.table.prompt.code == "question",
            )
        else:
            bench.wait((_ROLL_MS if offer.default else _MOVE_MS) - _PRESS_MS)
        if bench.match.length == len(before):
            self._choose((action,) if offer.drop else offer.path)
            bench.wait(_PATIENCE_MS, lambda: bench.match.length > len(before))
        if bench.match.actions()[: len(before) + 1] != [*before, action]:
            raise LostError(f"`{action}` was recorded as {bench.match.actions()[len(before) :]}.")

    def _choose(self, path: tuple[str, ...]) -> None:
        for word in path:
            for _ in range(100):
                prompt, menu = self.bench.table.prompt, self.bench.table.prompt.menu
                if word == (
                    prompt.default if menu is None or menu.cursor is None else menu.options[menu.cursor]
                ):
                    break
                self._press("next", _PRESS_MS)
            self._press("ok", _PRESS_MS)

    def _press(self, name: ButtonName, ms: int) -> None:
        self.bench.wait(ms - PRESS_MS)
        self.bench.press(name)


def _evenings(kind: SensorKind, people: int, word: str, seeds: range) -> Iterator[Evening]:
    for seed in seeds:
        evening = Evening(kind, people, seed)
        evening.start(word)
        yield evening


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=20, help="for each sensor and each figure")
    parser.add_argument("--seed", type=int, default=0, help="of the first race")
    given = parser.parse_args()
    seeds, is_met = range(given.seed, given.seed + given.races), True
    kinds: tuple[SensorKind, ...] = ("hall", "reed")
    for kind in kinds:
        for people, word, target in (1, "start", 60), (1, "quick", 20), (4, "quick", 45), (4, "start", None):
            times = [each.seconds_to_first_roll() for each in _evenings(kind, people, word, seeds)]
            print(
                f"{kind}, {people} of 4 are people, {word}: a person's first roll after {mean(times):.1f} s",
                f"(at most {max(times):.1f}; target {target})",
                flush=True,
            )
            is_met &= target is None or mean(times) <= target
        races = list(_evenings(kind, 1, "start", seeds))
        shares = [race.share_of_bots_turns() for race in races]
        carried = mean(race.carried_for_bots for race in races)
        print(
            f"{kind}, three bots: {mean(shares):.1%} of the time (at most {max(shares):.1%}; target 55%),",
            f"{carried:.0f} pieces carried for them (target 0)",
        )
        is_met &= mean(shares) <= 0.55 and not carried
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
