"""What one seat knows of the race, and what it can guess of its rivals."""

from collections import Counter
from functools import cached_property
from math import exp
from typing import Final

from engine.protocol import Seat
from engine.quartier.rules.city import CORNERS, DOORSTEPS
from engine.quartier.rules.components import Card, Components
from engine.quartier.rules.paths import Prices, distances
from engine.quartier.rules.terrain import Terrain, terrain_of
from engine.quartier.views import View
from engine.squares import INDEX, mask_of

_ROLLS_SEEKING_CARDS = 60

POINTS_A_TURN: Final = 3.0
# Tall buildings cost more than their height, as few faces of the die can pay for them. A ladder caps that.
_ON_FOOT: Final = (1, 2, 4, 6, 10, 17)
_WITH_LADDER: Final = (1, 2, 4, 6, 8, 9)
_DETOUR_DOUBT = 3.0
"""A key becomes e times less likely with each detour of this many points."""


def stretches(square: int, key: int | None, doorsteps: int) -> list[tuple[int, int]]:
    """Returns what is left of a race, as pairs of a start and a mask of goals."""
    return [(square, doorsteps)] if key is None else [(square, 1 << key), (key, doorsteps)]


class Knowledge:
    """What one seat knows, with squares as indices and masks."""

    def __init__(self, components: Components, view: View) -> None:
        if view.seat is None or view.private is None or view.private.key is None:
            raise ValueError("Only a seat that has its mission can be played or advised.")
        self.seat = view.seat
        self.public = public = view.public
        self.actions = view.actions
        self.hand = view.private.cards
        self.cards = components.cards
        self.missions = components.missions
        self._deck = components.deck
        self.terrain = terrain_of(components.city, public)
        self.me = public.players[self.seat]
        self.square = INDEX[public.pawns[self.seat]]
        self.key = None if self.me.found else INDEX[view.private.key]
        """Where its key lies, or None once it holds it."""
        seats = list(public.pawns)
        place = seats.index(self.seat)
        self.rivals = seats[place + 1 :] + seats[:place]
        """In the order in which they play next, so that ties do not always fall on red."""
        self.pawns = mask_of(public.pawns[rival] for rival in self.rivals)
        """The rivals' pawns."""
        holders = mask_of(public.pawns[rival] for rival in self.rivals if public.players[rival].found)
        self.taken = DOORSTEPS & holders
        """The doorsteps where rivals will wait to the end."""
        self.doorsteps = DOORSTEPS ^ self.taken

    @cached_property
    def may_stay(self) -> bool:
        """Whether the pawn may stay where it is, whatever the die shows."""
        here, players = self.public.pawns[self.seat], self.public.players
        return not any(here in self.missions[rival] and not players[rival].found for rival in self.rivals)

    def unseen_cards(self) -> Counter[str]:
        """Returns the cards that the next draw could bring, as far as this seat can tell."""
        if not self.public.deck:
            return Counter(self.public.discards)
        return Counter(self._deck) - Counter(self.public.discards + self.hand)

    @property
    def seeks_cards(self) -> bool:
        """Whether the bot still goes after mystery squares. If it never stopped, a race might not end."""
        return sum(self.me.tally) <= _ROLLS_SEEKING_CARDS

    def playable(self) -> list[Card]:
        """Returns the kept cards that it may play now."""
        if not self.hand:
            return []
        words = dict.fromkeys(action.split()[1] for action in self.actions if action.startswith("play"))
        return [self.cards[word] for word in words]

    def possible_keys(self, rival: Seat) -> list[int | None]:
        """Returns where a rival may still have to go: None alone, if it holds its key."""
        player = self.public.players[rival]
        keys: list[int | None] = [INDEX[key] for key in self.missions[rival] if key not in player.ruled_out]
        return keys if keys and not player.found else [None]

    def block_sites(self) -> int:
        return self.terrain.free_whites & ~self.pawns & ~(1 << self.square)

    def block_heights(self) -> tuple[int, ...]:
        return self.me.blocks if self.public.phase == "setup" else self.public.box

    def destinations(self, die: int, points: int, terrain: Terrain | None = None) -> tuple[int, int]:
        may_enter = self.key is None and not self.public.tailwind
        return (terrain or self.terrain).destinations(
            self.square, die, points, pawns=self.pawns, ladder=self.me.ladders > 0, key=may_enter
        )


def prices_for(ladders: int) -> Prices:
    return _WITH_LADDER if ladders else _ON_FOOT


def guess_key(known: Knowledge, rival: Seat) -> dict[int | None, float]:
    """Returns the chance of each key that a rival may have, from how its moves have led towards it."""
    corner, square = INDEX[CORNERS[rival]], INDEX[known.public.pawns[rival]]
    weights: dict[int | None, float] = {}
    for key in known.possible_keys(rival):
        if key is None:
            return {None: 1.0}
        to_key = distances(known.terrain.grid, 1 << key, _WITH_LADDER, inwards=True)
        weights[key] = exp((to_key[corner] - to_key[square]) / _DETOUR_DOUBT)
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}


def rough_turns(known: Knowledge, rival: Seat) -> float:
    """Estimates the turns that a rival needs to reach the door."""
    grid, player = known.terrain.grid, known.public.players[rival]
    square, prices = INDEX[known.public.pawns[rival]], prices_for(player.ladders)
    to_door = distances(grid, DOORSTEPS, prices, inwards=True)
    points = 0.0
    for key, chance in guess_key(known, rival).items():
        if key is None:
            points += to_door[square]
        else:
            points += chance * (distances(grid, 1 << key, prices, inwards=True)[square] + to_door[key])
    return points / POINTS_A_TURN + player.turns_to_miss


def threat_shares(known: Knowledge) -> dict[Seat, float]:
    """Returns each rival's share of the danger, which halves with every four turns that it lags."""
    if len(known.rivals) == 1:
        return {known.rivals[0]: 1.0}
    turns = {rival: rough_turns(known, rival) for rival in known.rivals}
    weights = {rival: 0.5 ** ((left - min(turns.values())) / 4) for rival, left in turns.items()}
    return {rival: weight / sum(weights.values()) for rival, weight in weights.items()}
