"""Outside games and bots on the command line."""

import json
from random import Random

import pytest

from benchmarks.harness.play import lumiboard
from controller.commands.flags import given, given_options
from engine import LumiboardError, new_game
from engine.bots import BotError, make_bot, parse_level
from engine.selfplay import play_game

BOTS = """
class Long:
    def __init__(self, game, rng): pass
    def choose(self, view): return "step 2"
class Cheat(Long):
    def choose(self, view): return "step 9"
class Broken(Long):
    def choose(self, view): return 1 / 0
class Spy:
    seen = []
    def __init__(self, game, rng): self.bot = game.bot("greedy", rng)
    def choose(self, view):
        self.seen.append(view)
        return self.bot.choose(view)
"""


def test_selfplay_takes_options_files_and_a_bot_from_the_current_folder(install, tmp_path):
    install()
    (tmp_path / "mine.py").write_text(BOTS)
    (tmp_path / "goal.txt").write_text("4")
    flags = "--option", "spots=wide", "--file", "map=goal.txt", "--bots", "mine:Long,expert", "--jobs", 2
    done = lumiboard("selfplay", "--game", "walk", "--games", 6, "--json", *flags, cwd=tmp_path)
    totals = json.loads(done.stdout)
    assert (totals["wins"], totals["decisions"]) == ({"red": 6, "blue": 0}, 6 * 3)


def test_selfplay_names_a_game_that_raises(install):
    install("walked = list(self.walked)", "walked = None")
    done = lumiboard("selfplay", "--game", "walk")
    assert done.returncode and "The game walk has failed: TypeError" in done.stderr


@pytest.mark.parametrize("game", ["quartier", "caylus"])
def test_an_outside_bot_has_the_views_of_a_built_in_one(install, game):
    install(bots=BOTS)
    made, due = new_game(game, 2), []

    def watch(state, action, events):
        if state.actor == "red":
            due.append(state.view("red"))

    outside = play_game(made, {"red": "outside_walk.bots:Spy", "blue": "greedy"}, 1, watch=watch)
    from outside_walk.bots import Spy

    assert Spy.seen == due != []
    assert outside.state.view() == play_game(made, dict.fromkeys(made.seats, "greedy"), 1).state.view()


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Cheat", "chose 'step 9'"),
        ("Broken", "ZeroDivisionError"),
        ("Nobody", "no attribute"),
        ("", "module:Name"),
    ],
)
def test_a_bot_that_fails_is_named(install, name, said):
    install(bots=BOTS)
    game = new_game("walk", 2)
    state = game.start().apply("draw 1")[0].apply("draw 1")[0]
    with pytest.raises(BotError, match=rf"outside_walk\.bots:{name}.*{said}"):
        make_bot(game, parse_level(f"outside_walk.bots:{name}"), Random()).choose(state.view("red"))


def test_options_and_files_are_pairs_and_agree_with_their_aliases():
    assert given_options([" rules = advanced", "a=b=c"], rules="advanced") == {
        "rules": "advanced",
        "a": "b=c",
    }
    assert given(["map=~/city.csv"])["map"].is_absolute()
    for pairs, said in ((["rules"], "KEY=VALUE"), (["=x"], "KEY=VALUE"), (["rules=beginner"], "twice")):
        with pytest.raises(LumiboardError, match=said):
            given_options(pairs, rules="advanced")


def test_a_game_brings_a_command_and_a_printable(install, tmp_path):
    install(
        commands="def hello(name: str):\n    print('hello', name)\nCOMMANDS = {'hello': hello}",
        printables="from controller.api.printables import Printable\n"
        "def printables(game):\n"
        "    return [Printable('aid', 'Aid', lambda paper: paper.text(9, 9, game.spots), is_board=False)]",
    )
    assert lumiboard("hello", "you").stdout == "hello you\n"
    assert not lumiboard("kit", "--game", "walk", "--option", "spots=wide", "-o", tmp_path).returncode
    assert (tmp_path / "walk-aid.pdf").read_bytes().startswith(b"%PDF")
