"""How much of the board lies under signs: python -m benchmarks.signs [--races N] [--seed N] [--word quick]

One of the people of `brisk_players.py` plays three bots. The lights are sampled five times a second.
"""

import argparse
import sys
from collections.abc import Callable, Iterable
from statistics import mean
from typing import Any, NamedTuple
from unittest import mock

from benchmarks.brisk_players import BriskPlayers
from controller.inputs import SensorKind
from controller.present.lighting import paint, signs
from controller.present.lighting.canvas import Canvas
from controller.present.lighting.palette import Colour
from controller.present.scene import Scene
from controller.simulator.bench import Bench
from engine.squares import INDEX


class Sample(NamedTuple):
    """The lights at one instant."""

    scene: Scene
    now: int
    frame: bytes
    under_signs: frozenset[int]
    """The squares that signs have painted, margins included."""

    @property
    def choices(self) -> frozenset[int]:
        """The squares on which a person is to put a piece down."""
        spots, is_deciding = self.scene.game.tabletop.spots, self.scene.prompt.code == "decide"
        drops = (offer.drop for offer in self.scene.offers if offer.drop and is_deciding)
        return frozenset(INDEX[square] for drop in drops for square in spots[drop.spot])


def sample(scene: Scene, now: int) -> Sample:
    """Paints a frame, and notes each square that is filled by the module `signs` or by a stamp of its."""
    under_signs: set[int] = set()
    fill = Canvas.fill

    def noting_fill(canvas: Canvas, squares: Iterable[int], colour: Colour) -> None:
        squares = tuple(squares)
        if any(sys._getframe(depth).f_globals is vars(signs) for depth in (1, 2)):
            under_signs.update(squares)
        fill(canvas, squares, colour)

    with mock.patch.object(Canvas, "fill", noting_fill):
        frame = paint(scene, now)
    return Sample(scene, now, frame, frozenset(under_signs))


class WatchedBench(Bench):
    """A bench that samples its lights at a steady rate, while a match is being played."""

    def __init__(self, *args: Any, every_ms: int = 200, **options: Any) -> None:
        self.samples: list[Sample] = []
        self._every_ms = every_ms
        super().__init__(*args, **options)

    def wait(self, ms: int, until: Callable[[], object] | None = None) -> bool:
        end = self.now + ms
        while (tick := (self.now // self._every_ms + 1) * self._every_ms) <= end:
            if super().wait(tick - self.now, until):
                return True
            if self.table.prompt.code not in ("lobby", "over", "peek") and not self.table.scene().peeker:
                self.samples.append(sample(self.table.scene(), self.now))
        return super().wait(end - self.now, until)


def samples_of_race(kind: SensorKind, word: str, seed: int, every_ms: int = 200) -> list[Sample]:
    bench = WatchedBench(kind, seed=seed, every_ms=every_ms)
    players = BriskPlayers(bench, seed)
    players.start(word)
    players.play()
    return bench.samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=10, help="on hall and reed sensors by turns")
    parser.add_argument("--seed", type=int, default=0, help="of the first race")
    parser.add_argument("--word", default="start", help="the lobby's word that starts each race")
    given = parser.parse_args()
    hidden, while_moving, hides_choice = [], [], []
    for seed in range(given.seed, given.seed + given.races):
        for each in samples_of_race("reed" if seed % 2 else "hall", given.word, seed):
            hidden.append(len(each.under_signs))
            if choices := each.choices:
                hides_choice.append(bool(each.under_signs & choices))
                while_moving += [len(each.under_signs)] if each.scene.public.phase == "move" else []
    print(f"{given.races} races, {len(hidden):,} frames")
    print(f"time with any sign: {mean(map(bool, hidden)):.1%}")
    print(f"time with more than 16 squares under signs: {mean(count > 16 for count in hidden):.1%}")
    print(f"squares under signs, on average: {mean(hidden):.1f}, or {mean(hidden) / len(INDEX):.1%}")
    print(f"the same while a person chooses a move: {mean(while_moving):.1f}")
    print(f"time choosing a square with one of them under a sign: {mean(hides_choice):.1%}")


if __name__ == "__main__":
    main()
