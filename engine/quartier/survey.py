"""Counts what happens in many races between bots."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from engine.protocol import Seat
from engine.quartier.game import restore
from engine.quartier.playout import Log, play_out
from engine.quartier.position import Position
from engine.quartier.trials import Mission
from engine.squares import NAMES, Square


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
    cards_drawn: Counter[str] = field(default_factory=Counter)
    cards_won: Counter[str] = field(default_factory=Counter)
    """The draws of each card by the seat that went on to win."""
    cards_played: Counter[str] = field(default_factory=Counter)
    cut_short: int = 0

    @property
    def finished(self) -> int:
        return self.lengths.total()

    def count(self, end: Position, log: Log) -> None:
        """Adds a finished game."""
        seats = end.rules.seats
        winner = seats[end.mover]
        keys = {seat: NAMES[player.key or 0] for seat, player in zip(seats, end.players, strict=True)}
        self.wins[winner] += 1
        self.wins_by_order[(end.mover - end.first) % len(seats)] += 1
        self.missions_dealt.update(keys.items())
        self.missions_won[winner, keys[winner]] += 1
        self.lengths[end.round] += 1
        for seat, action in log:
            verb, *words = action.split()
            if verb == "move":
                self.landings[words[0]] += 1
            elif verb == "block":
                self.blocks[words[1]] += 1
            elif verb == "draw":
                self.cards_drawn[words[0]] += 1
                self.cards_won[words[0]] += seat == winner
            elif verb == "play":
                self.cards_played[words[0]] += 1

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
    for seed in seeds:
        end, log = play_out(game.start(), partial(game.bot, level), seed)
        if end.phase == "over":
            total.count(end, log)
        else:
            total.cut_short += 1
    return total
