"""The score."""

from collections.abc import Mapping

from engine.caylus.rules import CUBES_A_POINT, DENIERS_A_POINT
from engine.caylus.views import Player, Score
from engine.protocol import Seat


def score_of(player: Player) -> Score:
    items = (
        sum(player.tokens),
        player.building_points,
        player.prestige_points,
        player.gold,
        (player.food + player.wood + player.stone) // CUBES_A_POINT,
        player.deniers // DENIERS_A_POINT,
    )
    return Score(*items, sum(items))


def final_scores(players: Mapping[Seat, Player]) -> dict[Seat, int]:
    return {seat: score_of(player).total for seat, player in players.items()}


def winners_of(scores: Mapping[Seat, int]) -> tuple[Seat, ...]:
    best = max(scores.values())
    return tuple(seat for seat, score in scores.items() if score == best)
