"""Outside games are found, checked and, if they fail, named and set aside."""

import json

import pytest

import engine
from benchmarks.harness.play import lumiboard
from controller.config import load_config
from engine import (
    IllegalActionError,
    LumiboardError,
    MalformedActionError,
    Match,
    game_names,
    game_type,
    new_game,
    plugins,
)
from engine.catalogue import player_counts
from engine.properties import check_game

BUILT_IN = ("quartier", "caylus")
GRID = "from engine.grid import Grid; grid = Grid"
FORCED = "def forced("
ONE_SEAT = "type('Alone', (Game,), {'seats': ('red',)})(6, 'wide')"


def test_a_game_type_as_first_released_is_enough(install):
    install()
    assert (*BUILT_IN, "walk") == engine.GAMES
    assert player_counts("walk") == (2,)
    check_game("walk")
    with pytest.raises(LumiboardError, match="walk takes 2 players, not 3"):
        new_game("walk", 3)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("import msgspec", "import no_such_library", "No module named 'no_such_library'"),
        ("import msgspec", "raise SystemExit(3)", "SystemExit"),
        ("import msgspec", "def (", "SyntaxError"),
        ("GAME_TYPE = ", "OTHER = ", "no attribute 'GAME_TYPE'"),
        ("GAME_TYPE = ", "GAME_TYPE = Game; OTHER = ", "must name a GameType"),
        ('GameType("walk"', 'GameType("run"', "is called 'run'"),
        ('("now", "later")', '"now"', "option 'start'"),
        ("Seen, Secret)", "Seen, Secret, players=(5,))", "some of 2, 3 and 4"),
        ("Seen, Secret)", 'Seen, Secret, quick_options={"start": "soon"})', "its quick_options are"),
        ("Seen, Secret)", 'Seen, Secret, quick_options={"pace": "now"})', "its quick_options are"),
        ("Seen, Secret)", 'Seen, Secret, quick_options=("start",))', "its quick_options are"),
        ("Seen, Secret)", "Seen, Secret, keep_board=True)", "keep_board must be a function"),
        (FORCED, f"light_pieces = lambda self, _: [self.pawn('red', 5)]\n    {FORCED}", "among its pieces"),
        ("len(seats) != 2", "1 / 0", "ZeroDivisionError"),
        ("return State(self.goal)", "return State()", "rules.py, line"),
        ('"spots": self.spots}', '"spots": object()}', "TypeError"),
        ("for square in NAMES}", "for square in NAMES[1:]}", "256 squares"),
        ("else 9}", "else 99}", "spots"),
        ("walked: tuple[int, ...]", "walked: tuple[int, ...]\n    stage: int = 0", "already publishes stage"),
        ("number: str | None", "actions: str | None", "already publishes actions"),
    ],
)
def test_a_game_that_cannot_work_is_named_and_the_others_stay(install, old, new, reason):
    install(old, new)
    assert game_names() == BUILT_IN
    with pytest.raises(LumiboardError, match="The game walk is set aside") as refusal:
        game_type("walk")
    assert reason in str(refusal.value)


def test_an_outside_game_cannot_take_a_built_in_name(install):
    install(name="caylus")
    assert game_type("caylus").files == ("cards",)
    assert "caylus of outside" in str(*plugins.failures())


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        (
            "Seen(self.walked, turn=turn, round=self.moves // 2",
            "Seen(self.walked, turn=turn, round=hash(self.drawn)",
            "drew",
        ),
        ("if seat and seat == self.actor", "if seat", "legal actions if its seat decides"),
        ("raise IllegalActionError(action)", "return self, []", "while unlisted"),
        ("        return action\n", "        return action.replace('2', '1')\n", "must parse as itself"),
        ('"step 2"]', '"step 2", "STEP 2"]', "differ in more than case"),
        (FORCED, f"grid = 8\n    {FORCED}", "must be an `engine.grid.Grid`"),
        (FORCED, f"{GRID}('ab', '12')\n    {FORCED}", "cell a1 must all belong to one spot"),
        (FORCED, f"{GRID}(COLUMNS, '1', bottom='white')\n    {FORCED}", "`bottom` must be a seat"),
        (FORCED, f"reserves = dict(e4='red')\n    {FORCED}", r"`reserves` has \['e4'\], which are not spots"),
        (FORCED, f"rank = lambda *_: None\n    {FORCED}", "`rank` gives None"),
        ("lift=here,", "lift=here, route=('e4',),", r"has \['e4'\], which are not spots"),
        ("lift=here,", "lift=here, route=(here.spot,),", "only the spots between"),
        ("lift=here,", "route=('A1',),", "needs a `lift` and a `drop`"),
        ("for n in (1, 2)]", "for n in (1,)]", "need an offer"),
        ("(str(n),)", '("step",) * n', "No path"),
        ("here = self.pawn(seat, walked)", "here = self.pawn(seat, 7)", "not among the pieces"),
        ('"stepped"', '"undone"', "the table's own"),
        ('{"goal": self.goal', '{"goal": 7', "replays differently"),
        (FORCED, f"light_pieces = lambda self, _: [self.pawn('red', 0)]\n    {FORCED}", "among `pieces`"),
        (FORCED, f"finishing_order = lambda _, public: public.winners\n    {FORCED}", "each seat once"),
        ("Seen, Secret)", f"Seen, Secret, keep_board=lambda *_: {ONE_SEAT})", "the same seats"),
    ],
)
def test_the_property_suite_finds_a_planted_fault(install, old, new, rule):
    install(old, new)
    with pytest.raises((AssertionError, LumiboardError), match=rule):
        check_game("walk")


def test_a_listed_action_is_legal_in_any_spelling_though_the_game_has_left_it_out_of_its_own_list(install):
    install("not in STEPS + DRAWS", "not in DRAWS")
    match = Match.replay(new_game("walk", 2), ["draw 1", "DRAW 2", " Step   2"])
    assert match.actions() == ["draw 1", "draw 2", "step 2"]
    with pytest.raises(LumiboardError):
        match.play("step 3")


def test_a_basic_game_needs_no_list_of_all_actions(examples):
    match = Match.start(new_game("gomoku", 2)).play(" PLACE  h8")
    assert match.action == "place H8"
    for text, error in (("place h8", IllegalActionError), ("\0", MalformedActionError)):
        with pytest.raises(error):
            match.play(text)


def configured(tmp_path, text):
    (tmp_path / "board.toml").write_text(f"[game]\n{text}")
    return load_config(tmp_path / "board.toml").game


def test_the_config_names_an_outside_game_with_its_options_and_files(install, tmp_path):
    install()
    game = configured(
        tmp_path, 'name = " Walk"\nmap = "city.csv"\ndata_files = { map = "goal.txt" }'
    ).fitted()
    assert (game.name, game.players, game.bots) == ("walk", 2, 1)
    assert game.files("walk") == {"map": tmp_path / "goal.txt"}
    assert game.files("quartier") == {"map": tmp_path / "city.csv"}
    for text, said in (("players = 3", "takes 2 players"), ('data_files = { x = "y" }', "its files are map")):
        with pytest.raises(LumiboardError, match=said):
            configured(tmp_path, f'name = "walk"\n{text}')


def test_a_config_whose_game_has_broken_falls_back_to_the_default(install, tmp_path):
    install("import msgspec", "1 / 0")
    game = configured(tmp_path, 'name = "walk"\noptions = { spots = "wide" }').fitted()
    assert (game.name, game.options) == ("quartier", {})


def test_the_list_of_games_names_what_is_set_aside(install):
    install(lights="import nowhere", commands="COMMANDS = {'play': print}")
    done = lumiboard("games", "--json")
    assert json.loads(done.stdout)["games"]["walk"]["players"] == [2]
    assert done.returncode and "The lights of the game walk cannot be used" in done.stderr
    done = lumiboard("--help")
    assert "moves" in done.stdout and "already a command called play" in done.stderr
