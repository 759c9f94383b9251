"""How well the board reads simulated hands: python benchmarks/accuracy.py [--moves N]

Whole races are played on the bench. Each action is chosen first, then made by hand, and what the record
holds just before the next one is compared with that choice.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from random import Random
from statistics import quantiles

from controller.inputs import SensorKind
from controller.simulator.bench import Bench
from controller.simulator.players import LostError, Player
from engine import CHANCE, Match, new_game
from hw_sim import HABITS, Piece

KINDS: tuple[SensorKind, ...] = ("hall", "reed")
FAULTS = {"hall": ("noise on", "drift on"), "reed": ("noise on", "chatter on")}
"""Every other game is played with these."""
WHIMS = 0.2
"""The share of choices made at random, so that short moves and odd places occur."""
TARGET_UNASKED = 0.99


@dataclass
class Tally:
    moves: int = 0
    placements: int = 0
    wrong: list[str] = field(default_factory=list)
    """Of all actions, those recorded otherwise than meant, or that the board would not take."""
    amended: int = 0
    """Moves first taken on a square where the hand had only paused, then mended by its going on."""
    visible: int = 0
    """Moves that the sensors can see whole: on reeds, those with no block at either end."""
    visible_unasked: int = 0
    unasked: int = 0
    delays: list[int] = field(default_factory=list)

    @property
    def meets_targets(self) -> bool:
        return not self.wrong and self.visible_unasked >= TARGET_UNASKED * self.visible


def measure(kind: SensorKind, habit: str, moves: int, seed: int = 0) -> Tally:
    tally, number = Tally(), 0
    while tally.moves < moves and len(tally.wrong) < moves:
        play_game(kind, habit, Random(f"{seed}/{kind}/{habit}/{number}").getrandbits(32), number, tally)
        number += 1
    return tally


def play_game(kind: SensorKind, habit: str, seed: int, number: int, tally: Tally) -> None:
    game, rng = new_game("quartier", 2 + number % 3), Random(seed)
    bench = Bench(kind, game, seed=seed, faults=FAULTS[kind] if number % 2 else ())
    player, bot = Player(bench, habit, seed), game.bot("greedy", rng)
    while (before := bench.match).state.actor is not None:
        view = before.state.view(before.state.actor)
        action = bot.choose(view)
        if rng.random() < WHIMS and before.play(action).state.actor is not None:
            action = rng.choice(view.actions)
        presses = player.presses
        bench.messages.clear()
        try:
            player.play(action)
            delay = bench.now - player.put_down_at
            if not action.startswith("roll"):
                bench.wait(rng.randint(100, 1000))
            player.follow_lights()
            fault = mismatch(bench, before, action)
        except LostError as error:
            fault = str(error)
        if fault:
            tally.wrong.append(f"{kind}, {habit}, game {number}, step {before.length + 1}: {fault}")
            return
        tally.placements += action.startswith("block")
        if action.startswith("move"):
            ends = {view.public.pawns[view.seat], action.split()[1]}
            is_visible, is_unasked = (
                kind == "hall" or ends.isdisjoint(view.public.blocks),
                presses == player.presses,
            )
            tally.moves += 1
            tally.amended += any(b'"undone"' in message.payload for message in bench.messages)
            tally.visible += is_visible
            tally.visible_unasked += is_visible and is_unasked
            tally.unasked += is_unasked
            tally.delays += [delay] * is_unasked


def mismatch(bench: Bench, before: Match, action: str) -> str | None:
    """The record must have gained just that action, and agree with where each piece really stands."""
    tabletop, steps = before.game.tabletop, bench.match.since(before)
    chosen = [
        step.action
        for step in steps
        if step.before
        and step.last_actor != CHANCE
        and (step is steps[0] or tabletop.forced(step.before.state.view().public) != step.action)
    ]
    if chosen != [action] or steps[0].before is not before:
        return f"meant `{action}`, recorded {chosen}"
    recorded = {(piece.spot, Piece(piece.kind, piece.label)) for piece in tabletop.pieces(bench.public)}
    real = {(square, piece) for square, pile in bench.world.pieces().items() for piece in pile}
    if recorded != real and bench.match.state.actor is not None:
        return f"after `{action}` the board and the record differ: {sorted(recorded ^ real)}"
    return None


def row(kind: str, habit: str, tally: Tally) -> str:
    cuts = quantiles(tally.delays, n=100, method="inclusive")
    cells = (
        *(kind, habit, f"{tally.moves:,}", len(tally.wrong), f"{tally.amended / tally.moves:.1%}"),
        *(f"{tally.visible_unasked / tally.visible:.2%}", f"{tally.unasked / tally.moves:.1%}"),
        *(f"{cuts[percent - 1]:,.0f}" for percent in (10, 50, 99)),
    )
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--moves", type=int, default=100_000, help="in all (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, help="processes (default: one a core)")
    options = parser.parse_args()
    cases = [(kind, habit) for kind in KINDS for habit in HABITS]
    each = max(1, -(-options.moves // len(cases)))

    print(
        "| Sensors | Habit | Moves | Wrong | Amended | No question, visible | No question, all "
        f"| p10 ms | Median ms | p99 ms |\n{'|---' * 10}|"
    )
    tallies = []
    with ProcessPoolExecutor(options.jobs) as pool:
        runs = [pool.submit(measure, kind, habit, each, options.seed) for kind, habit in cases]
        for (kind, habit), run in zip(cases, runs, strict=True):
            tallies.append(run.result())
            print(row(kind, habit, tallies[-1]), flush=True)
    wrong = [fault for tally in tallies for fault in tally.wrong]
    moves, placements = sum(t.moves for t in tallies), sum(t.placements for t in tallies)
    print(
        f"\nSimulated: {moves:,} moves and {placements:,} blocks placed, {len(wrong)} wrong.",
        *wrong[:20],
        sep="\n",
    )
    if not all(tally.meets_targets for tally in tallies):
        sys.exit("A target is missed: no wrong move, and 99% of visible moves with no question.")


if __name__ == "__main__":
    main()
