"""The three buttons. OK says yes, Next shows the next choice, Back cancels; each also has a long press."""

from typing import NamedTuple

from controller.config.table import TimingSettings
from controller.inputs import Button, ButtonName
from controller.present.scene import CELEBRATION_MS
from controller.recognition import LONG_AGO, HandState
from controller.table import updates
from controller.table.claims import Claims
from controller.table.effects import RefusalError
from controller.table.menu import Cursor, Entry
from controller.table.peeks import Peeks
from controller.table.printed_cards import SecretCursor
from controller.table.prompts import Menus, awaits_phones
from controller.table.situation import Situation
from controller.table.typed_rolls import TypedRolls
from controller.table.updates import Remark, Start, Step, Update

_SCOREBOARD_MS = 6000
_MENU_IDLE_MS = 30_000
_STILL_PRESSING_MS = 1500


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
        self._peeks, self._typed_rolls = Peeks(timing.hold_ms), TypedRolls()
        self._rematch_from: int | None = None
        """When OK may start a rematch, once a match is over."""
        self._scoreboard_from: int | None = None
        self._touched_at = self._chose_at = LONG_AGO

    @property
    def is_back_down(self) -> bool:
        return "back" in self._down

    @property
    def touched_at(self) -> int:
        return self._touched_at

    @property
    def peeks(self) -> Peeks:
        return self._peeks

    def peeker(self, situation: Situation) -> str | None:
        return self._peeks.named(situation, self._down.get("next"))

    def follow(self, situation: Situation) -> Update | None:
        """Keeps up with the match. A peek that opens now closes its seat to phones."""
        self._typed_rolls.follow(situation)
        self._peeks.follow(situation)
        if situation.position is None or situation.playing:
            self._rematch_from = None
        elif self._rematch_from is None:
            self._rematch_from = situation.now + CELEBRATION_MS
        has_opened = self._peeks.open_if_due(situation)
        is_its_turn = situation.playing is not None and situation.playing.seat == self._peeks.owner
        return updates.close_seat(situation) if has_opened and is_its_turn else None

    def shows_scoreboard(self, situation: Situation) -> bool:
        since = self._scoreboard_from
        return since is not None and situation.verdict.touched_at <= since > situation.now - _SCOREBOARD_MS

    def deadlines(self) -> list[int | None]:
        idle = self._touched_at + _MENU_IDLE_MS if self._menus.closes_when_idle else None
        scoreboard = None if self._scoreboard_from is None else self._scoreboard_from + _SCOREBOARD_MS
        held = (at + self._timing.hold_ms for at in self._down.values())
        return [scoreboard, idle, *held, *self._peeks.deadlines(self._down.get("next"))]

    def feed(self, button: Button, now: int) -> Press | None:
        self._touched_at = now
        if button.down:
            self._down.setdefault(button.name, now)
            return None
        if button.name == "next":
            self._peeks.end()
        return Press(button.name, self._down.pop(button.name), False) if button.name in self._down else None

    def tick(self, now: int) -> list[Press]:
        if self._menus.closes_when_idle and now >= self._touched_at + _MENU_IDLE_MS:
            self._menus.close()
        held = [name for name, since in self._down.items() if now >= since + self._timing.hold_ms]
        return [Press(name, self._down.pop(name), True) for name in held]

    def step_for(self, press: Press, situation: Situation) -> Step | None:
        """None if the press is obeyed without changing the table. Raises `RefusalError` if it is not."""
        if self._peeks.owner:
            return None
        if press.name == "back" and not press.is_long:
            return self._back(situation)
        was_hidden, self._scoreboard_from = self.shows_scoreboard(situation), None
        if press.is_long:
            return {"ok": self._hold_ok, "next": self._hold_next, "back": self._hold_back}[press.name](
                situation, press.began
            )
        if press.name == "ok":
            # The scoreboard hides which answer OK would give, so OK only puts it away.
            return None if was_hidden and situation.verdict.answers else self._ok(situation, press.began)
        if not self._menus.cursor(situation).next():
            raise _nothing_to_choose()
        return None

    def _ok(self, situation: Situation, pressed_at: int) -> Step | None:
        verdict, cursor = situation.verdict, self._menus.cursor(situation)
        if cursor.is_at_rest and not self._menus.is_table_menu_open:
            if self._rematch_from is not None and pressed_at < self._rematch_from:
                self._rematch_from = max(self._rematch_from, situation.now + _STILL_PRESSING_MS)
                return None
            if verdict.countdown:
                return Remark.CONFIRM
            # A second press, or one meant for a countdown just ended, must not act for the next player.
            if pressed_at < max(situation.acted_at, self._chose_at) + self._timing.ok_guard_ms:
                return None
            if verdict.takes_ok:
                self._chose_at = situation.now
                return Remark.VOUCH
            if verdict.likely and verdict.state is HandState.HOLDING:
                return Remark.CONFIRM
            if verdict.likely and (
                verdict.state is not HandState.ASKING or pressed_at < verdict.answerable_from
            ):
                return None
        chosen = cursor.enter()
        if isinstance(chosen, Entry):
            self._menus.close()
            step = chosen.do(situation)
            if isinstance(step, Start) and awaits_phones(step.record):
                raise RefusalError("needs_phones", "Each person must join with a phone before this game.")
            self._chose_at = situation.now
            return step
        if not chosen:
            raise _nothing_to_choose(_instead_of_ok(situation, cursor))
        return None

    def _back(self, situation: Situation) -> Step | None:
        menus, verdict = self._menus, situation.verdict
        cursor = menus.cursor(situation)
        if self.shows_scoreboard(situation):
            self._scoreboard_from = None
        elif menus.is_table_menu_open and cursor.is_at_top:
            menus.close()
        elif verdict.state in (HandState.ASKING, HandState.HESITATING) and cursor.is_at_top:
            return Remark.DENY
        elif _awaits_die(situation) and cursor.shown and not menus.is_table_menu_open:
            cursor.previous()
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

    def _hold_next(self, situation: Situation, pressed_at: int) -> Step | None:
        self._peeks.begin(situation, pressed_at)
        return None

    def _hold_back(self, situation: Situation, _pressed_at: int) -> Step | None:
        self._menus.close()
        return self._typed_rolls.taking_back(situation) or updates.undo(situation)


def _awaits_die(situation: Situation) -> bool:
    position = situation.playing
    return bool(position and position.is_chance and position.offers)


def _instead_of_ok(situation: Situation, cursor: Cursor) -> str:
    """What the player should do, as the reason for refusing OK."""
    if isinstance(cursor, SecretCursor):
        return "choose_first"
    if situation.playing is None or cursor.shown is None:
        return "nothing_to_choose"
    by_hand = [offer for offer in situation.playing.offers if offer.drop]
    if situation.verdict.answers or not by_hand:
        return "choose_first"
    return "move_first" if by_hand[0].lift else "place_first"


def _nothing_to_choose(reason: str = "nothing_to_choose") -> RefusalError:
    return RefusalError("not_ready", "That button has nothing to do now.", reason)
