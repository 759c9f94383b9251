"""Tells the recogniser what the record has on the board, and what hands may do to it."""

from collections.abc import Sequence
from functools import partial

from controller.model.position import PastAction, Position
from controller.model.records import TableRecord
from controller.recognition import Decision, Expectation, LastMove, Sight
from controller.table.situation import board_may_decide
from engine import LumiboardError
from engine.tabletop import Offer


def expectation_of(
    record: TableRecord, position: Position | None, hand_move: PastAction | None, sight: Sight
) -> Expectation:
    if position is None or position.is_over:
        return Expectation(sight)
    return Expectation(
        sight,
        is_playing=True,
        pieces=position.pieces,
        errands=record.errands,
        spent=position.spent_pieces,
        seats=record.seats.keys(),
        decision=_decision(record, position) if board_may_decide(record, position) else None,
        last_move=_last_move(record, position, hand_move) if hand_move else None,
    )


def _decision(record: TableRecord, position: Position) -> Decision:
    return Decision(position.public.turn, lambda: position.offers, partial(_offers_after, record, position))


def _last_move(record: TableRecord, position: Position, hand_move: PastAction) -> LastMove | None:
    before, action = hand_move
    made = next((offer for offer in before.offers if offer.action == action), None)
    if not (made and made.drop and board_may_decide(record, before)):
        return None
    # In a new round, whoever touches a piece of no seat is not going on with the last round's move.
    is_amendable = made.drop.label == before.seat or position.public.round == before.public.round
    return LastMove(made, _decision(record, before)) if is_amendable else None


def _offers_after(record: TableRecord, position: Position, action: str) -> Sequence[Offer]:
    """The next person's offers, if no roll, draw or reveal comes first."""
    try:
        after = Position(position.match.play(action))
    except LumiboardError:
        return ()
    while after.forced:
        after = Position(after.match.play(after.forced))
    return after.offers if after.can_go_back_to(position) and board_may_decide(record, after) else ()
