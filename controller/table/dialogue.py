"""What the board is waiting for, and so which words the buttons can choose from."""

from collections.abc import Iterator
from functools import partial

from controller.payloads import Claim, Countdown, Prompt, PromptCode
from controller.table.ledger import Ledger
from controller.table.menu import Cursor, Entry
from controller.table.moment import Moment
from controller.table.recognition import Option
from controller.table.referee import Referee
from controller.table.table_menus import lobby_entries, table_entries


class Dialogue:
    def __init__(self, ledger: Ledger, referee: Referee) -> None:
        self.table_menu: Cursor | None = None
        self._ledger = ledger
        self._referee = referee
        self._cursor = Cursor(())
        self._subject: object = None
        """What the cursor was made for. It keeps its place until that changes."""
        self._dismissed: tuple[Moment | None, int] | None = None

    @property
    def cursor(self) -> Cursor:
        if self.table_menu:
            return self.table_menu
        ledger, watch = self._ledger, self._ledger.watch
        asked = self.asked
        subject = (
            ledger.moment or ledger.record.seq,
            ledger.board_may_decide,
            (ledger.record.masked, ledger.outage, self._hides_secrets),
            (bool(watch.errands), watch.verdict.move, watch.verdict.blocked),
            (asked, watch.verdict.likely and bool(asked)),
        )
        if subject != self._subject:
            self._subject, self._cursor = subject, self._new_cursor()
        return self._cursor

    @property
    def asked(self) -> tuple[Option, ...]:
        return () if self._dismissed == self._situation else self._ledger.watch.verdict.asked

    def dismiss_question(self) -> None:
        """Until a piece moves again."""
        self._dismissed = self._situation

    def open_table_menu(self) -> None:
        self.table_menu = Cursor(list(table_entries(self._ledger, self._referee)), lit=True)

    def rest(self) -> None:
        self.table_menu = self._subject = None

    def prompt(self, claim: Claim | None, *, peeking: bool) -> Prompt:
        ledger, watch, cursor = self._ledger, self._ledger.watch, self.cursor
        fixes, is_carrying = watch.fixes(ledger.now)
        move, due, since = watch.verdict.move, watch.due, watch.counting_since
        countdown = None
        if move and due is not None and since is not None:
            countdown = Countdown(move.action, self._squares(move), due - since)
        return Prompt(
            code="peek" if peeking else self._code(is_carrying),
            seat=self._seat(),
            default="done" if watch.needs_word and not self.table_menu else cursor.default,
            menu=cursor.shown,
            countdown=countdown,
            fixes=tuple(fixes),
            claim=claim,
            detail=ledger.failure or ledger.outage or "",
        )

    def _code(self, is_carrying: bool) -> PromptCode:
        ledger, watch = self._ledger, self._ledger.watch
        moment = ledger.moment
        if ledger.failure:
            return "storage"
        if self.table_menu:
            return "menu"
        if ledger.outage is not None:
            return "outage"
        if moment is None:
            return "lobby"
        if moment.is_over:
            return "over"
        if watch.errands:
            return "carry" if is_carrying else "fix"
        if watch.verdict.move:
            return "countdown"
        if watch.verdict.blocked and watch.is_complaining(ledger.now):
            return "fix"
        if self.asked and not watch.verdict.blocked:
            return "question"
        if moment.is_chance:
            return "die"
        if ledger.record.seats[moment.public.turn].holder == "bot":
            return "bot"
        return "decide" if ledger.board_may_decide and moment.offers else "phone"

    def _seat(self) -> str | None:
        """While the last move is being changed, the prompt is about the seat that made it."""
        watch, moment = self._ledger.watch, self._ledger.playing
        about = watch.verdict.move or next(iter(self.asked), None)
        if about and about.amends and watch.expectation and watch.expectation.choice:
            return watch.expectation.choice.before.seat
        return moment.seat if moment else None

    def _new_cursor(self) -> Cursor:
        ledger, watch, referee = self._ledger, self._ledger.watch, self._referee
        moment = ledger.moment
        if moment is None:
            return Cursor(list(lobby_entries(ledger, referee)), "start")
        if moment.is_over:
            return Cursor([Entry(("rematch",), referee.start)], "rematch")
        if asked := self.asked:
            answers = [self._answer(option) for option in asked]
            if asked[0].amends:
                answers.insert(0, Entry(("keep",), self.dismiss_question))
            return Cursor(answers, asked[0].action if watch.verdict.likely else None)
        if watch.errands or watch.verdict.move or watch.verdict.blocked or not ledger.board_may_decide:
            return Cursor(())
        default = next((offer.path[0] for offer in moment.offers if offer.default), None)
        return Cursor(list(self._decisions(moment)), default)

    def _decisions(self, moment: Moment) -> Iterator[Entry]:
        expectation = self._ledger.watch.expectation
        if expectation is None:
            return
        play = partial(self._referee.play, by_hand=True)
        # Moves that the sensors could never see come first, as there is no other way to make them.
        for move in expectation.moves:
            if move.source and max(move.change.values(), default=0) <= 0:
                yield Entry((move.action,), partial(play, move.action), self._squares(move))
        for offer in moment.offers:
            if not (offer.secret and self._hides_secrets):
                squares = tuple(square for spot in offer.spots for square in expectation.sight.squares(spot))
                yield Entry(offer.path, partial(play, offer.action), squares)

    def _answer(self, option: Option) -> Entry:
        return Entry((option.action or "undo",), partial(self._referee.accept, option), self._squares(option))

    def _squares(self, option: Option) -> tuple[str, ...]:
        expectation = self._ledger.watch.expectation
        return expectation.sight.squares(option.target or option.source) if expectation else ()

    @property
    def _hides_secrets(self) -> bool:
        """Trying a phone's cards with the buttons would tell anyone what its hand holds."""
        moment = self._ledger.playing
        return bool(moment and moment.seat and self._ledger.record.seats[moment.seat].holder == "phone")

    @property
    def _situation(self) -> tuple[Moment | None, int]:
        return self._ledger.moment, self._ledger.watch.changed_at
