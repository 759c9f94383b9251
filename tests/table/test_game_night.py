"""The door, the language, silence, refusals, and how soon a race gets going."""

import pytest

from benchmarks.game_night import seconds_to_first_roll, start_race
from controller.inputs import Pick
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from hw_sim import Piece
from tests.support.tables import SETTLED, published, race, record, rolled


@pytest.mark.parametrize(
    ("people", "word", "seconds"), [(1, "start", 60), (1, "quick", 20), (4, "quick", 45)]
)
def test_the_first_roll_comes_soon(people, word, seconds):
    assert seconds_to_first_roll(start_race("reed", people, word, seed=1)) <= seconds


@pytest.mark.parametrize(("gap_ms", "played"), [(200, ["roll"]), (1500, ["roll", "stay"])])
def test_ok_stays_after_a_failed_roll_at_the_door_but_a_double_press_does_not(kind, gap_ms, played):
    bench = race(kind, dice=[5], pawns={"red": "G8", "blue": "P16"}, found=["red"], zipline_held=["red"])
    bench.press("ok")
    bench.wait(gap_ms)
    bench.press("ok")
    assert record(bench) == played


def test_ok_does_not_roll_while_a_block_stands_on_a_roof_to_be_tapped(kind):
    bench = race(kind, found=["red"], zipline_held=["red"])
    bench.world.drop("C2", Piece("block", "2"))
    bench.wait(400)
    bench.world.lift("C2")
    bench.wait(400)
    bench.world.drop("E2")
    bench.wait(400)
    bench.press("ok")
    assert (record(bench), bench.table.prompt.refusal.code) == ([], "refused.lift_first")
    bench.world.lift("E2")
    bench.wait(1000)
    bench.press("ok")
    assert record(bench) == ["zipline C2 E2"]


def test_a_sensor_that_sticks_on_a_roof_does_not_stop_the_roll_for_good(kind):
    bench = race(kind, found=["red"], zipline_held=["red"])
    bench.world.inject("stuck C2 on")
    bench.wait(61_000)
    bench.press("ok")
    assert record(bench) == ["roll"]


def test_on_reeds_the_blocks_that_cost_no_ladder_are_offered_first():
    blocks = {"B2": 6, "C2": 6, "E1": 2}
    bench = rolled(
        "reed", 6, pawns={"red": "C1", "blue": "P16"}, blocks=blocks, ladders={"red": 1, "blue": 0}
    )
    bench.world.lift("C1")
    bench.wait(SETTLED)
    prompt = bench.table.prompt
    assert [answer.price is None for answer in prompt.answers] == [True, True, False]
    assert prompt.menu.options[:3] == tuple(answer.action for answer in prompt.answers)


@pytest.mark.parametrize("is_in_lobby", [True, False])
def test_the_language_is_chosen_in_either_menu_and_kept(is_in_lobby):
    bench = Bench("hall") if is_in_lobby else race()
    if not is_in_lobby:
        bench.hold("ok")
    Player(bench).choose("language", "fr")
    bench.restart()
    bench.wait(SETTLED)
    assert published(bench, "speech")[-1]["language"] == bench.table.scene().language == "fr"


def test_the_talk_can_be_turned_off_and_on_again():
    bench = race()
    for talk, is_heard in ("all", True), ("off", False), ("little", True):
        bench.hold("ok")
        Player(bench).choose("talk", talk)
        bench.messages.clear()
        bench.press("back")
        bench.wait(8000)
        assert bool(published(bench, "speech")) == is_heard


def test_the_prompt_says_why_a_press_was_refused_until_play_goes_on(kind):
    bench = rolled(kind)
    bench.press("ok")
    bench.wait(SETTLED)
    assert published(bench, "prompt")[-1]["refusal"] == {"code": "refused.move_first", "args": {}}
    Player(bench).play("move D1")
    assert published(bench, "prompt")[-1]["refusal"] is None


def test_the_simulators_page_picks_only_what_the_menu_offers():
    bench = Bench("hall")
    for path in ("rematch",), ("game",), ("game", "nothing"), ():
        bench.post(Pick(path))
    bench.post(Pick(("quick",), only_points=True))
    assert bench.table.match is None
    bench.post(Pick(("players", "2")))
    bench.post(Pick(("quick",)))
    assert len(bench.public.spread) == 10
    bench.post(Pick(("shelve",)))
    assert [each["match"] for each in published(bench, "state")[-1]["shelved"]] == [1]


def test_a_choice_that_takes_a_while_to_load_is_not_called_a_closed_menu():
    bench = Bench("hall")
    Player(bench).choose("quick")
    assert "Menu closed." not in [each["text"] for each in published(bench, "speech")]


@pytest.mark.parametrize("blocks", [{}, {"G7": 2, "D8": 2, "F6": 2}])
@pytest.mark.parametrize("in_the_air", [500, 8000])
def test_ok_does_not_stay_at_the_door_while_the_pawn_is_being_moved(kind, blocks, in_the_air):
    pawns, ladders = {"red": "G8", "blue": "P16"}, {"red": 1, "blue": 0}
    bench = rolled(kind, 5, pawns=pawns, found=["red"], blocks=blocks, ladders=ladders)
    bench.world.lift("G8")
    bench.wait(in_the_air)
    bench.press("ok")
    assert record(bench) == ["roll"]
