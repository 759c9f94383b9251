"""TOML as people type it, and as nobody should."""

import tomllib

import pytest

from engine.textfile import KeyTooDeepError, parse_toml

DEEP = ".".join("a" * 2000)


@pytest.mark.parametrize(
    "text",
    [
        f"{DEEP} = 1",
        f"[{DEEP}]",
        f"[[{DEEP}]]",
        f"x = {{ {DEEP} = 1 }}",
        " . ".join(['"a=#"', "'b'", '""'] * 700) + " = 1",
        f'x = """a\\"""""  # it\'s\n{DEEP} = 1',
        f"x = '''a'''''\n{DEEP} = 1",
        ".".join(["“a”"] * 2000) + " = 1",
    ],
    ids=range(8),
)
def test_a_deeply_dotted_key_never_reaches_the_parser(text):
    with pytest.raises(KeyTooDeepError, match=r"line [12] .* 16 parts"):
        parse_toml(text)


@pytest.mark.parametrize(
    "text",
    [f'x = "{DEEP}"', f"# {DEEP}", f"x = '''\n{DEEP}'''", f"x = [{'1.5, ' * 99}]", "a.b.c.d = 1"],
    ids=range(5),
)
def test_other_dots_do_no_harm(text):
    assert parse_toml(text) == tomllib.loads(text)


def test_a_word_processors_heading_and_minus_are_understood():
    typed = "[Vol à l’œil]\namount = –2\nname = “Vol à l’œil – bis”"
    assert parse_toml(typed) == {"Vol à l’œil": {"amount": -2, "name": "Vol à l’œil – bis"}}
