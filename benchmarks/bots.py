"""Two-player duels between bots: `python -m benchmarks.bots --game quartier`."""

import json
from collections.abc import Sequence
from time import process_time
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from controller.commands import flags
from controller.games.quartier.report.figures import wilson
from engine import LumiboardError, new_game
from engine.protocol import Action, Event, Game, Seat, State
from engine.selfplay import play_game

DEFAULT_GAMES = {"quartier": 2000, "caylus": 400}
DEFAULT_RIVALS = {"quartier": ("greedy",), "caylus": ("greedy", "random")}
OTHER_GAMES, OTHER_RIVALS = 100, ("random",)


class _Stopwatch:
    """Times one seat's decisions, each with the building of its view and the playing of its action."""

    def __init__(self, seat: Seat, times: list[float]) -> None:
        self._seat = seat
        self._times = times
        self._last = process_time()

    def __call__(self, state: State, action: Action, events: Sequence[Event]) -> None:
        if state.actor == self._seat:
            self._times.append(process_time() - self._last)
        self._last = process_time()


def duel(game: Game, bot: str, rival: str, games: int, seed: str, progress: bool = False) -> dict[str, Any]:
    """The bots change seats after each game. Every game has its own seed, and a shared win counts half."""
    wins = dict.fromkeys(game.seats, 0.0)
    times: list[float] = []
    for number in track(
        range(games), f"{bot} against {rival}", console=Console(stderr=True), disable=not progress
    ):
        seat = game.seats[number % 2]
        levels = dict.fromkeys(game.seats, rival) | {seat: bot}
        winners = play_game(game, levels, f"{seed} {number}", watch=_Stopwatch(seat, times)).winners
        if winners and seat in winners:
            wins[seat] += 1 / len(winners)
    won = sum(wins.values())
    return {
        "bot": bot,
        "against": rival,
        "games": games,
        "wins_by_seat": wins,
        "win_rate": won / games,
        "interval": wilson(won, games),
        "mean_decision_ms": 1000 * sum(times) / len(times),
        "slowest_decision_ms": 1000 * max(times),
    }


def _sentence(result: dict[str, Any]) -> str:
    low, high = result["interval"]
    seats = ", ".join(f"{wins:g} as {seat}" for seat, wins in result["wins_by_seat"].items())
    return (
        f"{result['bot']} against {result['against']}: {result['win_rate']:.1%} of {result['games']} games "
        f"(95% interval {low:.1%} to {high:.1%}; {seats}). CPU time of a decision: "
        f"mean {result['mean_decision_ms']:.1f} ms, slowest {result['slowest_decision_ms']:.0f} ms."
    )


def main(
    game: Annotated[str, typer.Option(help="Any installed game for two.")] = "quartier",
    games: Annotated[int | None, typer.Option(min=1, help="2,000 races, 400 card games, or 100.")] = None,
    bot: Annotated[str, typer.Option(help="The level that is measured.")] = "expert",
    against: Annotated[list[str] | None, typer.Option(help="Its rival. May be repeated.")] = None,
    rules: Annotated[str | None, typer.Option(help="beginner or advanced, for caylus.")] = None,
    option: flags.GameOptions = None,
    seed: Annotated[str, typer.Option(help="Tune on other seeds than this default.")] = "published",
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line for each rival.")] = False,
) -> None:
    """Plays two-player games between bots from both seats, and prints win rates and thinking times."""
    try:
        played = new_game(game, 2, flags.given_options(option, rules=rules))
        games = games or DEFAULT_GAMES.get(game, OTHER_GAMES)
        for rival in against or DEFAULT_RIVALS.get(game, OTHER_RIVALS):
            result = duel(played, bot, rival, games, seed, Console().is_terminal)
            print(json.dumps(result) if as_json else _sentence(result), flush=True)
    except LumiboardError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    typer.run(main)
