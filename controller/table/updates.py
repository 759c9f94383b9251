"""The things that can be done at a table, whether by piece, button, phone or bot.

Each function only says what should change, or raises `RefusalError`. The table carries it out.
"""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from controller.model.position import PastAction, Position
from controller.model.records import SeatRecord, TableRecord
from controller.present.speech import has_guide
from controller.recognition import Proposal
from controller.table import seating
from controller.table.effects import RefusalError
from controller.table.situation import Situation
from engine import CHANCE, IllegalActionError, MalformedActionError, Match, game_type
from engine.protocol import Event, Game
from engine.squares import Square, by_column

Actor = Literal["hand", "buttons", "phone", "bot", "table"]


class Update(NamedTuple):
    """A new record and match, to be saved and then published."""

    record: TableRecord
    match: Match | None
    events: Sequence[Event] = ()
    by: Actor = "table"
    proposal: Proposal | None = None
    """What hands have already done of it on the board."""
    hand_move: PastAction | None = None
    """Its action, if moving the same piece again may amend it."""
    sets_up: bool = False
    """The board is to be cleared, and this match's pieces put on."""
    shelves: bool = False
    """The match that leaves the table is kept for another day, and not abandoned."""
    resumes: bool = False
    """This match comes from the shelf, so its actions are not news."""
    keeps_choices: bool = False
    """It is only a new name or a vote, so an action that was chosen before it still stands."""


class Start(NamedTuple):
    """A new match at this table. A `game` given here starts with its pieces in place."""

    record: TableRecord
    game: Game | None = None


class Resume(NamedTuple):
    """A shelved match is to take the place of this lobby."""

    record: TableRecord
    match: int
    client: str | None = None
    """A phone that must have a seat in that match."""


class Remark(Enum):
    """What a press says about the pieces. It goes to the recogniser, and changes no record by itself."""

    CONFIRM = auto()
    DENY = auto()
    VOUCH = auto()


class Command(Enum):
    """A choice of the table menu that is about the board itself, and changes no record."""

    SHOW_ADDRESS = auto()
    SWITCH_OFF = auto()


Step = Update | Start | Resume | Remark | Command


def change(situation: Situation, record: TableRecord | None = None, events: Sequence[Event] = ()) -> Update:
    """A change that leaves the match as it is."""
    return Update(record or situation.record, situation.match, events)


def set_fields(situation: Situation, **fields: Any) -> Update:
    return change(situation, replace(situation.record, **fields))


def playing(situation: Situation) -> Position:
    if situation.playing is None:
        raise RefusalError("wrong_stage", "No match is being played.")
    return situation.playing


def play(situation: Situation, action: str, by: Actor) -> Update:
    """An action of the seat to decide, chosen by buttons, by phone or by a bot."""
    verdict = situation.verdict
    is_amending = verdict.countdown is not None and verdict.countdown.proposal.amends
    if not situation.is_ready or verdict.is_disordered or is_amending:
        raise RefusalError(
            "not_ready", "The board is waiting for pieces to be put where the lights show.", "pieces"
        )
    match = _played(playing(situation).match, action)
    if match.state.actor == CHANCE and (situation.is_back_down or situation.now < verdict.hands_busy_until):
        raise RefusalError(
            "not_ready", "The last move may still change: wait until its piece is at rest.", "hands"
        )
    return Update(_closed(situation) if by == "buttons" else situation.record, match, by=by)


def play_unseen(situation: Situation, action: str) -> Update:
    """A move by hand that no sensor could see, and that the buttons therefore name."""
    return play(situation, action, "buttons")._replace(hand_move=PastAction(playing(situation), action))


def accept(situation: Situation, proposal: Proposal) -> Update:
    """Records what a hand did on the board."""
    record, before, events = situation.record, playing(situation), []
    if not proposal.amends:
        record = _closed(situation)
    elif situation.hand_move:
        before, events = situation.hand_move.before, [_undone(situation.hand_move)]
    else:
        raise RefusalError("illegal", "The last move can no longer be changed.")
    if not proposal.action:
        return Update(record, before.match, events, "hand", proposal)
    match = _played(before.match, proposal.action)
    return Update(record, match, events, "hand", proposal, PastAction(before, proposal.action))


def undo(situation: Situation) -> Update:
    last = playing(situation).last_persons_action(situation.record.seats)
    if last is None:
        raise RefusalError("illegal", "Nothing can be taken back past a roll, a draw or a reveal.", "no_undo")
    return Update(situation.record, last.before.match, [_undone(last)], "buttons")


def close_seat(situation: Situation) -> Update | None:
    """Whoever has peeked for an open seat holds it."""
    record = _closed(situation)
    return None if record is situation.record else change(situation, record)


def start(situation: Situation, game: Game | None = None, *, guided: bool = False) -> Start:
    record = replace(seating.refreshed(situation.record), guided=guided)
    if guided and not has_guide(record.game):
        raise RefusalError("bad_setting", "This game has no guided match.")
    needs_phones = game_type(record.game).needs_phones or not situation.has_buttons
    if needs_phones and any(held.holder == "buttons" for held in record.seats.values()):
        raise RefusalError(
            "needs_phones", "This game needs a phone for each person: no seat can use the buttons."
        )
    return Start(record, game)


def open_lobby(situation: Situation, events: Sequence[Event] = ()) -> Update:
    return Update(replace(seating.refreshed(situation.record), match=None), None, events)


def abandon(situation: Situation) -> Update:
    playing(situation)
    return open_lobby(situation, [Event("abandoned", {})])


def give_seat(situation: Situation, seat: str, held: SeatRecord, record: TableRecord | None = None) -> Update:
    record = record or situation.record
    seating.check_seat(record, seat)
    if held.holder == "phone":
        event = Event("joined", {"seat": seat, "name": held.name})
    else:
        event = Event("seat_changed", {"seat": seat, "holder": seating.holder_of(held), "level": held.level})
    return change(situation, seating.with_seat(record, seat, held), [event])


def sit(situation: Situation, seat: str, phone: SeatRecord) -> Update:
    """The phone gives up any other seat that it has."""
    record = situation.record
    if old := seating.seat_of(record, phone.client or ""):
        record = seating.with_seat(record, old, SeatRecord())
    return give_seat(situation, seat, phone, record)


def mask(situation: Situation, squares: Iterable[Square]) -> Update:
    record, added = situation.record, by_column(squares)
    masked = tuple(by_column({*record.masked, *added}))
    return change(situation, replace(record, masked=masked), [Event("masked", {"squares": added})])


def unmask(situation: Situation) -> Update:
    return change(situation, replace(situation.record, masked=()), [Event("unmasked", {})])


def _played(match: Match, action: str) -> Match:
    try:
        return match.play(action)
    except (IllegalActionError, MalformedActionError) as error:
        raise RefusalError("illegal", "That is not one of your actions now: see your view.") from error


def _undone(last: PastAction) -> Event:
    return Event("undone", {"seat": last.before.seat, "action": last.action})


def _closed(situation: Situation) -> TableRecord:
    """An open seat becomes the buttons' once someone at the board has acted for it."""
    record, seat = situation.record, playing(situation).seat
    if seat is None or seating.holder_of(record.seats[seat]) != "open":
        return record
    return seating.with_seat(record, seat, replace(record.seats[seat], used=True))
