"""Two people play whole games by hand in each style, and every recorded action is compared with theirs.

A failure is printed with the options that play just that game again, and with a script. There, `-e2` is a
lift, `+e4` is a piece put down, `+e4.3` is on another square of that cell, and a number is milliseconds.
Brackets hold what the board recorded or asked for. An answer with `*` would amend the last move.
"""

import argparse
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks.quick_hands.games import GAMES, available, game_of
from benchmarks.quick_hands.hands import STYLES
from benchmarks.quick_hands.lines import is_chess, pgn_lines
from benchmarks.quick_hands.tally import Case, Tally, measure, play_game

KINDS = ("hall", "reed")
TARGET_ASKED = 0.02
TARGET_MEDIAN_MS = 400


def missed_targets(tallies: dict[Case, Tally]) -> list[str]:
    missed = []
    for case, tally in tallies.items():
        name = ", ".join(case)
        if tally.wrong or tally.jams:
            missed.append(f"{name}: {len(tally.wrong)} wrong, {len(tally.jams)} jams")
        if case.style == "blitz" and tally.asked_share >= TARGET_ASKED:
            missed.append(f"{name}: {tally.asked_share:.1%} of moves met a question")
        is_timed = case.style == "blitz" and tally.delays and is_chess(game_of(case.game))
        if is_timed and median(tally.delays) > TARGET_MEDIAN_MS:
            missed.append(f"{name}: the median is over {TARGET_MEDIAN_MS} ms")
    return missed


def row(case: Case, tally: Tally) -> str:
    delays = sorted(tally.delays)
    times = (f"{median(delays):,.0f}", f"{delays[len(delays) * 95 // 100]:,}") if delays else ("", "")
    counts = len(tally.wrong), tally.standing, len(tally.jams), len(tally.put_back)
    cells = (*case, f"{tally.moves:,}", *counts, f"{tally.asked_share:.2%}", *times)
    return f"| {' | '.join(map(str, cells))} |"


def _run(case: Case, moves: int, options: argparse.Namespace) -> Tally:
    lines = dict(enumerate(pgn_lines(game_of(case.game), options.pgn))) if options.pgn else {}
    if options.only is None and not options.pgn:
        return measure(case, moves, options.seed)
    tally = Tally()
    for number in lines if options.only is None else [options.only]:
        tally.add(play_game(case, options.seed, number, lines[number] if options.pgn else None))
    return tally


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quick_hands", description=__doc__)
    parser.add_argument("--moves", type=int, default=20_000, help="in all (default: %(default)s)")
    parser.add_argument(
        "--games",
        nargs="+",
        metavar="GAME",
        help=f"among {', '.join(GAMES)}, or a plug-in on the path as module:GAME_TYPE[,option=value]",
    )
    parser.add_argument("--sensors", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=STYLES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pgn", type=Path, help="play each game of this file once, in place of seeded ones")
    parser.add_argument("--only", type=int, metavar="NUMBER", help="play just this game, and print all of it")
    parser.add_argument("--show", type=int, default=20, metavar="COUNT", help="the most failures of a kind")
    parser.add_argument("--questions", action="store_true", help="also print questions, and moves put back")
    parser.add_argument("--jobs", type=int, help="processes (default: one a core)")
    options = parser.parse_args()
    options.games = options.games or (["chess"] if options.pgn else GAMES)
    return options


def _print_accounts(total: Tally, options: argparse.Namespace) -> None:
    kinds = {"WRONG": total.wrong, "JAM": total.jams}
    if options.questions:
        kinds |= {"PUT BACK": total.put_back, "QUESTION": total.asked}
    for kind, accounts in kinds.items():
        # They are taken from all over the list, so that the first row does not crowd out the others.
        count = min(options.show, len(accounts))
        for account in (accounts[len(accounts) * n // count] for n in range(count)):
            print(f"\n{kind} {f'--pgn {options.pgn} ' if options.pgn else ''}{account}")
    if options.only is not None:
        print(f"\nThe whole game: {total.script}")


def main() -> None:
    options = _options()
    cases = [Case(*case) for case in product(options.games, options.sensors, options.styles)]
    print(
        "| Game | Sensors | Hands | Moves | Wrong, ever | Left standing | Jams | Told to put back "
        f"| Met a question | Median ms | p95 ms |\n{'|---' * 11}|",
        flush=True,
    )
    tallies, total = {}, Tally()
    # Forked processes inherit the games' entry points.
    with (
        available(options.games),
        ProcessPoolExecutor(options.jobs, multiprocessing.get_context("fork")) as pool,
    ):
        runs = [pool.submit(_run, case, -(-options.moves // len(cases)), options) for case in cases]
        for case, run in zip(cases, runs, strict=True):
            tallies[case] = run.result()
            total.add(tallies[case])
            print(row(case, tallies[case]), flush=True)
        missed = missed_targets(tallies)
    _print_accounts(total, options)
    print(
        f"\nSimulated: {total.moves:,} moves in {total.games:,} games. {len(total.wrong)} wrong, of which "
        f"{total.standing} were left standing, and {len(total.jams)} jams.",
        flush=True,
    )
    if missed:
        sys.exit("\n".join(["A target is missed.", *missed]))


if __name__ == "__main__":
    main()
