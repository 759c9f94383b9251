"""What the board is waiting for, and so which words the buttons can choose from."""

from functools import partial

from controller.config.devices import SpeechSettings
from controller.model.records import TableRecord
from controller.payloads import Claim, Countdown, Menu, Prompt, PromptCode
from controller.recognition import State
from controller.table import seating, updates
from controller.table.game_menus import answer_entries, answers, offer_entries, word_for
from controller.table.menu import Cursor, Entry
from controller.table.printed_cards import SecretCursor
from controller.table.situation import Situation
from controller.table.table_menus import lobby_entries, table_entries
from engine import game_type
from engine.protocol import BOT_LEVELS


class Menus:
    """Keeps the buttons' place in the menu for as long as its words stay the same."""

    def __init__(self) -> None:
        self._table_menu: tuple[object, Cursor] | None = None
        self._cursor = Cursor(())
        self._subject: object = None

    @property
    def is_table_menu_open(self) -> bool:
        return self._table_menu is not None

    @property
    def secret_menu(self) -> Menu | None:
        """The printed card that is being chosen. It must never reach the prompt."""
        cursor = self._cursor
        is_current = self._subject is not None and not self._table_menu
        return cursor.secret if is_current and isinstance(cursor, SecretCursor) else None

    @property
    def closes_when_idle(self) -> bool:
        return self.is_table_menu_open or self.secret_menu is not None

    def cursor(self, situation: Situation) -> Cursor:
        if self._table_menu:
            if self._table_menu[0] != _table_subject(situation):
                return self.open_table_menu(situation)
            return self._table_menu[1]
        if (subject := _subject(situation)) != self._subject:
            self._subject, self._cursor = subject, _new_cursor(situation)
        return self._cursor

    def open_table_menu(self, situation: Situation) -> Cursor:
        self._table_menu = _table_subject(situation), Cursor(list(table_entries(situation)), lit=True)
        return self._table_menu[1]

    def close(self) -> None:
        self._table_menu = self._subject = None


def prompt_for(situation: Situation, menus: Menus, claim: Claim | None, *, peeker: str | None) -> Prompt:
    verdict, cursor = situation.verdict, menus.cursor(situation)
    countdown = None
    if verdict.countdown:
        proposal, since, due = verdict.countdown
        countdown = Countdown(proposal.action, situation.sight.squares(proposal.spot), due - since)
    return Prompt(
        code="peek" if peeker else code_for(situation, menus),
        seat=peeker or _seat(situation),
        default="done" if verdict.needs_ok and not menus.is_table_menu_open else cursor.default,
        menu=cursor.shown,
        countdown=countdown,
        fixes=verdict.fixes,
        claim=claim,
        detail=situation.failure or situation.outage or "",
        answers=answers(situation) if _offers_answers(situation) else (),
    )


def awaits_phones(record: TableRecord) -> bool:
    """A person's seat has no phone, in a game that cannot be played without."""
    is_open = any(held.holder == "open" for held in record.seats.values())
    return is_open and game_type(record.game).needs_phones


def present_word(
    record: TableRecord, path: tuple[str, ...], brightness: int, speech: SpeechSettings
) -> str | None:
    """The word of this menu that the table is set to."""
    if len(path) == 2 and path[0] == "seat" and path[1] in record.seats:
        return record.seats[path[1]].level or "person"
    present = record.options | {
        "players": str(len(record.seats)),
        "game": record.game,
        "die": "real" if record.real_die else "board",
        "coach": "on" if record.coach else "off",
        "brightness": str(brightness),
        "volume": str(speech.volume if record.volume is None else record.volume),
        "talk": record.talk or speech.talk,
    }
    return present.get(path[0]) if len(path) == 1 else None


def code_for(situation: Situation, menus: Menus) -> PromptCode:
    position, verdict = situation.position, situation.verdict
    if situation.failure:
        return "storage"
    if menus.is_table_menu_open:
        return "menu"
    if situation.outage is not None:
        return "outage"
    if position is None:
        return "lobby"
    if position.is_over:
        return "over"
    if verdict.state in (State.REPAIRING, State.SCATTERED):
        return "fix"
    if verdict.errands:
        return "fix" if verdict.has_mistakes else "carry"
    if verdict.countdown:
        return "countdown"
    if verdict.state is State.ASKING:
        return "question"
    if position.is_chance:
        return "card" if position.printed_cards else "die"
    if situation.record.seats[position.public.turn].holder == "bot":
        return "bot"
    return "decide" if situation.board_may_decide and position.offers else "phone"


def _seat(situation: Situation) -> str | None:
    """While the last move is being changed, the prompt is about the seat that made it."""
    verdict = situation.verdict
    if verdict.countdown:
        return verdict.countdown.proposal.seat
    if verdict.state is State.ASKING:
        return verdict.answers[0].seat
    return situation.playing.seat if situation.playing else None


def _offers_answers(situation: Situation) -> bool:
    """A piece that was just moved and is in the air again is left alone, until the board asks about it."""
    verdict = situation.verdict
    return bool(verdict.answers) and not (verdict.state is State.HOLDING and verdict.answers[0].amends)


def _is_choosing_closed(situation: Situation) -> bool:
    verdict = situation.verdict
    return bool(verdict.errands or verdict.is_disordered or verdict.state is State.COUNTING)


def _subject(situation: Situation) -> object:
    record, verdict = situation.record, situation.verdict
    holders = [held.holder for held in record.seats.values()]
    question = (verdict.answers, verdict.likely) if _offers_answers(situation) else None
    return (
        situation.position or situation.choices_seq,
        holders,
        record.masked,
        _is_choosing_closed(situation),
        question,
    )


def _table_subject(situation: Situation) -> object:
    """A phone can change these while the menu is open."""
    return list(situation.record.seats), situation.record.game, situation.playing is None


def _new_cursor(situation: Situation) -> Cursor:
    position, verdict = situation.position, situation.verdict
    if position is None:
        return Cursor(list(lobby_entries(situation)), "start")
    if position.is_over:
        return Cursor([Entry(("rematch",), updates.start)], "rematch")
    seat = position.public.turn
    if awaits_phones(situation.record) and situation.record.seats[seat].holder == "open":
        return Cursor([_bot_for(seat, level) for level in BOT_LEVELS])
    entries, default = [], None
    if _offers_answers(situation):
        entries = list(answer_entries(situation))
        default = word_for(verdict.likely, verdict.answers) if verdict.likely else None
        if not verdict.is_piece_unseen:
            return Cursor(entries, default)
    if not _is_choosing_closed(situation) and situation.board_may_decide:
        taken = {entry.path for entry in entries}
        entries += [entry for entry in offer_entries(situation) if entry.path not in taken]
        if entries and position.printed_cards:
            return SecretCursor(entries, situation.now)
        default = default or next((offer.path[0] for offer in position.offers if offer.default), None)
    return Cursor(entries, default)


def _bot_for(seat: str, level: str) -> Entry:
    """The way on, if no phone ever joins."""
    return Entry((level,), partial(updates.give_seat, seat=seat, held=seating.held_by(level)))
