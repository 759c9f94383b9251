"""Deals balanced missions for a city that came with none.

A mission's length is the solver's expected turns from the corner, by way of the key, into the centre.
It counts on the ladders: a key that is far without them can be near with them, and wins follow the latter.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from heapq import nsmallest
from statistics import fmean, quantiles

from engine.protocol import SEATS, Seat
from engine.quartier.city import BOARD, CENTRE, CORNERS, DOORSTEPS, City
from engine.quartier.components import Missions
from engine.quartier.solver import Solver
from engine.quartier.terrain import Terrain
from engine.squares import INDEX, NAMES, SIZE, indices_in, mask_of

_DECK_SIZE = 6
_APART = 5
"""Keys of one deck that lie fewer steps apart than this give each other away."""
_ON_FOOT = 0.4
"""How much the length with no ladder counts, since ladders get lost and spent on blocks."""

# What a flaw is worth, in turns of imbalance. Rivals can put a block only on a white building.
_FLAWS = {"W": 0.0, "S": 0.9}
_PRINTED_FLAW = 0.6
_MYSTERY_FLAW = 1.5
_CROWDING_FLAW = 0.3
_UNUSUAL_LENGTH_FLAW = 0.1

_Lengths = Mapping[int, float]
"""One seat's, by the index of the key's square."""


@lru_cache(maxsize=4)
def balanced_missions(city: City, ladders: int) -> Missions:
    """Six squares a seat, none shared, all about as long. The same arguments give the same ones."""
    solver = Solver(Terrain(city))
    keys = list(indices_in(BOARD & ~(CENTRE | DOORSTEPS | mask_of(CORNERS.values()))))
    lengths = {seat: _lengths(solver, seat, keys, ladders) for seat in SEATS}
    on_foot = {seat: _lengths(solver, seat, keys, 0) for seat in SEATS}
    target = _common_length(city, list(lengths.values()))
    target_on_foot = target + fmean(on_foot[seat][key] - lengths[seat][key] for seat in SEATS for key in keys)
    decks: dict[Seat, list[int]] = {seat: [] for seat in SEATS}

    def cost(seat: Seat, key: int) -> float:
        excess = lengths[seat][key] - target
        deck_excess = excess + sum(lengths[seat][other] - target for other in decks[seat])
        crowding = sum(max(0, _APART - _steps(key, other)) for other in decks[seat])
        imbalance = abs(excess) + abs(deck_excess) / 2 + _ON_FOOT * abs(on_foot[seat][key] - target_on_foot)
        return imbalance + _flaw(city, key) + _CROWDING_FLAW * crowding

    for _ in range(_DECK_SIZE):
        for seat in SEATS:
            taken = {key for deck in decks.values() for key in deck}
            free = (key for key in lengths[seat] if key not in taken)
            decks[seat].append(min(free, key=lambda key: cost(seat, key)))
    return {seat: tuple(NAMES[key] for key in deck) for seat, deck in decks.items()}


def _lengths(solver: Solver, seat: Seat, keys: Sequence[int], ladders: int) -> _Lengths:
    """Rounded, so that the corners of a symmetric city tie exactly."""
    return {
        key: round(solver.turns(key, ladders)[INDEX[CORNERS[seat]]], 6) for key in _as_seen_by(seat, keys)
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


def _as_seen_by(seat: Seat, keys: Sequence[int]) -> list[int]:
    """In reading order from the seat's own corner, so that ties fall alike for every seat."""

    def turned(key: int) -> tuple[int, int]:
        row, column = divmod(key, SIZE)
        for _ in range(SEATS.index(seat)):
            row, column = SIZE - 1 - column, row
        return row, column

    return sorted(keys, key=turned)


def _steps(square: int, other: int) -> int:
    return abs(square // SIZE - other // SIZE) + abs(square % SIZE - other % SIZE)
