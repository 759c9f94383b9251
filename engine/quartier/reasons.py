"""Why a square can or cannot be used now. The codes are listed in `views`."""

from engine.protocol import Seat
from engine.quartier.city import CENTRE, DOORS
from engine.quartier.paths import POINTS, distance
from engine.quartier.terrain import Terrain
from engine.quartier.views import Public
from engine.squares import INDEX, Square
from engine.tabletop import Reason

_Answer = tuple[str, dict[str, int | str]]


def explain(terrain: Terrain, public: Public, square: Square) -> Reason:
    answer: _Answer
    if public.phase in ("setup", "answer"):
        answer = _for_block(terrain, public, square)
    elif public.phase == "move" and public.turn:
        answer = _for_pawn(terrain, public, public.turn, square)
    else:
        answer = ("roll_first" if public.phase in ("roll", "die") else "not_now", {})
    code, args = answer
    return Reason(code, {"square": square, **args})


def _for_block(terrain: Terrain, public: Public, square: Square) -> _Answer:
    if not terrain.city.whites >> INDEX[square] & 1:
        return "not_white", {}
    if terrain.city.mysteries >> INDEX[square] & 1:
        return "mystery", {}
    if square in public.blocks:
        return "has_block", {"height": public.blocks[square]}
    return _occupied(public, square) or ("free", {})


def _for_pawn(terrain: Terrain, public: Public, seat: Seat, square: Square) -> _Answer:
    start, goal = INDEX[public.pawns[seat]], 1 << INDEX[square]
    die, points = public.roll or 0, public.points or 0
    if square == public.pawns[seat]:
        return "here" if public.may_stay else "must_leave", {}
    if goal & CENTRE:
        if square in public.moves:
            return "reachable", {"cost": 0}
        if not public.players[seat].found:
            return "needs_key", {}
        if public.tailwind and DOORS.get(start) == INDEX[square]:
            return "needs_die", {}
        return ("needs_six", {"die": die}) if DOORS.get(start) == INDEX[square] else ("needs_door", {})
    if occupied := _occupied(public, square):
        return occupied

    plain, climbing = terrain.grid.spend(1 << start, die % 2 == 0, points)
    for code, legal, reach in (
        ("reachable", public.moves, plain),
        ("by_ladder", public.ladder_moves, climbing),
    ):
        if square in legal:
            return code, {"cost": next(cost for cost, squares in enumerate(reach) if squares & goal)}
    cost = distance(terrain.grid, start, goal, POINTS)
    if cost > points:
        return "too_far", {"cost": cost, "points": points}
    return "needs_even" if die % 2 else "needs_odd", {"die": die}


def _occupied(public: Public, square: Square) -> _Answer | None:
    for seat, pawn in public.pawns.items():
        if pawn == square:
            return "occupied", {"seat": seat}
    return None
