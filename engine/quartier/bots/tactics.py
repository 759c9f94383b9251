"""What both bots do alike: value and play cards, and give way in a jam."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Final

from engine.protocol import Action, Seat
from engine.quartier.bots.knowledge import Knowledge
from engine.quartier.rules.actions import MOVE, STAY
from engine.quartier.rules.components import Card, Effect
from engine.quartier.rules.terrain import FACES
from engine.squares import INDEX, indices_in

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

RivalsToGo = Callable[[Seat], float]
"""How far a rival is from the door, in any unit."""

# Below certainty, so that two bots do not give way to each other for ever.
_CHANCE_TO_GIVE_WAY = 0.25


def worth(card: Card) -> float:
    """Estimates the turns that a card gains on a rival for whoever draws it."""
    fixed, each = _WORTH[card.effect]
    turns = fixed + each * abs(card.amount)
    return -turns if card.is_penalty else turns


def card_to_play(known: Knowledge, to_go: Callable[[], Sequence[float]], rivals: RivalsToGo) -> Action | None:
    """Returns the best kept card that pays now.

    Cards that change a roll already made are for the bot to judge.
    """
    for card in sorted(known.playable(), key=worth, reverse=True):
        if card.target == "rival":
            leader = min(known.rivals, key=rivals)
            if _would_hurt(known, card, leader, rivals):
                return f"play {card.id} {leader}"
        elif _would_help(known, card, to_go):
            return f"play {card.id}"
    return None


def ranked_targets(known: Knowledge, rivals: RivalsToGo) -> list[Action]:
    """Ranks the rivals for the card just drawn: harm goes to a leader, and help to a straggler."""
    card = known.cards[known.public.aiming or ""]

    def rank(rival: Seat) -> tuple[bool, float]:
        if card.harms:
            return not _would_hurt(known, card, rival, rivals), rivals(rival)
        return False, -rivals(rival)

    return [f"play {card.id} {rival}" for rival in sorted(known.rivals, key=rank)]


def _would_hurt(known: Knowledge, card: Card, rival: Seat, rivals: RivalsToGo) -> bool:
    """Returns whether a card would set the rival back. At the door, only a missed turn does."""
    player = known.public.players[rival]
    if card.effect == "skip":
        return player.turns_to_miss < card.amount
    can_lose = player.slowing < card.amount if card.effect == "slow" else player.ladders > 0
    return can_lose and rivals(rival) > 0


def _would_help(known: Knowledge, card: Card, to_go: Callable[[], Sequence[float]]) -> bool:
    if card.effect == "extra_turn":
        return True
    if known.key is None and known.doorsteps >> known.square & 1:
        return False
    if card.effect == "move":
        walks, _ = known.destinations(card.amount, card.amount)
        left = to_go()
        return any(left[square] < left[known.square] for square in indices_in(walks))
    return card.effect == "ladders" or (card.effect == "points" and known.public.phase == "roll")


def stay_or_give_way(known: Knowledge, to_go: Sequence[float], rng: Random) -> Action:
    """Returns `stay`, or now and then a side step if no roll would help: two pawns can block each other."""
    waits_for_six = known.key is None and known.doorsteps >> known.square & 1
    if waits_for_six or not known.public.moves:
        return STAY
    for die in FACES:
        if any(to_go[square] < to_go[known.square] for square in indices_in(known.destinations(die, die)[0])):
            return STAY
    return MOVE[INDEX[rng.choice(known.public.moves)]] if rng.random() < _CHANCE_TO_GIVE_WAY else STAY
