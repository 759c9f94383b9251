"""What an owner may replace: the city, the missions, the mystery deck and the box."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from engine.protocol import Seat
from engine.quartier.cards import Card
from engine.quartier.city import City
from engine.squares import Square

Missions = Mapping[Seat, tuple[Square, ...]]
Deck = Mapping[str, int]
"""How many there are of each card."""
Cards = Mapping[str, Card]


class Box(NamedTuple):
    """The ladders and floor blocks."""

    ladders: int
    """Each player's, at the start."""
    blocks: tuple[int, ...]
    """The heights that each player places in the set-up."""
    spares: tuple[int, ...]


class Components(NamedTuple):
    """All that is in one printing of the game."""

    city: City
    missions: Missions
    deck: Deck
    box: Box
    cards: Cards
    """The definition of every card of the deck, and of the built-in cards that it leaves out."""

    def whole_deck(self) -> tuple[str, ...]:
        """Every copy of every card, sorted."""
        return tuple(sorted(Counter(self.deck).elements()))

    def cards_in_play(self) -> list[Card]:
        return [self.cards[word] for word, count in self.deck.items() if count]
