"""A city and a deck of an owner's own, played to a win by pieces and buttons."""

from random import Random

import pytest

from benchmarks.harness.record import sensible_action
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from engine.quartier import game_from_position
from engine.quartier.files import check_deck, default_components
from tests.support.own_box import own_files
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


@pytest.mark.parametrize("sensors", ["hall", "reed"])
def test_a_kept_move_and_the_rolled_move_after_it_are_two_moves(sensors):
    dash = {"count": 1, "name": "Dash", "keep": "after_roll", "effect": "move", "amount": 3}
    deck, cards = check_deck({"dash": dash})
    position = {"pawns": {"red": "A1", "blue": "P16"}, "cards": {"red": ["dash"]}}
    bench = Bench(
        sensors,
        game_from_position(position, default_components()._replace(deck=deck, cards=cards)),
        dice=(1,),
    )
    for action in ("roll", "play dash", "move B1", "move C1"):
        Player(bench).play(action)
    assert bench.match.actions() == ["roll", "die 1", "play dash", "move B1", "move C1"]
