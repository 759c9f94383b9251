"""Decides what a press or a touch at the board means.

OK says yes, Next shows the next choice, and Back cancels. Held down, they open the table's menu, show a
player's secrets, and take a move back.
"""

import secrets
from functools import partial

from controller.config import Config
from controller.inputs import Button, ButtonName, Pick
from controller.model import seating
from controller.model.refusal import RefusalError
from controller.payloads import Prompt
from controller.present.scene import CELEBRATION_MS
from controller.recognition import LONG_AGO, HandState
from controller.recognition.sensing import Reading
from controller.table import changes
from controller.table.board.cursor import Cursor, Entry, SecretCursor
from controller.table.board.idle import IdleTimer
from controller.table.board.menus import table_entries
from controller.table.board.peeks import Peeks
from controller.table.board.prompts import Menus, peeking_seat
from controller.table.board.taps import Corners, Taps
from controller.table.commands import Attempt, Command, Confirm, Handler, Remark, Resume, Start
from controller.table.phones import claims
from controller.table.situation import SeatClaim, Situation

_SCOREBOARD_MS = 6000
_MENU_IDLE_MS = 30_000
_STILL_PRESSING_MS = 1500
_STUCK_MS = 20_000
"""A button that has been down for this long is faulty, and counts as let go. So no peek lasts longer."""
_READING_MS = 2000
"""A hold of OK grants only a claim that had been on show for this long when it began."""
_NOTICE_MS = {"address": 60_000, "password": 120_000, "off": 60_000, "still_on": 6000}
_RESET_CODE_DIGITS = 6
_ADDRESS_REFRESH_MS = 5000
"""The Wi-Fi or the hotspot may come up while the lobby shows the address."""


class Controls:
    """Holds all that only the board itself knows: its buttons, its menu, and what it shows for a while."""

    def __init__(self, config: Config) -> None:
        self.menus, self.peeks, self.idle = Menus(), Peeks(), IdleTimer(config.lights)
        self.touched_at = LONG_AGO
        """When a button last went down or came up."""
        self.refused_at: int | None = None
        self.refusal = ""
        self._taps, self._corners = Taps(), Corners()
        self._is_waking_pawn_up = False
        self._timing = config.timing
        self._down: dict[ButtonName, int] = {}
        """The buttons that are down, since when, until their press has been used."""
        self._held: dict[ButtonName, int] = {}
        """The same, until they come up."""
        self._claim: SeatClaim | None = None
        self.claim_shown_at: int | None = None
        """Since when the lights have shown the open claim."""
        self._chose_at = self._scoreboard_from = LONG_AGO
        self._rematch_from: int | None = None
        """When OK may start a rematch, once a match is over."""
        self._notice: Prompt | None = None
        self._notice_ends = LONG_AGO
        self._reset_code = ""

    # Handlers

    def button(self, edge: Button, situation: Situation) -> list[Command]:
        """Decides a short press, once it is let go. `advance` decides a long one."""
        now = situation.now
        if edge.down:
            self._held.setdefault(edge.name, now)
        else:
            self._held.pop(edge.name, None)
        if self.idle.consumes_wake_press(edge, now):
            return self._light_up(situation)
        self.touched_at, self._is_waking_pawn_up = now, False
        if edge.down:
            self._down.setdefault(edge.name, now)
            if edge.name == "next":
                self.peeks.press(self._may_peek(situation), now)
            return []
        if edge.name == "next":
            self.peeks.end()
        return self._press(edge.name, situation, is_long=False) if edge.name in self._down else []

    def pick(self, pick: Pick, situation: Situation) -> list[Command]:
        """Does what Next and OK would do on their way to an entry of a menu, if it is there now."""
        self.idle.wake(situation.now)
        self._notice_ends = LONG_AGO
        self.menus.close()
        self.menus.advance(situation)
        self.menus.cursor.go_to(pick.path)
        in_table_menu = (entry for entry in table_entries(situation) if entry.path == pick.path)
        may_choose = not (situation.is_loading or pick.only_points)
        entry = (self.menus.cursor.lit or next(in_table_menu, None)) if may_choose else None
        if entry:
            self.menus.close()
        return self._light_up(situation) + (_by_buttons(partial(self._choose, entry)) if entry else [])

    def touch(self, before: Reading | None, after: Reading | None, situation: Situation) -> list[Command]:
        """Decides what a piece does besides moving: wake the board, point at a choice or take a seat."""
        if before is None or after is None or before == after:
            return []
        has_landed = bool(after.pawns & ~before.pawns)
        if self.idle.wake(situation.now):
            self._is_waking_pawn_up = bool(before.pawns & ~after.pawns)
            return [Remark.WOKEN, *self._light_up(situation)]
        if self._is_waking_pawn_up and has_landed:
            self._is_waking_pawn_up = False
            return []
        if self._taps.see(before, after, situation, self.menus.cursor):
            # The taps are explained, so they must not cast doubt on where the other pieces stand.
            return [Remark.ALL_CARRIED]
        return self._corners.see(before, after, situation)

    def advance(self, situation: Situation) -> list[Command]:
        """Keeps up with the time and the match, and decides a press that has become a long one."""
        now, playing = situation.now, situation.playing
        if self.menus.closes_when_idle and now >= self.touched_at + _MENU_IDLE_MS:
            self.menus.close()
        for name, since in list(self._down.items()):
            if now >= since + self._timing.hold_ms and (
                commands := self._press(name, situation, is_long=True)
            ):
                return commands
        if situation.position is None or playing:
            self._rematch_from = None
        elif self._rematch_from is None:
            self._rematch_from = now + CELEBRATION_MS
        self.idle.set_brightness(situation.brightness)
        if "next" in self.stuck(now):
            self.peeks.end()
        commands = self.peeks.advance(situation, self._may_peek(situation))
        self._follow_claim(situation)
        return commands

    def update_menu(self, situation: Situation) -> list[Command]:
        self.menus.advance(situation)
        self._taps.point(self.menus.cursor, situation)
        return []

    # What it shows

    def show_notice(self, prompt: Prompt, now: int) -> None:
        """Shows a prompt in place of the game, for a while or until a button is pressed."""
        self._notice, self._notice_ends = prompt, now + _NOTICE_MS[prompt.code]

    def show_reset_code(self, now: int) -> None:
        self._reset_code = "".join(secrets.choice("0123456789") for _ in range(_RESET_CODE_DIGITS))
        self.show_notice(Prompt("password"), now)

    def reset_code(self, now: int) -> str:
        """Returns the code for a new owner's password. It is good only while the lights show it."""
        notice = self.notice(now)
        return self._reset_code if notice and notice.code == "password" else ""

    def show_refusal(self, refusal: RefusalError, now: int) -> None:
        self.refused_at, self.refusal = now, refusal.reason

    def notice(self, now: int) -> Prompt | None:
        return self._notice if now < self._notice_ends else None

    def shows_scoreboard(self, situation: Situation) -> bool:
        return situation.verdict.touched_at <= self._scoreboard_from > situation.now - _SCOREBOARD_MS

    def stuck(self, now: int) -> tuple[ButtonName, ...]:
        return tuple(name for name, since in self._held.items() if now >= since + _STUCK_MS)

    def invited(self, situation: Situation) -> str | None:
        """Returns the seat that the lights ask to look at what it has been dealt."""
        seat = self._may_peek(situation)
        return seat if seat in self.peeks.unseen else None

    def pauses_bots(self, situation: Situation) -> bool:
        is_covered = self.menus.is_table_menu_open or self.notice(situation.now) is not None
        return is_covered or situation.drawer is not None

    @property
    def is_back_down(self) -> bool:
        return "back" in self._down

    def deadlines(self, situation: Situation) -> list[int | None]:
        return [
            self._notice_ends,
            self._scoreboard_from + _SCOREBOARD_MS,
            self.touched_at + _MENU_IDLE_MS if self.menus.closes_when_idle else None,
            situation.now + _ADDRESS_REFRESH_MS if situation.awaits_first_phone else None,
            *(since + self._timing.hold_ms for since in self._down.values()),
            *(since + _STUCK_MS for since in self._held.values()),
            *self.peeks.deadlines(situation),
            *self.idle.deadlines(),
        ]

    def _may_peek(self, situation: Situation) -> str | None:
        return None if self.notice(situation.now) else peeking_seat(situation, self.menus)

    def _follow_claim(self, situation: Situation) -> None:
        """Shows the open claim over all but what cannot wait or be covered, and notes since when."""
        now, claim = situation.now, situation.open_claim
        if claim:
            self.idle.note_use(now)
        is_covered = self.peeks.named(now) or self.menus.secret_menu or self.notice(now)
        if not claim or is_covered or situation.is_move_under_way or self.idle.state(now) == "asleep":
            self.claim_shown_at = None
        elif self.claim_shown_at is None or claim is not self._claim:
            self.claim_shown_at = now
        self._claim = claim

    # What each press means

    def _press(self, name: ButtonName, situation: Situation, *, is_long: bool) -> list[Command]:
        began = self._down.pop(name)
        if self.notice(situation.now):
            self._notice_ends = LONG_AGO
            return []
        if self.peeks.owner:
            self.peeks.end()
            return []
        claim, shown_at = situation.open_claim, self.claim_shown_at
        had_scoreboard, self._scoreboard_from = self.shows_scoreboard(situation), LONG_AGO
        try:
            if situation.is_loading:
                raise RefusalError("busy", "The last choice is still being loaded.")
            match name, is_long:
                case "ok", False:
                    # The scoreboard hides which answer OK would give, so OK only puts it away.
                    return [] if had_scoreboard and situation.verdict.answers else self._ok(situation, began)
                case "next", False if not self.menus.cursor.next():
                    raise _nothing_to_choose()
                case "back", False if claim and shown_at is not None:
                    return [claim._replace(status="refused")]
                case "back", False if not had_scoreboard:
                    return self._back(situation)
                case "ok", True if claim and shown_at is not None and began >= shown_at + _READING_MS:
                    return _by_buttons(partial(claims.grant, claim))
                case "ok", True:
                    self.menus.open_table_menu(situation)
                case "next", True:
                    self.peeks.begin(situation)
                case "back", True if (
                    situation.verdict.countdown and not situation.verdict.countdown.proposal.amends
                ):
                    return [Remark.DENY]  # The latest move is the one that has yet to count.
                case "back", True:
                    self.menus.close()
                    return _by_buttons(lambda later: [changes.undo(later, later.record.seats, "buttons")])
        except RefusalError as refusal:
            self.show_refusal(refusal, situation.now)
            return [Remark.HURRY] if refusal.code == "not_ready" else []
        return []

    def _ok(self, situation: Situation, pressed_at: int) -> list[Command]:
        verdict, cursor = situation.verdict, self.menus.cursor
        if cursor.is_at_rest and not self.menus.is_table_menu_open:
            if self._rematch_from is not None and pressed_at < self._rematch_from:
                self._rematch_from = max(self._rematch_from, situation.now + _STILL_PRESSING_MS)
                return []
            if verdict.countdown:
                return [Confirm(pressed_at)]
            # A second press, or one meant for a countdown just ended, must not act for the next player.
            if pressed_at < max(situation.acted_at, self._chose_at) + self._timing.ok_guard_ms:
                return []
            if verdict.takes_ok:
                self._chose_at = situation.now
                return [Remark.VOUCH]
            if verdict.likely and verdict.state is HandState.HOLDING:
                return [Confirm(pressed_at)]
            is_asked = verdict.state is HandState.ASKING and pressed_at >= verdict.answerable_from
            if verdict.likely and not is_asked:
                return []
            # Whoever has their piece in the air does not mean the default, such as staying put.
            is_moving = verdict.state is HandState.HOLDING or situation.is_move_under_way
            if is_moving and situation.hand_offers and not verdict.likely:
                raise _nothing_to_choose(_instead_of_ok(situation, cursor))
            if self._taps.is_under_way(situation):
                raise _nothing_to_choose("lift_first")
        chosen = cursor.enter()
        if isinstance(chosen, Entry):
            self.menus.close()
            return _by_buttons(partial(self._choose, chosen))
        if not chosen:
            raise _nothing_to_choose(_instead_of_ok(situation, cursor))
        return []

    def _choose(self, entry: Entry, situation: Situation) -> list[Command]:
        command = entry.do(situation)
        # Whoever has no phone by now plays at the board, so their seat is not for a stranger to take.
        if isinstance(command, Start):
            if seating.awaits_phones(command.record):
                raise RefusalError("needs_phones", "Each person must join with a phone before this game.")
            command = command._replace(record=seating.closed(command.record, command.record.seats))
        elif isinstance(command, Resume):
            command = command._replace(closes_seats=True)
        self._chose_at = situation.now
        return [] if command is None else [command]

    def _back(self, situation: Situation) -> list[Command]:
        menus, verdict, cursor = self.menus, situation.verdict, self.menus.cursor
        awaits_die = situation.playing and situation.playing.is_chance and situation.playing.offers
        if menus.is_table_menu_open and cursor.is_at_top:
            menus.close()
        elif verdict.state in (HandState.ASKING, HandState.HESITATING) and cursor.is_at_top:
            return [Remark.DENY]
        elif awaits_die and cursor.shown and not menus.is_table_menu_open:
            cursor.previous()
        elif cursor.back():
            pass
        elif verdict.countdown:
            return [Remark.DENY]
        elif situation.playing:
            self._scoreboard_from = situation.now
        elif situation.position:
            return _by_buttons(lambda later: [changes.open_lobby(later)])
        else:
            raise _nothing_to_choose()
        return []

    def _light_up(self, situation: Situation) -> list[Command]:
        return changes.set_brightness(situation, None)


def _by_buttons(handler: Handler) -> list[Command]:
    """Has the lights and the voice say so, if what the handler asks for is refused."""
    return [Attempt(handler, "buttons")]


def _instead_of_ok(situation: Situation, cursor: Cursor) -> str:
    """Returns what the player should do, as the reason for refusing OK."""
    if isinstance(cursor, SecretCursor):
        return "choose_first"
    if situation.playing is None or cursor.shown is None:
        return "nothing_to_choose"
    by_hand = situation.hand_offers
    if situation.verdict.answers or not by_hand:
        return "choose_first"
    return "move_first" if by_hand[0].lift else "place_first"


def _nothing_to_choose(reason: str = "nothing_to_choose") -> RefusalError:
    return RefusalError("not_ready", "That button has nothing to do now.", reason)
