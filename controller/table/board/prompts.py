"""What the board is waiting for, and so which words the buttons can choose from."""

from msgspec.structs import replace

from controller.model.resuming import resumed_table
from controller.model.seating import awaits_phones, public_seats
from controller.payloads import Claim, Countdown, Fix, Menu, Prompt, PromptCode, SeatInfo
from controller.recognition import HandState
from controller.table.board.cursor import Cursor, Entry, SecretCursor
from controller.table.board.menus import (
    answer_entries,
    answers,
    bot_entries,
    lobby_entries,
    offer_entries,
    rematch_entries,
    table_entries,
    word_for,
)
from controller.table.commands import HandOver
from controller.table.phones.votes import open_vote
from controller.table.situation import Situation
from engine.tabletop import Piece


class Menus:
    """Keeps the buttons' place in the menu for as long as its words stay the same."""

    def __init__(self) -> None:
        self.is_table_menu_open = False
        self._table_cursor = self._cursor = Cursor(())
        self._table_subject: object = None
        self._subject: object = None
        """What each cursor's words were made from."""

    @property
    def cursor(self) -> Cursor:
        return self._table_cursor if self.is_table_menu_open else self._cursor

    @property
    def secret_menu(self) -> Menu | None:
        """The printed card that is being chosen. It must never reach the prompt."""
        cursor = self.cursor
        return cursor.secret if self._subject is not None and isinstance(cursor, SecretCursor) else None

    @property
    def closes_when_idle(self) -> bool:
        return self.is_table_menu_open or self.secret_menu is not None

    def advance(self, situation: Situation) -> None:
        """Makes the open menu again, if what it offers has changed."""
        if self.is_table_menu_open:
            if self._table_subject != _table_subject(situation):
                self.open_table_menu(situation)
        elif (subject := _subject(situation)) != self._subject:
            self._subject, self._cursor = subject, _new_cursor(situation)

    def open_table_menu(self, situation: Situation) -> None:
        self.is_table_menu_open, self._table_subject = True, _table_subject(situation)
        self._table_cursor = Cursor(list(table_entries(situation)), lit=True)

    def close(self) -> None:
        self.is_table_menu_open, self._subject = False, None


def prompt_for(situation: Situation, menus: Menus, peeker: str | None) -> Prompt:
    verdict, cursor = situation.verdict, menus.cursor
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
        fixes=tuple(_with_rank(fix, situation) for fix in verdict.fixes),
        detail=situation.failure or situation.outage or "",
        answers=answers(situation) if _offers_answers(situation) else (),
        seating=_seating(situation, cursor),
    )


def with_claim_and_vote(prompt: Prompt, situation: Situation) -> Prompt:
    """Adds what goes on beside any wait: a claim, a vote, and who is away."""
    asked, vote = situation.open_claim, open_vote(situation)
    claim = Claim(asked.seat, asked.asker.name, bool(asked.code), asked.match) if asked else None
    return replace(prompt, claim=claim, votes=(vote,) if vote else (), away=situation.away)


def peeking_seat(situation: Situation, menus: Menus) -> str | None:
    """Returns the seat that the board is addressing, if it plays with the buttons and so may peek."""
    seat, code = _seat(situation), code_for(situation._replace(outage=None), menus)
    is_addressed = code in ("decide", "die", "card", "look") and not situation.is_move_under_way
    return seat if is_addressed and situation.plays_at_the_board(seat) else None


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
    if verdict.state in (HandState.REPAIRING, HandState.SCATTERED):
        return "fix"
    if verdict.errands:
        return "fix" if verdict.has_mistakes else "carry"
    if verdict.countdown:
        return "countdown"
    if verdict.state is HandState.ASKING:
        return "question"
    if situation.drawer:
        return "look"
    if situation.record.seats[position.public.turn].holder == "bot":
        return "bot"
    if position.is_chance:
        return "card" if position.printed_cards else "die"
    return "decide" if situation.board_may_decide and position.offers else "phone"


def _with_rank(fix: Fix, situation: Situation) -> Fix:
    if not (fix.kind and fix.label and fix.target and situation.position):
        return fix
    piece = Piece(fix.kind, fix.label, situation.sight.spot_of[fix.target[0]])
    return replace(fix, rank=situation.position.ranks.get(piece, ""))


def _seat(situation: Situation) -> str | None:
    """Returns whom the prompt is about. While the last move is being changed, that is whoever made it."""
    verdict = situation.verdict
    if verdict.countdown:
        return verdict.countdown.proposal.seat
    if verdict.state is HandState.ASKING:
        return verdict.answers[0].seat
    return situation.drawer or (situation.playing.seat if situation.playing else None)


def _seating(situation: Situation, cursor: Cursor) -> dict[str, SeatInfo]:
    """Returns who would sit where, if OK would resume a match."""
    entry = cursor.lit if situation.shelved else None
    stored = situation.shelved_tables.get(entry.resumes) if entry and entry.resumes else None
    return public_seats(resumed_table(stored, situation.record)) if stored else {}


def _offers_answers(situation: Situation) -> bool:
    """Returns whether a question can be answered. A piece that is lifted again is left alone at first."""
    verdict = situation.verdict
    return bool(verdict.answers) and not (verdict.state is HandState.HOLDING and verdict.answers[0].amends)


def _is_choosing_closed(situation: Situation) -> bool:
    verdict = situation.verdict
    return bool(verdict.errands or verdict.is_disordered or verdict.state is HandState.COUNTING)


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
        bool(verdict.lifted),  # Whoever takes up a piece has finished with the menu.
        situation.drawer,
    )


def _table_subject(situation: Situation) -> object:
    """Returns what a phone can change about the table's menu while it is open."""
    return list(situation.record.seats), situation.record.game, situation.playing is None


def _new_cursor(situation: Situation) -> Cursor:
    position, verdict = situation.position, situation.verdict
    if position is None:
        return Cursor(list(lobby_entries(situation)), "start")
    if position.is_over:
        return Cursor(list(rematch_entries(situation)), "rematch")
    if situation.drawer and not (_is_choosing_closed(situation) or _offers_answers(situation)):
        return Cursor([Entry(("hand_over",), lambda _: HandOver())], "hand_over")
    seat = position.public.turn
    if awaits_phones(situation.record) and situation.record.seats[seat].holder == "open":
        return Cursor(list(bot_entries(seat)))
    if _offers_answers(situation):
        likely = word_for(verdict.likely, verdict.answers) if verdict.likely else None
        return Cursor(list(answer_entries(situation)), likely)
    if _is_choosing_closed(situation) or not situation.board_may_decide:
        return Cursor(())
    entries = list(offer_entries(situation))
    if entries and position.printed_cards:
        return SecretCursor(entries, situation.now)
    return Cursor(entries, next((offer.path[0] for offer in position.offers if offer.default), None))
