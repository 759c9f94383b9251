"""How long people wait in a race, and what they carry: python -m benchmarks.game_night [--races N]

The people are those of `brisk_players.py`. Times run from the press that starts the match.
"""

import argparse
import sys
from itertools import pairwise
from statistics import mean

from benchmarks.brisk_players import BriskPlayers
from controller.config import Config
from controller.config.table import GameSettings
from controller.inputs import SensorKind
from controller.simulator.bench import Bench


def start_race(kind: SensorKind, people: int, word: str, seed: int) -> BriskPlayers:
    """Starts a race of four by that word of the lobby."""
    players = BriskPlayers(Bench(kind, config=Config(game=GameSettings(bots=4 - people)), seed=seed), seed)
    players.start(word)
    return players


def seconds_to_first_roll(players: BriskPlayers) -> float:
    """Plays until a person has rolled, after any bots that come first."""
    bench, is_person = players.bench, players.bench.table.scene().is_person
    while not (rolls := [ms for ms, seat, action in bench.actions if action == "roll" and is_person(seat)]):
        players.step()
    return (rolls[0] - players.began_at) / 1000


def share_of_bots_turns(players: BriskPlayers) -> float:
    """Plays to the end. A turn runs from the record of the action before it to that of its own last."""
    players.play()
    actions, is_bot = players.bench.actions, players.bench.table.scene().is_bot
    first = next(place for place, timed in enumerate(actions) if timed.action == "roll")
    spans = [(now.seat, now.ms - last.ms) for last, now in pairwise(actions[first:])]
    return sum(ms for seat, ms in spans if is_bot(seat)) / sum(ms for _, ms in spans)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=20, help="for each sensor and each figure")
    parser.add_argument("--seed", type=int, default=0, help="of the first race")
    given = parser.parse_args()
    seeds, is_met = range(given.seed, given.seed + given.races), True
    kinds: tuple[SensorKind, ...] = ("hall", "reed")
    for kind in kinds:
        for people, word, target in (1, "start", 60), (1, "quick", 20), (4, "quick", 45), (4, "start", None):
            times = [seconds_to_first_roll(start_race(kind, people, word, seed)) for seed in seeds]
            print(
                f"{kind}, {people} of 4 are people, {word}: a person's first roll after {mean(times):.1f} s",
                f"(at most {max(times):.1f}; target {target})",
                flush=True,
            )
            is_met &= target is None or mean(times) <= target
        races = [start_race(kind, 1, "start", seed) for seed in seeds]
        shares = [share_of_bots_turns(race) for race in races]
        carried = mean(race.carried_for_bots for race in races)
        print(
            f"{kind}, three bots: {mean(shares):.1%} of the time (at most {max(shares):.1%}; target 55%),",
            f"{carried:.0f} pieces carried for them (target 0)",
        )
        is_met &= mean(shares) <= 0.55 and not carried
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
