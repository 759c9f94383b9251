"""Text and TOML as people save and type them. What is not certain is named, and nothing is repaired."""

import pytest

from benchmarks.harness.play import lumiboard
from engine import LumiboardError
from engine.textfile import parse_toml, read_text, read_toml

DEEP = ".".join("a" * 2000)


def saved(tmp_path, data):
    (tmp_path / "mine.toml").write_bytes(data)
    return tmp_path / "mine.toml"


@pytest.mark.parametrize("text", ["l’été", "é§¤€µ#¿", "ÉÀ", "« été »", "x"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_usual_encoding_is_read_and_only_windows_1252_is_mentioned(tmp_path, caplog, text, encoding):
    path = saved(tmp_path, f"# Mine\r\nword = {text}\r\n".encode(encoding))
    assert read_text(path, 1024, "deck") == f"# Mine\nword = {text}\n"
    assert ("Windows-1252" in caplog.text) == (encoding == "cp1252" and not text.isascii())
    assert f"= {text}" not in caplog.text


def test_utf_8_that_would_also_pass_for_windows_1252_is_utf_8(tmp_path):
    assert read_text(saved(tmp_path, 'p="Ã©"'.encode()), 1024, "deck") == 'p="Ã©"'


def test_the_owner_of_a_deck_in_another_code_page_is_told_once_to_save_it_as_utf_8(tmp_path):
    deck = saved(tmp_path, '[fog]\ncount = 1\nname = "Mgła"\neffect = "extra_turn"\n'.encode("cp1250"))
    done = lumiboard("selfplay", "--games", 1, "--deck", deck, "--json")
    assert done.returncode == 0 and done.stdout.startswith("{")
    assert [done.stderr.count(word) for word in ("line 3", "Windows-1252", "as UTF-8")] == [1, 1, 1]


@pytest.mark.parametrize(
    "data", ['name = "Fusée"\n'.encode() + "# été\n".encode("cp1252"), "\nname = 'Ťuk'".encode("cp1250")]
)
def test_text_that_windows_1252_would_surely_garble_is_refused_with_its_line(tmp_path, data):
    with pytest.raises(LumiboardError, match="not UTF-8 at line 2"):
        read_text(saved(tmp_path, data), 1024, "deck")


@pytest.mark.parametrize("data", [b"", b" \t\r\n\n", bytes(4096), b"\xef\xbb\xbf", b"\xff\xfe"], ids=range(5))
def test_an_emptied_file_is_refused(tmp_path, data):
    with pytest.raises(LumiboardError, match=r"mine\.toml is empty"):
        read_toml(saved(tmp_path, data), 8192, "config")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("kind = ‘hall’", "curly quote"),
        ("kind = “hall”", "curly quote"),
        ("kind = « hall »", "curly quote"),
        ('kind = "hall”', "curly quote"),
        ("kind = 'hall’", "curly quote"),
        ('kinds = ["a", „b“]', "curly quote"),
        ("[“fog”]", "curly quote"),
        ("amount = –2", "minus"),
        ("amount\u00a0= 2", "no-break space"),
        ("name = 'a'\u00a0", "no-break space"),
        ("[Vol à l’œil]", "heading"),
        ("amount = 2 ms  # l’été", "no unit"),
        ("name = l’été", "text in quotes"),
        ('map = "C:\\Users\\me"', "single quotes"),
        ("first = 2", "first is there twice"),
        ("[mine]", "mine is there twice"),
        ("x = { a = 1, a = 2 }", "a is there twice"),
        ("x = " + "9" * 5000, "too large"),
        ("x = " + "[" * 5000, "nested too deeply"),
        (f"{DEEP} = 1", "nested too deeply"),
        (f"[{DEEP}]", "nested too deeply"),
    ],
    ids=range(21),
)
def test_a_line_that_is_not_toml_is_named_with_its_cause(line, cause):
    with pytest.raises(LumiboardError, match=f"at line 3\\. .*{cause}") as refusal:
        parse_toml(f'[mine]\nfirst = 1\n{line}\n\npassword = "l’été"\n')
    assert "été" not in str(refusal.value)


@pytest.mark.parametrize("number", ["0x" + "f" * 5000, "0o" + "7" * 6000, "-" + "9" * 400], ids=range(3))
@pytest.mark.parametrize("entry", ["\ncount = N", "[a]\ncount = [1, [N]]", "a = [\n{ count = N }]"])
def test_a_huge_number_is_named_by_its_line(number, entry):
    with pytest.raises(LumiboardError, match=r"line 3\. .*too large"):
        parse_toml(f"pin = '{'1' * 30}'\n{entry.replace('N', number)}")


def test_typography_inside_straight_quotes_is_kept():
    assert parse_toml('name = "“Vol” à l’œil =\u00a0–5"') == {"name": "“Vol” à l’œil =\u00a0–5"}
