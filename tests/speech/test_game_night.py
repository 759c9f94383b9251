"""What is said from the lobby to the rematch: bots of light, the door, the end, and clearing the board."""

import re

import pytest

from benchmarks.lessons import TABLES, Evening
from controller import requests as ops
from controller.simulator.players import Player
from engine import new_game
from engine.quartier import game_from_position
from tests.engine.caylus.test_rules import public, table
from tests.speech.test_caylus_prompts import spoken
from tests.support.listener import Listener, config_of, join_all
from tests.support.plugins import examples_installed

DOUBT = "a sensor may be faulty"


def race(dice, square="G8", door="six", kind="hall", **position):
    position = {"pawns": {"red": square, "blue": "P16"}, "found": ["red"]} | position
    return Listener(kind, game_from_position(position, options={"door": door}), dice=dice)


def won(**options):
    bench = race([6, 6], **options)
    bench.press("ok")
    Player(bench).play("move H8")
    return bench


def test_the_lobby_offers_three_ways_to_begin_and_the_quick_race_tells_of_the_key():
    bench = Listener(config=config_of())
    offered = "Press OK for the full game. To learn the race, press Next. For a quick race, press Next twice."
    assert bench.listen().endswith(offered)
    for word in ("Learn the race.", "Quick race."):
        bench.press("next")
        assert bench.said[-1] == word
    bench.press("ok")
    assert bench.wait(3000, lambda: "hold Next to see where your key is" in bench.said[-1])


def test_bots_of_light_are_not_read_out_and_never_keep_a_persons_cue_waiting():
    evening = Evening(TABLES["race"]._replace(kind="none"), 3)
    evening.play("quick")
    texts = " ".join(said.text for said in evening.said)
    assert re.search("(Green|Blue|Yellow) finds the key", texts)
    assert not re.search("(Green|Blue|Yellow) (rolls|goes|puts)", texts)
    cues = [said.start for said in evening.said if said.text.startswith("Red, ")]
    waits = [min(cue for cue in cues if cue >= end) - end for _, end in evening.bots_turns[1:-1]]
    assert len(waits) > 8 and sorted(waits)[len(waits) // 2] < 300 and max(waits) < 3500


def test_nobody_is_told_to_move_a_provost_of_light_by_hand():
    match = table("park", "forest", rules="advanced", provost=2)
    while public(match).phase != "provost":
        match = match.play("pass")
    assert "Move him" in spoken(match)
    assert "Move him" not in spoken(match, light=match.game.tabletop.pieces(public(match)))


def test_the_door_is_told_with_the_key_and_on_reaching_it():
    bench = race([1], "N1", found=[], keys={"red": "N2", "blue": "C9"})
    bench.press("ok")
    Player(bench).play("move N2")
    assert "Red finds the key on N2! Now get next to the centre. Its door needs a 6." in bench.listen()
    bench = race([6], "F8")
    bench.press("ok")
    Player(bench).play("move G8")
    assert "Red is at the door, and needs a 6." in bench.listen()


@pytest.mark.parametrize(
    ("door", "failure", "number"),
    [("six", "The door needs a 6.", "a 6"), ("easing", "Next time, you need a 5 or more.", "a 5 or more")],
)
def test_a_failed_roll_says_so_and_is_never_told_to_walk_away(door, failure, number):
    bench = race([3, 1], door=door)
    assert "Red, you need a 6." in bench.listen()
    bench.press("ok")
    assert bench.listen(9000).endswith(f"{failure} Press OK to stay.")
    for word in ("stay", "roll", "stay"):
        Player(bench).choose(word)
    assert f"Red, you need {number}." in bench.listen()


def test_the_end_names_the_order_of_finishing_and_offers_both_rematches():
    bench = won(kind="none", pawns={"red": "G8", "green": "P1", "blue": "J9"}, found=["red", "blue"])
    rematch = "Press OK for a rematch. To keep this city, press Next first."
    score = "So far this evening, Red has 1 win."
    assert bench.listen().endswith(f"wins the race! Next come Blue and Green. {score} {rematch}")


def test_the_evenings_score_is_told_in_any_game(tmp_path):
    with examples_installed(tmp_path):
        bench = Listener("none", config=config_of(name="gomoku"))
        phones, endings = join_all(bench), []
        for start in (ops.Start(), ops.Rematch()):
            assert bench.ask(phones["red"], start).ok
            while seat := bench.match.state.actor:
                action = bench.match.state.actions()[0 if seat == "red" else -1]
                bench.wait(200)
                assert bench.ask(phones[seat], ops.Act(seq=bench.table.record.seq, action=action)).ok
            endings.append(bench.listen())
    assert "has 1 win." in endings[0]
    assert re.search(
        r"wins!.* So far this evening, \w+ has \d wins?.*\. Press OK for a rematch, or", endings[1]
    )


def test_clearing_the_board_slowly_casts_no_doubt_on_the_sensors_until_somebody_presses():
    bench = won(blocks=dict.fromkeys(("B2", "C2", "B3", "E1", "F1"), 2))
    bench.listen()
    bench.press("ok")
    for square in ("E1", "B2"):
        bench.wait(25_000)
        bench.world.lift(square)
        bench.world.put_away()
    told = bench.listen(20_000)
    assert (told.count("Take off the pieces"), DOUBT in told) == (1, False)
    bench.press("back")
    bench.press("next")
    assert DOUBT in bench.listen(20_000)


def test_a_sensor_that_sticks_in_mid_match_is_doubted():
    bench = Listener("reed", new_game("quartier", 2))
    bench.world.inject("stuck A8 on")
    assert DOUBT in bench.listen(16_000)
