"""The three buttons. OK says yes, Next shows the next choice, Back cancels; each also has a long press."""

from collections.abc import Callable

from controller.inputs import Button, ButtonName
from controller.settings.table import TimingSettings
from controller.table.claims import Claims
from controller.table.dialogue import Dialogue
from controller.table.effects import RefusalError
from controller.table.ledger import Ledger
from controller.table.menu import Entry
from controller.table.moment import Moment
from controller.table.referee import Referee

_SCOREBOARD_MS = 6000
_MENU_IDLE_MS = 30_000


class Controls:
    def __init__(
        self, ledger: Ledger, referee: Referee, dialogue: Dialogue, claims: Claims, timing: TimingSettings
    ) -> None:
        self.refused_at: int | None = None
        self._ledger = ledger
        self._referee = referee
        self._dialogue = dialogue
        self._claims = claims
        self._timing = timing
        self._pressed: dict[ButtonName, int] = {}
        """The buttons that are down, since when, until their press has been used."""
        self._peeked: Moment | None = None
        self._scoreboard_until: int | None = None
        self._touched_at = 0

    @property
    def is_peeking(self) -> bool:
        """It ends with the button, or as soon as the turn or the seat changes."""
        return self._peeked is not None and self._peeked is self._ledger.moment and self._may_peek()

    @property
    def shows_scoreboard(self) -> bool:
        return self._scoreboard_until is not None and self._ledger.now < self._scoreboard_until

    def deadlines(self) -> list[int | None]:
        idle = self._touched_at + _MENU_IDLE_MS if self._dialogue.table_menu else None
        return [self._scoreboard_until, idle, *(at + self._timing.hold_ms for at in self._pressed.values())]

    def handle(self, button: Button) -> None:
        now = self._touched_at = self._ledger.now
        if button.down:
            self._pressed.setdefault(button.name, now)
            return
        if button.name == "next":
            self._peeked = None
        if button.name in self._pressed:
            presses = {"ok": self._ok, "next": self._next, "back": self._back}
            self._try(presses[button.name], self._pressed.pop(button.name))

    def tick(self) -> None:
        now = self._ledger.now
        for name, pressed_at in list(self._pressed.items()):
            if now >= pressed_at + self._timing.hold_ms:
                del self._pressed[name]
                holds = {"ok": self._hold_ok, "next": self._hold_next, "back": self._hold_back}
                self._try(holds[name], pressed_at)
        if self._dialogue.table_menu and now >= self._touched_at + _MENU_IDLE_MS:
            self._dialogue.rest()
        if self._ledger.watch.changed_at == now:
            self._scoreboard_until = None

    def _try(self, press: Callable[[int], bool], pressed_at: int) -> None:
        if press != self._back:
            self._scoreboard_until = None
        try:
            obeyed = press(pressed_at)
        except RefusalError:
            obeyed = False
        if not obeyed:
            self.refused_at = self._ledger.now

    def _ok(self, pressed_at: int) -> bool:
        ledger, referee, dialogue = self._ledger, self._referee, self._dialogue
        watch, cursor = ledger.watch, dialogue.cursor
        if not dialogue.table_menu and watch.verdict.move:
            referee.accept(watch.verdict.move)
            return True
        if cursor.is_at_rest and not dialogue.asked:
            # A second press, or one meant for a countdown just ended, must not act for the next player.
            if pressed_at < referee.acted_at + self._timing.ok_guard_ms:
                return True
            if watch.can_take_word:
                watch.take_word(ledger.now)
                referee.acted_at = ledger.now
                return True
        chosen = cursor.enter()
        if isinstance(chosen, Entry):
            dialogue.rest()
            referee.acted_at = ledger.now
            chosen.do()
        elif not chosen:
            watch.complain(ledger.now)
        return bool(chosen)

    def _next(self, _pressed_at: int) -> bool:
        return self._dialogue.cursor.next()

    def _back(self, _pressed_at: int) -> bool:
        ledger, dialogue = self._ledger, self._dialogue
        if self.shows_scoreboard:
            self._scoreboard_until = None
        elif dialogue.table_menu and dialogue.table_menu.is_at_top:
            dialogue.rest()
        elif dialogue.asked and not dialogue.table_menu:
            dialogue.dismiss_question()
        elif dialogue.cursor.back() or self._claims.turn_down():
            pass
        elif ledger.watch.verdict.move:
            ledger.watch.doubt_move(ledger.now)
        elif ledger.playing:
            self._scoreboard_until = ledger.now + _SCOREBOARD_MS
        elif ledger.moment:
            self._referee.open_lobby()
        else:
            return False
        return True

    def _hold_ok(self, pressed_at: int) -> bool:
        if not self._claims.grant(pressed_at):
            self._dialogue.open_table_menu()
        return True

    def _hold_next(self, _pressed_at: int) -> bool:
        if not self._may_peek():
            return False
        self._referee.close_seat()
        self._peeked = self._ledger.moment
        return True

    def _hold_back(self, _pressed_at: int) -> bool:
        self._dialogue.rest()
        self._scoreboard_until = None
        self._referee.undo()
        return True

    def _may_peek(self) -> bool:
        ledger = self._ledger
        seat = ledger.playing.seat if ledger.playing else None
        return seat is not None and ledger.board_may_decide and ledger.record.seats[seat].holder != "phone"
