"""An owner's own city, missions, deck, box and cards."""

import pytest

from benchmarks.harness.programs import ROOT
from engine import LumiboardError, new_game
from engine.selfplay import play_game

MAP = (ROOT / "engine/quartier/data/map.csv").read_text()
CARDS = (ROOT / "engine/caylus/data/cards.toml").read_text()
BARE = "\n".join(line.partition(",")[2] for line in MAP.splitlines()[1:])
NEW_CITY = BARE.replace("2", "W").replace("S,S,S,S", "S,3,S,S", 3)


def game_with(tmp_path, file, text, encoding="utf-8"):
    (tmp_path / file).write_text(text, encoding=encoding, newline="")
    return new_game("caylus" if file == "cards" else "quartier", 4, files={file: tmp_path / file})


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (MAP.replace(",", ";").replace("\n", "\r\n"), "utf-8-sig"),
        (MAP.replace(",", "\t"), "utf-16"),
        ("Ma ville préférée;;\n\n" + MAP.replace(",", ";"), "cp1252"),
        (MAP.lower().replace(",", " , ").replace("\n", "\n,,,\n"), "utf-8"),
        (MAP.replace(",3", ",3.0"), "utf-8"),
        (MAP.replace(",", ";").replace(";3", ";3,0"), "utf-8"),
        (BARE, "utf-8"),
        (MAP.replace("C,C,5,4", "C,,5,4").replace("C,C", ","), "utf-8"),
        ("".join(f'"{line}"\n' for line in MAP.splitlines()), "utf-8"),
        ("My city;;2031\n" + MAP.replace("\n", ";;\n"), "utf-8"),
        (MAP + '"Use S, W, 2, 3, 4, 5, 6, C, S?, W?, 2?"', "utf-8"),
    ],
    ids=range(11),
)
def test_a_map_as_people_save_it_reads_like_the_clean_one(tmp_path, text, encoding):
    assert game_with(tmp_path, "map", text, encoding).setup() == new_game("quartier", 4).setup()


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("map", MAP.replace("2,S,W,W", "2,S,X,W", 1), "B2"),
        ("map", MAP.replace("2,S,W,W", "2,S,7,W", 1), "B2"),
        ("map", MAP.replace("2,S,W,W", "2,S,,W", 1), "B2"),
        ("map", MAP.replace("C,C", "C,S", 1), "I8"),
        ("map", BARE.rpartition("\n")[0], "15"),
        ("map", "S," * 200_000, "256"),
        ("missions", 'red = ["H8"]', "H8|green"),
        ("map", MAP.replace("C,C", ","), "H8 is empty"),
        ("missions", "red = [O2, N8]", "line 1.*text in quotes"),
        ("missions", "# None yet", "only comments"),
        ("map", '"My city\n' + MAP, "Line 1 opens a quote"),
        ("box", f"ladders = 0x{'f' * 5000}", "too large"),
        ("cards", CARDS.replace('"building"', "“building”"), "curly quote"),
        ("cards", CARDS.replace("points = 14", "point = 14"), "cathedral: `point` is no key.*points"),
        ("cards", CARDS.replace("points = 14", "points = 140"), "cathedral.points: .* from 0 to 99"),
        ("deck", "hak = 2", "hak"),
        ("box", "ladders = -1", "ladders"),
        ("cards", CARDS.replace('cost = "F W"', 'cost = "F X"', 1), "small_farm"),
        ("cards", CARDS.replace('effect = "sell"', 'effect = "steal"'), "market"),
    ],
    ids=range(19),
)
def test_a_wrong_entry_is_named(tmp_path, file, text, words):
    with pytest.raises(LumiboardError, match=words):
        game_with(tmp_path, file, text)


def test_a_new_city_gets_missions_and_can_be_played(tmp_path):
    game = game_with(tmp_path, "map", NEW_CITY)
    assert len({square for deck in game.missions.values() for square in deck}) == 24
    assert game.missions != new_game("quartier", 4).missions
    assert play_game(game, dict.fromkeys(game.seats, "greedy"), 1).winners


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ('"neutral"', '"Neutral "'),
        ('"gain"', '"GAIN"'),
        ("format = 1", 'format = "1"'),
    ],
)
def test_cards_as_people_type_them_read_like_the_clean_ones(tmp_path, clean, typed):
    assert game_with(tmp_path, "cards", CARDS.replace(clean, typed)).setup() == new_game("caylus", 4).setup()


def test_a_city_is_balanced_once_whatever_is_asked_for_in_between(tmp_path):
    first = game_with(tmp_path, "map", NEW_CITY).missions
    (tmp_path / "box").write_text("ladders = 0\nblocks = []\nspares = []")
    assert new_game("quartier", 4, files={key: tmp_path / key for key in ("map", "box")}).missions != first
    (copy := tmp_path / "copy").write_text(NEW_CITY.replace(",", ";"))
    assert new_game("quartier", 2, {"draws": "printed"}, {"map": copy}).missions is first


def test_a_corrected_card_is_played_as_corrected(tmp_path):
    game = game_with(tmp_path, "cards", CARDS.replace("points = 14", "points = 15"))
    assert game.rules.cards["cathedral"].points == 15
