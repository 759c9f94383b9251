"""Plays both games on both sensors in every style, and compares each recorded action with the one meant."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import reduce
from itertools import product
from statistics import median

from benchmarks.accuracy.games import CARRIERS, QUICK_MS, STYLES, WORKER_MISHAPS, Case, Tally, measure
from hw_sim import HABITS

GAMES = ("quartier", "caylus")
KINDS = ("hall", "reed")
TARGET_UNASKED = 0.99
TARGET_QUICK = 0.75
TARGET_STANDING = 0.01


def missed_targets(tallies: dict[Case, Tally]) -> list[str]:
    missed = [fault for tally in tallies.values() for fault in tally.wrong + tally.jams]
    for case, tally in tallies.items():
        if case.style in HABITS and tally.visible_unasked < TARGET_UNASKED * tally.visible:
            missed.append(f"{', '.join(case)}: under {TARGET_UNASKED:.0%} of visible moves met no question")
        if case.game == "quartier" and case.style in CARRIERS and tally.quick_share < TARGET_QUICK:
            missed.append(f"{', '.join(case)}: under {TARGET_QUICK:.0%} of moves counted in {QUICK_MS} ms")
    total = reduce(Tally.add, tallies.values(), Tally())
    if total.worker_accidents and total.worker_accidents_standing >= TARGET_STANDING * total.worker_accidents:
        missed.append(f"{TARGET_STANDING:.0%} of accidents or more were left standing as Caylus workers")
    if total.worker_delays and median(total.worker_delays) > QUICK_MS:
        missed.append(f"the median worker took over {QUICK_MS} ms to count")
    return missed


def row(case: Case, tally: Tally) -> str:
    is_polite = case.style in HABITS
    cells = (
        *case,
        *(f"{tally.actions:,}", f"{tally.by_piece:,}", len(tally.wrong), len(tally.jams)),
        f"{tally.lookalikes_standing} of {tally.lookalikes}",
        f"{tally.visible_unasked / tally.visible:.2%}" if tally.visible else "",
        *(
            (f"{tally.quick_share:.1%}", f"{median(tally.delays):,.0f}")
            if is_polite and tally.delays
            else ("", "")
        ),
    )
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("--actions", type=int, default=200_000, help="in all (default: %(default)s)")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=GAMES)
    parser.add_argument("--sensors", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=STYLES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, help="processes (default: one a core)")
    options = parser.parse_args()
    cases = [Case(*case) for case in product(options.games, options.sensors, options.styles)]
    cases = [case for case in cases if case.game == "caylus" or case.style not in WORKER_MISHAPS]
    if not cases:
        parser.error("those styles need the game caylus")
    each = -(-options.actions // len(cases))

    print(
        "| Game | Sensors | Hands | Actions | By piece | Wrong | Jams | Lookalikes standing "
        f"| Visible, no question | In {QUICK_MS} ms | Median ms |\n{'|---' * 11}|"
    )
    tallies, total = {}, Tally()
    with ProcessPoolExecutor(options.jobs) as pool:
        runs = [pool.submit(measure, case, each, options.seed) for case in cases]
        for case, run in zip(cases, runs, strict=True):
            tallies[case] = run.result()
            total.add(tallies[case])
            print(row(case, tallies[case]), flush=True)
    print(
        f"\nSimulated: {total.actions:,} actions in {total.games:,} games, {total.by_piece:,} of them "
        f"made with a piece. {len(total.wrong)} wrong, {len(total.jams)} jams. "
        f"Of {total.lookalikes:,} accidents that looked "
        f"just like a move, {total.lookalikes_standing:,} left a wrong action standing."
    )
    if total.worker_delays:
        print(
            f"Accidents left standing as Caylus workers: {total.worker_accidents_standing:,} "
            f"of {total.worker_accidents:,}. From a worker being down to the record, "
            f"the median of {len(total.worker_delays):,} is {median(total.worker_delays):,.0f} ms."
        )
    if missed := missed_targets(tallies):
        sys.exit("\n".join(["A target is missed.", *missed[:60]]))


if __name__ == "__main__":
    main()
