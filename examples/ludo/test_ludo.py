from pathlib import Path
from random import Random

import lumiboard_ludo
import pytest

from controller.api.testing import play_by_hand
from controller.words import find_problems
from engine import Match, new_game
from engine.properties import check_game


def after(*turns):
    """Each turn is a roll of the die and an action."""
    actions = [action for die, move in turns for action in ("roll", f"die {die}", move)]
    return Match.replay(new_game("ludo", 4), actions)


def test_the_rules_are_sound():
    check_game("ludo")


def test_no_phrase_is_missing_in_any_language():
    assert not find_problems(Path(lumiboard_ludo.__file__).parent / "words")


def test_only_a_six_brings_a_pawn_out_and_it_rolls_again():
    assert after((5, "pass")).state.actor == "green"
    assert after((6, "enter")).state.actor == "red"


def test_landing_on_a_rival_sends_it_back():
    match = after((6, "enter"), (6, "move B7"), (6, "move G5"), (1, "move I1"), (6, "enter"))
    assert [event.code for event in match.events] == ["entered", "captured"]
    assert match.state.view().public.steps["red"] == (-1, -1, -1, -1)


@pytest.mark.parametrize("sensors", ["hall", "reed"])
def test_a_whole_match_is_played_by_hand_with_its_captures(make_bench, sensors):
    bench = make_bench("ludo", 2, sensors=sensors, seed=1)
    bot = bench.match.game.bot("greedy", Random(0))
    while seat := bench.match.state.actor:
        play_by_hand(bench, bot.choose(bench.match.state.view(seat)))
        assert any(bench.frame())
    assert bench.public.scores[bench.public.winners[0]] == 4
    assert any(event.code == "captured" for step in bench.match.backwards() for event in step.events)
