"""Decides each request of a phone or an MQTT client. An answer never repeats what a client sent."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from msgspec.structs import replace

from controller import requests as ops
from controller.inputs import Request
from controller.model import seating
from controller.model.names import clean_name
from controller.model.records import SeatRecord, TableRecord
from controller.model.refusal import RefusalError, refused_if_failing
from controller.model.resuming import resumed_table
from controller.payloads import EventPayload, SeatingPlan
from controller.storage import Store
from controller.table import changes
from controller.table.commands import Attempt, Command, Heard, Reply, Update
from controller.table.games import Games
from controller.table.phones import claims, votes
from controller.table.phones.history import History
from controller.table.situation import Situation
from controller.table.slow_work import SlowWork
from engine import LumiboardError
from engine.protocol import Advice, Event
from engine.squares import parse_square


class Phones:
    """Says what each request asks for: a reply, or a change of the table."""

    def __init__(self, store: Store, slow_work: SlowWork, games: Games, log: Iterable[EventPayload]) -> None:
        self._games = games
        self._history, self._slow_work, self._log = History(store, slow_work), slow_work, log

    def hear(self, request: Request, situation: Situation) -> list[Command]:
        """Notes that the phone is there, whatever it asks, and then has its request decided."""
        phone = SeatRecord("phone", client=request.client, via=request.via)
        return [Heard(phone), Attempt(partial(self._answer, request), request)]

    def _answer(self, request: Request, situation: Situation) -> list[Command]:
        self._slow_work.keep_in_order(request.client)
        seat, position = seating.seat_of(situation.record, request.client), situation.position
        is_over = position is not None and position.is_over
        match op := request.op:
            # Anyone may ask these.
            case ops.Sync():
                return [Reply(sends_view=True)]
            case ops.Join():
                return _join(situation, request, op)
            case ops.Withdraw():
                return [*claims.end(situation, request.client, "withdrawn"), Reply()]
            case ops.Refuse():
                return [*claims.end(situation, request.client, "refused"), Reply()]
            case ops.Log():
                return [Reply(list(self._log))]
            case ops.Why():
                return [Reply(_why(situation, op))]
            case ops.History():
                return [Reply(self._history.latest(op.before))]
            case ops.Standings():
                return [Reply(self._history.standings())]
            case ops.Replay():
                return [Reply(self._history.replay(op.match, op.step))]
            case ops.Review():
                return [Reply(self._history.review(op.match))]
            case ops.Seating():
                return [
                    Reply(
                        _plan(situation, self._games.table_of(op.match), _phone(situation, request, op.name))
                    )
                ]
            case ops.Resume():
                _check_stage(position is None, "A match can be resumed only from the lobby.")
                stored, phone = self._games.table_of(op.match), _phone(situation, request, op.name)
                if (plan := _plan(situation, stored, phone)).needs_grant:
                    return claims.ask(situation, phone, plan.seat, op.code, stored)
                return [Attempt(lambda later: [changes.resume(later, op.match), Heard(phone)])]
        if seat is None:
            raise RefusalError("not_seated", "You have no seat: join one first.")
        match op:
            case ops.Act():
                return [_act(situation, seat, op)]
            case ops.Hint():
                return [Reply(self._hint(situation, seat))]
            case ops.Leave():
                heir = seating.held_by(op.bot if situation.playing else "open")
                return [changes.give_seat(situation, seat, heir)]
            case ops.Abandon():
                return votes.cast(situation, seat, "abandon", op.agree)
            case ops.Shelve():
                return votes.cast(situation, seat, "shelve", op.agree)
            case ops.Configure():
                return [_configure(situation, op)]
            case ops.Start():
                _check_stage(position is None, "A match can be started only from the lobby.")
                return [changes.start(situation, guided=op.guided)]
            case ops.Rematch():
                _check_stage(is_over, "No match has just ended.")
                return [changes.start(situation)]
            case ops.OpenLobby():
                _check_stage(is_over, "No match has just ended.")
                return [changes.open_lobby(situation)]

    def _hint(self, situation: Situation, seat: str) -> list[Advice]:
        match = changes.playing(situation).match
        coach = match.game.coach
        if coach is None or not situation.record.coach:
            raise RefusalError("coach_off", "This table plays without the coach.")
        _check_turn(situation, seat)
        view = match.state.view(seat)

        def advise() -> list[Advice]:
            with refused_if_failing(match.game.name, "coach"):
                return list(coach.advise(view)) if view.actions else []

        return self._slow_work.result("answers", ("hint", match, seat), advise)


def _phone(situation: Situation, request: Request, name: str) -> SeatRecord:
    """Returns the asker as a seat's holder. With no name it keeps its own, and never takes another's."""
    record, client = situation.record, request.client
    had = (seating.last_phone(record, seat, client) for seat in record.seats)
    name = clean_name(name) or next((held.name for held in had if held), "")
    return SeatRecord("phone", name, client=client, via=request.via)


def _join(situation: Situation, request: Request, op: ops.Join) -> list[Command]:
    """Returns what a `join` comes to: a seat, a new name or a claim."""
    record = situation.record
    own, free = seating.seat_of(record, request.client), seating.free_seats(record, request.client)
    seat = op.seat.strip().lower() if op.seat else own or next(iter(free), None)
    if seat is None:
        raise RefusalError("seat_taken", "No seat is open to you: name one, to ask the table for it.")
    seating.check_seat(record, seat)
    if own and seat != own and situation.position:
        raise RefusalError("already_seated", f"You hold the {own} seat.")
    if seat != own and seat not in free and not op.ask:
        raise RefusalError("seat_taken", "That seat is taken.")

    phone, held = _phone(situation, request, op.name), record.seats[seat]
    if (seat == own and not clean_name(op.name)) or (seat, phone.name) == (own, held.name):
        return [Reply(sends_view=True)]
    if (other := seating.seat_named(record, phone.name)) not in (None, own, seat):
        advice = "choose another, or ask for that seat"
        raise RefusalError("name_taken", f"The {other} seat has that name: {advice}.")
    if seat == own:
        record = seating.with_seat(record, seat, replace(held, name=phone.name))
        renamed = Event("renamed", {"seat": seat, "name": phone.name, "was": held.name})
        return [changes.change(situation, record, [renamed])._replace(keeps_choices=True)]
    return (
        [changes.sit(situation, seat, phone)] if seat in free else claims.ask(situation, phone, seat, op.code)
    )


def _plan(situation: Situation, stored: TableRecord, phone: SeatRecord) -> SeatingPlan:
    """Returns who would sit where if the phone resumed a match. A grant gives it the seat of its name."""
    table = resumed_table(stored, situation.record)
    needs_grant = not seating.seats_seen_by(table, phone.client or "")
    if needs_grant and (named := seating.seat_named(table, phone.name)):
        table = seating.with_seat(table, named, phone)
    seated = {None, *(held.client for held in table.seats.values())}
    return SeatingPlan(
        seating.public_seats(table),
        seating.seat_of(table, phone.client or ""),
        needs_grant,
        phoneless=[seat for seat, held in table.seats.items() if held.holder == "phone" and not held.client],
        unseated=[seat for seat, held in situation.record.seats.items() if held.client not in seated],
    )


def _act(situation: Situation, seat: str, op: ops.Act) -> Update:
    seq = situation.record.seq
    if not situation.choices_seq <= op.seq <= seq:
        raise RefusalError("stale", f"The table has changed: its seq is now {seq}.")
    _check_turn(situation, seat)
    return changes.play(situation, op.action, "phone")


def _why(situation: Situation, op: ops.Why) -> dict[str, Any]:
    position = changes.playing(situation)
    try:
        square = parse_square(op.square)
    except LumiboardError as error:
        raise RefusalError("malformed", "A square is A1 to P16.") from error
    with refused_if_failing(situation.record.game, "explanations"):
        return position.tabletop.explain(position.public, square)._asdict()


def _configure(situation: Situation, op: ops.Configure) -> Update:
    if situation.position:
        return _give_to_bot(situation, op)
    record = seating.with_game(situation.record, op.game or situation.record.game, op.options or {})
    if op.players is not None:
        record = seating.with_players(record, op.players, may_unseat=False)
    for seat, word in (op.seats or {}).items():
        seating.check_seat(record, seat)
        client = record.seats[seat].client
        if client and seating.seat_of(situation.record, client) not in situation.away:
            raise RefusalError("seat_taken", f"The phone of the {seat} seat is there: only it can leave.")
        record = seating.with_seat(record, seat, seating.held_by(word))
    switches = {
        name: on for name, on in {"real_die": op.real_die, "coach": op.coach}.items() if on is not None
    }
    return changes.change(situation, replace(record, **switches))


def _give_to_bot(situation: Situation, op: ops.Configure) -> Update:
    """Gives the seats of players who are away to bots, which is all that can be changed in a match."""
    seats = {seat: seating.held_by(word) for seat, word in (op.seats or {}).items()}
    is_for_bots = {held.holder for held in seats.values()} == {"bot"} and op == ops.Configure(
        id=op.id, seats=op.seats
    )
    _check_stage(is_for_bots, "Outside the lobby, the only change is to give a seat to a bot.")
    update = changes.change(situation)
    for seat, bot in seats.items():
        given = changes.give_seat(situation, seat, bot, update.record)
        if seat not in situation.away:
            raise RefusalError("seat_taken", f"The player of the {seat} seat is not away.")
        update = given._replace(events=[*update.events, *given.events])
    return update


def _check_turn(situation: Situation, seat: str) -> None:
    if changes.playing(situation).seat != seat:
        raise RefusalError("not_your_turn", "It is not your turn.")


def _check_stage(is_right: bool, message: str) -> None:
    if not is_right:
        raise RefusalError("wrong_stage", message)
