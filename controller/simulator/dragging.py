"""Follows the piece that someone drags on the simulator's page, to tell what else its move must change."""

from collections.abc import Sequence
from operator import eq

import hw_sim
from engine.tabletop import Change, Offer, Spot


class Drag:
    """The spots on which one piece has stood since its move began."""

    def __init__(self) -> None:
        self._stops: list[Spot] = []

    def lift(self, spot: Spot | None, offers: Sequence[Offer]) -> None:
        """Notes that a piece has left a spot, or with None the box. It may be going on along its route."""
        is_under_way = any(_is_along(self._stops, _stops_of(offer)[:-1]) for offer in offers)
        goes_on = is_under_way and self._stops[-1:] == [spot]
        self._stops = self._stops if goes_on else [spot] if spot else []

    def changes_at(self, spot: Spot, piece: hw_sim.Piece, offers: Sequence[Offer]) -> list[Change]:
        """Returns what happens to other pawns in every move that putting the piece on this spot would end."""
        stops = [*self._stops, spot]
        if self._stops[-1:] == [spot] or any(_stops_of(o)[:-1][: len(stops)] == stops for o in offers):
            return []
        # A piece that comes back to its start has been put back, unless it has made every stop of a route.
        fits = eq if stops[0] == spot else _is_along
        ended = [offer for offer in offers if offer.drop == (*piece, spot) and fits(stops, _stops_of(offer))]
        shared = (each for offer in ended[:1] for each in offer.also if all(each in o.also for o in ended))
        return [change for change in shared if change.lift and change.lift.kind == "pawn"]

    def drop(self, spot: Spot) -> None:
        if self._stops[-1:] != [spot]:
            self._stops.append(spot)


def _stops_of(offer: Offer) -> list[Spot]:
    return [
        *([offer.lift.spot] if offer.lift else []),
        *offer.route,
        *([offer.drop.spot] if offer.drop else []),
    ]


def _is_along(made: Sequence[Spot], wanted: Sequence[Spot]) -> bool:
    """Returns whether both begin on one spot, and the stops that were made come in the wanted order."""
    ahead = iter(wanted)
    return made[:1] == wanted[:1] and all(stop in ahead for stop in made)
