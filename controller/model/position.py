"""One point of a match as everyone at the table sees it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import islice
from math import inf
from typing import Any, NamedTuple

from controller.model import extras
from engine import CHANCE, Match, plugins
from engine.grid import Grid
from engine.protocol import Game, scores_in
from engine.tabletop import Offer, Piece, Spot, TabletopHooks

MOST_UNCHOSEN_ACTIONS = 10_000
_RECENT_ACTIONS = 4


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

    @cached_property
    def light_pieces(self) -> Sequence[Piece]:
        return self._hooks.light_pieces(self.public)

    @cached_property
    def ranks(self) -> Mapping[Piece, str]:
        """The rank of each piece that has one."""
        return {piece: rank for piece in self.pieces if (rank := self._hooks.rank(self.public, piece))}

    @property
    def reserves(self) -> Mapping[Spot, str]:
        return self._hooks.reserves

    @cached_property
    def winning_spots(self) -> Collection[Spot]:
        return sorted(self._hooks.winning_spots(self.public)) if self.is_over else ()

    @cached_property
    def last_move(self) -> Collection[Spot]:
        """The spots that a piece left or reached in the latest action that moved any, if that was recent."""
        now = Counter(self.pieces)
        for step in islice(self.match.backwards(), _RECENT_ACTIONS):
            assert step.before
            before = Position(step.before)
            moved = [piece for piece, _ in Counter(before.pieces).items() ^ now.items()]
            moved = moved or [piece for piece in now if before.ranks.get(piece) != self.ranks.get(piece)]
            if moved:
                return sorted({piece.spot for piece in moved})
        return ()

    @cached_property
    def places(self) -> dict[str, int]:
        """Each seat's place in a finished match, the best first. Seats that did equally well share one."""
        if not self.is_over:
            return {}
        order = self._hooks.finishing_order(self.public)
        merits = {seat: -number for number, seat in enumerate(order)} or self.scores or {}
        winners = self.public.winners or ()
        marks = {seat: inf if seat in winners else merits.get(seat, -inf) for seat in self.match.game.seats}
        best_first = sorted(marks, key=marks.__getitem__, reverse=True)
        return {seat: 1 + sum(mark > marks[seat] for mark in marks.values()) for seat in best_first}

    @cached_property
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

    def put_down_by(self, later: "Position") -> list[Piece]:
        """Returns the pieces that were put down by the first action on the way to a later position."""
        played = [step.action for step in later.match.since(self.match)[:1]]
        made = [offer for offer in self.offers if offer.action in played]
        return [
            piece for offer in made for piece in (offer.drop, *(each.drop for each in offer.also)) if piece
        ]

    def after_reversible(self, action: str) -> "Position | None":
        """Returns where an action and any forced ones lead. A roll, a secret or the end gives None."""
        match = self.match.play(action)
        for _ in range(MOST_UNCHOSEN_ACTIONS):
            if not match.can_undo:
                break
            if not (after := Position(match)).forced:
                return after
            match = match.play(after.forced)
        return None


def grid_of(game: Game) -> Grid:
    return plugins.hooks_of(game.tabletop, TabletopHooks()).grid


class PastAction(NamedTuple):
    """An action, and the position that it was played in."""

    before: Position
    action: str

    def is_same_as(self, other: "PastAction") -> bool:
        return self.before.match is other.before.match and self.action == other.action
