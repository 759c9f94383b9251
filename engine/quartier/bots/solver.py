"""The exact expected turns to the win, for a lone pawn that plays its best and draws no cards.

A pawn may always stay, so best play only ever moves to a square with fewer turns to go. Squares can therefore
be settled one by one from the goal outwards, as in Dijkstra's algorithm, with no iteration.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from heapq import heapify, heappop, heappush
from math import inf
from typing import Final

from engine.quartier.rules.city import BOARD, CENTRE, CENTRE_SQUARES, DOORS
from engine.quartier.rules.terrain import DOOR_FACE, FACES, Terrain
from engine.squares import NAMES

MAX_LADDERS: Final = 4
"""More ladders than this are valued as this many."""
DOOR_TURNS: Final = float(len(FACES))

Turns = Sequence[float]
"""By square index, for a pawn that is about to roll."""

_SQUARES = len(NAMES)
_BYTES = _SQUARES // 8
_EACH_SQUARE_ON_ITS_OWN_BOARD = sum(1 << square * (_SQUARES + 1) for square in range(_SQUARES))


def turns_at_door(number: int, eases: bool) -> float:
    """Returns the expected rolls to enter for a player who needs `number` or more on the first."""
    if not eases:
        return DOOR_TURNS
    return 1 + (number - 1) / DOOR_FACE * turns_at_door(number - 1, eases) if number > 1 else 1.0


class Solver:
    """Works out the expected turns from each square, and remembers them."""

    def __init__(self, terrain: Terrain, taken: int = 0) -> None:
        """Starts with nothing solved. `taken` is a mask of squares where no move may end."""
        self._terrain = terrain
        self._taken = taken
        self._solved: dict[tuple[int | None, int], Turns] = {}

    def turns(self, key: int | None, ladders: int) -> Turns:
        """Returns the expected turns from each square, by way of `key`, which is None once it is held."""
        ladders = min(ladders, MAX_LADDERS)
        if (key, ladders) not in self._solved:
            goals = dict.fromkeys(DOORS, DOOR_TURNS) if key is None else {key: self.turns(None, ladders)[key]}
            after_ladder = self.turns(key, ladders - 1) if ladders else ()
            self._solved[key, ladders] = self._solve(goals, after_ladder)
        return self._solved[key, ladders]

    @cached_property
    def _origins(self) -> tuple[list[int], list[int]]:
        """For each square, the throws that can end on it: with no ladder, and with one.

        A throw is a start and a face of the die, and takes bit `256 × (face − 1) + start`.
        """
        grid = self._terrain.grid.tiled(_SQUARES)
        by_parity = [
            grid.trace_back(_EACH_SQUARE_ON_ITS_OWN_BOARD, even, len(FACES)) for even in (True, False)
        ]

        def by_goal(ladder: int) -> list[int]:
            faces = [
                by_parity[face % 2][ladder][face].to_bytes(_SQUARES * _BYTES, "little") for face in FACES
            ]
            return [
                int.from_bytes(b"".join([face[at : at + _BYTES] for face in faces]), "little")
                for at in range(0, _SQUARES * _BYTES, _BYTES)
            ]

        return by_goal(0), by_goal(1)

    def _solve(self, goals: Mapping[int, float], after_ladder: Turns) -> Turns:
        walks, climbs = self._origins
        all_faces = sum(1 << _SQUARES * index for index in range(len(FACES)))
        undecided = (BOARD ^ CENTRE ^ sum(1 << goal for goal in goals)) * all_faces
        turns = [goals.get(square, inf) for square in range(_SQUARES)]
        # A square takes (6 + t) / n turns if n faces lead on, to squares whose turns add up to t.
        totals, faces = [float(len(FACES))] * _SQUARES, [0] * _SQUARES

        landings = [(value, goal, False) for goal, value in goals.items()]
        landings += [(value, square, True) for square, value in enumerate(after_ladder) if value < inf]
        heapify(landings)
        while landings and undecided:
            value, square, by_ladder = heappop(landings)
            if self._taken >> square & 1:
                continue
            if by_ladder:
                throws = climbs[square] & undecided
            elif value == turns[square]:
                undecided &= ~(all_faces << square)
                throws = walks[square] & undecided
            else:
                continue
            undecided ^= throws
            starts = set()
            while throws:
                throw = throws.bit_length() - 1
                throws ^= 1 << throw
                start = throw % _SQUARES
                totals[start] += value
                faces[start] += 1
                starts.add(start)
            for start in starts:
                turns[start] = totals[start] / faces[start]
                heappush(landings, (turns[start], start, False))
        return turns


_shared_solver = lru_cache(maxsize=16)(Solver)
"""Lets the bots and the coach solve a position only once."""


@lru_cache(maxsize=64)
def turns_to_go(
    terrain: Terrain, taken: int, key: int | None, ladders: int, at_door: float = DOOR_TURNS
) -> Turns:
    """Returns the expected turns from each square. It ignores `taken` if those squares would bar the way."""
    turns = _shared_solver(terrain, taken).turns(key, ladders)
    if turns.count(inf) > len(CENTRE_SQUARES):
        turns = _shared_solver(terrain, 0).turns(key, ladders)
    # Every way ends with the same wait at the door, so a shorter wait changes no choice.
    return turns if at_door == DOOR_TURNS else [value - DOOR_TURNS + at_door for value in turns]
