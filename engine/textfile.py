"""Reads a text file as people save it, whatever the editor and the system."""

import codecs
import re
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from engine.errors import LumiboardError

MAX_KEY_PARTS = 16

# From the safest repair to the boldest: a curly apostrophe may be meant, as in "Mine d’or".
_REPAIRS: tuple[Callable[[str], str], ...] = (
    partial(re.sub, "[\u00a0\u202f]", " "),
    partial(re.sub, r"= *[−–](?=\d)", "= -"),
    # A heading with an accent or a space, such as [Vent arrière], needs quotes.
    partial(re.sub, r"(?m)^[ \t]*\[ *+([^\W\d][\w ’'-]{0,60}?) *+\]", r'["\1"]'),
    partial(re.sub, "[“”„]", '"'),
    partial(re.sub, "[‘’]", "'"),
)
_TEXT_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?|'''
    r"""'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_KEY_PARTS}}}")
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEGACY_ENCODINGS = ["cp1252", "mac_roman", "cp850", "cp1250", "cp1251", "cp932", "gb18030"]
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook, a document or an archive",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file, old or with a password",
    b"{\\rtf": "rich text",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
    b"SQLite format 3": "a database",
}


class KeyTooDeepError(ValueError):
    """A dotted key of TOML has so many parts that parsing it could take all the memory."""


def read_text(path: Path, max_bytes: int, what: str) -> str:
    """The file's text, with `\\n` line ends and no byte-order mark. `what` names it in errors: "map"."""
    return text_of(read_start(path, max_bytes + 1, what), path, max_bytes, what)


def read_start(path: Path, count: int, what: str) -> bytes:
    """The file's first `count` bytes."""
    name = f"{what} {printable(str(path))}"
    try:
        with path.open("rb") as file:
            return file.read(count)
    except FileNotFoundError:
        raise LumiboardError(f"The {name} does not exist: check its path.") from None
    except IsADirectoryError:
        raise LumiboardError(f"The {name} is a folder: name a file.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise LumiboardError(f"The {name} cannot be read ({reason}): check its path and rights.") from None


def text_of(data: bytes, path: Path, max_bytes: int, what: str) -> str:
    """As `read_text`, for what was read from `path`."""
    name = f"{what} {printable(str(path))}"
    for signature, kind in _NOT_TEXT.items():
        if data.startswith(signature):
            form = "CSV" if path.suffix.lower() in (".csv", ".xls", ".xlsx", ".ods") else "plain text"
            raise LumiboardError(f"The {name} is {kind}, not text: save it as {form}.")
    if len(data) > max_bytes:
        raise LumiboardError(
            f"The {name} is too large: the limit is {_size(max_bytes)}. Check that it is the right file."
        )
    text = _decode(data)
    if text is None or "\0" in text:
        raise LumiboardError(f"The {name} is damaged or is not text: save it again as UTF-8.")
    # Some tools add a second mark, and `copy` on Windows ends a file with Ctrl-Z.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Someone's text made safe for a terminal: control characters are spelt out."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _decode(data: bytes) -> str | None:
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data:
        # Without a mark, UTF-16 shows as a zero beside nearly every letter.
        even, odd = data[::2].count(0), data[1::2].count(0)
        if max(even, odd) * 4 < len(data):
            return None
        encoding = "utf-16-be" if even > odd else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        return None if encoding else _decode_legacy(data.removeprefix(codecs.BOM_UTF8))


def _decode_legacy(data: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_LEGACY_ENCODINGS)
    best = matches.best()
    # A few accents are too little to judge by, so Western Windows wins unless it reads clearly worse.
    if best is None or any(
        "cp1252" in match.could_be_from_charset and match.chaos <= best.chaos + 0.05 for match in matches
    ):
        return data.decode("cp1252", errors="replace")
    return str(best)


def _size(count: int) -> str:
    for unit, name in ((1 << 20, "MiB"), (10**6, "MB"), (1 << 10, "KiB"), (1000, "kB")):
        if count % unit == 0:
            return f"{count // unit} {name}"
    return f"{count:,} bytes"


def parse_toml(text: str) -> dict[str, Any]:
    """Forgives a word processor's quotes and spaces, but changes nothing in a file that is sound."""
    for repair in _REPAIRS:
        try:
            return _parse_shallow(text)
        except tomllib.TOMLDecodeError:
            text = repair(text)
    return _parse_shallow(text)


def _parse_shallow(text: str) -> dict[str, Any]:
    """The memory that tomllib takes grows with the square of a dotted key's length."""
    bare = _TEXT_OR_COMMENT.sub(lambda found: "x" + "\n" * found[0].count("\n"), text)
    if deep := _DEEP_KEY.search(bare):
        line = bare.count("\n", 0, deep.start()) + 1
        raise KeyTooDeepError(f"the key at line {line} is nested too deeply, in over {MAX_KEY_PARTS} parts")
    return tomllib.loads(text)
