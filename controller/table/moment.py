"""One point of a match as everyone at the table sees it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from controller.storage.records import SeatRecord
from engine import CHANCE, Match
from engine.tabletop import Offer, Piece


class Moment:
    def __init__(self, match: Match) -> None:
        self.match = match
        self.tabletop = match.game.tabletop
        self.public: Any = match.state.view().public

    @property
    def seat(self) -> str | None:
        """Who decides, or whom the roll or draw concerns."""
        seat: str | None = None if self.is_over else self.public.turn
        return seat

    @property
    def is_over(self) -> bool:
        return self.match.state.actor is None

    @property
    def is_chance(self) -> bool:
        return self.match.state.actor == CHANCE

    @cached_property
    def pieces(self) -> Sequence[Piece]:
        return self.tabletop.pieces(self.public)

    @cached_property
    def offers(self) -> Sequence[Offer]:
        if self.is_chance:
            return self.tabletop.die_faces(self.public)
        return () if self.is_over else self.tabletop.offers(self.public)

    @cached_property
    def forced(self) -> str | None:
        return None if self.is_chance or self.is_over else self.tabletop.forced(self.public)

    def last_choice(self, seats: Mapping[str, SeatRecord], *, past_bots: bool) -> "Choice | None":
        """The latest action that a person chose, if it and all since can still be taken back."""
        for step in self.match.backwards():
            if step.before is None or not step.can_undo:
                break
            before = Moment(step.before)
            if before.forced == step.action:
                continue
            if seats[before.public.turn].holder != "bot":
                return Choice(before, step.action)
            if not past_bots:
                break
        return None


class Choice:
    def __init__(self, before: Moment, action: str) -> None:
        self.before = before
        self.action = action

    def alternatives(self) -> list[Offer]:
        """What moving the same piece again could turn it into."""
        offers = [offer for offer in self.before.offers if offer.drop and offer.action != self.action]
        dropped = self.offer.drop if self.offer else None
        if dropped is None:
            return [offer for offer in offers if offer.lift]
        return [offer for offer in offers if offer.drop and offer.drop[:2] == dropped[:2]]

    @cached_property
    def offer(self) -> Offer | None:
        return next((offer for offer in self.before.offers if offer.action == self.action), None)
