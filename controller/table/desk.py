"""Answers the requests of phones and MQTT clients. An answer never repeats what a client sent."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from controller import requests as ops
from controller.inputs import Request
from controller.payloads import ErrorBody, Response
from controller.storage import StorageError
from controller.storage.records import SeatRecord
from controller.table import seating
from controller.table.claims import Claims
from controller.table.effects import Job, RefusalError
from controller.table.ledger import Ledger
from controller.table.library import Library, Slow
from controller.table.publisher import private_message
from controller.table.referee import Referee
from engine import LumiboardError
from engine.protocol import Event
from engine.squares import parse_square

MAX_SLOW_REQUESTS = 16
MAX_SLOW_REQUESTS_EACH = 4


class Desk:
    def __init__(self, ledger: Ledger, referee: Referee, claims: Claims) -> None:
        self._ledger = ledger
        self._referee = referee
        self._claims = claims
        self._library = Library(ledger.store)
        self._waiting: list[str] = []
        """The client of each slow request in hand."""

    def handle(self, request: Request) -> None:
        outbox = self._ledger.publisher.outbox
        place = len(outbox)
        self._note_route(request)
        try:
            result = self._obey(request)
            if isinstance(result, Slow):
                return self._defer(request, result)
        except RefusalError as refusal:
            result = refusal
        except StorageError:
            result = RefusalError("storage", "The board cannot read its record.")
        outbox.insert(place, _answer(request, result))
        return None

    def _obey(self, request: Request) -> Any:
        ledger, op = self._ledger, request.op
        match op:
            case ops.Sync():
                ledger.publisher.view(request.client, request.via, ledger.record, ledger.moment, ledger.ready)
            case ops.Join():
                self._join(request, op)
            case ops.Log():
                return list(ledger.publisher.log)
            case ops.Why():
                return self._why(op)
            case ops.History():
                return self._library.history()
            case ops.Replay():
                return self._library.replay(op.match, op.step)
            case ops.Review():
                return self._library.review(op.match)
            case _:
                seat = seating.seat_of(ledger.record, request.client)
                if seat is None:
                    raise RefusalError("not_seated", "You have no seat: join one first.")
                return self._obey_seated(seat, op)
        return None

    def _obey_seated(self, seat: str, op: ops.Op) -> Any:
        ledger, referee = self._ledger, self._referee
        match op:
            case ops.Act():
                self._act(seat, op)
            case ops.Hint():
                return self._hint(seat)
            case ops.Leave():
                referee.give_seat(seat, seating.held_by(op.bot if ledger.playing else "open"))
            case ops.Abandon():
                self._vote(seat, op.agree)
            case ops.Configure():
                self._check_stage(ledger.moment is None, "The table can be changed only in the lobby.")
                self._configure(op)
            case ops.Start():
                self._check_stage(ledger.moment is None, "A match can be started only from the lobby.")
                referee.start()
            case ops.Rematch() | ops.OpenLobby():
                self._check_stage(
                    ledger.moment is not None and ledger.moment.is_over, "No match has just ended."
                )
                referee.start() if isinstance(op, ops.Rematch) else referee.open_lobby()
        return None

    def _note_route(self, request: Request) -> None:
        """A seat's views go the way that its client last came."""
        record = self._ledger.record
        seat = seating.seat_of(record, request.client)
        if seat and record.seats[seat].via != request.via:
            self._ledger.record = seating.with_seat(
                record, seat, replace(record.seats[seat], via=request.via)
            )

    def _join(self, request: Request, op: ops.Join) -> None:
        ledger, record = self._ledger, self._ledger.record
        in_lobby = ledger.moment is None
        own = seating.seat_of(record, request.client)
        holders = {seat: seating.holder_of(held) for seat, held in record.seats.items()}
        free = [seat for kind in ("open", "bot")[: 1 + in_lobby] for seat in holders if holders[seat] == kind]
        seat = op.seat.strip().lower() if op.seat else own or next(iter(free), None)
        if seat is None:
            raise RefusalError("seat_taken", "No seat is open.")
        seating.check_seat(record, seat)
        name = seating.clean_name(op.name) or (record.seats[own].name if own else "")
        held = SeatRecord("phone", name, client=request.client, via=request.via)
        if seat == own:
            if name == record.seats[seat].name:
                return ledger.send_view(request.client)
            held = replace(record.seats[seat], name=name)
        elif own and not in_lobby:
            raise RefusalError("already_seated", f"You hold the {own} seat.")
        elif seat not in free:
            raise self._claims.ask(seat, held)
        elif own:
            record = seating.with_seat(record, own, SeatRecord())
        return self._referee.give_seat(seat, held, record)

    def _act(self, seat: str, op: ops.Act) -> None:
        seq = self._ledger.record.seq
        if op.seq != seq:
            raise RefusalError("stale", f"The table has changed: its seq is now {seq}.")
        self._check_turn(seat)
        self._referee.play(op.action)

    def _hint(self, seat: str) -> Slow:
        match = self._referee.playing().match
        coach = match.game.coach
        if coach is None or not self._ledger.record.coach:
            raise RefusalError("coach_off", "This table plays without the coach.")
        self._check_turn(seat)
        view = match.state.view(seat)
        return Slow(lambda: list(coach.advise(view)) if view.actions else [])

    def _why(self, op: ops.Why) -> dict[str, Any]:
        moment = self._referee.playing()
        try:
            square = parse_square(op.square)
        except LumiboardError as error:
            raise RefusalError("malformed", "A square is A1 to P16.") from error
        return moment.tabletop.explain(moment.public, square)._asdict()

    def _vote(self, seat: str, agree: bool) -> None:
        self._referee.playing()
        record = self._ledger.record
        record = seating.with_seat(record, seat, replace(record.seats[seat], abandons=agree))
        # Someone who plays with the buttons has no vote, so their game ends only at the board.
        voters = [held for held in record.seats.values() if seating.holder_of(held) in ("phone", "buttons")]
        if all(held.abandons for held in voters):
            self._referee.abandon()
        else:
            self._ledger.change(record, [Event("abandon_voted", {"seat": seat, "agree": agree})])

    def _configure(self, op: ops.Configure) -> None:
        record = self._ledger.record
        record = seating.with_game(record, op.game or record.game, op.options or {})
        if op.players is not None:
            record = seating.with_players(record, op.players, may_unseat=False)
        for seat, word in (op.seats or {}).items():
            seating.check_seat(record, seat)
            if record.seats[seat].holder == "phone":
                raise RefusalError("seat_taken", f"A phone holds the {seat} seat: only it can leave.")
            record = seating.with_seat(record, seat, seating.held_by(word))
        switches = {"real_die": op.real_die, "coach": op.coach}
        self._ledger.change(replace(record, **{name: on for name, on in switches.items() if on is not None}))

    def _check_turn(self, seat: str) -> None:
        if self._referee.playing().seat != seat:
            raise RefusalError("not_your_turn", "It is not your turn.")

    @staticmethod
    def _check_stage(is_right: bool, message: str) -> None:
        if not is_right:
            raise RefusalError("wrong_stage", message)

    def _defer(self, request: Request, slow: Slow) -> None:
        waiting, publisher = self._waiting, self._ledger.publisher
        if len(waiting) >= MAX_SLOW_REQUESTS or waiting.count(request.client) >= MAX_SLOW_REQUESTS_EACH:
            raise RefusalError("busy", "The board is still working on earlier requests: ask again shortly.")

        def work() -> Callable[[], None]:
            try:
                result = slow.compute()
            except RefusalError as refusal:
                result = refusal
            except LumiboardError:
                result = RefusalError("storage", "That match does not replay: its record is damaged.")
            answer = _answer(request, result)

            def finish() -> None:
                waiting.remove(request.client)
                publisher.outbox.append(answer)

            return finish

        waiting.append(request.client)
        publisher.outbox.append(Job("clients", work))


def _answer(request: Request, result: Any) -> Any:
    if isinstance(result, RefusalError):
        response = Response(request.op.id, False, ErrorBody(result.code, str(result)))
    else:
        response = Response(request.op.id, True, result=result)
    return private_message(request.client, request.via, "response", response)
