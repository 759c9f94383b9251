"""What an action means on the table, as someone who knows the rules would work it out."""

import heapq
from typing import Any, NamedTuple

from benchmarks.accuracy.hands import near
from engine import CHANCE, Match
from engine.caylus.layout import CAMPS, ROAD
from engine.squares import INDEX, SIZE, Square
from hw_sim import Piece


class Move(NamedTuple):
    """One piece to be taken along `way`: a list of places, each with its squares."""

    piece: Piece
    way: list[tuple[Square, ...]]
    is_from_box: bool = False


def move_of(match: Match, action: str) -> Move | None:
    """None for an action that moves no piece."""
    public, words = match.state.view().public, action.split()
    match words[0]:
        case "move":
            way = _race_way(match.game.setup()["map"], public, words[1])
            return Move(Piece("pawn", public.turn), [(square,) for square in way])
        case "block":
            return Move(Piece("block", words[1]), [(words[2],)], is_from_box=True)
        case "worker":
            return Move(Piece("pawn", public.turn), [CAMPS[public.turn], ROAD[int(words[1]) - 1].squares])
        case "provost":
            step = 1 if int(words[1]) > public.provost else -1
            numbers = range(public.provost, int(words[1]) + step, step)
            return Move(Piece("pawn", "provost"), [ROAD[number - 1].squares for number in numbers])
    return None


def played_on(match: Match, action: str) -> Match | None:
    """The match at the next decision, if everyone can tell what that will be."""
    match = match.play(action)
    while match.state.actor not in (None, CHANCE):
        if not (forced := match.game.tabletop.forced(match.state.view().public)):
            return match
        match = match.play(forced)
    return None


def _race_way(rows: list[list[str]], public: Any, end: Square) -> list[Square]:
    """The cheapest way, with the ladder only if there is no other."""

    def cell(square: Square) -> str:
        return rows[INDEX[square] // SIZE][INDEX[square] % SIZE][0]

    def steps(square: Square) -> list[tuple[Square, int | None]]:
        found: list[tuple[Square, int | None]] = []
        for other in near(square, 1):
            if (other[0] == square[0] or other[1:] == square[1:]) and (cell(other) != "C" or other == end):
                climbs, descends = cell(square) == "S" != cell(other), cell(other) == "S" != cell(square)
                cost = public.blocks.get(other, int(cell(other)) if cell(other).isdigit() else 1)
                is_barred = (climbs and public.roll % 2) or (descends and not public.roll % 2)
                found.append((other, None if is_barred and cell(other) != "C" else cost))
        return found + [(b if a == square else a, 1) for a, b in public.ziplines if square in (a, b)]

    start = public.pawns[public.turn]
    queue, seen = [(0, 0, [start])], set()
    while queue:
        ladders, spent, way = heapq.heappop(queue)
        if way[-1] == end:
            return way
        if (way[-1], ladders) not in seen:
            seen.add((way[-1], ladders))
            for square, cost in steps(way[-1]):
                if cost is not None and (spent + cost <= public.points or cell(square) == "C"):
                    heapq.heappush(queue, (ladders, spent + cost, [*way, square]))
                if not ladders and spent < public.points:
                    heapq.heappush(queue, (1, spent + 1, [*way, square]))
    return [start, end]
