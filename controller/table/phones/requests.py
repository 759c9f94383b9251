"""Decides each request of a phone or an MQTT client. An answer never repeats what a client sent."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from msgspec.structs import replace

from controller import requests as ops
from controller.inputs import Request
from controller.model import seating
from controller.model.names import clean_name
from controller.model.records import SeatRecord
from controller.model.refusal import RefusalError, refused_if_failing
from controller.payloads import EventPayload
from controller.storage import Store
from controller.table import changes
from controller.table.commands import Attempt, Command, Reply, SetRoute, Update
from controller.table.phones import claims, votes
from controller.table.phones.history import History
from controller.table.situation import Situation
from controller.table.slow_work import SlowWork
from engine import LumiboardError
from engine.protocol import Advice, Event
from engine.squares import parse_square


class Phones:
    """Says what each request asks for: a reply, or a change of the table."""

    def __init__(self, store: Store, slow_work: SlowWork, log: Iterable[EventPayload]) -> None:
        self._history, self._slow_work, self._log = History(store, slow_work), slow_work, log

    def hear(self, request: Request, situation: Situation) -> list[Command]:
        """Notes that the phone is there, whatever it asks, and then has its request decided."""
        answer = Attempt(partial(self._answer, request), request)
        if seat := seating.seat_of(situation.record, request.client):
            is_there = [votes.heard_from(situation, seat), *claims.heard_from(situation, seat)]
            return [SetRoute(seat, request.via), *is_there, answer]
        return [answer]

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
                return [*claims.withdraw(situation, request.client), Reply()]
            case ops.Log():
                return [Reply(list(self._log))]
            case ops.Why():
                return [Reply(_why(situation, op))]
            case ops.History():
                return [Reply(self._history.latest())]
            case ops.Standings():
                return [Reply(self._history.standings())]
            case ops.Replay():
                return [Reply(self._history.replay(op.match, op.step))]
            case ops.Review():
                return [Reply(self._history.review(op.match))]
            case ops.Resume():
                return [changes.resume(situation, op.match, None if seat else request.client)]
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
                _check_stage(position is None, "The table can be changed only in the lobby.")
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


def _join(situation: Situation, request: Request, op: ops.Join) -> list[Command]:
    """Returns what a `join` comes to: a seat, a new name or a claim."""
    record, in_lobby = situation.record, situation.position is None
    own = seating.seat_of(record, request.client)
    holders = {seat: seating.holder_of(held) for seat, held in record.seats.items()}
    free = [seat for kind in ("open", "bot")[: 1 + in_lobby] for seat in holders if holders[seat] == kind]
    seat = op.seat.strip().lower() if op.seat else own or next(iter(free), None)
    if seat is None:
        raise RefusalError("seat_taken", "No seat is open.")
    seating.check_seat(record, seat)
    if own and seat != own and not in_lobby:
        raise RefusalError("already_seated", f"You hold the {own} seat.")
    if seat != own and seat not in free and not op.ask:
        raise RefusalError("seat_taken", "That seat is taken.")

    # A browser that has forgotten its seat has forgotten its name too.
    name = clean_name(op.name) or record.seats[own or seat].name
    held = record.seats[seat]
    if seat == own and name == held.name:
        return [Reply(sends_view=True)]
    if (other := seating.seat_named(record, name)) not in (None, own, seat):
        advice = "choose another, or ask for that seat"
        raise RefusalError("name_taken", f"The {other} seat has that name: {advice}.")
    if seat == own:
        record = seating.with_seat(record, seat, replace(held, name=name))
        renamed = Event("renamed", {"seat": seat, "name": name, "was": held.name})
        return [changes.change(situation, record, [renamed])._replace(keeps_choices=True)]
    phone = SeatRecord("phone", name, client=request.client, via=request.via)
    return [changes.sit(situation, seat, phone)] if seat in free else claims.ask(situation, seat, phone)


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
    record = seating.with_game(situation.record, op.game or situation.record.game, op.options or {})
    if op.players is not None:
        record = seating.with_players(record, op.players, may_unseat=False)
    for seat, word in (op.seats or {}).items():
        seating.check_seat(record, seat)
        if record.seats[seat].holder == "phone":
            raise RefusalError("seat_taken", f"A phone holds the {seat} seat: only it can leave.")
        record = seating.with_seat(record, seat, seating.held_by(word))
    switches = {
        name: on for name, on in {"real_die": op.real_die, "coach": op.coach}.items() if on is not None
    }
    return changes.change(situation, replace(record, **switches))


def _check_turn(situation: Situation, seat: str) -> None:
    if changes.playing(situation).seat != seat:
        raise RefusalError("not_your_turn", "It is not your turn.")


def _check_stage(is_right: bool, message: str) -> None:
    if not is_right:
        raise RefusalError("wrong_stage", message)
