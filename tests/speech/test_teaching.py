"""The guided first race."""

import subprocess

import pytest

from benchmarks.harness.programs import program
from controller import requests as ops
from controller.games.quartier.printables import player_aid
from controller.model import extras
from controller.present.kit.paper import document
from controller.simulator.players import Player
from engine import new_game
from engine.bots import make_bot
from tests.support.listener import Listener, config_of, join_all, play
from tests.support.tables import published


def lessons(language):
    phrases = extras.words("quartier", language).phrases
    return {key[7:]: text.splitlines() for key, text in phrases.items() if key.startswith("lesson.")}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_each_rule_is_taught_once_when_it_first_matters(language):
    bench, taught = Listener(config=config_of(language, players=4), seed=2, carries=True), {}

    def attentive(bench, seat, rng):
        bench.listen(500)
        for name, sentences in lessons(language).items():
            if sentences[0] in bench.said:
                taught.setdefault(name, (bench.public, bench.public.players[seat]))
        return make_bot(bench.match.game, "greedy", rng).choose(bench.match.state.view(seat))

    Player(bench).choose("guide")
    play(bench, attentive, think_ms=0)
    assert set(lessons(language)) - set(taught) <= {"must_leave"}
    assert {bench.said.count(sentence) for name in taught for sentence in lessons(language)[name]} == {1}
    assert [taught[name][0].round for name in ("story", "mission", "blocks", "roll", "parity")] == [
        0,
        0,
        0,
        1,
        1,
    ]
    assert taught["parity"][0].phase == "move"
    assert taught["ladders"][0].ladder_moves
    assert not taught["key"][1].found
    assert taught["answer"][0].phase == "answer"
    assert taught["zipline"][1].zipline == "held"
    assert taught["door"][1].found
    assert taught["riding"][0].ziplines
    assert taught["kept_card"][1].cards


def test_a_lesson_that_a_press_cuts_short_is_taken_up_again():
    bench = Listener(config=config_of(), carries=True)
    Player(bench).choose("guide")
    story = lessons("en")["story"]
    bench.wait(20_000, lambda: bench.said[-1] == story[1])
    bench.hold("ok")
    bench.wait(2000)
    bench.press("back")
    assert " ".join(story[1:]) in bench.listen()


def test_a_phone_starts_a_guided_race_which_survives_a_restart_and_only_it_teaches():
    bench = Listener(config=config_of(), carries=True)
    phone = join_all(bench)["red"]
    games = published(bench, "setup")[-1]["games"]
    assert (games["quartier"]["has_guide"], games["caylus"]["has_guide"]) == (True, False)
    assert bench.ask(phone, ops.Start(guided=True)).ok
    bench.restart()
    assert "tap Mission on your phone" in bench.listen()
    assert published(bench, "state")[-1]["guided"]

    bench.hold("ok")
    Player(bench).choose("abandon", "yes")
    assert bench.ask(phone, ops.Start()).ok
    assert "mission" not in bench.listen()


def test_a_game_with_no_guide_says_so():
    bench = Listener(config=config_of(name="caylus"))
    assert "guide" not in bench.table.prompt.menu.options
    assert bench.ask(join_all(bench)["red"], ops.Start(guided=True)).error.code == "bad_setting"


def test_the_printed_aid_has_every_rule_in_each_language(tmp_path):
    with document(tmp_path / "aid.pdf", "Aid") as paper:
        player_aid(paper, new_game("quartier", 4).components)
    text = subprocess.check_output([program("pdftotext"), "-layout", tmp_path / "aid.pdf", "-"], text=True)
    printed = "".join(text.split())
    sentences = [
        each for language in ("en", "fr") for lesson in lessons(language).values() for each in lesson
    ]
    assert [sentence for sentence in sentences if "".join(sentence.split()) not in printed] == []


def test_blocks_are_explained_before_anyone_is_asked_to_place_a_bots():
    bench = Listener(config=config_of(players=4, bots=3), seed=1)
    Player(bench).choose("guide")
    bench.listen()
    bench.place_pieces()
    told = bench.listen(3000)
    assert bench.public.blocks
    assert (
        told.index(lessons("en")["blocks"][0]) < told.index("Bots have no hands") < told.index("Put a block")
    )
