"""Draughts in which each hop of a chain is an action, so that a turn is several actions by one piece."""

from dataclasses import dataclass, replace
from functools import cached_property

from lumiboard_draughts import game as draughts
from msgspec.structs import asdict

from engine.protocol import Event
from engine.tabletop import Offer


class HopsPublic(draughts.DraughtsPublic, frozen=True):
    """Also says which piece must jump again."""

    jumper: int | None


def first_hop(action: str) -> str:
    return " ".join(action.split()[:3])


@dataclass(frozen=True)
class Position(draughts.Position):
    """The board, perhaps in the middle of a chain."""

    jumper: int | None = None

    @cached_property
    def chains(self) -> dict[str, draughts.Move]:
        moves = draughts.legal_moves(self.board, self.seat)
        return {action: move for action, move in moves.items() if self.jumper in (None, move[0])}

    @cached_property
    def moves(self) -> dict[str, draughts.Move]:
        return {first_hop(action): move[:2] for action, move in self.chains.items()}

    def play(self, action: str) -> tuple["Position", list[Event]]:
        after, events = super().play(action)
        if action in self.chains:
            return Position(after.board, after.played, after.quiet_moves), events
        return Position(after.board, self.played, 0, self.moves[action][1]), events

    def public(self) -> HopsPublic:
        return HopsPublic(**asdict(super().public()), jumper=self.jumper)


class HopsTabletop(draughts.DraughtsTabletop):
    """Offers only the first hop of each chain."""

    def offers(self, public: HopsPublic) -> list[Offer]:
        hops = {
            first_hop(whole.action): whole._replace(
                action=first_hop(whole.action),
                path=whole.path[:2],
                spots=whole.spots[:2],
                drop=whole.drop._replace(spot=whole.spots[1]),
                route=(),
                also=whole.also[:1],
            )
            for whole in super().offers(public)
            if public.jumper is None or whole.lift.spot == draughts.SPOTS[public.jumper]
        }
        return list(hops.values())


class Hops(draughts.Draughts):
    """The game for two."""

    name = "hops"
    tabletop = HopsTabletop()

    def start(self) -> Position:
        return Position()


GAME_TYPE = replace(
    draughts.GAME_TYPE, name="hops", create=Hops.create, restore=Hops.restore, public_type=HopsPublic
)
