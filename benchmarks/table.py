"""The table in this process, with its record on disk: the time to a frame, and memory over many matches."""

import gc
import sys
from contextlib import closing
from pathlib import Path
from random import Random
from time import perf_counter

import psutil
from msgspec.structs import replace

from benchmarks.quick_hands.games import available
from controller.config import Config
from controller.config.table import GameSettings, TimingSettings
from controller.inputs import Input, Scan
from controller.present.lighting import Output, paint
from controller.present.scene import CELEBRATION_MS
from controller.simulator.bench import Bench
from controller.simulator.players import PATIENCE_MS, Player
from controller.storage import Store
from engine import new_game

_NO_WAITING = Config(timing=TimingSettings(quick_ms=0, countdown_ms=0, pace_ms=0, ok_guard_ms=0))
_CHESS_MOVES = 80
_REACH_MS = 300


class _TimedBench(Bench):
    """Times each scan that makes the table record a move, up to the finished frame."""

    times: list[float]

    def post(self, given: Input | None) -> None:
        before, started = self.table.match, perf_counter()
        super().post(given)
        if isinstance(given, Scan) and self.table.match is not before:
            scene = self.table.scene()
            Output(self.config.lights).finish(paint(scene, self.now), scene.brightness)
            self.times.append(1000 * (perf_counter() - started))


def reading_to_frame_ms(folder: Path, moves: int = 2000) -> dict[str, list[float]]:
    """Returns the times for the race and for chess, whose games alternate so as to meet the same noise."""
    games = {"quartier": (4, _play_race), "chess": (2, _play_chess)}
    times: dict[str, list[float]] = {name: [] for name in games}
    with available():
        while min(map(len, times.values())) < moves:
            name = min(times, key=lambda each: len(times[each]))
            (players, play), seed = games[name], len(times[name])
            with closing(Store.open(folder / name)) as store:
                bench = _TimedBench(
                    "hall", new_game(name, players), config=_NO_WAITING, store=store, seed=seed
                )
                bench.times = times[name]
                play(bench, Random(seed))
    return times


def _play_race(bench: Bench, rng: Random) -> None:
    player, bot = Player(bench), bench.match.game.bot("greedy", rng)
    while (state := bench.match.state).actor:
        player.play(bot.choose(state.view(state.actor)))


def _play_chess(bench: Bench, rng: Random) -> None:
    """Chooses each move only when it is due, since looking ahead would fill the game's caches."""
    while (before := bench.match).length < _CHESS_MOVES and (offers := bench.table.scene().hand_offers):
        offer = rng.choice(offers)
        for victim in (change.lift for change in offer.also if not change.drop):
            bench.world.lift(victim.spot)
            bench.world.put_away()
            bench.wait(_REACH_MS)
        for lift, drop in ((offer.lift, offer.drop), *(change for change in offer.also if change.drop)):
            bench.move(lift.spot, drop.spot)
        bench.wait(_REACH_MS)
        if not bench.wait(PATIENCE_MS, lambda: bench.match is not before):
            Player(bench).choose(offer.action)
        assert bench.match.actions()[before.length :] == [offer.action], bench.table.prompt


def memory(folder: Path, after: tuple[int, ...] = (100, 500, 1000, 2000)) -> dict[int, tuple[float, int]]:
    """Resident megabytes and Python's live blocks, after so many races between two bots."""
    found = {}
    with closing(Store.open(folder)) as store:
        config = replace(_NO_WAITING, game=GameSettings(players=2, bots=2))
        bench = Bench("reed", config=config, store=store, carries=True)
        for number in range(1, max(after) + 1):
            bench.press("ok")
            assert bench.wait(3_600_000, lambda: bench.table.prompt.code == "over")
            assert bench.table.record.match == number
            paint(bench.table.scene(), bench.now)
            bench.wait(CELEBRATION_MS)
            bench.messages.clear()
            if number in after:
                gc.collect()
                found[number] = psutil.Process().memory_info().rss / 1e6, sys.getallocatedblocks()
    return found
