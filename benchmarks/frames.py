"""The processor time that painting a frame takes, in each game: `python -m benchmarks.frames`.

Red plays by hand against a bot of light. The examples must be installed.
"""

import argparse
from random import Random
from statistics import fmean, quantiles
from time import thread_time_ns

from controller.api.testing import offers, play_by_hand
from controller.present.lighting import paint
from controller.present.scene import Scene
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game

_FRAME_MS, _THINKING_MS = 40, 2000


class _Painting(Bench):
    """Paints as the lights' thread does: each new scene at once, and else a frame every so often."""

    def __init__(self, game: str, seed: int) -> None:
        self.first_us: list[float] = []
        self.later_us: list[float] = []
        self._painted: tuple[Scene | None, int] = None, 0
        super().__init__("reed", new_game(game, 2), bots={"blue": "random"}, bot_pieces="light", seed=seed)

    def _follow_up(self) -> None:
        super()._follow_up()
        scene, (last, at) = self.table.scene(), self._painted
        if scene is not last or self.now - at >= _FRAME_MS:
            start = thread_time_ns()
            paint(scene, self.now)
            (self.later_us if scene is last else self.first_us).append((thread_time_ns() - start) / 1000)
            self._painted = scene, self.now


def _play(game: str, seed: int, moves: int) -> _Painting:
    bench, rng = _Painting(game, seed), Random(seed)
    for _ in range(moves):
        bench.wait(60_000, lambda: bench.table.prompt.code != "bot")
        bench.wait(_THINKING_MS)
        Player(bench).follow_lights()
        if bench.table.prompt.code == "decide":
            usual = [offer for offer in offers(bench) if offer.drop or offer.default]
            play_by_hand(bench, rng.choice(usual or offers(bench)).action)
    return bench


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["quartier", "chess", "draughts"])
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    for game in given.games:
        benches = [_play(game, seed, 40) for seed in range(given.seed, given.seed + 5)]
        first = [us for bench in benches for us in bench.first_us]
        every = first + [us for bench in benches for us in bench.later_us]
        for name, times in ("every frame", every), ("a scene's first", first):
            p99 = quantiles(times, n=100)[-1]
            print(f"{game}, {name}: mean {fmean(times):.0f} µs, p99 {p99:.0f} µs, of {len(times):,}")


if __name__ == "__main__":
    main()
