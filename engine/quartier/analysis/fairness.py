"""What the solver can say of a city and its missions, with no game played."""

from statistics import fmean

from msgspec import Struct

from engine.protocol import SEATS, Seat
from engine.quartier.bots.solver import Solver
from engine.quartier.rules.city import BOARD, CENTRE
from engine.quartier.rules.components import Components
from engine.quartier.rules.terrain import Terrain
from engine.squares import CORNERS, INDEX, NAMES, Square, indices_in

UNFAIR_TURNS = 1.0
"""A corner, or a deck of missions, is unfair when it takes this many turns more than the quickest."""
_UNEVEN_DECK_TURNS = 4.0


class Corner(Struct, frozen=True):
    """Expected turns to the win on the bare map, with best play, the ladders of the box and no card."""

    square: Square
    direct: float
    """With the key already in hand, and the ladders spent."""
    any_key: float
    """The mean over every square where a key could lie."""
    missions: dict[Square, float]

    @property
    def mean_mission(self) -> float:
        return fmean(self.missions.values())


class Assessment(Struct, frozen=True):
    """A city's counts, how each corner fares, and warnings of unfairness."""

    counts: dict[str, int]
    corners: dict[Seat, Corner]
    warnings: list[str]


def assess(components: Components) -> Assessment:
    city, ladders = components.city, components.box.ladders
    solver = Solver(Terrain(city))
    corners = {}
    for seat, square in CORNERS.items():
        start = INDEX[square]
        turns = {
            NAMES[key]: solver.turns(key, ladders)[start] for key in indices_in(BOARD ^ CENTRE ^ 1 << start)
        }
        corners[seat] = Corner(
            square,
            direct=round(solver.turns(None, 0)[start], 2),
            any_key=round(fmean(turns.values()), 2),
            missions={key: round(turns[key], 2) for key in components.missions[seat]},
        )
    counts = {
        "streets": city.streets.bit_count(),
        "white_buildings": city.whites.bit_count(),
        "printed_buildings": (city.buildings ^ city.whites).bit_count(),
        "mystery_squares": city.mysteries.bit_count(),
        "zipline_sites": len(city.zipline_sites),
    }
    return Assessment(
        counts, corners, _unfair_corners(corners) + _unfair_missions(corners) + _shortages(components)
    )


def _handicaps(turns: dict[Seat, float], measure: str) -> dict[Seat, str]:
    quickest = min(turns, key=turns.__getitem__)
    return {
        seat: f"{value - turns[quickest]:.1f} turns more than {quickest} {measure}"
        for seat, value in turns.items()
        if value - turns[quickest] >= UNFAIR_TURNS
    }


def _unfair_corners(corners: dict[Seat, Corner]) -> list[str]:
    losses = _handicaps({seat: corner.direct for seat, corner in corners.items()}, "to the centre")
    losses |= _handicaps({seat: corner.any_key for seat, corner in corners.items()}, "for an average key")
    return [
        f"Unfair corner: from {corner.square}, {seat} needs {losses[seat]}. "
        "Lower the buildings in its way, or open a street."
        for seat, corner in corners.items()
        if seat in losses
    ]


def _unfair_missions(corners: dict[Seat, Corner]) -> list[str]:
    lags = _handicaps({seat: corner.mean_mission for seat, corner in corners.items()}, "on average")
    warnings = [f"Unfair missions: {seat} needs {lag}. Give it nearer keys." for seat, lag in lags.items()]
    for seat, corner in corners.items():
        by_length = sorted(corner.missions, key=corner.missions.__getitem__)
        shortest, longest = by_length[0], by_length[-1]
        gap = corner.missions[longest] - corner.missions[shortest]
        if gap >= _UNEVEN_DECK_TURNS:
            warnings.append(
                f"Uneven missions: for {seat}, {longest} takes {gap:.1f} turns more than {shortest}. "
                "Replace one of them."
            )
    return warnings


def _shortages(components: Components) -> list[str]:
    city, blocks = components.city, len(SEATS) * len(components.box.blocks)
    block_sites = sum(NAMES[site] not in CORNERS.values() for site in city.block_sites)
    warnings = []
    if block_sites < blocks:
        warnings.append(
            f"Too few white buildings: four players have {blocks} blocks to place, and there is room for "
            f"{block_sites}. The rest stay off the board."
        )
    if not city.mysteries:
        warnings.append("No mystery square, so no card is ever drawn. Add ? to a square, as in S?.")
    if not city.zipline_sites:
        warnings.append("No zipline site: it takes two buildings with one street square between them.")
    return warnings
