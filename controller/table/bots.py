"""When a bot plays: after it has thought, after its pace, and never while a person may be amending."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from controller.settings.table import TimingSettings
from controller.table.effects import Job, RefusalError
from controller.table.ledger import Ledger
from controller.table.moment import Moment
from controller.table.referee import Referee

_PATIENCE_MS = 6000
"""How long a bot waits for a piece that is in the air, or for an answer about the last move."""


@dataclass(frozen=True)
class Thought:
    """A bot's choice on its way back to the table, open to view so that it can be recorded and replayed."""

    step: int
    action: str
    deliver: Callable[[str], None]

    def __call__(self) -> None:
        self.deliver(self.action)


class Bots:
    def __init__(self, ledger: Ledger, referee: Referee, timing: TimingSettings, seed: int | None) -> None:
        self._ledger = ledger
        self._referee = referee
        self._timing = timing
        self._seed = seed
        self._turn: tuple[Moment, str] | None = None
        self._choice: str | None = None
        self._free_since: int | None = None

    @property
    def due(self) -> int | None:
        watch, timing = self._ledger.watch, self._timing
        if self._choice is None or self._free_since is None:
            return None
        due = max(self._free_since + timing.pace_ms, self._referee.moved_at + timing.amend_ms)
        return max(due, watch.changed_at + _PATIENCE_MS) if watch.difference else due

    def update(self, *, paused: bool) -> None:
        ledger = self._ledger
        moment = ledger.playing
        level = ledger.record.seats[moment.seat].level if moment and moment.seat else None
        turn = (moment, level) if moment and level else None
        if turn != self._turn:
            self._turn, self._choice, self._free_since = turn, None, None
            if turn:
                ledger.publisher.outbox.append(Job("bots", self._thinking(turn)))
        verdict = ledger.watch.verdict
        if paused or ledger.failure or not ledger.is_ready or verdict.blocked or verdict.move:
            self._free_since = None
        elif self._free_since is None:
            self._free_since = ledger.now

    def play_if_due(self) -> bool:
        due = self.due
        if due is None or self._ledger.now < due or self._choice is None:
            return False
        with suppress(RefusalError):
            self._referee.play(self._choice)
        return True

    def _thinking(self, turn: tuple[Moment, str]) -> Callable[[], Thought]:
        moment, level = turn
        match = moment.match
        place = f"bot/{self._seed}/{self._ledger.record.match}/{match.length}"
        rng = Random() if self._seed is None else Random(place)

        def deliver(choice: str) -> None:
            if self._turn == turn:
                self._choice = choice

        def think() -> Thought:
            choice = match.game.bot(level, rng).choose(match.state.view(moment.seat))
            return Thought(match.length, choice, deliver)

        return think
