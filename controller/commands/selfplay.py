"""`lumiboard selfplay`: games between bots, with no board."""

import json
import secrets
import sys
import time
from collections.abc import Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Annotated, Any, NamedTuple

import typer

from controller.commands import flags
from controller.commands.batches import MAX_GAMES, MAX_JOBS, play_batches
from engine import game_type, new_game, plugins
from engine.bots import parse_level
from engine.catalogue import player_counts
from engine.defaults import DEFAULT_GAME
from engine.errors import LumiboardError
from engine.protocol import BOT_LEVELS, Seat
from engine.selfplay import play_game


class _Outcome(NamedTuple):
    """What a worker process sends back of one game."""

    winners: tuple[Seat, ...] | None
    rounds: int
    decisions: int
    scores: tuple[int, ...]


def command(
    game: Annotated[str, typer.Option(metavar="NAME", help="One of `lumiboard games`.")] = DEFAULT_GAME,
    players: Annotated[int | None, typer.Option(help="Default: the most that the game takes.")] = None,
    games: Annotated[int, typer.Option(min=1, max=MAX_GAMES, help="How many to play.")] = 100,
    bots: Annotated[
        str,
        typer.Option(
            metavar="NAME,…", help=f"{', '.join(BOT_LEVELS)} or module:Name: one for all, or one each."
        ),
    ] = "greedy",
    option: flags.GameOptions = None,
    file: flags.GameFiles = None,
    rules: flags.RulesOption = None,
    library: flags.LibraryOption = None,
    city: flags.MapFile = None,
    missions: flags.MissionsFile = None,
    deck: flags.DeckFile = None,
    box: flags.BoxFile = None,
    cards: flags.CardsFile = None,
    seed: Annotated[int | None, typer.Option(help="The same seed plays the same games.")] = None,
    jobs: Annotated[int, typer.Option(min=1, max=MAX_JOBS, help="How many processes play.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print the totals as JSON.")] = False,
) -> None:
    """Play games between bots, with no board, and print the totals."""
    options = flags.given_options(option, rules=rules, library=library)
    files = flags.given(file, map=city, missions=missions, deck=deck, box=box, cards=cards)
    with plugins.named_if_failing(game):
        made = new_game(game, player_counts(game)[-1] if players is None else players, options, files)
    levels = _levels(bots, made.seats)
    seed = secrets.randbelow(10**9) if seed is None else seed

    started = time.perf_counter()
    play = partial(_play, game, made.setup(), levels)
    batches = play_batches(play, games, seed, jobs, quiet=not sys.stderr.isatty())
    outcomes = [outcome for batch in batches for outcome in batch]
    totals = {
        **_totals(outcomes, made.seats),
        "seconds": round(time.perf_counter() - started, 6),
        "seed": seed,
    }
    print(json.dumps(totals) if as_json else _in_words(totals, levels))


def _levels(bots: str, seats: Sequence[Seat]) -> dict[Seat, str]:
    names = [parse_level(name) for name in bots.split(",")]
    if len(names) not in (1, len(seats)):
        raise LumiboardError(
            f"--bots names {len(names)} bots for {len(seats)} players: "
            f"give one name for all, or one each for {', '.join(seats)}."
        )
    return dict(zip(seats, names * len(seats), strict=False))


def _play(name: str, setup: dict[str, Any], levels: dict[Seat, str], seeds: Sequence[str]) -> list[_Outcome]:
    with plugins.named_if_failing(name):
        game = game_type(name).restore(setup)
        results = (play_game(game, levels, seed) for seed in seeds)
        return [
            _Outcome(each.winners, each.rounds, each.decisions, tuple((each.state.scores() or {}).values()))
            for each in results
        ]


def _totals(outcomes: Sequence[_Outcome], seats: Sequence[Seat]) -> dict[str, Any]:
    rounds = [outcome.rounds for outcome in outcomes]
    scores = [score for outcome in outcomes for score in outcome.scores]
    return {
        "games": len(outcomes),
        "finished": sum(outcome.winners is not None for outcome in outcomes),
        "wins": {seat: sum(seat in (outcome.winners or ()) for outcome in outcomes) for seat in seats},
        "rounds": {"mean": round(fmean(rounds), 3), "min": min(rounds), "max": max(rounds)},
        "decisions": sum(outcome.decisions for outcome in outcomes),
        **({"scores": {"mean": round(fmean(scores), 3)}} if scores else {}),
    }


def _in_words(totals: Mapping[str, Any], levels: Mapping[Seat, str]) -> str:
    games, rounds, decisions = totals["games"], totals["rounds"], totals["decisions"]
    lines = [f"Finished {totals['finished']:,} of {games:,} (seed {totals['seed']})."]
    width = max(7, *map(len, levels.values()))
    lines += [
        f"  {seat:<7} {levels[seat]:<{width}} won {wins:>{len(f'{games:,}')},}  {wins / games:6.1%}"
        for seat, wins in totals["wins"].items()
    ]
    lines.append(f"Rounds: {rounds['mean']:,.1f} on average, from {rounds['min']:,} to {rounds['max']:,}.")
    if "scores" in totals:
        lines.append(f"Score: {totals['scores']['mean']:.1f} on average. Tied players all win.")
    rate = decisions / totals["seconds"]
    lines.append(f"Decisions: {decisions:,} in {totals['seconds']:.2f} s, or {rate:,.0f} a second.")
    return "\n".join(lines)
