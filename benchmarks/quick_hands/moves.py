"""What the rules tell the people about a line: where the pieces stand, and which ones each move touches."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from engine.plugins import hooks_of
from engine.protocol import Game
from engine.tabletop import Change, Piece, Spot, TabletopHooks


class Move(NamedTuple):
    """One piece's journey. It is several actions if the game makes one of each hop."""

    seat: str
    stops: tuple[Spot, ...]
    """Where the piece starts, and each spot where it lands."""
    victims: tuple[Piece, ...]
    partners: tuple[Change, ...]
    """The other pieces that move, such as the rook in castling."""
    is_promotion: bool
    """Another action would move the same pieces in the same way, so the board has to ask."""
    is_crowning: bool
    actions: int = 1


class Line:
    """A game as it is meant to go."""

    def __init__(self, game: Game, actions: Sequence[str]) -> None:
        self.game, self.actions = game, list(actions)
        state = game.start()
        self.publics = [state.view().public]
        for action in actions:
            state, _ = state.apply(action)
            self.publics.append(state.view().public)
        self.steps = [self._step(index) for index in range(len(actions))]
        """A move for each action."""

    def pieces(self, index: int) -> Counter[Piece]:
        """Returns what stands on the board after so many actions."""
        return Counter(self.game.tabletop.pieces(self.publics[index]))

    def move_from(self, index: int) -> Move:
        """Returns the action at this index, with those that its piece goes on to make in the same turn."""
        move = self.steps[index]
        for hop in self.steps[index + 1 :]:
            if (hop.seat, hop.stops[0]) != (move.seat, move.stops[-1]):
                break
            stops, victims = move.stops + hop.stops[1:], move.victims + hop.victims
            move = hop._replace(stops=stops, victims=victims, actions=move.actions + 1)
        return move

    def _step(self, index: int) -> Move:
        before, after = self.publics[index : index + 2]
        offers, rank = self.game.tabletop.offers(before), hooks_of(self.game.tabletop, TabletopHooks()).rank
        offer = next(offer for offer in offers if offer.action == self.actions[index])
        is_promotion = (
            sum((o.lift, o.drop, o.route) == (offer.lift, offer.drop, offer.route) for o in offers) > 1
        )
        return Move(
            before.turn,
            (offer.lift.spot, *offer.route, offer.drop.spot),
            tuple(change.lift for change in offer.also if not change.drop),
            tuple(change for change in offer.also if change.drop),
            is_promotion,
            not is_promotion and rank(before, offer.lift) != rank(after, offer.drop),
        )
