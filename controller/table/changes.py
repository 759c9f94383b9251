"""The changes that can be made to a table, whether by piece, button, phone or bot.

Each function returns the command that makes one, or raises `RefusalError`.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from controller.model import seating, take_back
from controller.model.position import PastAction, Position
from controller.model.records import SeatRecord, TableRecord
from controller.model.refusal import RefusalError
from controller.model.seat_history import without_undone_play
from controller.present.speech import has_guide
from controller.recognition import Proposal
from controller.table.commands import Actor, Command, Resume, Start, Update
from controller.table.situation import Situation
from engine import CHANCE, IllegalActionError, MalformedActionError, Match, game_type
from engine.protocol import Event
from engine.squares import Square, by_column


def change(situation: Situation, record: TableRecord | None = None, events: Sequence[Event] = ()) -> Update:
    """Changes the record, and leaves the match as it is."""
    return Update(record or situation.record, situation.match, events)


def set_fields(situation: Situation, **fields: Any) -> Update:
    return change(situation, replace(situation.record, **fields))


def set_brightness(situation: Situation, percent: int | None) -> list[Command]:
    """Sets the brightness, unless it is that already. None switches the lights on, as they last were."""
    percent = situation.lit_brightness if percent is None else max(0, min(100, percent))
    if percent == situation.brightness:
        return []
    earlier = None if percent else situation.brightness
    update = set_fields(situation, brightness=percent, earlier_brightness=earlier)
    return [update._replace(keeps_choices=True)]


def playing(situation: Situation) -> Position:
    """Returns the position, and refuses when no match is being played."""
    if situation.playing is None:
        raise RefusalError("wrong_stage", "No match is being played.")
    return situation.playing


def play(situation: Situation, action: str, by: Actor) -> Update:
    """Plays an action of the seat to decide, chosen by buttons, by phone or by a bot."""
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
    record = _closed(situation) if by == "buttons" else situation.record
    return Update(record, match, by=by, person=None if by == "bot" else playing(situation).seat)


def play_unseen(situation: Situation, action: str) -> Update:
    """Plays a move by hand that no sensor could see, and that the buttons therefore name."""
    return play(situation, action, "buttons")._replace(hand_move=PastAction(playing(situation), action))


def accept(situation: Situation, proposal: Proposal) -> Update:
    """Records what a hand did on the board."""
    if not proposal.amends:
        before = playing(situation)
        update = Update(_closed(situation), before.match)
    elif situation.hand_move:
        before, update = situation.hand_move.before, _taken_back(situation, situation.hand_move)
    else:
        raise RefusalError("illegal", "The last move can no longer be changed.")
    update = update._replace(by="hand", proposal=proposal, person=proposal.seat)
    if not proposal.action:
        return update
    match = _played(before.match, proposal.action)
    return update._replace(match=match, hand_move=PastAction(before, proposal.action))


def undo(situation: Situation, seats: Collection[str], by: Actor) -> Update:
    """Takes back the last decision of a person, if it was made for one of these seats."""
    last, countdown = situation.last_decision, situation.verdict.countdown
    if isinstance(last, str):
        raise take_back.refusal(last)
    if last.before.seat not in seats:
        raise take_back.refusal("other_person")
    if countdown and not countdown.proposal.amends:
        raise take_back.refusal("under_way")
    # Nobody has followed the pieces since the match ended.
    return _taken_back(situation, last)._replace(
        by=by, person=last.before.seat, sets_up=not situation.playing
    )


def close_seat(situation: Situation, seat: str) -> list[Command]:
    """Gives a seat to the buttons if it is open, once someone has peeked for it."""
    record = seating.closed(situation.record, [seat])
    return [] if record is situation.record else [change(situation, record)]


def start(
    situation: Situation, *, guided: bool = False, quick: bool = False, keep_board: bool = False
) -> Start:
    record = replace(seating.refreshed(situation.record), guided=guided)
    kind = game_type(record.game)
    if guided and not has_guide(record.game):
        raise RefusalError("bad_setting", "This game has no guided match.")
    if quick and not kind.quick_options:
        raise RefusalError("bad_setting", "This game has no quick match.")
    if keep_board and not kind.keep_board:
        raise RefusalError("bad_setting", "This game cannot keep its board for a rematch.")
    if quick:
        options = {**record.options, **kind.quick_options}
        record = replace(record, options=options, lobby_options=record.options)
    needs_phones = kind.needs_phones or not situation.has_buttons
    if needs_phones and any(held.holder == "buttons" for held in record.seats.values()):
        raise RefusalError(
            "needs_phones", "This game needs a phone for each person: no seat can use the buttons."
        )
    return Start(record, keep_board)


def open_lobby(situation: Situation, events: Sequence[Event] = ()) -> Update:
    return Update(seating.as_lobby(situation.record), None, events)


def abandon(situation: Situation) -> Update:
    playing(situation)
    return open_lobby(situation, [Event("abandoned", {"match": situation.record.match})])


def shelve(situation: Situation) -> Update:
    playing(situation)
    return open_lobby(situation, [Event("shelved", {"match": situation.record.match})])._replace(shelves=True)


def resume(situation: Situation, number: int) -> Resume:
    if situation.position is not None:
        raise RefusalError("wrong_stage", "A match can be resumed only from the lobby.")
    return Resume(number)


def give_seat(situation: Situation, seat: str, held: SeatRecord, record: TableRecord | None = None) -> Update:
    record = record or situation.record
    seating.check_seat(record, seat)
    if held.holder == "open" and situation.playing:
        held = replace(held, used=True)  # Its secrets are dealt, so they are not for the quickest phone.
    return change(situation, seating.with_seat(record, seat, held), [seat_event(seat, held)])


def seat_event(seat: str, held: SeatRecord) -> Event:
    if held.holder == "phone":
        return Event("joined", {"seat": seat, "name": held.name})
    return Event("seat_changed", {"seat": seat, "holder": seating.holder_of(held), "level": held.level})


def sit(situation: Situation, seat: str, phone: SeatRecord, *, also: bool) -> Update:
    """Seats a phone. Without `also`, it gives up any other seat that it has."""
    record = situation.record
    for old in () if also else seating.seats_of(record, phone.client):
        record = seating.with_seat(record, old, SeatRecord())
    return give_seat(situation, seat, phone, record)


def mask(situation: Situation, squares: Iterable[Square]) -> Update:
    record, added = situation.record, by_column(squares)
    masked = tuple(by_column({*record.masked, *added}))
    return change(situation, replace(record, masked=masked), [Event("masked", {"squares": added})])


def unmask(situation: Situation, squares: Collection[Square]) -> Update:
    masked = tuple(square for square in situation.record.masked if square not in squares)
    events = [Event("unmasked", {}), *([Event("masked", {"squares": list(masked)})] if masked else ())]
    return change(situation, replace(situation.record, masked=masked), events)


def _played(match: Match, action: str) -> Match:
    try:
        return match.play(action)
    except (IllegalActionError, MalformedActionError) as error:
        raise RefusalError("illegal", "That is not one of your actions now: see your view.") from error


def _taken_back(situation: Situation, last: PastAction) -> Update:
    assert situation.match
    match, events = last.before.match, take_back.undone_events(situation.match, last)
    return Update(without_undone_play(situation.record, match), match, events, goes_back_to=match.length)


def _closed(situation: Situation) -> TableRecord:
    """Returns the record with the seat to decide closed to phones, if it was open."""
    return seating.closed(situation.record, [playing(situation).public.turn])
