"""A seat's view in the terms that bots and coach think in."""

from collections import Counter
from functools import cached_property, lru_cache

from engine.protocol import Seat
from engine.quartier.cards import Card
from engine.quartier.city import DOORSTEPS, City
from engine.quartier.components import Components
from engine.quartier.terrain import Terrain
from engine.quartier.views import Public, View
from engine.squares import INDEX, Square, mask_of

_ROLLS_SEEKING_CARDS = 60


def terrain_of(city: City, public: Public) -> Terrain:
    return _shared_terrain(city, tuple(public.blocks.items()), public.ziplines)


@lru_cache(maxsize=16)
def _shared_terrain(
    city: City, blocks: tuple[tuple[Square, int], ...], ziplines: tuple[tuple[Square, Square], ...]
) -> Terrain:
    return Terrain.from_names(city, dict(blocks), ziplines)


def legs(square: int, key: int | None, doorsteps: int) -> list[tuple[int, int]]:
    """What is left of a race, as pairs of a start and a mask of goals."""
    return [(square, doorsteps)] if key is None else [(square, 1 << key), (key, doorsteps)]


class Sight:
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
        """Whatever the die shows."""
        here, players = self.public.pawns[self.seat], self.public.players
        return not any(here in self.missions[rival] and not players[rival].found for rival in self.rivals)

    def unseen_cards(self) -> Counter[str]:
        """Those that the next draw could bring, as far as this seat can tell."""
        if not self.public.deck:
            return Counter(self.public.discards)
        return Counter(self._deck) - Counter(self.public.discards + self.hand)

    @property
    def seeks_cards(self) -> bool:
        """Bots that went from one mystery square to another for ever could keep a race from ending."""
        return sum(self.me.tally) <= _ROLLS_SEEKING_CARDS

    def playable(self) -> list[Card]:
        """The kept cards that it may play now."""
        if not self.hand:
            return []
        words = dict.fromkeys(action.split()[1] for action in self.actions if action.startswith("play"))
        return [self.cards[word] for word in words]

    def possible_keys(self, rival: Seat) -> list[int | None]:
        """Where a rival may still have to go: None alone, if it holds its key."""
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
