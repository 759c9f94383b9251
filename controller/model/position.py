"""One point of a match as everyone at the table sees it."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from controller.model import extras
from controller.model.records import SeatRecord
from engine import CHANCE, Match, plugins
from engine.protocol import scores_in
from engine.tabletop import Offer, Piece, TabletopHooks


class Position:
    """A match with its public view, its pieces and its offers, each worked out at most once."""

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
    def spent_pieces(self) -> Sequence[Piece]:
        return self._hooks.spent_pieces(self.public)

    @property
    def scores(self) -> dict[str, int] | None:
        """The points to publish. Until the end, a state's own may count a secret, so the view's are used."""
        final = self.match.state.scores() if self.is_over else None
        scores = dict(final or scores_in(self.public))
        return scores if scores and all(isinstance(score, int) for score in scores.values()) else None

    @cached_property
    def dealing_events(self) -> Collection[str]:
        """The codes of the events that deal a secret. A game may list them as `LOOKS` in its lights."""
        return self._hooks.dealing_events or getattr(
            extras.module(self.match.game.name, "lights"), "LOOKS", ()
        )

    @cached_property
    def offers(self) -> Sequence[Offer]:
        if self.is_chance:
            return self.printed_cards or self.tabletop.die_faces(self.public)
        return () if self.is_over else self.tabletop.offers(self.public)

    @cached_property
    def printed_cards(self) -> Sequence[Offer]:
        """What the seat may have drawn, if the table plays with printed decks and a draw is pending."""
        return self._hooks.printed_cards(self.public) if self.is_chance else ()

    @cached_property
    def forced(self) -> str | None:
        return None if self.is_chance or self.is_over else self.tabletop.forced(self.public)

    @cached_property
    def _hooks(self) -> TabletopHooks:
        return plugins.hooks_of(self.tabletop, TabletopHooks())

    def last_persons_action(self, seats: Mapping[str, SeatRecord]) -> "PastAction | None":
        """Returns the latest action that a person chose, if it and all since can still be taken back."""
        for step in self.match.backwards():
            if step.before is None or not step.can_undo:
                break
            before = Position(step.before)
            if before.forced != step.action and seats[before.public.turn].holder != "bot":
                return PastAction(before, step.action)
        return None

    def can_go_back_to(self, earlier: "Position") -> bool:
        """Returns whether no roll, draw or reveal lies between the two."""
        return all(step.can_undo for step in self.match.since(earlier.match))


class PastAction(NamedTuple):
    """An action, and the position that it was played in."""

    before: Position
    action: str
