"""When a bot plays: after it has thought, after its pace, and once a slip can have been taken back."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from controller.config.table import TimingSettings
from controller.inputs import Done
from controller.model.position import PastAction, Position
from controller.recognition import LONG_AGO
from controller.table import changes
from controller.table.commands import Command, Job
from controller.table.situation import Situation
from engine import CHANCE, LumiboardError, plugins
from engine.bots import ask, make_bot
from engine.match import as_listed
from engine.protocol import Event

_PATIENCE_MS = 6000
"""How long a bot waits after a piece was put where it does not belong."""
_QUICKER_IN_SET_UP = 4
"""Before the first round there are many pieces to place, and no turn to follow."""


@dataclass(frozen=True)
class BotChoice:
    """A bot's choice on its way back to the table, open to view so that it can be recorded and replayed."""

    step: int
    action: str
    deliver: Callable[[str], None]

    def __call__(self) -> None:
        self.deliver(self.action)


class _Turn(NamedTuple):
    """A decision that a bot of this level has to make."""

    position: Position
    level: str


class Bots:
    """Has the bot to play think on another thread, and says when its action is due."""

    def __init__(self, timing: TimingSettings, seed: int | None) -> None:
        self.failure = ""
        """What the last bot that failed did wrong, for the board's owner."""
        self._timing = timing
        self._seed = seed
        self._turn: _Turn | None = None
        self._choice: str | None = None
        self._has_failed = self._is_final = False
        self._free_since: int | None = None

    def advance(self, situation: Situation, *, is_paused: bool) -> list[Command]:
        """Returns the thinking to be done when a bot's turn comes, and its action when that is due."""
        position, verdict = situation.playing, situation.verdict
        level = situation.record.seats[position.seat].level if position and position.seat else None
        turn = _Turn(position, level) if position and level else None
        is_new = turn != self._turn
        if is_new:
            self._turn, self._choice, self._free_since = turn, None, None
        is_unsettled = verdict.is_disordered or verdict.countdown or verdict.answers
        if is_paused or is_unsettled or situation.is_back_down or situation.failure or not situation.is_ready:
            self._free_since = None
        elif self._free_since is None:
            self._free_since = situation.now
        if turn and is_new and turn.position.is_chance:
            self._choice, self._is_final = CHANCE, True
        elif turn and is_new:
            return [Job("bots", self._thinking(turn, situation.record.match))]
        due = self.deadline(situation)
        if turn is None or self._choice is None or due is None or situation.now < due:
            return []
        if turn.position.is_chance:
            return [changes.change(situation)._replace(by="bot")]  # The journal rolls or draws for it.
        failed = [Event("bot_failed", {"seat": turn.position.seat, "level": turn.level})] * self._has_failed
        return [changes.play(situation, self._choice, "bot")._replace(events=failed)]

    def deadline(self, situation: Situation) -> int | None:
        """Returns when the bot may play its choice, or None while it thinks or must wait."""
        if self._choice is None or self._free_since is None:
            return None
        verdict, timing = situation.verdict, self._timing
        # Any reply would be in the way of a hand that comes back to its piece.
        must_wait = isinstance(situation.last_decision, PastAction) and (
            self._is_final or situation.hand_move
        )
        is_set_up = situation.playing is not None and situation.playing.public.round == 0
        return max(
            self._free_since + timing.pace_ms // (_QUICKER_IN_SET_UP if is_set_up else 1),
            situation.decided_at + timing.amend_ms if must_wait else LONG_AGO,
            verdict.hands_busy_until,
            verdict.touched_at + _PATIENCE_MS if verdict.has_mistakes else LONG_AGO,
        )

    def _thinking(self, turn: _Turn, match_number: int | None) -> Callable[[], Done]:
        match, seat = turn.position.match, turn.position.seat
        rng = Random() if self._seed is None else Random(f"bot/{self._seed}/{match_number}/{match.length}")

        # Made here, where the table survives a game that raises or leaves a player with nothing to do.
        view = match.state.view(seat)
        if not view.actions:
            raise RuntimeError(f"The {seat} seat is to decide, and has no action.")

        game, part = match.game, f"{turn.level} bot"
        errors: list[BaseException] = []

        def fail(error: BaseException) -> None:
            errors.append(error)
            # One that raises is asked again next time, but one that hangs would hold up every turn.
            if plugins.is_hang(error):
                plugins.set_aside(game.name, part, error)

        def think() -> Done:
            if plugins.has_hung(game.name, part):
                action = rng.choice(view.actions)
            else:
                with plugins.catching(fail):
                    chosen = game.parse(ask(make_bot(game, turn.level, rng), game, match.state))
                    if not (action := as_listed(chosen, view.actions) or ""):
                        raise LumiboardError("It chose an action that is not legal.")
            failure = ""
            if errors:
                cause = plugins.describe(errors[0]).rstrip(".")
                failure = f"The {seat} bot plays at random this time. {cause[:1].upper()}{cause[1:]}."
                action = rng.choice(view.actions)

            def deliver(choice: str) -> None:
                if self._turn == turn:
                    self._choice, self._has_failed = choice, bool(failure)
                    self._is_final = not (choice in view.actions and turn.position.after_reversible(choice))
                    self.failure = failure or self.failure

            return Done(BotChoice(match.length, action, deliver))

        return think
