"""What a listener with no screen is told."""

import json
import re
import subprocess

import pytest

from benchmarks.harness.programs import program
from controller import requests as ops
from controller.model import extras
from controller.present.speech import narrator
from controller.present.speech.pace import speaking_ms
from controller.simulator.players import Player
from engine import new_game
from engine.bots import make_bot
from engine.quartier import game_from_position
from hw_sim import Piece
from tests.lighting.waits import WAITS
from tests.support.listener import Listener, config_of, join_all, play
from tests.support.plugins import examples_installed, installed
from tests.support.tables import published

PHONE = "a" * 32


def race(kind="hall", dice=(3, 2, 2), language="en", speech=None, bots=None, **position):
    position = {
        "pawns": {"red": "A1", "blue": "P16"},
        "keys": {"red": "N8", "blue": "C9"},
        "ladders": {"red": 0, "blue": 0},
    } | position
    config = config_of(language, speech)
    return Listener(kind, game_from_position(position), dice=dice, config=config, bots=bots)


def rolled(**options):
    bench = race(**options)
    bench.press("ok")
    bench.listen()
    return bench


def greedy(bench, seat, rng):
    return make_bot(bench.match.game, "greedy", rng).choose(bench.match.state.view(seat))


@pytest.mark.parametrize(
    ("language", "turn", "roll", "move"),
    [
        ("en", "Red, your turn.", "Red rolls a 3.", "Red goes to D1. Blue, your turn."),
        ("fr", "Rouge, à vous.", "Rouge fait 3.", "Rouge va en D1. Bleu, à vous."),
    ],
)
def test_a_turn_is_told_on_the_speech_topic(language, turn, roll, move):
    bench = race(language=language)
    assert turn in bench.listen()
    bench.press("ok")
    last = [message for message in bench.messages if message.topic == "speech"][-1]
    assert (json.loads(last.payload), last.retain) == ({"text": roll, "language": language}, False)
    bench.listen()
    bench.move("A1", "D1")
    assert bench.listen().startswith(move)


@pytest.mark.parametrize(
    ("source", "target", "told"),
    [
        (
            "A1",
            "B2",
            "Climbing from the street takes an even roll, and this is a 3. Move the red pawn from B2 to A1.",
        ),
        ("A1", "G1", "G1 is too far. It costs 6 points, and you have 3. Move the red pawn from G1 to A1."),
        ("P16", "P14", "It is Red’s turn. Move the blue pawn from P14 to P16."),
    ],
)
@pytest.mark.parametrize("kind", ["hall", "reed"])
def test_a_wrong_move_gets_its_reason_and_its_remedy(kind, source, target, told):
    bench = rolled(kind=kind)
    bench.move(source, target)
    assert told in bench.listen()
    assert "wrong" in [heard.what for heard in bench.heard]


def test_a_refused_press_or_an_early_move_gets_its_reason():
    bench = race()
    bench.move("A1", "B1")
    assert "Roll the die before you move." in bench.listen()
    bench.move("B1", "A1")
    assert "Red, your turn." in bench.listen()
    bench.press("ok")
    bench.listen()
    bench.hold("back")
    assert "Nothing can be taken back now: the board has rolled" in bench.listen()
    bench.press("ok")
    assert "Move your piece to a lit square first." in bench.listen()


def test_a_question_names_the_player_and_the_price():
    bench = rolled(kind="reed", language="fr", blocks={"B2": 6}, ladders={"red": 1, "blue": 0})
    bench.move("A1", "B2")
    assert "Rouge, votre pion est-il en B2 ? Cela coûte une échelle. Si oui" in bench.listen(4000)


@pytest.mark.parametrize(
    "wait", [wait for wait in WAITS if wait.code not in ("bot", "countdown")], ids=lambda wait: wait.name
)
def test_every_wait_is_put_into_words(wait):
    bench = wait.reach(wait.kinds[0])
    since = max(at for at, message in enumerate(bench.messages) if message.topic == "prompt")
    bench.wait(min(wait.ms, 8000))
    assert "speech" in [message.topic for message in bench.messages][since:]
    if wait.name == "that worker":
        assert {"text": "Red, worker on card 2, Peddler, for 1 denier.", "language": "en"} in published(
            bench, "speech"
        )


def test_an_owners_card_is_told_from_its_definition(tmp_path):
    deck = tmp_path / "deck.toml"
    deck.write_text('[bouchon]\ncount = 9\nname = "Bouchon"\neffect = "slow"\namount = 3\ntarget = "rival"\n')
    bench = Listener(config=config_of(deck=str(deck)), carries=True)
    Player(bench).choose("start")

    def to_a_mystery(bench, seat, rng):
        city = bench.match.game.city
        spots = [offer for offer in bench.table.scene().offers if offer.lift]
        found = [o for o in spots if city.rows[int(o.drop.spot[1:]) - 1][ord(o.drop.spot[0]) - 65][-1] == "?"]
        return found[0].action if found else greedy(bench, seat, rng)

    play(bench, to_a_mystery, actions=30, think_ms=5000)
    assert re.search(
        r"draws a card: Bouchon\. A rival will have 3 points fewer .* It falls on", " ".join(bench.said)
    )


def words_of_menu(bench, depth=0):
    """Walks every word, without choosing any. Gives what was said for each."""
    said = []
    for _ in bench.table.prompt.menu.options:
        menu = bench.table.prompt.menu
        word = menu.options[menu.cursor]
        said.append(bench.said[-1])
        if not depth and word not in ("start", "guide", "quick", "address", "shelve", "unmask"):
            bench.press("ok")
            said += words_of_menu(bench, 1)
            bench.press("back")
        bench.press("next")
    return said


@pytest.mark.parametrize("game", ["quartier", "caylus"])
def test_every_word_of_the_lobby_and_the_table_menu_is_said_in_each_language(game):
    said = {}
    for language in ("en", "fr"):
        bench = Listener(config=config_of(language, name=game))
        bench.wait(1000)
        bench.press("next")
        said[language] = words_of_menu(bench)
        bench.hold("ok")
        said[language] += words_of_menu(bench)
    assert len(said["en"]) > 40
    untranslated = {
        english for english, french in zip(said["en"], said["fr"], strict=True) if english == french
    }
    assert untranslated <= {"Quartier Central.", "Caylus Magna Carta.", "Volume.", "Normal."}


def test_the_address_is_said_as_it_is_typed():
    bench = Listener(config=config_of("fr"))
    bench.table._presenter.phone_url = lambda: "http://192.168.1.20:8080/phone"
    bench.hold("ok")
    Player(bench).choose("address")
    assert "192 point 168 point 1 point 20 deux-points 8080 barre oblique phone" in bench.listen()


@pytest.mark.parametrize(("game", "language"), [("quartier", "fr"), ("caylus", "en"), ("caylus", "fr")])
def test_a_whole_match_is_told_in_sound_sentences(game, language):
    options = {"rules": "advanced"} if game == "caylus" else {}
    config = config_of(language, {"talk": "all"}, name=game, options=options, bots=1)
    bench = Listener("none", config=config)
    phones = join_all(bench)
    assert bench.ask(phones["red"], ops.Start()).ok
    play(bench, greedy, phones=phones, think_ms=3000)
    assert re.search("wins|gagne[ .]*(la course )?!", bench.listen())
    assert "win" in [heard.what for heard in bench.heard]
    assert [
        text for text in bench.said if re.search(r"[{}_→()]\d|[{}_→]|None|  | [.,]|^[a-z]|[^.!?]$", text)
    ] == []


def test_a_menu_word_cuts_in_and_the_cue_that_it_made_stale_is_never_said():
    bench = race()
    bench.listen()
    bench.press("ok")
    bench.wait(800)
    bench.press("next")
    assert [heard.what for heard in bench.heard if heard.ms == bench.now] == ["hush", "Stay put."]
    bench.press("ok")
    assert "Move your pawn" not in bench.listen()


def test_speech_neither_delays_fast_bots_nor_falls_behind_them():
    ends = {}
    for talk in ("off", "all"):
        config = config_of(speech={"talk": talk}, bots=2)
        bench = Listener("none", config=config)
        Player(bench).choose("start")
        bench.wait(10**6, lambda bench=bench: bench.table.prompt.code == "over")
        ends[talk] = bench.actions
        assert bool(bench.heard) == (talk != "off")
    assert ends["off"] == ends["all"]
    assert bench.wait(8000, lambda: "wins the race" in bench.said[-1])
    assert len(bench.said) < len(bench.actions)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_length_of_a_sentence_is_known_in_each_language(language):
    phrases = extras.words("quartier", language).phrases
    texts = [text for key, text in phrases.items() if key.startswith("speech.hint.") and "{" not in text]
    espeak = [program("espeak-ng"), "--stdout", "-z", "-v", language, "-s", "160"]
    sounds = [subprocess.check_output([*espeak, text]) for text in texts[:8]]
    real_ms = sum(map(len, sounds)) / 44.1
    assert 0.92 < sum(speaking_ms(text, 160, language) for text in texts[:8]) / real_ms < 1.08


def test_a_hint_waits_for_hesitation_and_wears_out():
    bench = race(dice=[1] * 20, speech={})
    for _ in range(6):
        bench.wait(7000)
        bench.press("ok")
        Player(bench).choose("stay")
    assert bench.said.count("Press OK to roll.") == 3


def test_how_much_is_said_is_set_at_the_table_and_survives_a_restart():
    bench = race(bots={"blue": "greedy"}, speech={"sounds": False})
    bench.carries = True
    bench.hold("ok")
    Player(bench).choose("talk", "little")
    bench.restart()
    bench.listen()
    Player(bench).choose("roll")
    Player(bench).play("move D1")
    assert bench.listen(5000) == "Red rolls a 3. Red, your turn."
    assert {heard.what for heard in bench.heard if heard.topic == "sound"} <= {"hush"}


def test_a_name_is_said_as_it_is_written():
    bench = race()
    assert bench.ask(PHONE, ops.Join(seat="red", name="{who} $(Zoé)")).ok
    assert "{who} $(Zoé), your turn." in bench.listen()


def test_a_phone_that_joins_is_named_even_while_the_lobby_is_talking():
    bench = Listener(config=config_of())
    assert bench.wait(20_000, lambda: "quick race" in bench.said[-1])
    assert bench.ask(PHONE, ops.Join(seat="red", name="Marie-Antoinette")).ok
    assert "Marie-Antoinette plays red." in bench.listen()


def test_an_outage_is_told_once():
    bench = race()
    bench.listen()
    bench.world.inject("unplug")
    assert bench.listen(40_000).count("The sensors are not answering.") == 1


def test_a_game_that_brings_only_rules_is_told_by_its_codes(tmp_path):
    with examples_installed(tmp_path):
        bench = Listener("hall", new_game("gomoku", 2))
        assert ", your turn. Put your piece on a lit square" in bench.listen(4000)
        seat = bench.public.turn
        bench.world.drop("H8", Piece("pawn", seat))
        assert re.match(rf"{seat.title()}\b.*H8.*, your turn\.", bench.listen(4000))


def test_an_outside_games_broken_speech_is_set_aside(tmp_path):
    (tmp_path / "noisy").mkdir()
    (tmp_path / "noisy/__init__.py").touch()
    (tmp_path / "noisy/speech.py").write_text(
        "from controller.api.speech import Phrasing\n"
        "class PHRASING(Phrasing):\n    def decision(self, seat):\n        raise KeyError(seat)\n"
    )
    with examples_installed(tmp_path), installed(tmp_path, {"lumiboard.extras": {"gomoku": "noisy"}}):
        bench = Listener("hall", new_game("gomoku", 2))
        assert ", your turn." in bench.listen()


def test_a_failure_of_speech_never_stops_play(monkeypatch, caplog):
    monkeypatch.setattr(narrator, "news_lines", lambda *_: 1 / 0)
    bench = rolled()
    Player(bench).play("move D1")
    assert bench.public.pawns["red"] == "D1"
    assert len(caplog.records) == 1
    caplog.clear()


def test_the_ziplines_menu_explains_itself_and_answers_a_block_left_standing():
    bench = race(zipline_held=["red"])
    Player(bench).choose("zipline")
    assert re.search("Column D. A zipline lets .* Choose its column .* Or tap its two roofs", bench.listen())
    for roof in ("C2", "E2"):
        bench.world.drop(roof, Piece("block", "2"))
        assert f"Now take it off {roof} again." in bench.listen()
        bench.world.lift(roof)
        bench.world.put_away()
        bench.wait(500)
    assert [text for text in bench.said if text.startswith("Between")][-1] == "Between C2 and E2."
    assert "OK places the zipline." in bench.listen()


@pytest.mark.parametrize(("kind", "needs_ok"), [("hall", False), ("reed", True)])
def test_ok_is_asked_for_only_where_no_sensor_will_see_the_piece(kind, needs_ok):
    bench = race(kind, dice=(2,), pawns={"red": "B1", "blue": "P16"}, blocks={"B2": 2})
    bench.ask(PHONE, ops.Join(seat="red"))
    for action in ("roll", "move B2"):
        assert bench.ask(PHONE, ops.Act(seq=bench.table.record.seq, action=action)).ok
    bench.world.lift("B1")
    told = bench.listen(9000)
    assert ("Then press OK." in told, "If nothing happens" in told) == (needs_ok, not needs_ok)


def test_a_rival_is_offered_as_a_question():
    bench = race(cards={"red": ["jammer"]})
    Player(bench).choose("play", "jammer")
    assert bench.said[-1] == "Against Blue?"
