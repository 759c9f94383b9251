"""What is kept of a name, and when two names are the same."""

import pytest

from controller.model.names import clean_name, name_key, printable_name

FAMILY = "👩‍👩‍👧‍👦"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"


@pytest.mark.parametrize(
    "name",
    [
        "Léa \U0001fa75",
        "Tom \U0001faea",
        FAMILY,
        f"Iain {SCOTLAND}",
        "❤️ 1️⃣ 👍🏽",
        "نیک\u200cنام",
        "ශ්\u200dරී",
        "王芳",
    ],
)
def test_a_name_is_kept_and_printed_as_typed(name):
    assert clean_name(name) == printable_name(name) == name


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("x" * 23 + FAMILY + "y", "x" * 23 + FAMILY),
        ("x" * 23 + "🇫🇷🇧🇪", "x" * 23 + "🇫🇷"),
        (FAMILY * 20, FAMILY * 14),
        ("x" + "\u0301" * 150, "x" + "\u0301" * 11),
        (" Zoe\u0301 \u202e\x00 \tB\u2066 ", "Zoé B"),
        ("\u200d \u3164\ufe0f", ""),
    ],
)
def test_a_name_is_cut_between_characters_and_loses_what_could_do_harm(typed, kept):
    assert clean_name(typed) == kept


def test_names_that_look_alike_are_one_name():
    assert {name_key(name) for name in ("Zoé", "ZOE\u0301", "zo\u200dé", "\uff3aoé", "Zoé \u3164")} == {"zoé"}
    assert len({name_key(name) for name in ("Zoé", "Zoe", SCOTLAND, WALES)}) == 4


def test_a_name_from_a_file_cannot_drive_the_terminal():
    assert printable_name("\x1b[2J\u202eA\n") == r"\x1b[2J\u202eA\n"
