"""Guided matches: each rule comes once and in time, bots wait for it, and people need not."""

import subprocess
from collections import Counter

import pytest

from benchmarks.harness.programs import program
from benchmarks.lessons import MOST_WORDS, TABLES, Evening, stretches, verdicts
from controller import requests as ops
from controller.games.quartier.printables import player_aid
from controller.games.quartier.speech import RacePhrasing
from controller.model import extras
from controller.present.kit.paper import document
from controller.present.speech.phrasing import Lesson, headline
from controller.simulator.players import Player
from engine import new_game
from tests.support.listener import Listener, config_of, join_all
from tests.support.plugins import examples_installed
from tests.support.tables import published

BOT_BEGINS, RED_BEGINS = 0, 2
"""Seeds for a table of two."""


def lines_of(prefix, game="quartier", language="en"):
    phrases = extras.words(game, language).phrases
    return [line for key, text in phrases.items() if key.startswith(prefix) for line in text.splitlines()]


def guided(seed=BOT_BEGINS, speech=None, bots=1):
    bench = Listener("none", config=config_of(speech=speech, bots=bots), seed=seed)
    phones = join_all(bench)
    assert bench.ask(phones["red"], ops.Start(guided=True)).ok
    assert bench.public.turn == ("blue" if seed == BOT_BEGINS else "red")
    return bench


def place_a_block(bench):
    action = bench.table.scene().offers[0].action
    assert bench.ask(bench.public.turn.ljust(32, "0"), ops.Act(seq=bench.table.record.seq, action=action)).ok


@pytest.mark.parametrize(
    ("table", "kind", "language", "seed", "rules"),
    [("race", "reed", "fr", 6, 12), ("caylus-advanced", "none", "en", 1, 12)],
)
def test_hurried_people_hear_each_rule_once_and_in_time(table, kind, language, seed, rules):
    evening = Evening(TABLES[table]._replace(kind=kind, language=language), seed)
    evening.play(most_decisions=45)
    judged = verdicts(evening)
    assert (set(judged.values()), len(judged) >= rules) == ({"in time"}, True), judged
    assert max(stretches(evening)) <= MOST_WORDS
    whole = Counter(said.text for said in evening.said if said.is_whole)
    assert max(whole[line] for line in lines_of("speech.lesson.", TABLES[table].game, language)) == 1


@pytest.mark.parametrize(
    ("table", "kind", "language", "seed"), [("race", "reed", "en", 1), ("race-house-rules", "hall", "fr", 2)]
)
def test_words_that_are_said_as_a_piece_lands_count_towards_the_limit(table, kind, language, seed):
    evening = Evening(TABLES[table]._replace(kind=kind, language=language), seed)
    evening.play()
    assert max(stretches(evening)) <= MOST_WORDS


def test_a_lesson_that_was_skipped_twice_is_tried_again_once_people_have_heard_another():
    evening = Evening(TABLES["caylus-4"], 0)
    evening.play(most_decisions=50)
    assert verdicts(evening)["worker"] == "late"


def test_bots_wait_for_a_lesson():
    bench = guided()
    bench.wait(60_000, lambda: bench.actions)
    assert bench.said[-4:] == [*lines_of("speech.lesson.")[:3], *lines_of("speech.how.phone.mission")]
    assert "hush" not in [heard.what for heard in bench.heard if heard.ms > 0]


def test_a_bots_news_never_goes_ahead_of_a_lesson(monkeypatch):
    monkeypatch.setattr(RacePhrasing, "event", lambda _, event: [headline(f"News of {event.code}.")])
    rule = Lesson("block", ["That was a block."])
    monkeypatch.setattr(RacePhrasing, "lessons", lambda self: [rule] if self.public.blocks else [])
    bench = guided()
    assert bench.wait(60_000, lambda: "News of block_placed." in bench.said)
    assert "That was a block." in bench.said


@pytest.mark.parametrize("how", ["config", "menu"])
def test_bots_do_not_wait_for_a_board_that_is_silent(how):
    bench = guided(speech={"talk": "off"} if how == "config" else None)
    if how == "menu":
        bench.hold("ok")
        Player(bench).choose("talk", "off")
    heard = len(bench.heard)
    assert bench.wait(1100, lambda: bench.actions)
    bench.wait(20_000)
    assert len(bench.heard) == heard


def test_a_long_guide_is_broken_up_and_never_holds_the_bots_for_good(monkeypatch):
    rules = [Lesson(str(n), [f"This is rule {n}, which has nine words too."]) for n in range(20)]
    monkeypatch.setattr(RacePhrasing, "lessons", lambda _: rules)
    evening = Evening(TABLES["race-no-sensors"], 3)
    evening.play(most_decisions=0)
    assert evening.wait(30_000, lambda: evening.table.prompt.code == "decide")
    evening.wait(90_000)
    assert max(stretches(evening)) <= MOST_WORDS
    assert [said.text for said in evening.said if said.text.startswith("This")] == [
        rule.sentences[0] for rule in rules
    ]


def test_whoever_acts_early_stops_the_talk_and_still_gets_the_rule():
    bench = guided(RED_BEGINS)
    (mission,) = lines_of("speech.lesson.mission")
    assert bench.wait(20_000, lambda: bench.said[-1] == mission)
    bench.wait(500)
    place_a_block(bench)
    assert (bench.now, "sound", "hush") in bench.heard
    bench.wait(6000)
    assert bench.said[-4:-1] == [mission, "2 more.", mission]


def test_a_lesson_that_is_skipped_is_dropped_once_it_cannot_matter():
    bench = guided(RED_BEGINS, bots=0)
    (blocks,) = lines_of("speech.lesson.blocks")
    while bench.public.phase == "setup":
        bench.wait(2500)
        place_a_block(bench)
    assert 1 <= bench.said.count(blocks) <= 2, "people who skip it are not nagged"
    del bench.heard[:]
    told = bench.listen(4000)
    assert blocks not in told and "The die gives you points" in told


def test_a_lesson_that_a_menu_cuts_short_comes_back_in_the_language_chosen_there():
    bench = guided()
    bench.wait(20_000, lambda: bench.said[-1] == lines_of("speech.lesson.blocks")[0])
    bench.hold("ok")
    Player(bench).choose("language", "fr")
    start = len(bench.said) - 1
    bench.wait(4000)
    assert bench.said[start : start + 2] == ["C’est noté.", *lines_of("speech.lesson.blocks", language="fr")]


def test_a_restart_goes_on_teaching_but_not_from_the_beginning():
    evening = Evening(TABLES["race-no-sensors"], 3)
    evening.play(most_decisions=17)
    evening.restart()
    del evening.said[:]
    evening.wait(60_000)
    told = {said.text for said in evening.said}
    assert told & set(lines_of("speech.lesson."))
    assert not told & {*lines_of("speech.lesson.roll"), *lines_of("speech.lesson.parity")}


def test_a_phone_starts_a_guided_race_which_survives_a_restart_and_only_it_teaches():
    bench = guided(RED_BEGINS)
    bench.restart()
    assert "tap Mission on your phone" in bench.listen()
    assert published(bench, "state")[-1]["guided"]

    bench.hold("ok")
    Player(bench).choose("abandon", "yes")
    assert bench.ask("red".ljust(32, "0"), ops.Start()).ok
    assert "Mission" not in bench.listen()


def test_a_game_with_no_guide_says_so(tmp_path):
    with examples_installed(tmp_path):
        bench = Listener(config=config_of(name="gomoku"))
        games = published(bench, "setup")[-1]["games"]
        assert [games[name]["has_guide"] for name in ("quartier", "caylus", "gomoku")] == [True, True, False]
        assert "guide" not in bench.table.prompt.menu.options
        assert bench.ask(join_all(bench)["red"], ops.Start(guided=True)).error.code == "bad_setting"


def test_the_printed_aid_has_every_rule_in_each_language(tmp_path):
    with document(tmp_path / "aid.pdf", "Aid") as paper:
        player_aid(paper, new_game("quartier", 4).components)
    text = subprocess.check_output([program("pdftotext"), "-layout", tmp_path / "aid.pdf", "-"], text=True)
    printed = "".join(text.split())
    sentences = [each for language in ("en", "fr") for each in lines_of("lesson.", language=language)]
    assert [sentence for sentence in sentences if "".join(sentence.split()) not in printed] == []
