"""Reads a catalogue: the TOML files of one language's folder, as phrases by dotted key."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from engine.errors import LumiboardError
from engine.textfile import read_text

TABLE_WORDS = Path(__file__).parent
FALLBACK_LANGUAGE = "en"
_MAX_FILE_BYTES = 1 << 20

# `{name}` gives a value, and `{name|one|many}` the form that agrees with it. The pages use the same pattern.
PLACEHOLDER = re.compile(r"\{(\w+)((?:\|[^|{}]*)*)\}", re.ASCII)


class WordsError(LumiboardError):
    """A catalogue cannot be read, or a language has none."""


def languages(folder: Path = TABLE_WORDS) -> tuple[str, ...]:
    """The codes of the languages that have a catalogue in a `words` folder, English first."""
    codes = {file.parent.name for file in folder.glob("*/*.toml")}
    return tuple(sorted(codes, key=lambda code: (code != FALLBACK_LANGUAGE, code)))


def read_catalogue(folder: Path, language: str) -> dict[str, str]:
    """Empty if the folder has nothing in that language."""
    phrases: dict[str, str] = {}
    sources: dict[str, Path] = {}
    # macOS leaves a hidden `._name.toml` beside each file that it copies to another kind of disk.
    for file in sorted((folder / language).glob("[!.]*.toml")):
        for key, phrase in _flatten(_read(file)):
            if not isinstance(phrase, str):
                raise WordsError(f"{file}: {key} must be text in quotes.")
            if key in phrases:
                raise WordsError(f"{file}: {key} is also in {sources[key].name}. Keep one of them.")
            phrases[key], sources[key] = phrase, file
    return phrases


def _read(file: Path) -> dict[str, object]:
    try:
        return tomllib.loads(read_text(file, _MAX_FILE_BYTES, "file of words"))
    except (ValueError, RecursionError) as error:
        raise WordsError(f"{file} is not sound TOML: {error}.") from None


def _flatten(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
