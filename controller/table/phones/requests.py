"""Decides each request of a phone or an MQTT client. An answer never repeats what a client sent."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from msgspec.structs import replace

from controller import requests as ops
from controller.inputs import Request
from controller.model import seating
from controller.model.records import SeatRecord
from controller.model.refusal import RefusalError, refused_if_failing
from controller.payloads import EventPayload
from controller.storage import Store
from controller.table import changes
from controller.table.commands import Attempt, Command, Heard, Reply, Start, Update
from controller.table.games import Games
from controller.table.phones import claims, joining, votes
from controller.table.phones.history import History
from controller.table.situation import Situation
from controller.table.slow_work import SlowWork
from engine import LumiboardError
from engine.protocol import Advice
from engine.squares import parse_square


class Phones:
    """Says what each request asks for: a reply, or a change of the table."""

    def __init__(self, store: Store, slow_work: SlowWork, games: Games, log: Iterable[EventPayload]) -> None:
        self._history, self._slow_work = History(store, slow_work), slow_work
        self._games, self._log = games, log

    def hear(self, request: Request, situation: Situation) -> list[Command]:
        """Notes that the phone is there, whatever it asks, and then has its request decided."""
        phone = SeatRecord("phone", client=request.client, via=request.via)
        return [Heard(phone), Attempt(partial(self._answer, request), request)]

    def _answer(self, request: Request, situation: Situation) -> list[Command]:
        self._slow_work.keep_in_order(request.client)
        position, seats = situation.position, seating.seats_of(situation.record, request.client)
        seat = seating.seat_of(situation.record, request.client, situation.turn)
        is_over = position is not None and position.is_over
        match op := request.op:
            # Anyone may ask these.
            case ops.Sync():
                return [Reply(sends_view=True)]
            case ops.Join():
                return joining.join(situation, request, op)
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
                return [Reply(joining.plan(situation, request, op, self._games.table_of(op.match)))]
            case ops.Resume():
                _check_stage(position is None, "A match can be resumed only from the lobby.")
                return joining.resume(situation, request, op, self._games.table_of(op.match))
        if seat is None:
            raise RefusalError("not_seated", "You have no seat: join one first.")
        match op:
            case ops.Act():
                _check_seq(situation, op.seq)
                _check_turn(situation, seat)
                return [changes.play(situation, op.action, "phone")]
            case ops.Undo():
                _check_seq(situation, op.seq)
                return [changes.undo(situation, seats, "phone")]
            case ops.Hint():
                return [Reply(self._hint(situation, seat))]
            case ops.Leave():
                if op.seat not in (None, *seats):
                    raise RefusalError("not_seated", "That seat is not yours.")
                heir = seating.held_by(op.bot if situation.playing else "open")
                return [changes.give_seat(situation, op.seat or seat, heir)]
            case ops.Abandon():
                return votes.cast(situation, seats, "abandon", op.agree)
            case ops.Shelve():
                return votes.cast(situation, seats, "shelve", op.agree)
            case ops.Configure():
                return [_configure(situation, op)]
            case ops.Start():
                _check_stage(position is None, "A match can be started only from the lobby.")
                return [_start(situation, guided=op.guided, quick=op.quick)]
            case ops.Rematch():
                _check_stage(is_over, "No match has just ended.")
                return [_start(situation, keep_board=op.keep_board)]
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


def _start(situation: Situation, **how: bool) -> Start:
    start = changes.start(situation, **how)
    if not situation.has_buttons and any(held.holder == "open" for held in start.record.seats.values()):
        raise RefusalError("needs_phones", "This board has no buttons: give each open seat a phone or a bot.")
    return start


def _why(situation: Situation, op: ops.Why) -> dict[str, Any]:
    position = changes.playing(situation)
    try:
        square = parse_square(op.square)
    except LumiboardError as error:
        raise RefusalError("malformed", "A square is A1 to P16.") from error
    with refused_if_failing(situation.record.game, "explanations"):
        return position.tabletop.explain(position.public, square)._asdict()


def _configure(situation: Situation, op: ops.Configure) -> Update:
    """Changes the lobby. In a match it can only give a bot the seat of a player who is away."""
    record, events = situation.record, []
    seats = {seat: seating.held_by(word) for seat, word in (op.seats or {}).items()}
    if situation.position:
        is_only_seats = op == ops.Configure(id=op.id, seats=op.seats)
        is_for_bots = {held.holder for held in seats.values()} == {"bot"}
        _check_stage(is_only_seats and is_for_bots, "Outside the lobby, a seat can only be given to a bot.")
        events = [changes.seat_event(seat, held) for seat, held in seats.items()]
    else:
        record = seating.with_game(record, op.game or record.game, op.options or {})
        if op.players is not None:
            record = seating.with_players(record, op.players, may_unseat=False)
    away = [situation.record.seats[seat] for seat in situation.away]
    for seat, held in seats.items():
        seating.check_seat(record, seat)
        if (situation.position or record.seats[seat].client) and record.seats[seat] not in away:
            raise RefusalError(
                "seat_taken", f"The player of the {seat} seat is there: only they can leave it."
            )
        record = seating.with_seat(record, seat, held)
    asked = {"real_die": op.real_die, "coach": op.coach, "bot_pieces": op.bot_pieces}
    settings = {name: value for name, value in asked.items() if value is not None}
    return changes.change(situation, replace(record, **settings), events)


def _check_seq(situation: Situation, seq: int) -> None:
    if not situation.choices_seq <= seq <= situation.record.seq:
        raise RefusalError("stale", f"The table has changed: its seq is now {situation.record.seq}.")


def _check_turn(situation: Situation, seat: str) -> None:
    if changes.playing(situation).seat != seat:
        raise RefusalError("not_your_turn", "It is not your turn.")


def _check_stage(is_right: bool, message: str) -> None:
    if not is_right:
        raise RefusalError("wrong_stage", message)
