"""The end of a match names the order of finishing and the evening's score."""

import pytest

from controller import requests as ops
from controller.config import Config
from controller.config.table import GameSettings, TimingSettings
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from tests.support.tables import SETTLED, caylus_of_bots, published, race

ADA, BOB = "a" * 24, "b" * 24
HOUR = 3_600_000


def wins(bench):
    return {seat: info["wins"] for seat, info in published(bench, "state")[-1]["seats"].items()}


def won_by_ada():
    bench = race("none", dice=[6], pawns={"red": "G8", "blue": "P16"}, found=["red"])
    bench.ask(ADA, ops.Join(seat="red", name="Ada"))
    for action in "roll", "move H8":
        assert bench.ask(ADA, ops.Act(seq=bench.table.record.seq, action=action)).ok
    return bench


def test_each_win_counts_once_through_rematches_and_restarts():
    config = Config(game=GameSettings(players=2, bots=2), timing=TimingSettings(pace_ms=0))
    bench, expected = Bench("none", config=config), {"red": 0, "blue": 0}
    for word in "quick", "rematch", "keep_board":
        Player(bench).choose(word)
        bench.wait(SETTLED)
        (winner,) = bench.public.winners
        expected[winner] += 1
        bench.restart()
        bench.wait(SETTLED)
        assert wins(bench) == expected
        assert published(bench, "state")[-1]["tabletop"]["places"] == dict.fromkeys(expected, 2) | {winner: 1}


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_equal_scores_share_a_place_and_the_next_place_is_skipped(seed):
    tabletop = published(caylus_of_bots(seed), "state")[-1]["tabletop"]
    ranking = sorted(tabletop["scores"].values(), reverse=True)
    assert tabletop["places"] == {seat: 1 + ranking.index(n) for seat, n in tabletop["scores"].items()}
    assert seed or tabletop["places"] == {"red": 1, "blue": 2, "green": 3, "yellow": 3}


def test_the_score_follows_a_player_to_another_seat_and_another_name():
    bench = won_by_ada()
    assert bench.ask(ADA, ops.Join(name="Adeline")).ok and bench.ask(ADA, ops.OpenLobby()).ok
    assert wins(bench) == {"red": 1, "blue": 0}
    assert bench.ask(ADA, ops.Join(seat="blue")).ok
    assert wins(bench) == {"red": 0, "blue": 1}


@pytest.mark.parametrize("is_in_lobby", [False, True])
def test_nobody_inherits_the_wins_of_a_player_who_has_left(is_in_lobby):
    bench = won_by_ada()
    if is_in_lobby:
        bench.ask(ADA, ops.OpenLobby())
    assert bench.ask(ADA, ops.Leave()).ok
    assert wins(bench) == {"red": 0, "blue": 0}
    if not is_in_lobby:
        bench.press("back")
    assert bench.ask(BOB, ops.Join(seat="red", name="Bob")).ok
    assert wins(bench) == {"red": 0, "blue": 0}


@pytest.mark.parametrize(("hours", "kept"), [(5, 1), (7, 0)])
@pytest.mark.parametrize("is_in_lobby", [False, True])
def test_a_long_pause_begins_another_evening(hours, kept, is_in_lobby):
    bench = won_by_ada()
    if is_in_lobby:
        bench.ask(ADA, ops.OpenLobby())
    bench.power_off()
    bench.now += hours * HOUR
    bench.power_on()
    assert bench.ask(ADA, ops.Start() if is_in_lobby else ops.Rematch()).ok
    assert wins(bench) == {"red": kept, "blue": 0}
