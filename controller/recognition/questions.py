"""Which action the explanations agree on, or else what a player must choose between."""

from collections.abc import Iterator, Sequence

from controller.recognition.expectation import Expectation, Proposal
from controller.recognition.explanations import Explanation
from controller.recognition.layout import Doubt, Tracked
from engine.tabletop import Change


def agreed(plausible: Sequence[Explanation]) -> Explanation | None:
    best = plausible[0]
    if best.proposal is None:
        return None
    meaning = best.proposal.meaning
    is_agreed = all(e.proposal and e.proposal.meaning == meaning and not e.is_unsure for e in plausible)
    return best if is_agreed else None


def disputed(plausible: Sequence[Explanation]) -> tuple[Proposal, ...]:
    """Each proposal once. The present player's come first."""
    found = {e.proposal.meaning: e.proposal for e in reversed(plausible) if e.proposal}
    order = [e.proposal.meaning for e in plausible if e.proposal]
    return tuple(sorted((found[meaning] for meaning in dict.fromkeys(order)), key=lambda p: p.amends))


def likeliest(answers: Sequence[Proposal], plausible: Sequence[Explanation]) -> Proposal | None:
    """The answer for OK alone, if only the name of one piece is in question, such as a block's height.

    It is the last, so that Next goes on to the first.
    """
    is_one_piece = len({answer.spot for answer in answers}) == 1 and not any(a.amends for a in answers)
    is_plain = all(e.mover and e.mover.doubt <= Doubt.UNSURE and not e.mover.left_unseen for e in plausible)
    return answers[-1] if is_one_piece and is_plain else None


def in_the_air(best: Explanation, expectation: Expectation) -> list[Tracked]:
    """The pieces that may be on their way to a move, or to a change of the last one."""
    return [
        piece
        for piece in best.layout.away(expectation.sight)
        if not piece.square
        and not piece.vouched_for
        and (piece in best.held or (expectation.was_just_moved(piece) and piece.doubt < Doubt.DENIED))
    ]


def unseen_landings(
    piece: Tracked, best: Explanation, expectation: Expectation, *, anywhere: bool
) -> Iterator[Proposal]:
    """The moves that would leave this piece hidden or, with `anywhere`, on a square that may be dead."""
    decision, last_move = expectation.decision, expectation.last_move

    def is_hidden(spot: str) -> bool:
        return best.layout.would_hide(piece.kind, spot, expectation.sight)

    if decision and expectation.may_move(piece):
        for spot, offers in decision.by_lift[piece.recorded].items():
            for offer in offers if anywhere or is_hidden(spot) else ():
                yield Proposal(decision.seat, offer, False, (Change(offer.lift, offer.drop),))
    elif last_move and expectation.was_just_moved(piece):
        for spot in filter(is_hidden, last_move.spots()):
            yield from last_move.proposals_to(spot)
        if anywhere and last_move.made.lift is None:
            yield Proposal(last_move.decision.seat, None, True, (Change(last_move.made.drop, None),))
