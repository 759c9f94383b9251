"""The points that a player can expect to end with, judged between two rounds."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.caylus.cubes import Cubes, count, quote
from engine.caylus.position import Position, cubes_of
from engine.caylus.rules import CUBES_A_POINT, DENIERS_A_POINT, RESIDENCE_POINTS
from engine.caylus.views import Building
from engine.protocol import Seat

# What things are worth, in points, while there is time to use them.
_FIRST_CUBE = 1.05
_EACH_FURTHER_CUBE = 0.1
_GOLD = 2.3
_DENIER = 0.6
_CARD = 0.35
_RENT_A_ROUND = 0.15
_INCOME_A_ROUND = 0.45

# The share of a prestige card's profit that counts before it is built.
_WHEN_AFFORDABLE = 0.85
_FOR_EACH_CUBE_SHORT = 0.7
_WITH_ONLY_A_LAWYER = 0.6
_WITH_NO_LAWYER = 0.3

_DENIERS_A_ROUND = 6
_USEFUL_CARDS = 2
_ROUNDS_A_GAME = 8
_ROUNDS_TO_SPEND = 3


class _Prize(NamedTuple):
    """Points that can be bought, and their cost."""

    cost: str
    points: int


def outlook(position: Position, seat: Seat) -> float:
    rules, player = position.rules, position.players[seat]
    rounds_left = _ROUNDS_A_GAME * position.tokens_left / len(rules.tokens)
    # Goods lose their use as the game closes, down to what they score.
    time = min(round(rounds_left) + 1, _ROUNDS_TO_SPEND) / _ROUNDS_TO_SPEND
    buildings = [each for each in position.road if each.owner == seat and each.kind == "building"]
    covered = RESIDENCE_POINTS * rules.advanced
    prizes = tuple(
        _Prize(rules.cards[card].cost, rules.cards[card].points - covered) for card in position.prestige
    )
    held = cubes_of(player)
    return (
        sum(player.tokens)
        + player.building_points
        + player.prestige_points
        + _worth_of_cubes(held, time)
        + _prestige_profit(held, prizes, time) * _access_to_prestige(position, seat, buildings)
        + player.deniers / DENIERS_A_POINT
        + min(player.deniers, _DENIERS_A_ROUND) * (_DENIER - 1 / DENIERS_A_POINT) * time
        + min(player.hand_size, _USEFUL_CARDS) * _CARD * time
        + len(buildings) * _RENT_A_ROUND * rounds_left
        + player.income * _INCOME_A_ROUND * max(rounds_left - 1, 0)
    )


def _access_to_prestige(position: Position, seat: Seat, buildings: Sequence[Building]) -> float:
    if not position.rules.advanced or position.players[seat].residences:
        return 1
    lawyers = position.rules.lawyers
    can_convert = any(each.card not in lawyers for each in buildings)
    has_lawyer = any(each.card in lawyers for each in position.road)
    return _WITH_ONLY_A_LAWYER if can_convert and has_lawyer else _WITH_NO_LAWYER


def _worth_of_cubes(held: Cubes, time: float) -> float:
    *plain, gold = held
    scored = sum(plain) / CUBES_A_POINT + gold
    used = gold * _GOLD + sum(
        max(_FIRST_CUBE - nth * _EACH_FURTHER_CUBE, 1 / CUBES_A_POINT)
        for number in plain
        for nth in range(number)
    )
    return scored + (used - scored) * time


@lru_cache(maxsize=4096)
def _prestige_profit(held: Cubes, prizes: tuple[_Prize, ...], time: float) -> float:
    """What saving for the best prestige card adds to the worth of the cubes."""
    best = 0.0
    for cost, points in prizes:
        profit = points - _worth_of_cubes(count(cost), time)
        best = max(best, profit * _WHEN_AFFORDABLE * (_FOR_EACH_CUBE_SHORT * time) ** quote(cost, held).short)
    return best
