"""Defines what the table tells the recogniser, and the proposals that it gets back."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from controller.model.records import Errand
from controller.recognition.layout import Tracked, is_same_sort
from controller.recognition.sight import Sight
from engine.tabletop import Change, Offer, Piece, Spot


class Proposal(NamedTuple):
    """An action that hands seem to have made."""

    seat: str
    offer: Offer | None
    """None takes the last move back."""
    amends: bool
    """It replaces the last move."""
    done: tuple[Change, ...]
    """What the hands have done of it so far, the main piece first."""

    @property
    def action(self) -> str:
        return self.offer.action if self.offer else ""

    @property
    def spot(self) -> Spot:
        """Returns where its main piece now stands, or stood before it was taken off."""
        piece = self.done[0].drop or self.done[0].lift
        assert piece
        return piece.spot

    @property
    def meaning(self) -> tuple[str, str, bool]:
        return self.seat, self.action, self.amends


class Cause(NamedTuple):
    """Why the position has changed."""

    by: Literal["hand", "buttons", "phone", "bot", "table"]
    proposal: Proposal | None = None


class Decision:
    """What the seat to decide can do with pieces. Offers are worked out only once a piece moves."""

    def __init__(
        self,
        seat: str,
        offers: Callable[[], Sequence[Offer]],
        offers_after: Callable[[str], Sequence[Offer]] = lambda _: (),
    ) -> None:
        """Keeps both functions for later.

        `offers_after` gives the next decision's offers, and is asked only about pieces of no seat.
        """
        self.seat = seat
        self.offers_after = offers_after
        self._offers = offers

    @cached_property
    def offers(self) -> list[Offer]:
        return [offer for offer in self._offers() if offer.drop]

    @cached_property
    def by_lift(self) -> dict[Piece | None, dict[Spot, list[Offer]]]:
        """Groups the offers by the piece that they lift (None for the box), then by where it lands."""
        found: dict[Piece | None, dict[Spot, list[Offer]]] = {}
        for offer in self.offers:
            assert offer.drop
            found.setdefault(offer.lift, {}).setdefault(offer.drop.spot, []).append(offer)
        return found

    @cached_property
    def side_effects(self) -> set[Change]:
        return {change for offer in self.offers for change in offer.also}

    def offers_to(self, lift: Piece | None, spot: Spot) -> list[Offer]:
        return self.by_lift.get(lift, {}).get(spot, [])


class LastMove(NamedTuple):
    """The last action, while moving its piece again would still amend it."""

    made: Offer
    decision: Decision

    def proposals_to(self, spot: Spot) -> list[Proposal]:
        made, seat = self.made, self.decision.seat
        assert made.drop
        if made.lift and made.lift.spot == spot != made.drop.spot:
            return [Proposal(seat, None, True, (Change(made.drop, made.lift),))]
        return [
            Proposal(seat, offer, True, (Change(made.drop, offer.drop),))
            for offer in self.decision.offers_to(made.lift, spot)
            if offer.drop and is_same_sort(offer.drop, made.drop) and spot != made.drop.spot
        ]

    def spots(self) -> list[Spot]:
        origin = [self.made.lift.spot] if self.made.lift else []
        return [*self.decision.by_lift.get(self.made.lift, ()), *origin]


class Expectation(NamedTuple):
    """What should stand on the board, and what hands may do to it."""

    sight: Sight
    is_playing: bool = False
    pieces: Sequence[Piece] = ()
    errands: Sequence[Errand] = ()
    spent: Collection[Piece] = ()
    """Pieces that have done their work, which players may take back before they are asked to."""
    seats: Collection[str] = ()
    decision: Decision | None = None
    """None unless a person is to decide."""
    last_move: LastMove | None = None
    counting_seats: Collection[str] = ()
    """Those who counted their last long move along. The recogniser fills this in."""

    def errand_of(self, piece: Tracked) -> Errand | None:
        """Returns the errand that asks for this piece to be brought to its home, or taken off the board."""
        if not self.errands:
            return None
        spot = self.sight.spot_at(piece.square)
        if piece.home:
            owed = (e for e in self.errands if (e.kind, e.label, e.target) == piece.identity)
            return max(owed, key=lambda errand: errand.source == spot, default=None)
        due_off = (e for e in self.errands if not e.target and e.source == spot)
        return next((errand for errand in due_off if errand.label in (None, piece.label)), None)

    def may_move(self, piece: Tracked) -> bool:
        """Checks whether one of the present offers starts by lifting this piece."""
        return bool(piece.home and self.decision and piece.identity in self.decision.by_lift)

    def was_just_moved(self, piece: Tracked) -> bool:
        return bool(piece.home and self.last_move and self.last_move.made.drop == piece.identity)

    def is_spent(self, piece: Tracked) -> bool:
        return piece.identity in self.spent
