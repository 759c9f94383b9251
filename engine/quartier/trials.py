"""Measures missions by real play: four greedy bots, with the blocks, ladders and cards of the box.

Who wins a race is mostly down to the wait for a 6 at the door, which says nothing about a mission. So a trial
stops at the door, and the chance to win is worked out from the round in which each pawn got there. That gives
the precision of about seven times as many whole games.
"""

from collections import Counter
from collections.abc import Iterable
from random import Random

from engine.protocol import CHANCE, SEATS, Seat
from engine.quartier.actions import DICE, ROLL, STAY
from engine.quartier.city import DOORSTEPS
from engine.quartier.components import Components
from engine.quartier.greedy import GreedyBot
from engine.quartier.position import Rules
from engine.quartier.staging import opening
from engine.quartier.state import State
from engine.quartier.terrain import FACES
from engine.squares import Square

Mission = tuple[Seat, Square]

_HOPELESS_ROUNDS = 12
"""A pawn this far behind the first at the door is counted as arriving, since it hardly ever wins."""
_MOST_ACTIONS = 3000
_OPENS = 1 / len(FACES)


def arrivals(components: Components, number: int, seed: str) -> dict[Mission, int]:
    """One race, with the round in which each mission's pawn first stood at the door with its key.

    Races numbered in a row deal every mission equally often.
    """
    rng = Random(f"{seed} {number}")
    bot, state = GreedyBot(components, rng), State(opening(Rules.of(SEATS, components)))
    keys = []
    for seat in SEATS:
        deck = components.missions[seat]
        deal, place = divmod(number, len(deck))
        keys.append(Random(f"{seed} {seat} {deal}").sample(deck, len(deck))[place])
    for action in (f"first {SEATS[number % len(SEATS)]}", *(f"mission {key}" for key in keys)):
        state, _ = state.apply(action)

    arrived: dict[int, int] = {}
    for _ in range(_MOST_ACTIONS):
        position, actions = state.position, state.actions()
        if position.phase == "roll":
            for index, player in enumerate(position.players):
                if player.has_key and DOORSTEPS >> player.square & 1:
                    arrived.setdefault(index, position.round)
            first = min(arrived.values(), default=position.round)
            if len(arrived) == len(SEATS) or position.round >= first + _HOPELESS_ROUNDS:
                break
        elif position.phase == "over":
            arrived.setdefault(position.mover, position.round)
            break
        if position.mover in arrived and position.phase in ("roll", "die", "move"):
            action = next((wait for wait in (ROLL, DICE[0], STAY) if wait in actions), actions[0])
        elif state.actor == CHANCE or len(actions) == 1:
            action = rng.choice(actions)
        else:
            action = bot.choose(state.view(state.actor))
        state, _ = state.apply(action)
    late = state.position.round + 2
    return {(seat, keys[index]): arrived.get(index, late) for index, seat in enumerate(SEATS)}


def win_chances(field: Iterable[int], rounds: Iterable[int]) -> dict[int, float]:
    """For a pawn that arrives in each of `rounds`, against three rivals whose arrivals are like `field`."""
    counts, wanted = Counter(field), set(rounds)
    total, horizon = counts.total(), max(*counts, *wanted) + 8 * len(FACES)
    # The chance that one rival has not won by the middle of each round.
    racing, waiting, unfinished = 1.0, 0.0, []
    for number in range(horizon):
        unfinished.append(racing + waiting * (1 - _OPENS / 2))
        racing -= counts[number] / total
        waiting = waiting * (1 - _OPENS) + counts[number] / total
    chance, chances = 0.0, {}
    for number in reversed(range(horizon - 1)):
        chance = _OPENS * unfinished[number + 1] ** (len(SEATS) - 1) + (1 - _OPENS) * chance
        if number in wanted:
            chances[number] = chance
    return chances
