"""Reads people's text and TOML files. Nothing is repaired: a fault is named with its line and its remedy."""

import logging
import re
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import inspect

from engine.errors import LumiboardError

WRITE_PATHS = "Write paths with / or between single quotes."

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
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
_TOO_LARGE = "The number is far too large: give a smaller one."
# What to do about a line that is not TOML. The first pattern that the line matches counts.
_REMEDIES = {
    r"=\s*[−–—]\d": "It has a dash for a minus sign: type - instead.",
    r"""(^|[=\[{,])\s*[‘’“”„«»]|^[^"]*"[^"]*[“”»][^"]*$|^[^"']*'[^']*[‘’][^']*$""": (
        'It has a curly quote: text needs straight quotes, as in "text".'
    ),
    r"""^[^"'#]*[\u00a0\u202f]|["'\]][\u00a0\u202f]""": "It has a no-break space: type a plain one.",
    r"^\s*\[(?!.*=)": "A heading stands alone on its line, with no spaces or accents: [my_name].",
    r'=\s*".*\\': WRITE_PATHS,
    r"(?i)=\s*(true|false|yes|no|on|off)\s*(#|$)": "Write true or false, in lower case.",
    r"=\s*\d{20}": _TOO_LARGE,
    r"=\s*\d": "A number has no unit, spaces or commas: 3000, or 2.2.",
    "": 'A line is key = value, with text in quotes: name = "text", or names = ["A1", "B2"].',
}


def read_text(path: Path, max_bytes: int, what: str) -> str:
    """Returns a file's text, with `\\n` line ends. `what` names the file in messages, as in "map"."""
    return text_of(read_start(path, max_bytes + 1, what), path, max_bytes, what)


def read_start(path: Path, count: int, what: str) -> bytes:
    """Returns the first `count` bytes of a file."""
    name = f"The {what} {printable(str(path))}"
    try:
        with path.open("rb") as file:
            return file.read(count)
    except FileNotFoundError:
        raise LumiboardError(f"{name} does not exist: check its path.") from None
    except IsADirectoryError:
        raise LumiboardError(f"{name} is a folder: name a file.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise LumiboardError(f"{name} cannot be read ({reason}): check its path and rights.") from None


def text_of(data: bytes, path: Path, max_bytes: int, what: str, form: str = "plain text") -> str:
    """Does what `read_text` does, for bytes that were already read from `path`. They should be `form`."""
    name = f"The {what} {printable(str(path))}"
    for signature, kind in _NOT_TEXT.items():
        if data.startswith(signature):
            raise LumiboardError(f"{name} is {kind}, not text: save it as {form}.")
    if len(data) > max_bytes:
        limit = f"{max_bytes >> 10} KiB" if max_bytes < 1 << 20 else f"{max_bytes >> 20} MiB"
        raise LumiboardError(f"{name} is too large: the limit is {limit}. Check that it is the right file.")
    if data and not data.strip(b"\0"):
        raise LumiboardError(f"{name} is empty but for zero bytes, as after a power cut: put back a copy.")
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        text = _decode_other(data, name, data.count(b"\n", 0, error.start) + 1)
    if "\0" in text:
        raise LumiboardError(f"{name} is damaged or is not text: save it again as UTF-8.")
    # Some tools add a second byte-order mark, and `copy` on Windows ends a file with Ctrl-Z.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _decode_other(data: bytes, name: str, line: int) -> str:
    """Decodes a file that stops being UTF-8 at `line`."""
    from charset_normalizer import from_bytes

    # A password or a picture looks like noise, which the default threshold would refuse.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10).best()
    if match and match.encoding == "utf_16":
        return str(match)
    has_utf_8 = any(
        not each.isascii() and each.decode(errors="ignore").encode() == each for each in data.splitlines()
    )
    if match is None or has_utf_8 or b"\0" in data:
        raise LumiboardError(f"{name} is not UTF-8 at line {line}: retype it there, or save it all as UTF-8.")
    _warn_once(
        f"{name} is not UTF-8 (line {line}), so it was read as Windows-1252, which garbles the letters "
        "of other code pages. Save it as UTF-8."
    )
    return str(match)


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning("lumiboard: %s", message)


def printable(text: str) -> str:
    """Makes someone's text safe for a terminal, by spelling out its control characters."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def read_toml(path: Path, max_bytes: int, what: str) -> dict[str, Any]:
    """Returns the tables of a person's TOML file. A blank file is refused, since it was probably emptied."""
    text, name = read_text(path, max_bytes, what), f"The {what} {printable(str(path))}"
    if not text.strip():
        raise LumiboardError(f"{name} is empty: put back a copy, or write it again.")
    return parse_toml(text, name)


def parse_toml(text: str, name: str = "The file") -> dict[str, Any]:
    """Parses a person's TOML. An error begins with `name`, and quotes no value: it could be a password."""
    from tomlkit.exceptions import ParseError, TOMLKitError
    from tomlkit.parser import Parser

    parser, lines = Parser(text), text.splitlines()
    try:
        tables = parser.parse().unwrap()
    except TOMLKitError as error:
        line = (error if isinstance(error, ParseError) else parser.parse_error()).line
        if twice := re.match('Key "(.*)" already exists', str(error)):
            # tomlkit notices this only at the end of the entry, or of the whole section.
            entry = re.compile(rf"""^[^#]*(?<![\w-]){re.escape(twice[1])}["']?\s*[=\]]""")
            line = next((n for n in range(line, 0, -1) if entry.search(lines[n - 1])), line)
            fault = f"{printable(twice[1]):.40} is there twice: keep one."
        elif "nested" in str(error):
            fault = "It is nested too deeply: check that this is the right file."
        else:
            fault = next(remedy for sign, remedy in _REMEDIES.items() if re.search(sign, lines[line - 1]))
        raise LumiboardError(f"{name} is not TOML at line {line}. {fault}") from None
    # TOML's numbers have 64 bits. Python can neither print nor convert the largest that tomlkit lets by.
    if _has_huge_number(tables):
        bare = (re.sub(r"""'.*?'|".*?"|#.*""", "", each) for each in lines)
        line = next((n for n, each in enumerate(bare, 1) if re.search(r"\b\d\w{18}", each)), 1)
        raise LumiboardError(f"{name} is not TOML at line {line}. {_TOO_LARGE}")
    return tables


def _has_huge_number(value: object) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_huge_number, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and value.bit_length() > 64


def allowed_values(kind: inspect.Type) -> str:
    """Says in plain words what a key of this type may hold, such as "true or false"."""
    match kind:
        case inspect.LiteralType():
            return " or ".join(f'"{value}"' for value in kind.values)
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType() | inspect.FloatType():
            noun = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            return f"{noun} from {kind.ge} to {kind.le}"
        case inspect.StrType() if kind.pattern:
            return "1 to 64 letters, digits, - or _"
        case inspect.StrType() if kind.max_length:
            return f"text in quotes, of {kind.min_length or 0} to {kind.max_length} characters"
        case inspect.StrType():
            return "text in quotes"
        case inspect.TupleType():
            return f"a list of {len(kind.item_types)} values, each {allowed_values(kind.item_types[0])}"
        case inspect.VarTupleType():
            count = f"{'' if kind.min_length else 'up to '}{kind.max_length} " if kind.max_length else ""
            return f"a list of {count}values, each {allowed_values(kind.item_type)}"
        case inspect.StructType():
            return f"a table with the keys {', '.join(field.name for field in kind.fields)}"
    return 'a table of text values, such as { key = "value" }'
