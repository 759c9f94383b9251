"""What an owner may replace: the city, the missions, the mystery deck and the box."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from engine.protocol import Seat
from engine.quartier.rules.city import City
from engine.squares import Square

Effect = Literal["move", "extra_turn", "reroll", "ladders", "points", "slow", "skip"]
Timing = Literal["before_roll", "after_roll"]
Target = Literal["self", "rival"]


class Card(NamedTuple):
    """One kind of mystery card. How many the deck holds is in `Components.deck`."""

    id: str
    """Its word in actions and events, as in `play booster`."""
    name: Mapping[str, str]
    """In each of `LANGUAGES`."""
    keep: Timing | None
    """When it may be played from the hand. None if it acts as it is drawn."""
    effect: Effect
    amount: int
    """0 for an effect that takes none."""
    target: Target
    picture: tuple[str, ...] | None
    """Rows of `PICTURE_INKS`, for the lights."""

    @property
    def harms(self) -> bool:
        """Whether its effect is bad for whoever it lands on."""
        return self.effect in ("slow", "skip") or self.amount < 0

    @property
    def is_penalty(self) -> bool:
        """Whether it is bad for whoever draws it."""
        return self.harms == (self.target == "self")

    def as_table(self) -> dict[str, Any]:
        """Returns the card's fields, as `check_card` reads them back."""
        fields = {name: value for name, value in self._asdict().items() if name != "id"}
        return fields | {"amount": self.amount or None}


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
        """Returns every copy of every card, sorted."""
        return tuple(sorted(Counter(self.deck).elements()))

    def cards_in_play(self) -> list[Card]:
        return [self.cards[word] for word, count in self.deck.items() if count]
