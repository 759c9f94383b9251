"""What a `join` request comes to: a seat, a new name, a claim or a refusal."""

from msgspec.structs import replace

from controller import requests as ops
from controller.inputs import Request
from controller.model.names import clean_name
from controller.model.records import SeatRecord, TableRecord
from controller.table import seating, updates
from controller.table.claims import Claims
from controller.table.effects import RefusalError
from controller.table.situation import Situation
from controller.table.updates import Update
from engine.protocol import Event


def join(situation: Situation, request: Request, op: ops.Join, claims: Claims) -> Update | None:
    """None if the phone has that seat and that name already. Raises `RefusalError`."""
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
    if seat == own and name == record.seats[seat].name:
        return None
    _check_name(record, name, (own, seat))
    if seat == own:
        return _renamed(situation, seat, name)
    held = SeatRecord("phone", name, client=request.client, via=request.via)
    if seat not in free:
        raise claims.ask(situation, seat, held)
    return updates.sit(situation, seat, held)


def _check_name(record: TableRecord, name: str, own_seats: tuple[str | None, ...]) -> None:
    other = seating.seat_named(record, name)
    if other is not None and other not in own_seats:
        raise RefusalError(
            "name_taken", f"The {other} seat has that name: choose another, or ask for that seat."
        )


def _renamed(situation: Situation, seat: str, name: str) -> Update:
    held = situation.record.seats[seat]
    record = seating.with_seat(situation.record, seat, replace(held, name=name))
    event = Event("renamed", {"seat": seat, "name": name, "was": held.name})
    return updates.change(situation, record, [event])._replace(keeps_choices=True)
