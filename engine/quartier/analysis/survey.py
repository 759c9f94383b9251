"""Counts what happens in many races between bots."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import cast

from engine import protocol
from engine.protocol import Action, Game, Seat
from engine.quartier.analysis.missions import Mission
from engine.quartier.rules.position import Position
from engine.quartier.rules.state import State
from engine.selfplay import play_game
from engine.squares import NAMES, Square

Log = list[tuple[Seat | None, Action]]
"""Each action, with the seat that it concerned."""


@dataclass
class Survey:
    """The counts from many races. One that is cut short counts only in `cut_short`."""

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
            elif verb in ("block", "spread"):
                self.blocks.update(words[1:])
            elif verb == "draw":
                self.cards_drawn[words[0]] += 1
                self.cards_won[words[0]] += seat == winner
            elif verb == "play":
                self.cards_played[words[0]] += 1

    def add(self, other: "Survey") -> None:
        for name in (each.name for each in fields(self)):
            setattr(self, name, getattr(self, name) + getattr(other, name))


def survey(game: Game, level: str, seeds: Iterable[str]) -> Survey:
    """Plays one race for each seed, with bots of one level, and returns the counts."""
    total, levels = Survey(), dict.fromkeys(game.seats, level)
    log: Log = []

    def note(state: protocol.State, action: Action, _: object) -> None:
        log.append((cast(State, state).turn, action))

    for seed in seeds:
        log.clear()
        result = play_game(game, levels, seed, watch=note)
        if result.winners:
            total.count(cast(State, result.state).position, log)
        else:
            total.cut_short += 1
    return total
