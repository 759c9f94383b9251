"""Answers the requests of phones and MQTT clients. An answer never repeats what a client sent."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from controller import requests as ops
from controller.inputs import Request
from controller.payloads import ErrorBody, EventPayload, Message, Motion, Response
from controller.storage import StorageError
from controller.table import seating, shelf, updates
from controller.table.claims import Claims
from controller.table.effects import Job, RefusalError
from controller.table.failing_games import refused_if_failing
from controller.table.history import History, Slow
from controller.table.joining import join
from controller.table.publisher import private_message
from controller.table.situation import Situation
from controller.table.updates import Resume, Start, Update
from controller.table.votes import Votes
from engine import LumiboardError
from engine.protocol import Advice
from engine.squares import parse_square

MAX_SLOW_REQUESTS = 16
MAX_SLOW_REQUESTS_EACH = 4


class Reply(NamedTuple):
    """A request that changes nothing: its result, and whether the client's view is to follow."""

    result: Any = None
    sends_view: bool = False


class RequestHandler:
    """Says what each request asks for: a reply, a change of the table, or slow work."""

    def __init__(self, history: History, claims: Claims, votes: Votes, log: Iterable[EventPayload]) -> None:
        self._history = history
        self._claims = claims
        self._votes = votes
        self._log = log
        self._waiting: list[str] = []
        """The client of each slow request in hand."""
        self._finished: list[Message] = []

    def handle(self, request: Request, situation: Situation) -> Reply | Update | Start | Resume | Job:
        """Raises `RefusalError`."""
        try:
            outcome = self._outcome(request, situation)
        except StorageError as error:
            raise RefusalError("storage", "The board cannot read its record.") from error
        return self._deferred(request, outcome) if isinstance(outcome, Slow) else outcome

    def take_finished(self) -> list[Message]:
        """The answers to slow requests that have come back."""
        finished, self._finished = self._finished, []
        return finished

    def _outcome(self, request: Request, situation: Situation) -> Reply | Update | Start | Resume | Slow:
        op = request.op
        match op:
            case ops.Sync():
                return Reply(sends_view=True)
            case ops.Join():
                return join(situation, request, op, self._claims) or Reply(sends_view=True)
            case ops.Withdraw():
                self._claims.withdraw(request.client, situation)
                return Reply()
            case ops.Log():
                return Reply(list(self._log))
            case ops.Why():
                return Reply(_why(situation, op))
            case ops.History():
                return Reply(self._history.latest())
            case ops.Standings():
                return Reply(self._history.standings())
            case ops.Replay():
                step = self._history.replay(op.match, op.step)
                return step if isinstance(step, Slow) else Reply(step)
            case ops.Review():
                return self._history.review(op.match)
        seat = seating.seat_of(situation.record, request.client)
        if isinstance(op, ops.Resume):
            return shelf.resume(situation, op.match, None if seat else request.client)
        if seat is None:
            raise RefusalError("not_seated", "You have no seat: join one first.")
        if isinstance(op, ops.Abandon | ops.Shelve):
            motion: Motion = "abandon" if isinstance(op, ops.Abandon) else "shelve"
            return self._votes.vote(situation, seat, motion, op.agree) or Reply()
        return _seated_outcome(situation, seat, op)

    def _deferred(self, request: Request, slow: Slow) -> Job:
        waiting = self._waiting
        if len(waiting) >= MAX_SLOW_REQUESTS or waiting.count(request.client) >= MAX_SLOW_REQUESTS_EACH:
            raise RefusalError("busy", "The board is still working on earlier requests: ask again shortly.")

        def work() -> Callable[[], None]:
            try:
                result = slow.compute()
            except RefusalError as refusal:
                result = refusal
            except LumiboardError:
                result = RefusalError("storage", "That match does not replay: its record is damaged.")
            answer = response_to(request, result)

            def finish() -> None:
                waiting.remove(request.client)
                self._finished.append(answer)

            return finish

        waiting.append(request.client)
        return Job("clients", work)


def response_to(request: Request, result: Any = None) -> Message:
    if isinstance(result, RefusalError):
        response = Response(request.op.id, False, ErrorBody(result.code, str(result)))
    else:
        response = Response(request.op.id, True, result=result)
    return private_message(request.client, request.via, "response", response)


def _seated_outcome(situation: Situation, seat: str, op: ops.Op) -> Update | Start | Slow:
    position = situation.position
    match op:
        case ops.Act():
            return _act(situation, seat, op)
        case ops.Hint():
            return _hint(situation, seat)
        case ops.Leave():
            return updates.give_seat(
                situation, seat, seating.held_by(op.bot if situation.playing else "open")
            )
        case ops.Configure():
            _check_stage(position is None, "The table can be changed only in the lobby.")
            return _configure(situation, op)
        case ops.Start():
            _check_stage(position is None, "A match can be started only from the lobby.")
            return updates.start(situation, guided=op.guided)
    _check_stage(position is not None and position.is_over, "No match has just ended.")
    return updates.start(situation) if isinstance(op, ops.Rematch) else updates.open_lobby(situation)


def _act(situation: Situation, seat: str, op: ops.Act) -> Update:
    seq = situation.record.seq
    if not situation.choices_seq <= op.seq <= seq:
        raise RefusalError("stale", f"The table has changed: its seq is now {seq}.")
    _check_turn(situation, seat)
    return updates.play(situation, op.action, "phone")


def _hint(situation: Situation, seat: str) -> Slow:
    match = updates.playing(situation).match
    coach = match.game.coach
    if coach is None or not situation.record.coach:
        raise RefusalError("coach_off", "This table plays without the coach.")
    _check_turn(situation, seat)
    view = match.state.view(seat)

    def advise() -> list[Advice]:
        with refused_if_failing(match.game.name, "coach"):
            return list(coach.advise(view)) if view.actions else []

    return Slow(advise)


def _why(situation: Situation, op: ops.Why) -> dict[str, Any]:
    position = updates.playing(situation)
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
    return updates.change(situation, replace(record, **switches))


def _check_turn(situation: Situation, seat: str) -> None:
    if updates.playing(situation).seat != seat:
        raise RefusalError("not_your_turn", "It is not your turn.")


def _check_stage(is_right: bool, message: str) -> None:
    if not is_right:
        raise RefusalError("wrong_stage", message)
