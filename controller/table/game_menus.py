"""The menus that are about the game: a seat's offers, and the answers to a question."""

from collections.abc import Iterator, Sequence
from functools import partial

from controller.payloads import Answer, Price
from controller.recognition import Proposal
from controller.table import updates
from controller.table.menu import Entry
from controller.table.situation import Situation
from controller.table.updates import Remark


def offer_entries(situation: Situation) -> Iterator[Entry]:
    position, sight = situation.playing, situation.sight
    if position is None or not situation.board_may_decide:
        return
    # Moves that the sensors could never see come first, as there is no other way to make them.
    for offer in position.offers if situation.has_sensors else ():
        if offer.lift and offer.drop and sight.hides(offer.drop, [*position.pieces, offer.drop]):
            play = partial(updates.play_unseen, action=offer.action)
            yield Entry((offer.action,), play, sight.squares(offer.drop.spot))
    # Trying a phone's cards with the buttons would tell anyone what its hand holds.
    hides_secrets = situation.record.seats[position.public.turn].holder == "phone"
    # A single word, such as staying put, comes before what pieces can do, unless there are none to do it.
    for offer in sorted(position.offers, key=lambda offer: situation.has_sensors and len(offer.path) > 1):
        if not (offer.secret and hides_secrets):
            squares = tuple(square for spot in offer.spots for square in sight.squares(spot))
            yield Entry(offer.path, partial(updates.play, action=offer.action, by="buttons"), squares)


def answer_entries(situation: Situation) -> Iterator[Entry]:
    proposals = situation.verdict.answers
    if proposals and proposals[0].amends:
        yield Entry(("keep",), lambda _: Remark.DENY)
    for proposal, answer in zip(proposals, answers(situation), strict=True):
        yield Entry((answer.word,), partial(updates.accept, proposal=proposal), answer.squares)


def answers(situation: Situation) -> tuple[Answer, ...]:
    proposals = situation.verdict.answers
    return tuple(
        Answer(
            word=word_for(proposal, proposals),
            seat=proposal.seat,
            action=proposal.action,
            amends=proposal.amends,
            squares=situation.sight.squares(proposal.spot),
            price=Price(*proposal.offer.price) if proposal.offer and proposal.offer.price else None,
        )
        for proposal in proposals
    )


def word_for(proposal: Proposal, among: Sequence[Proposal]) -> str:
    """Its action. An amendment starts with its seat, if the next player could have done the same."""
    has_twin = any(other.action == proposal.action and not other.amends for other in among)
    return f"{proposal.seat} {proposal.action}" if proposal.amends and has_twin else proposal.action or "undo"
