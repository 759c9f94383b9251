import pytest

from benchmarks.bots import duel
from engine import Match, new_game
from engine.quartier.bots.solver import turns_to_go
from engine.quartier.rules.city import DOORS
from engine.quartier.rules.terrain import Terrain
from engine.selfplay import play_game
from engine.squares import INDEX


@pytest.mark.parametrize(
    ("game", "bot", "rival", "games", "least"),
    [
        ("quartier", "greedy", "random", 10, 1),
        ("caylus", "greedy", "random", 20, 0.9),
        ("caylus", "expert", "greedy", 8, 0.8),
    ],
)
def test_each_level_beats_the_one_below(game, bot, rival, games, least):
    result = duel(new_game(game, 2), bot, rival, games, "test")
    assert result["win_rate"] >= least and result["interval"][0] > 0.5


def first_at_the_door(game, levels, seed):
    arrived = []

    def watch(state, *_):
        pawns = zip(game.seats, state.position.players, strict=True)
        arrived.extend(seat for seat, player in pawns if player.has_key and player.square in DOORS)

    play_game(game, levels, seed, watch=watch)
    return levels[arrived[0]]


def test_the_expert_reaches_the_door_before_the_greedy_bot_more_often_than_luck_explains():
    """The wait for a 6 then decides so many races that counting wins would take thousands."""
    game, races = new_game("quartier", 2), 160
    seatings = [{"red": "expert", "blue": "greedy"}, {"red": "greedy", "blue": "expert"}]
    firsts = [first_at_the_door(game, seatings[number % 2], f"test {number}") for number in range(races)]
    # Between equal bots the standard deviation is half the root of the races. This asks for two of them.
    assert firsts.count("expert") > races / 2 + races**0.5


def test_the_solver_gives_each_of_the_first_missions_22_to_23_turns_with_no_ladder():
    game = new_game("quartier", 2)
    for key in ("O2", "N8", "O8", "L12", "H13", "K13"):
        assert 21.5 < turns_to_go(Terrain(game.city), 0, INDEX[key], 0)[INDEX["A1"]] < 23.5


def test_the_review_accounts_for_every_turn_of_a_race():
    game, actions = new_game("quartier", 3), []
    result = play_game(game, dict.fromkeys(game.seats, "greedy"), 1, watch=lambda _, a, __: actions.append(a))
    review = game.coach.review(Match.replay(game, actions).actions())
    assert review.players[result.winners[0]].distance[-1] == 0
    for journey in review.players.values():
        spent = journey.turns[-1] + journey.luck[-1] + journey.choice[-1] + journey.rivals[-1]
        assert journey.distance[0] - spent == pytest.approx(journey.distance[-1], abs=0.05)
