"""The voice of a game with a grid, ranks and routes."""

import pytest

from controller.present.scene import public_scene_of
from controller.present.speech.phrasing import Phrasing
from controller.present.speech.sentences import news_lines
from controller.words import Words, load_words
from engine import new_game
from engine.protocol import Event
from tests.support.grids import GRID, LIGHT_BLUE, PROMOTION, TWO_ROUTES, carry, until_asked
from tests.support.listener import Listener, config_of


def default_voice(bench, language="en", **phrases):
    """The voice of the game, as if it had no speech.py and only these phrases."""
    words = Words(language, {**load_words(language).phrases, **phrases})
    return Phrasing(public_scene_of(bench.table.scene(), bench.table.record), words)


def test_a_fix_names_the_rank_and_the_cells(chess):
    bench = chess()
    bench.listen()
    carry(bench, "g1", "g4")
    assert bench.listen() == "Not there. Move a white knight from g4 to g1."


def test_an_event_with_a_square_names_its_cell(chess):
    (line,) = default_voice(chess()).event(Event("hit", {"seat": "red", "at": GRID.cells["e4"][3]}))
    assert line.text == "Red: hit, e4."


def test_a_phrase_has_every_word_of_an_action(chess):
    voice = default_voice(chess(), **{"action.jump": "{1}, {4}, {last}, {third}; {rest}"})
    assert voice.action("jump a1 c3 e5 g7 e9") == "a1, g7, e9, e5; a1, c3, e5, g7 and e9"


@pytest.mark.parametrize(
    ("language", "said"), [("en", "pawn from b7 to b8, rook"), ("fr", "pawn de b7 en b8, rook")]
)
def test_a_notation_is_put_into_words(chess, language, said):
    assert default_voice(chess(PROMOTION), language).action("b7b8r") == said


def test_the_menu_names_the_piece_on_a_cell(chess):
    bench = chess(PROMOTION)
    bench.listen()
    bench.press("next")
    assert bench.listen().startswith("King on a1.")


def test_answers_that_a_phrase_words_alike_are_told_apart(draughts):
    bench = draughts(TWO_ROUTES, **LIGHT_BLUE)
    carry(bench, "d2", "d6")
    until_asked(bench)
    voice = default_voice(bench, **{"action.jump": "jump to {last}"})
    assert {voice.answer(answer) for answer in bench.table.prompt.answers} == {
        "Red, jump to d6, by way of b4",
        "Red, jump to d6, by way of f4",
    }


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_bots_move_is_said_before_the_cue_however_long_it_is(chess, language):
    config = config_of(language, {"words_per_minute": 100})
    bench = chess("1n2k3/8/5n2/8/8/8/P7/4K3 w - - 0 1", "b8d7", config=config, **LIGHT_BLUE)
    bench.listen()
    heard = len(bench.said)
    carry(bench, "a2", "a3")
    bench.wait(20_000)
    move, cue = (
        next(at for at, text in enumerate(bench.said[heard:]) if part in text)
        for part in ("d7", {"en": "your turn", "fr": "à vous"}[language])
    )
    assert move < cue


def test_a_bots_move_that_no_event_tells_is_said_from_its_offer(draughts, monkeypatch):
    from lumiboard_draughts.game import Position

    play = Position.play
    monkeypatch.setattr(Position, "play", lambda state, action: (play(state, action)[0], []))
    bench = draughts({"d8": "B", "c7": "r", "c5": "r", "h2": "r"}, played=1, **LIGHT_BLUE)
    assert "Blue: king from d8 to d4, by way of b6." in bench.listen()


def test_the_move_with_which_a_bot_wins_is_said_once_before_the_result(chess):
    said = chess("6k1/5ppp/8/8/8/8/r4PPP/6K1 b - - 0 1", "a2a1", **LIGHT_BLUE).listen()
    assert said.index("a1") < said.index("wins") and said.count("Checkmate") == 1


def test_a_sensor_is_named_by_its_cell_even_if_another_cell_has_its_name(examples):
    voice = default_voice(Listener("reed", new_game("gomoku", 2, {"size": "9"})))
    (masked,) = news_lines(voice, Event("masked", {"squares": ["D4"]}))
    assert masked.text.endswith(" A1.")
    assert (voice.place(["D4"]), voice.place(["B2"])) == ("A1", "B2, outside the grid")


def test_each_of_two_pieces_is_carried_from_its_own_cell(chess):
    bench = chess("r3k2r/8/8/8/8/8/P7/4K3 b kq - 0 1", "e8g8", bots={"blue": "random"})
    assert "rook from h8 to f8" in bench.listen() + bench.listen(4000)
