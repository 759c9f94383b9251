"""A city and a deck of an owner's own, played to a win by pieces and buttons."""

from random import Random

import pytest

from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from tests.support.own_box import own_files
from tests.support.record import sensible_action
from tests.support.tables import enter_secretly


@pytest.mark.parametrize(("sensors", "draws"), [("hall", "printed"), ("reed", "board")])
def test_it_is_played_to_a_win_on_the_board(tmp_path, sensors, draws):
    game = new_game("quartier", 3, {"draws": draws}, own_files(tmp_path))
    bench, deck = Bench(sensors, game, seed=1), Random(1)
    player, chosen = Player(bench), []
    while not bench.public.winners:
        assert bench.match.length < 1500
        player.follow_lights()
        if bench.table.prompt.code == "card":
            chosen.append(deck.choice(bench.match.state.actions()))
            enter_secretly(bench, chosen[-1].split()[1])
        else:
            chosen.append(sensible_action(bench.match))
            player.play(chosen[-1])
        bench.frame()
    entered = ("mission", "draw") if draws == "printed" else ()
    steps = [
        step
        for step in bench.match.since(None)
        if step.last_actor != "chance" or step.action.startswith(entered)
    ]
    assert [step.action for step in steps if step.action != "stay"] == [
        action for action in chosen if action != "stay"
    ]
    assert len({action.split()[1] for action in chosen if action.startswith("play")}) >= 3
