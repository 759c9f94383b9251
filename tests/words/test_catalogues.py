import shutil
from pathlib import Path

import pytest

from controller.words import OWNER_WORDS, TABLE_WORDS, WordsError, find_problems, languages, load_words

ROOT = Path(__file__).parents[2]
FOLDERS = [TABLE_WORDS, OWNER_WORDS, *ROOT.glob("controller/games/*/words"), *ROOT.glob("examples/*/*/words")]


def catalogue(folder, **texts):
    for language, text in texts.items():
        (folder / language).mkdir(exist_ok=True)
        (folder / language / "game.toml").write_text(text, encoding="utf-8")
    return folder


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.parent.name)
def test_no_language_lacks_a_phrase_or_a_placeholder(folder):
    assert {"en", "fr"} <= set(languages(folder))
    assert find_problems(folder) == []


@pytest.mark.parametrize(
    ("french", "problem"),
    [
        ("", "is missing"),
        ('won = "gagne {n} {n|point|points}"', "lacks {who}"),
        ('won = "{who} gagne {n} {total}"', "has {total}, which English does not"),
        ('won = "{who} gagne {n} {n|point}"', "needs 2 forms of {n}"),
        ('won = "{who} gagne {n} {n|point|points"', "has a brace that is not part of a placeholder"),
    ],
)
def test_a_faulty_translation_is_named(tmp_path, french, problem):
    catalogue(tmp_path, en='won = "{who} wins {n} {n|point|points}"', fr=french)
    assert find_problems(tmp_path) == [f"fr: won {problem}."]


def test_values_follow_the_language(tmp_path):
    catalogue(tmp_path, en='n = "{n} {n|card|cards}"', fr='n = "{n} {n|carte|cartes}"')
    said = {code: [load_words(code, tmp_path).say("n", n=n) for n in (0, 1, 2.25)] for code in ("en", "fr")}
    assert said == {"en": ["0 cards", "1 card", "2.3 cards"], "fr": ["0 carte", "1 carte", "2,3 cartes"]}
    assert load_words("en").say("prompt.over", who=["{who}", "Bo", "Cy"]) == "{who}, Bo and Cy win!"


def test_a_game_falls_back_on_english_then_on_the_code(tmp_path):
    words = load_words("fr", catalogue(tmp_path, en='[menu]\nhop = "Hop"\nstart = "Go"'))
    said = [words.say(key) for key in ("menu.hop", "menu.start", "menu.long_jump")]
    assert said == ["Hop", "Commencer", "long jump"]
    assert load_words("fr", tmp_path / "absent").say("menu.start") == "Commencer"


def test_a_third_language_joins_by_adding_a_folder(tmp_path, monkeypatch):
    table = Path(shutil.copytree(TABLE_WORDS, tmp_path / "words"))
    rule = "n == 1 ? 0 : n % 10 >= 2 && n % 10 <= 4 && (n % 100 < 10 || n % 100 >= 20) ? 1 : 2"
    catalogue(table, pl=f'language.plural = "{rule}"\nresult.rounds = "{{n}} {{n|runda|rundy|rund}}"')
    monkeypatch.setattr("controller.words.catalogue.TABLE_WORDS", table)
    monkeypatch.setattr("controller.words.catalogue.languages", lambda: languages(table))
    polish = load_words.__wrapped__("pl")
    said = [polish.say("result.rounds", n=n) for n in (1, 3, 12, 22)]
    assert said == ["1 runda", "3 rundy", "12 rund", "22 rundy"]
    assert polish.say("menu.start") == "Start"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = ", "game.toml is not sound TOML"),
        ("a = 3", "a must be text"),
        ('a.b = "x"\n"a.b" = "y"', "also in"),
    ],
)
def test_a_damaged_catalogue_names_its_file(tmp_path, text, cause):
    with pytest.raises(WordsError, match=cause):
        load_words("en", catalogue(tmp_path, en=text))


def test_an_unknown_language_is_refused_with_the_known_ones():
    with pytest.raises(WordsError, match="choose en or fr"):
        load_words("../fr")
