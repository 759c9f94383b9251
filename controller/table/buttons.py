"""The three buttons. OK says yes, Next shows the next choice, Back cancels; each also has a long press."""

from typing import NamedTuple

from controller.inputs import Button, ButtonName
from controller.recognition import State
from controller.recognition.layout import LONG_AGO
from controller.settings.table import TimingSettings
from controller.table import updates
from controller.table.claims import Claims
from controller.table.effects import RefusalError
from controller.table.menu import Entry
from controller.table.position import Position
from controller.table.prompts import Menus
from controller.table.situation import Situation
from controller.table.updates import Remark, Step

_SCOREBOARD_MS = 6000
_MENU_IDLE_MS = 30_000


class Press(NamedTuple):
    """A whole press: a short one once it is let go, a long one once it has lasted long enough."""

    name: ButtonName
    began: int
    is_long: bool


class Buttons:
    """Turns edges into presses, and a press into the step that it asks for."""

    def __init__(self, menus: Menus, claims: Claims, timing: TimingSettings) -> None:
        self._menus = menus
        self._claims = claims
        self._timing = timing
        self._down: dict[ButtonName, int] = {}
        """The buttons that are down, since when, until their press has been used."""
        self._peeked: Position | None = None
        self._scoreboard_from: int | None = None
        self._touched_at = self._chose_at = LONG_AGO

    @property
    def is_back_down(self) -> bool:
        return "back" in self._down

    def is_peeking(self, situation: Situation) -> bool:
        """It ends with the button, or as soon as the turn or the seat changes."""
        return self._peeked is not None and self._peeked is situation.position and _may_peek(situation)

    def shows_scoreboard(self, situation: Situation) -> bool:
        since = self._scoreboard_from
        return since is not None and situation.verdict.touched_at <= since > situation.now - _SCOREBOARD_MS

    def deadlines(self) -> list[int | None]:
        idle = self._touched_at + _MENU_IDLE_MS if self._menus.is_table_menu_open else None
        scoreboard = None if self._scoreboard_from is None else self._scoreboard_from + _SCOREBOARD_MS
        return [scoreboard, idle, *(at + self._timing.hold_ms for at in self._down.values())]

    def feed(self, button: Button, now: int) -> Press | None:
        self._touched_at = now
        if button.down:
            self._down.setdefault(button.name, now)
            return None
        if button.name == "next":
            self._peeked = None
        return Press(button.name, self._down.pop(button.name), False) if button.name in self._down else None

    def tick(self, now: int) -> list[Press]:
        if self._menus.is_table_menu_open and now >= self._touched_at + _MENU_IDLE_MS:
            self._menus.close()
        held = [name for name, since in self._down.items() if now >= since + self._timing.hold_ms]
        return [Press(name, self._down.pop(name), True) for name in held]

    def step_for(self, press: Press, situation: Situation) -> Step | None:
        """None if the press is obeyed without changing the table. Raises `RefusalError` if it is not."""
        if press.name == "back" and not press.is_long:
            return self._back(situation)
        self._scoreboard_from = None
        if press.is_long:
            return {"ok": self._hold_ok, "next": self._hold_next, "back": self._hold_back}[press.name](
                situation, press.began
            )
        if press.name == "ok":
            return self._ok(situation, press.began)
        if not self._menus.cursor(situation).next():
            raise _nothing_to_choose()
        return None

    def _ok(self, situation: Situation, pressed_at: int) -> Step | None:
        verdict, cursor = situation.verdict, self._menus.cursor(situation)
        if cursor.is_at_rest and not self._menus.is_table_menu_open:
            if verdict.countdown:
                return Remark.CONFIRM
            # A second press, or one meant for a countdown just ended, must not act for the next player.
            if pressed_at < max(situation.acted_at, self._chose_at) + self._timing.ok_guard_ms:
                return None
            if verdict.takes_ok:
                self._chose_at = situation.now
                return Remark.VOUCH
            if verdict.likely and verdict.state is State.HOLDING:
                return Remark.CONFIRM
            if verdict.likely and (verdict.state is not State.ASKING or pressed_at < verdict.answerable_from):
                return None
        chosen = cursor.enter()
        if isinstance(chosen, Entry):
            self._menus.close()
            step = chosen.do(situation)
            self._chose_at = situation.now
            return step
        if not chosen:
            raise _nothing_to_choose()
        return None

    def _back(self, situation: Situation) -> Step | None:
        menus, verdict = self._menus, situation.verdict
        cursor = menus.cursor(situation)
        if self.shows_scoreboard(situation):
            self._scoreboard_from = None
        elif menus.is_table_menu_open and cursor.is_at_top:
            menus.close()
        elif verdict.state in (State.ASKING, State.HESITATING) and cursor.is_at_top:
            return Remark.DENY
        elif cursor.back() or self._claims.turn_down(situation):
            pass
        elif verdict.countdown:
            return Remark.DENY
        elif situation.playing:
            self._scoreboard_from = situation.now
        elif situation.position:
            return updates.open_lobby(situation)
        else:
            raise _nothing_to_choose()
        return None

    def _hold_ok(self, situation: Situation, pressed_at: int) -> Step | None:
        granted = self._claims.grant(situation, pressed_at)
        if granted is None:
            self._menus.open_table_menu(situation)
        return granted

    def _hold_next(self, situation: Situation, _pressed_at: int) -> Step | None:
        if not _may_peek(situation):
            raise RefusalError("not_your_turn", "Only a seat that plays with the buttons can peek.")
        self._peeked = situation.position
        return updates.close_seat(situation)

    def _hold_back(self, situation: Situation, _pressed_at: int) -> Step | None:
        self._menus.close()
        return updates.undo(situation)


def _may_peek(situation: Situation) -> bool:
    seat = situation.playing.seat if situation.playing else None
    return seat is not None and situation.board_may_decide and situation.record.seats[seat].holder != "phone"


def _nothing_to_choose() -> RefusalError:
    return RefusalError("not_ready", "That button has nothing to do now.")
