"""Deals missions that win about equally often.

The solver gives a first guess at every square. Then bots race with the decks that look best so far, the
guesses are corrected by what happened, and the decks are chosen again, until the trials run out.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from heapq import nsmallest
from math import sqrt
from statistics import fmean, quantiles
from typing import Final

from engine.protocol import SEATS, Seat
from engine.quartier.city import BOARD, CENTRE, CORNERS, DOORSTEPS, City
from engine.quartier.components import Components, Missions
from engine.quartier.solver import Solver
from engine.quartier.terrain import Terrain
from engine.quartier.trials import arrivals, win_chances
from engine.squares import INDEX, NAMES, SIZE, indices_in, mask_of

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

_latest: dict[str, Missions] = {}


def balanced_missions(components: Components) -> Missions:
    """From a few trials. The last answer is kept, as a lobby asks again at each change."""
    city, _, deck, box, cards = components
    question = repr((city.rows, deck, box, cards))
    if (missions := _latest.get(question)) is None:
        missions = make_missions(components, QUICK_TRIALS)
        _latest.clear()
        _latest[question] = missions
    return missions


def make_missions(
    components: Components, trials: int, seed: int = 1, advance: Callable[[int], None] = lambda _: None
) -> Missions:
    """Six squares a seat, none shared. The same arguments give the same ones. `advance` counts the trials."""
    maker = _Maker(components)
    each_deal = max(_FEWEST_TRIALS_A_DEAL, trials // _MOST_DEALS)
    rounds_left = trials * _ROUNDS_A_TRIAL
    for start in range(0, trials, each_deal):
        dealt = components._replace(missions=maker.missions(exploring=start < _EXPLORING * trials))
        for number in range(start, min(trials, start + each_deal)):
            if rounds_left > 0:
                rounds = arrivals(dealt, number, f"missions {seed}")
                rounds_left -= max(rounds.values())
                for (seat, key), arrival in rounds.items():
                    maker.note(seat, INDEX[key], arrival)
            advance(1)
    return maker.missions(exploring=False)


class _Maker:
    """Holds what is known of each seat's possible keys, and chooses the decks from that."""

    def __init__(self, components: Components) -> None:
        self._city = city = components.city
        self._is_symmetric = all(cell == city.cells[_turned(at, 1)] for at, cell in enumerate(city.cells))
        # In a city that is the same from every corner, red stands for all and learns from all.
        self._seats = SEATS[:1] if self._is_symmetric else SEATS
        solver = Solver(Terrain(city))
        keys = list(indices_in(BOARD & ~(CENTRE | DOORSTEPS | mask_of(CORNERS.values()))))
        self._lengths = {seat: _lengths(solver, components, seat, keys) for seat in self._seats}
        self._target = _common_length(city, list(self._lengths.values()))
        self._arrivals: dict[tuple[Seat, int], list[int]] = defaultdict(list)

    def note(self, seat: Seat, key: int, arrival: int) -> None:
        if self._is_symmetric:
            seat, key = SEATS[0], _turned(key, -SEATS.index(seat))
        self._arrivals[seat, key].append(arrival)

    def missions(self, *, exploring: bool) -> Missions:
        """While exploring, a square that has hardly been tried has the benefit of the doubt."""
        decks = self._decks(exploring)
        if self._is_symmetric:
            decks = {seat: [_turned(key, n) for key in decks[SEATS[0]]] for n, seat in enumerate(SEATS)}
        return {seat: tuple(NAMES[key] for key in deck) for seat, deck in decks.items()}

    def _decks(self, exploring: bool) -> _Decks:
        beliefs = self._beliefs()
        decks: _Decks = {seat: [] for seat in self._seats}
        taken: set[int] = set()

        def cost(seat: Seat, key: int) -> float:
            excess, doubt = beliefs[seat, key]
            deck_excess = excess + sum(beliefs[seat, other][0] for other in decks[seat])
            crowding = sum(max(0, _APART - _steps(key, other)) for other in decks[seat])
            squared = max(0, abs(excess) - doubt / 2) ** 2 if exploring else excess**2 + doubt**2
            imbalance = _IMBALANCE * squared + abs(deck_excess) / 4
            return imbalance + _flaw(self._city, key) + _CROWDING_FLAW * crowding

        for _ in range(_DECK_SIZE):
            for seat in self._seats:
                key = min(
                    (key for key in self._lengths[seat] if key not in taken), key=lambda key: cost(seat, key)
                )
                decks[seat].append(key)
                taken.update(_turned(key, n) for n in range(len(SEATS) if self._is_symmetric else 1))
        return decks

    def _beliefs(self) -> dict[tuple[Seat, int], tuple[float, float]]:
        """By how many turns each mission is longer than a fair one, and the doubt in that."""
        field = [arrival for rounds in self._arrivals.values() for arrival in rounds]
        chances = win_chances(field, field) if field else {}
        fair = fmean(chances[arrival] for arrival in field) if field else 0.0
        beliefs = {}
        for seat, lengths in self._lengths.items():
            for key, length in lengths.items():
                rounds = self._arrivals.get((seat, key), ())
                seen = sum(fair - chances[arrival] for arrival in rounds) / _CHANCE_A_TURN
                weight = _GUESS_TRIALS + len(rounds)
                excess = (_GUESS_TRIALS * (length - self._target) + seen) / weight
                beliefs[seat, key] = round(excess, 6), sqrt(_GUESS_TRIALS / weight)
        return beliefs


def _lengths(solver: Solver, components: Components, seat: Seat, keys: Sequence[int]) -> _Lengths:
    """The solver's turns from the corner, by way of each key, into the centre."""
    city, box, corner = components.city, components.box, INDEX[CORNERS[seat]]
    blocked = _BLOCKED_KEY_TURNS if box.blocks else 0.0
    return {
        key: round(solver.turns(key, box.ladders)[corner] + blocked * (city.cells[key] == "W"), 6)
        for key in keys
    }


def _common_length(city: City, by_seat: Sequence[_Lengths]) -> float:
    """The length that every corner can match with enough good squares, and long as in the default city."""
    marks = quantiles((length for lengths in by_seat for length in lengths.values()), n=40)
    usual = marks[len(marks) * 3 // 4]

    def misfit(target: float, lengths: _Lengths) -> float:
        costs = (abs(length - target) + _flaw(city, key) for key, length in lengths.items())
        return fmean(nsmallest(2 * _DECK_SIZE, costs)) + _UNUSUAL_LENGTH_FLAW * abs(target - usual)

    return min(marks, key=lambda target: max(misfit(target, lengths) for lengths in by_seat))


def _flaw(city: City, key: int) -> float:
    return _MYSTERY_FLAW if city.cells[key].endswith("?") else _FLAWS.get(city.cells[key], _PRINTED_FLAW)


def _turned(square: int, quarters: int) -> int:
    """Clockwise about the centre, as from one seat's corner to the next."""
    row, column = divmod(square, SIZE)
    for _ in range(quarters % len(SEATS)):
        row, column = column, SIZE - 1 - row
    return row * SIZE + column


def _steps(square: int, other: int) -> int:
    return abs(square // SIZE - other // SIZE) + abs(square % SIZE - other % SIZE)
