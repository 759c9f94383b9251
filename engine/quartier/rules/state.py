"""A position behind the game protocol, and what each seat may see of it."""

from collections.abc import Sequence
from functools import lru_cache

from engine.basics import BasicState
from engine.protocol import CHANCE, Action, Event, Seat
from engine.quartier.rules.actions import names_in
from engine.quartier.rules.effects import EFFECTS
from engine.quartier.rules.position import (
    Player,
    Position,
    destinations,
    finishing_order,
    legal_actions,
    may_stay,
)
from engine.quartier.rules.spreading import even_spreads, is_possible_spread
from engine.quartier.views import PlayerView, Private, Public, View
from engine.squares import NAMES

_CHANCE_PHASES = frozenset({"first", "spread", "mission", "die", "draw"})


class State(BasicState):
    """A position, with its legal actions and each seat's view."""

    __slots__ = ("_actions", "actor", "position")
    actor: str | None

    def __init__(self, position: Position) -> None:
        self.position = position
        self._actions: tuple[Action, ...] | None = None
        self.actor = CHANCE if position.phase in _CHANCE_PHASES else self.turn

    @property
    def turn(self) -> Seat | None:
        """Who decides, or whom the pending roll or draw concerns."""
        position = self.position
        if position.phase in ("first", "spread", "over"):
            return None
        return position.rules.seats[position.placers[0] if position.placers else position.mover]

    def actions(self) -> Sequence[Action]:
        if self._actions is None:
            position = self.position
            self._actions = even_spreads(position) if position.phase == "spread" else legal_actions(position)
        return self._actions

    def _also_accepts(self, action: Action) -> bool:
        return self.position.phase == "spread" and is_possible_spread(self.position, action)

    def play(self, action: Action) -> tuple["State", Sequence[Event]]:
        verb, _, rest = action.partition(" ")
        events: list[Event] = []
        return State(EFFECTS[verb](self.position, rest, events)), events

    def view(self, seat: Seat | None = None) -> View:
        return super().view(seat if seat in self.position.rules.seats else None)

    def private(self, seat: Seat) -> Private:
        player = self.position.players[self.position.rules.seats.index(seat)]
        return Private(None if player.key is None else NAMES[player.key], player.cards)

    def public(self) -> Public:
        position = self.position
        seats, terrain = position.rules.seats, position.terrain
        moving = position.phase == "move"
        walks, climbs = destinations(position) if moving else (0, 0)
        on_die = moving and not position.card_move
        return Public(
            turn=self.turn,
            round=position.round,
            winners=(seats[position.mover],) if position.phase == "over" else None,
            phase=position.phase,
            first=None if position.phase == "first" else seats[position.first],
            pawns={seat: NAMES[player.square] for seat, player in zip(seats, position.players, strict=True)},
            blocks={NAMES[square]: height for square, height in terrain.blocks},
            ziplines=tuple([(NAMES[end], NAMES[other]) for end, other in terrain.ziplines]),
            players=dict(zip(seats, map(_player_view, position.players), strict=True)),
            roll=position.die if moving else None,
            points=position.points if moving else None,
            tailwind=moving and position.card_move,
            card_played=position.card_played,
            moves=names_in(walks),
            ladder_moves=names_in(climbs),
            may_stay=moving and may_stay(position, walks),
            box=position.box,
            deck=len(position.deck),
            discards=position.discards,
            aiming=position.aiming,
            bonus=position.bonus,
            spread=names_in(position.spread),
            door_eases=position.rules.door_eases,
            door_shut=on_die and position.door_shut,
            order=finishing_order(position) if position.phase == "over" else (),
        )


@lru_cache(maxsize=64)
def _player_view(player: Player) -> PlayerView:
    return PlayerView(
        ladders=player.ladders,
        cards=len(player.cards),
        found=NAMES[player.key] if player.has_key and player.key is not None else None,
        ruled_out=names_in(player.ruled_out),
        zipline=player.zipline,
        slowed=player.slowing > 0,
        misses_turn=player.turns_to_miss > 0,
        blocks=player.blocks,
        tally=player.tally,
        slowing=player.slowing,
        turns_to_miss=player.turns_to_miss,
        door=player.door,
    )
