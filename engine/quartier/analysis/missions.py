"""Chooses missions that win about equally often.

The solver gives a first guess at every square. Then bots race with the decks that look best so far, the
guesses are corrected by what happened, and the decks are chosen again, until the trials run out.

Who wins a race is mostly down to the wait for a 6 at the door, which says nothing about a mission. So a trial
stops at the door, and the chance to win is worked out from the round in which each pawn got there. That gives
the precision of about seven times as many whole games.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import nsmallest
from math import sqrt
from random import Random
from statistics import fmean, quantiles
from typing import Final

from engine.protocol import CHANCE, SEATS, Seat
from engine.quartier.bots.greedy import GreedyBot
from engine.quartier.bots.solver import Solver
from engine.quartier.rules.actions import DICE, ROLL, STAY
from engine.quartier.rules.city import BOARD, CENTRE, DOORSTEPS, City
from engine.quartier.rules.components import Components, Missions
from engine.quartier.rules.position import Rules, opening
from engine.quartier.rules.state import State
from engine.quartier.rules.terrain import FACES, Terrain
from engine.squares import CORNERS, INDEX, NAMES, Square, indices_in, mask_of, steps_between, turned

QUICK_TRIALS: Final = 192
"""For a city that comes with no missions, since people are waiting to play."""

_DECK_SIZE = 6
_APART = 5
"""Keys of one deck that lie fewer steps apart than this give each other away."""
_FEWEST_TRIALS_A_DEAL = 48
_MOST_DEALS = 60
_EXPLORING = 0.75
"""The share of the trials in which new squares are readily tried."""
_ROUNDS_A_TRIAL = 30
"""In a city where races take longer than this, fewer are played."""

# Fitted to trials in the default city and in an irregular one.
_BLOCKED_KEY_TURNS = 0.7
"""What a key on a white building adds to the solver's turns, since rivals build on it."""
_CHANCE_A_TURN = 0.05
"""The chance to win that a mission loses with each turn of its length."""
_GUESS_TRIALS = 12
"""The solver's guess is as good as this many trials, and is off by about a turn."""

# What counts against a key: the square of its excess in turns, and its flaws. A key is best on a white
# building, since rivals who guess it can put a block there.
_IMBALANCE = 3.0
_FLAWS = {"W": 0.0, "S": 0.3}
_PRINTED_FLAW = 0.2
_MYSTERY_FLAW = 1.0
_CROWDING_FLAW = 0.1
_UNUSUAL_LENGTH_FLAW = 0.1

_Lengths = Mapping[int, float]
"""One seat's, by the index of the key's square."""
_Decks = dict[Seat, list[int]]

_balanced: dict[str, Missions] = {}

Mission = tuple[Seat, Square]

_HOPELESS_ROUNDS = 12
"""A pawn this far behind the first at the door is counted as arriving, since it hardly ever wins."""
_MOST_ACTIONS = 3000
_OPENS = 1 / len(FACES)


def balanced_missions(components: Components) -> Missions:
    """Returns missions from a few trials, which are run once for each city, deck and box.

    Any thread may call it. Two that ask the same at once both do the work, and get the same missions.
    """
    city, _, deck, box, cards = components
    content = repr((city.rows, deck, box, cards))
    if content not in _balanced:
        _balanced[content] = make_missions(components, QUICK_TRIALS)
    return _balanced[content]


def make_missions(
    components: Components, trials: int, seed: int = 1, advance: Callable[[int], None] = lambda _: None
) -> Missions:
    """Returns six keys for each seat, none shared, and always the same for the same arguments."""
    chooser = _MissionChooser(components)
    each_deal = max(_FEWEST_TRIALS_A_DEAL, trials // _MOST_DEALS)
    rounds_left = trials * _ROUNDS_A_TRIAL
    for start in range(0, trials, each_deal):
        dealt = components._replace(missions=chooser.missions(exploring=start < _EXPLORING * trials))
        for number in range(start, min(trials, start + each_deal)):
            if rounds_left > 0:
                rounds = arrivals(dealt, number, f"missions {seed}")
                rounds_left -= max(rounds.values())
                for (seat, key), arrival in rounds.items():
                    chooser.note(seat, INDEX[key], arrival)
            advance(1)
    return chooser.missions(exploring=False)


class _MissionChooser:
    """Holds what is known of each seat's possible keys, and chooses the decks from that."""

    def __init__(self, components: Components) -> None:
        self._city = city = components.city
        self._is_symmetric = all(cell == city.cells[turned(at, 1)] for at, cell in enumerate(city.cells))
        # In a city that is the same from every corner, red stands for all and learns from all.
        self._seats = SEATS[:1] if self._is_symmetric else SEATS
        solver = Solver(Terrain(city))
        keys = list(indices_in(BOARD & ~(CENTRE | DOORSTEPS | mask_of(CORNERS.values()))))
        self._lengths = {seat: _lengths(solver, components, seat, keys) for seat in self._seats}
        self._target = _common_length(city, list(self._lengths.values()))
        self._arrivals: dict[tuple[Seat, int], list[int]] = defaultdict(list)

    def note(self, seat: Seat, key: int, arrival: int) -> None:
        if self._is_symmetric:
            seat, key = SEATS[0], turned(key, -SEATS.index(seat))
        self._arrivals[seat, key].append(arrival)

    def missions(self, *, exploring: bool) -> Missions:
        """Returns the best decks so far. While exploring, it favours squares that were hardly tried."""
        decks = self._decks(exploring)
        if self._is_symmetric:
            decks = {seat: [turned(key, n) for key in decks[SEATS[0]]] for n, seat in enumerate(SEATS)}
        return {seat: tuple(NAMES[key] for key in deck) for seat, deck in decks.items()}

    def _decks(self, exploring: bool) -> _Decks:
        estimates = self._estimates()
        decks: _Decks = {seat: [] for seat in self._seats}
        taken: set[int] = set()

        def cost(seat: Seat, key: int) -> float:
            excess, doubt = estimates[seat, key]
            deck_excess = excess + sum(estimates[seat, other][0] for other in decks[seat])
            crowding = sum(max(0, _APART - steps_between(key, other)) for other in decks[seat])
            squared = max(0, abs(excess) - doubt / 2) ** 2 if exploring else excess**2 + doubt**2
            imbalance = _IMBALANCE * squared + abs(deck_excess) / 4
            return imbalance + _flaw(self._city, key) + _CROWDING_FLAW * crowding

        for _ in range(_DECK_SIZE):
            for seat in self._seats:
                key = min(
                    (key for key in self._lengths[seat] if key not in taken), key=lambda key: cost(seat, key)
                )
                decks[seat].append(key)
                taken.update(turned(key, n) for n in range(len(SEATS) if self._is_symmetric else 1))
        return decks

    def _estimates(self) -> dict[tuple[Seat, int], tuple[float, float]]:
        """Returns by how many turns each mission is longer than a fair one, and how uncertain that is."""
        field = [arrival for rounds in self._arrivals.values() for arrival in rounds]
        chances = win_chances(field, field) if field else {}
        fair = fmean(chances[arrival] for arrival in field) if field else 0.0
        estimates = {}
        for seat, lengths in self._lengths.items():
            for key, length in lengths.items():
                rounds = self._arrivals.get((seat, key), ())
                seen = sum(fair - chances[arrival] for arrival in rounds) / _CHANCE_A_TURN
                weight = _GUESS_TRIALS + len(rounds)
                excess = (_GUESS_TRIALS * (length - self._target) + seen) / weight
                estimates[seat, key] = round(excess, 6), sqrt(_GUESS_TRIALS / weight)
        return estimates


def _lengths(solver: Solver, components: Components, seat: Seat, keys: Sequence[int]) -> _Lengths:
    """Returns the solver's turns from the corner, by way of each key, into the centre."""
    city, box, corner = components.city, components.box, INDEX[CORNERS[seat]]
    blocked = _BLOCKED_KEY_TURNS if box.blocks else 0.0
    return {
        key: round(solver.turns(key, box.ladders)[corner] + blocked * (city.cells[key] == "W"), 6)
        for key in keys
    }


def _common_length(city: City, by_seat: Sequence[_Lengths]) -> float:
    """Returns a mission length for which every corner has enough good squares."""
    marks = quantiles((length for lengths in by_seat for length in lengths.values()), n=40)
    usual = marks[len(marks) * 3 // 4]

    def misfit(target: float, lengths: _Lengths) -> float:
        costs = (abs(length - target) + _flaw(city, key) for key, length in lengths.items())
        return fmean(nsmallest(2 * _DECK_SIZE, costs)) + _UNUSUAL_LENGTH_FLAW * abs(target - usual)

    return min(marks, key=lambda target: max(misfit(target, lengths) for lengths in by_seat))


def _flaw(city: City, key: int) -> float:
    return _MYSTERY_FLAW if city.cells[key].endswith("?") else _FLAWS.get(city.cells[key], _PRINTED_FLAW)


def arrivals(components: Components, number: int, seed: str) -> dict[Mission, int]:
    """Plays one race, and returns the round in which each pawn first stood at the door with its key.

    Races numbered in a row deal every mission equally often.
    """
    rng = Random(f"{seed} {number}")
    bot, state = GreedyBot(components, rng), State(opening(Rules.of(SEATS, components, {})))
    keys = []
    for seat in SEATS:
        deck = components.missions[seat]
        deal, place = divmod(number, len(deck))
        keys.append(Random(f"{seed} {seat} {deal}").sample(deck, len(deck))[place])
    for action in (f"first {SEATS[number % len(SEATS)]}", *(f"mission {key}" for key in keys)):
        state, _ = state.play(action)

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
        state, _ = state.play(action)
    late = state.position.round + 2
    return {(seat, keys[index]): arrived.get(index, late) for index, seat in enumerate(SEATS)}


def win_chances(field: Iterable[int], rounds: Iterable[int]) -> dict[int, float]:
    """Returns the chance to win for each round of arrival, against three rivals who arrive as in `field`."""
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
