"""A position behind the shared protocol: immutable, checked, and seen only through views."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from engine.caylus.actions import legal_actions
from engine.caylus.play import play
from engine.caylus.position import Position, cubes_of
from engine.caylus.rules import final_scores, score_of, winners_of
from engine.caylus.views import CaylusPrivate, CaylusPublic
from engine.errors import IllegalActionError
from engine.protocol import CHANCE, Action, Event, Seat, View

CaylusView = View[CaylusPublic, CaylusPrivate]


class CaylusState:
    """One moment of a match, as the shared protocol offers it."""

    __slots__ = ("_actions", "_position", "actor")

    def __init__(self, position: Position) -> None:
        self._position = position
        self._actions: tuple[Action, ...] | None = None
        self.actor: str | None = position.turn
        if position.draws or position.phase == "setup":
            self.actor = CHANCE
        elif position.phase == "over":
            self.actor = None

    def actions(self) -> Sequence[Action]:
        if self._actions is None:
            self._actions = tuple(legal_actions(self._position))
        return self._actions

    def apply(self, action: Action) -> tuple["CaylusState", Sequence[Event]]:
        if action not in (self._actions or self.actions()):
            remedy = "choose one of the listed actions" if self.actor else "the game is over"
            raise IllegalActionError(f"{action!r:.70} is not allowed now: {remedy}.")
        position, events = play(self._position, action)
        return CaylusState(position), events

    def scores(self) -> Mapping[Seat, int]:
        return final_scores(self._position.players)

    def view(self, seat: Seat | None = None) -> CaylusView:
        if seat is None:
            return View(None, self._public(), None, ())
        return View(seat, self._public(), self._private(seat), self.actions() if seat == self.actor else ())

    def _public(self) -> CaylusPublic:
        position = self._position
        over = position.phase == "over"
        return CaylusPublic(
            turn=None if over else position.turn,
            round=position.round,
            winners=winners_of(self.scores()) if over else None,
            phase=position.phase,
            drawing=position.draws,
            first=position.first,
            passed=position.passed,
            players=position.players.copy(),
            road=position.road,
            provost=position.provost,
            resolving=position.resolving or None,
            secondary=position.secondary,
            prestige=position.prestige,
            castle=position.rules.castles[position.tokens_left],
            scores={seat: score_of(player) for seat, player in position.players.items()},
        )

    def _private(self, seat: Seat) -> CaylusPrivate:
        position = self._position
        player, hand = position.players[seat], position.hands[seat]
        known = position.rules.prices(cubes_of(player)).quotes
        quotes = {card: known[card] for card in hand + position.prestige}
        if position.rules.advanced and not player.residences:
            for card in position.prestige:
                quotes[card] = replace(quotes[card], needs_residence=True)
        return CaylusPrivate(hand, position.decks[seat], quotes)
