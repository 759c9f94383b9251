"""What an owner may replace: the city, the missions, the mystery deck and the box."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from engine.protocol import Seat
from engine.quartier.city import City
from engine.squares import Square

TAILWINDS: Final[Mapping[str, int]] = {"tailwind3": 3, "tailwind4": 4}
BEFORE_ROLL: Final = ("jammer", "blackout")
AFTER_ROLL: Final = ("booster", "hack")
KEPT: Final = AFTER_ROLL + BEFORE_ROLL
CARDS: Final = (*TAILWINDS, "second_wind", "ladder", *KEPT, "patrol", "smog", "pickpocket")

Missions = Mapping[Seat, tuple[Square, ...]]
Deck = Mapping[str, int]
"""How many there are of each card."""


class Box(NamedTuple):
    ladders: int
    """Each player's, at the start."""
    blocks: tuple[int, ...]
    """The heights that each player places in the set-up."""
    spares: tuple[int, ...]


class Components(NamedTuple):
    city: City
    missions: Missions
    deck: Deck
    box: Box
