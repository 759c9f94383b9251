"""Counts what happens in many races between bots."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from engine.protocol import Action, Event, Seat, State
from engine.quartier.game import restore
from engine.selfplay import play_game
from engine.squares import Square

Mission = tuple[Seat, Square]


@dataclass
class Survey:
    """A game that is cut short counts in `cut_short` and nowhere else."""

    wins: Counter[Seat] = field(default_factory=Counter)
    wins_by_order: Counter[int] = field(default_factory=Counter)
    """By place in the turn order: the first player is 0."""
    missions_dealt: Counter[Mission] = field(default_factory=Counter)
    missions_won: Counter[Mission] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    """Games by their number of rounds."""
    landings: Counter[Square] = field(default_factory=Counter)
    blocks: Counter[Square] = field(default_factory=Counter)
    cut_short: int = 0

    @property
    def finished(self) -> int:
        return self.lengths.total()

    def add(self, other: "Survey") -> None:
        for name in (each.name for each in fields(self)):
            setattr(self, name, getattr(self, name) + getattr(other, name))

    def rounds_within(self, share: float) -> int:
        """The fewest rounds by which that share of the games had ended."""
        lengths = sorted(self.lengths.elements())
        return next(rounds for ended, rounds in enumerate(lengths, 1) if ended >= share * len(lengths))


def survey(setup: Mapping[str, Any], level: str, seeds: Iterable[str]) -> Survey:
    """One game a seed. It takes the game's `setup()`, which can be sent to another process."""
    game = restore(setup)
    total = Survey()
    log: list[Event] = []

    def watch(state: State, action: Action, events: Sequence[Event]) -> None:
        log.extend(event for event in events if event.code in ("moved", "block_placed"))

    for seed in seeds:
        log.clear()
        result = play_game(game, dict.fromkeys(game.seats, level), seed, watch=watch)
        if not result.winners:
            total.cut_short += 1
            continue
        winner, views = result.winners[0], {seat: result.state.view(seat) for seat in game.seats}
        keys = {seat: view.private.key for seat, view in views.items() if view.private}
        first = game.seats.index(views[winner].public.first)
        total.wins[winner] += 1
        total.wins_by_order[(game.seats.index(winner) - first) % len(game.seats)] += 1
        total.missions_dealt.update(keys.items())
        total.missions_won[winner, keys[winner]] += 1
        total.lengths[result.rounds] += 1
        total.landings.update(event.args["to"] for event in log if event.code == "moved")
        total.blocks.update(event.args["square"] for event in log if event.code == "block_placed")
    return total
