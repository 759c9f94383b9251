"""What one seat knows of the race, and the choices that both bots make alike from it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Final

from engine.protocol import Action, Seat
from engine.quartier.rules.actions import MOVE, STAY
from engine.quartier.rules.city import DOORSTEPS
from engine.quartier.rules.components import Card, Components, Effect
from engine.quartier.rules.terrain import FACES, Terrain, terrain_of
from engine.quartier.views import View
from engine.squares import INDEX, indices_in, mask_of

_ROLLS_SEEKING_CARDS = 60

POINTS_A_TURN: Final = 3.0
# In turns: a part that is fixed, and a part for each unit of the amount.
_WORTH: Final[dict[Effect, tuple[float, float]]] = {
    "move": (0.4, 0.2),
    "extra_turn": (1.0, 0.0),
    "reroll": (1.0, 0.0),
    "ladders": (0.0, 1.8),
    "points": (0.0, 0.4),
    "slow": (0.0, 0.3),
    "skip": (0.0, 1.0),
}

# Below certainty, so that two bots do not give way to each other for ever.
_CHANCE_TO_GIVE_WAY = 0.25


def worth(card: Card) -> float:
    """Estimates the turns that a card gains on a rival for whoever draws it."""
    fixed, each = _WORTH[card.effect]
    turns = fixed + each * abs(card.amount)
    return -turns if card.is_penalty else turns


def stretches(square: int, key: int | None, doorsteps: int) -> list[tuple[int, int]]:
    """Returns what is left of a race, as pairs of a start and a mask of goals."""
    return [(square, doorsteps)] if key is None else [(square, 1 << key), (key, doorsteps)]


class Knowledge(ABC):
    """What one seat knows, with squares as indices and masks. Each bot adds its measure of distance."""

    def __init__(self, components: Components, view: View) -> None:
        if view.seat is None or view.private is None or view.private.key is None:
            raise ValueError("Only a seat that has its mission can be played or advised.")
        self.seat = view.seat
        self.public = public = view.public
        self.actions = view.actions
        self.hand = view.private.cards
        self.cards = components.cards
        self.missions = components.missions
        self.deck = components.deck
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

    @abstractmethod
    def to_go(self) -> Sequence[float]:
        """Returns how far the pawn has to go from each square, in any unit."""

    @abstractmethod
    def rival_to_go(self, rival: Seat) -> float:
        """Returns how far a rival is from the door, in any unit."""

    @property
    def seeks_cards(self) -> bool:
        """Whether the bot still goes after mystery squares. If it never stopped, a race might not end."""
        return sum(self.me.tally) <= _ROLLS_SEEKING_CARDS

    @property
    def waits_at_door(self) -> bool:
        return self.key is None and bool(self.doorsteps >> self.square & 1)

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
        enters = (
            self.key is None and die >= self.me.door and not (self.public.door_shut or self.public.tailwind)
        )
        return (terrain or self.terrain).destinations(
            self.square, die, points, pawns=self.pawns, ladder=self.me.ladders > 0, enters=enters
        )

    def card_to_play(self) -> Action | None:
        """Returns the best kept card that pays now. One that changes a roll is for the bot to judge."""
        for card in sorted(self.playable(), key=worth, reverse=True):
            if card.target == "rival":
                leader = min(self.rivals, key=self.rival_to_go)
                if self._would_hurt(card, leader):
                    return f"play {card.id} {leader}"
            elif self._would_help(card):
                return f"play {card.id}"
        return None

    def ranked_targets(self) -> list[Action]:
        """Ranks the rivals for the card just drawn: harm goes to a leader, and help to a straggler."""
        card = self.cards[self.public.aiming or ""]

        def rank(rival: Seat) -> tuple[bool, float]:
            if card.harms:
                return not self._would_hurt(card, rival), self.rival_to_go(rival)
            return False, -self.rival_to_go(rival)

        return [f"play {card.id} {rival}" for rival in sorted(self.rivals, key=rank)]

    def stay_or_give_way(self, rng: Random) -> Action:
        """Returns `stay`, or now and then a side step if no roll would help: pawns can block each other."""
        if self.waits_at_door or not self.public.moves or any(map(self._leads_on, FACES)):
            return STAY
        return MOVE[INDEX[rng.choice(self.public.moves)]] if rng.random() < _CHANCE_TO_GIVE_WAY else STAY

    def _leads_on(self, die: int) -> bool:
        """Returns whether that roll would bring the pawn nearer, with no ladder."""
        to_go, (walks, _) = self.to_go(), self.destinations(die, die)
        return any(to_go[square] < to_go[self.square] for square in indices_in(walks))

    def _would_hurt(self, card: Card, rival: Seat) -> bool:
        """Returns whether a card would set the rival back. At the door, only a missed turn does."""
        player = self.public.players[rival]
        if card.effect == "skip":
            return player.turns_to_miss < card.amount
        can_lose = player.slowing < card.amount if card.effect == "slow" else player.ladders > 0
        return can_lose and self.rival_to_go(rival) > 0

    def _would_help(self, card: Card) -> bool:
        if card.effect == "extra_turn":
            return True
        if self.waits_at_door:
            return False
        if card.effect == "move":
            return self._leads_on(card.amount)
        return card.effect == "ladders" or (card.effect == "points" and self.public.phase == "roll")
