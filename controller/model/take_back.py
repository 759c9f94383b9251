"""The one rule for taking a decision back, whether by hand, by button or by phone.

A person can take back their last decision until another person has decided, the board has rolled or drawn,
or a secret has come out. Whatever bots have done since goes back with it. A die or a card that a person has
entered is a decision too.
"""

from typing import Any, Literal

from msgspec.structs import asdict, replace

from controller.model.position import PastAction, Position
from controller.model.records import TableRecord
from controller.model.refusal import RefusalError
from controller.payloads import TakeBack
from engine import CHANCE, Match, game_type
from engine.protocol import Event

Obstacle = Literal["nothing", "chance", "secret", "over", "changed", "other_person", "under_way"]
_MESSAGES: dict[Obstacle, str] = {
    "nothing": "There is no decision to take back.",
    "chance": "The board has rolled or drawn since.",
    "secret": "A secret has come out since.",
    "over": "The match is over, and its secrets are open.",
    "changed": "The die or a seat has changed hands since.",
    "other_person": "The last decision is another person's.",
    "under_way": "The next move is being made on the board.",
}
_LONGEST_WORD = 32


def refusal(obstacle: Obstacle) -> RefusalError:
    return RefusalError("no_undo", _MESSAGES[obstacle], f"no_undo.{obstacle}")


def last_decision(record: TableRecord, position: Position | None) -> PastAction | Obstacle:
    """Returns the latest decision of a person if it can be taken back, or else why none can."""
    people = _people(record)
    if position is None or not people:
        return "nothing"
    if position.is_over and game_type(record.game).has_secrets:
        return "over"
    for step in position.match.backwards():
        assert step.before
        is_chance = step.last_actor == CHANCE
        before = Position(step.before) if is_chance or step.last_actor in people else None
        if is_chance and not (before and is_entered(record, before)):
            return "chance"
        if not is_chance and any(event.reveals for event in step.events):
            return "secret"
        if step.length <= (record.final_steps or 0):
            return "changed"
        if before and before.forced != step.action:
            return PastAction(before, step.action)
    return "nothing"


def is_entered(record: TableRecord, position: Position) -> bool:
    """Returns whether a person enters the pending roll or draw, from a real die or a printed card."""
    is_real = position.printed_cards or (record.real_die and position.offers)
    return bool(is_real) and position.seat in _people(record)


def with_final_steps(record: TableRecord, old: TableRecord, match: Match) -> TableRecord:
    """Makes actions final once the seats and the die no longer tell who made them."""
    changed, final = _people(record) ^ _people(old), record.final_steps
    if changed or record.real_die != old.real_die or final is None:
        doubtful = (step.length for step in match.backwards() if step.last_actor in {CHANCE, *changed})
        final = max(final or 0, next(doubtful, 0))
    return replace(record, final_steps=min(final, match.length))


def undone_events(match: Match, decision: PastAction) -> list[Event]:
    """Returns an event for each reply that goes back with the decision, the latest first, then its own."""
    _, *later = match.since(decision.before.match)
    actions = (PastAction(Position(step.before), step.action) for step in reversed(later) if step.before)
    replies = [_undone(each, is_reply=True) for each in actions if each.action != each.before.forced]
    return [*replies, _undone(decision)]


def described(decision: PastAction) -> TakeBack:
    """Returns what everyone may know of a decision, with enough of its moment to put it into words later."""
    before, action = decision
    fields = asdict(before.public).items()
    then = {name: value for name, value in fields if _is_plain(value)}
    # A card may be a secret, so only the first word of its action is told.
    return TakeBack(before.public.turn, action.split()[0] if before.printed_cards else action, then)


def _undone(past: PastAction, **more: bool) -> Event:
    return Event("undone", asdict(described(past)) | more)


def _is_plain(value: Any) -> bool:
    return isinstance(value, int) or (isinstance(value, str) and len(value) <= _LONGEST_WORD)


def _people(record: TableRecord) -> set[str]:
    return {seat for seat, held in record.seats.items() if held.holder != "bot"}
