"""Defines what the table tells the recogniser, and the proposals that it gets back."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from controller.model.records import Errand
from controller.recognition.layout import Layout, Tracked, is_same_sort
from controller.recognition.sight import Sight
from controller.recognition.touches import JITTER_MS
from engine.squares import Square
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
        following: "Callable[[Offer], Decision | None]" = lambda _: None,
        *,
        has_secrets: bool = True,
    ) -> None:
        """`following` gives the decision that an offer leads to, if that is a person's."""
        self.seat = seat
        self._offers = offers
        self._following = following
        self._has_secrets = has_secrets
        self._after: dict[str, Decision | None] = {}

    @property
    def is_known(self) -> bool:
        """It is not merely a guess at what comes next."""
        return bool(self.seat)

    def after(self, offer: Offer) -> "Decision | None":
        """Returns the next decision or, if that is not public, a guess that more come from the box."""
        if offer.action not in self._after:
            following = self._following(offer) if self._is_public(offer) else None
            self._after[offer.action] = following or self._guess_after(offer)
        return self._after[offer.action]

    @cached_property
    def looks_ahead(self) -> bool:
        return any(map(self._is_public, self.offers))

    def _is_public(self, offer: Offer) -> bool:
        return not offer.secret and (offer.foreseeable or not self._has_secrets)

    def _guess_after(self, offer: Offer) -> "Decision | None":
        taken = offer.drop and offer.drop.spot
        free = [offers[0] for spot, offers in self.by_lift.get(None, {}).items() if spot != taken]
        return Decision("", lambda: free) if free else None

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
    def touching(self) -> dict[Piece | None, list[Offer]]:
        """Groups the offers with a route or several pieces by each piece. None is a second from the box."""
        found: dict[Piece | None, list[Offer]] = {}
        for offer in (offer for offer in self.offers if offer.also or offer.route):
            for lift in {*(change.lift for change in offer.also), *filter(None, [offer.lift])}:
                found.setdefault(lift, []).append(offer)
        return found

    @cached_property
    def on_routes(self) -> dict[Piece | None, set[Spot]]:
        """The spots that each piece's routes pass."""
        found: dict[Piece | None, set[Spot]] = {}
        for offer in self.offers:
            if offer.route:
                found.setdefault(offer.lift, set()).update(offer.route)
        return found

    def later_victims(self, actions: int = 4) -> set[Piece]:
        """Returns what the seat could take in further actions of this turn, as in a chain of jumps."""
        found: set[Piece] = set()
        for offer in (offer for offer in self.offers if actions and offer.also):
            if (following := self.after(offer)) and following.seat == self.seat:
                found |= {lift for each in following.offers for lift, _ in each.also if lift}
                found |= following.later_victims(actions - 1)
        return found

    def is_part_of_another(self, offer: Offer) -> bool:
        """Checks whether an offer's move is also a part of another, as a rook's is of castling."""
        return any(
            Change(offer.lift, offer.drop) in other.also for other in self.touching.get(offer.lift, ())
        )

    def leads_on(self, offer: Offer) -> bool:
        """Checks whether an offer's whole way is also the start of another's route."""
        way = (*offer.route, offer.drop and offer.drop.spot)
        others = (other for other in self.touching.get(offer.lift, ()) if other.lift == offer.lift)
        return any(other.route[: len(way)] == way for other in others)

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
    reserves: Mapping[Spot, str] = {}
    seats: Collection[str] = ()
    decision: Decision | None = None
    """None unless a person is to decide."""
    last_move: LastMove | None = None
    counting_seats: Collection[str] = ()
    """Those who counted their last long move along. The recogniser fills this in, and `glimpses` too."""
    glimpses: Iterable[tuple[Square, int]] = ()
    """The squares that have lately begun to show a piece, however briefly, and when."""

    def glimpsed_spots(self, piece: Tracked, layout: Layout) -> set[Spot]:
        """Returns where a piece in the air may have touched down, before the next piece was lifted."""
        lifts = (other.left_at for other in layout.pieces if other.home and other.left_at > piece.moved_at)
        until = min(lifts, default=piece.moved_at)
        # The latest on a square is the coming of the piece that stands there.
        latest = dict(self.glimpses)
        landings = {(p.square, latest.get(p.square)) for p in layout.pieces if p.square}
        brief = (glimpse for glimpse in self.glimpses if glimpse not in landings)
        # A lift is reported only once it has settled, which a glimpse need not.
        since = piece.moved_at - JITTER_MS
        return {self.sight.spot_of[square] for square, at in brief if since <= at <= until}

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

    def is_waiting(self, piece: Tracked) -> bool:
        """Checks whether a piece stands where an errand is to take it, or an equal one, from."""
        spot = self.sight.spot_at(piece.square)
        return any(errand.source == spot and errand.label in (None, piece.label) for errand in self.errands)

    @property
    def has_pieces_to_bring(self) -> bool:
        """Some errand is more than taking a piece off, so the next action cannot be made yet."""
        return any(errand.target for errand in self.errands)

    def stops_play(self, piece: Tracked, mover: Tracked) -> bool:
        """Checks whether this piece's errand casts doubt on a move. A victim that still stands does not."""
        return bool(self.errand_of(piece)) and not self.may_play_during_errands(mover)

    def may_play_during_errands(self, piece: Tracked) -> bool:
        return bool(piece.home) and not piece.left_unseen and not self.has_pieces_to_bring

    def may_reply(self, piece: Tracked) -> bool:
        """Checks whether the piece is a rival's, whose move may have come before the last was recorded."""
        return piece.label in self.seats and self.decision is not None and self.decision.looks_ahead

    def is_replying(self, piece: Tracked, mover: Tracked) -> bool:
        """Checks for a rival's piece that set out once the mover was down, and may be sliding to its move."""
        is_rivals = piece.label != mover.label and self.may_reply(piece) and not piece.doubt
        is_down = mover.square is not None and not mover.may_be_two
        return is_rivals and is_down and piece.square is not None and piece.left_at >= mover.moved_at

    def may_move(self, piece: Tracked) -> bool:
        """Checks whether one of the present offers starts by lifting this piece."""
        return bool(piece.home and self.decision and piece.identity in self.decision.by_lift)

    def was_just_moved(self, piece: Tracked) -> bool:
        return bool(piece.home and self.last_move and self.last_move.made.drop == piece.identity)

    def is_spent(self, piece: Tracked) -> bool:
        return piece.identity in self.spent
