"""Reads the phrases of a language from its TOML files, fills them in, and compares languages.

The pages fill phrases in with web/static/common/i18n.js, and a test compares the two.
"""

import gettext
import logging
import math
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Literal

from engine.errors import LumiboardError
from engine.textfile import read_text

TABLE_WORDS = Path(__file__).parent
OWNER_WORDS = TABLE_WORDS / "owner"
"""Laid out as a game's words are, so that they are read only when the owner needs them."""
FALLBACK_LANGUAGE = "en"
_MAX_FILE_BYTES = 1 << 20

# `{name}` gives a value, and `{name|one|many}` the form that agrees with it. The pages use the same pattern.
PLACEHOLDER = re.compile(r"\{(\w+)((?:\|[^|{}]*)*)\}", re.ASCII)
_log = logging.getLogger(__name__)
_COUNTS_TRIED = 200


class WordsError(LumiboardError):
    """A catalogue cannot be read, or a language has none."""


def languages(folder: Path = TABLE_WORDS) -> tuple[str, ...]:
    """Returns the codes of the languages that have a catalogue in a `words` folder, English first."""
    codes = {file.parent.name for file in folder.glob("*/*.toml")}
    return tuple(sorted(codes, key=lambda code: (code != FALLBACK_LANGUAGE, code)))


def read_catalogue(folder: Path, language: str) -> dict[str, str]:
    """Returns a language's phrases by dotted key: none, if the folder has nothing in that language."""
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


class Words:
    """The phrases of one language: a game's own, over the table's. `load_words` makes one.

    >>> load_words("fr").say("prompt.over", who=["Ada", "Zoé"])
    'Ada et Zoé gagnent !'
    """

    def __init__(self, language: str, phrases: Mapping[str, str]) -> None:
        self.language = language
        self.phrases: Mapping[str, str] = MappingProxyType(phrases)
        self.plural_form = plural_rule(phrases["language.plural"])

    def has(self, key: str) -> bool:
        return key in self.phrases

    def say(self, key: str, /, **values: object) -> str:
        """Returns the phrase, filled in. What is missing is only logged: words must not stop a match."""
        if key not in self.phrases:
            _warn_once(f"The catalogue has no phrase {key}.")
            return plain_words(key.rpartition(".")[2])

        def fill(placeholder: re.Match[str]) -> str:
            name, *forms = placeholder[0][1:-1].split("|")
            if name not in values:
                _warn_once(f"The phrase {key} was given no {name}.")
            value = values.get(name)
            return forms[min(self._form(value), len(forms) - 1)] if forms else self.format(value)

        # One pass, so that braces in a player's name are never read as a placeholder.
        return PLACEHOLDER.sub(fill, self.phrases[key])

    def first(self, keys: Sequence[str], default: str, /, **values: object) -> str:
        """Returns the first of the phrases that exists, or else `default`, as a game need not have words."""
        key = next(filter(self.phrases.__contains__, keys), None)
        return default if key is None else self.say(key, **values)

    def format(self, value: object) -> str:
        """Writes a number to one decimal at most, a list as "a, b and c", and None as nothing."""
        if isinstance(value, list | tuple):
            return self.join(value)
        if isinstance(value, float) and math.isfinite(value):
            tenths = f"{math.floor(value * 10 + 0.5) / 10:.1f}".removesuffix(".0")
            return tenths.replace(".", self.phrases["language.decimal_mark"])
        return "" if value is None else str(value)

    def join(self, items: Sequence[object], conjunction: Literal["and", "or"] = "and") -> str:
        text = self.format(items[0]) if items else ""
        for place, item in enumerate(items[1:], 2):
            text = self.say(f"list.{conjunction if place == len(items) else 'comma'}", first=text, last=item)
        return text

    def _form(self, value: object) -> int:
        count = len(value) if isinstance(value, list | tuple) else value
        if not isinstance(count, int | float):
            return self.plural_form(1)
        return self.plural_form(abs(int(count)) if count % 1 == 0 else 2)


@cache
def load_words(language: str, game_words: Path | None = None) -> Words:
    """Returns a language's words, with English in any gap. The folder `game_words` need not exist."""
    if language not in languages():
        raise WordsError(f"There are no words in {language!r}: choose {' or '.join(languages())}.")
    phrases: dict[str, str] = {}
    for code in dict.fromkeys((FALLBACK_LANGUAGE, language)):
        for folder in filter(None, (TABLE_WORDS, game_words)):
            phrases |= read_catalogue(folder, code)
    return Words(language, phrases)


def plain_words(code: str) -> str:
    """Returns what is shown for a code that has no phrase: `second_wind` becomes "second wind"."""
    return code.replace("_", " ")


def plural_rule(expression: str) -> Callable[[int], int]:
    try:
        return gettext.c2py(expression)
    except ValueError as error:
        raise WordsError(f'language.plural is no rule ({error}). English has "n != 1".') from error


@cache
def _warn_once(message: str) -> None:
    _log.warning(message)


def find_problems(folder: Path) -> list[str]:
    """Returns a sentence for each phrase or placeholder that a language lacks, and each stray brace."""
    catalogues = {code: read_catalogue(folder, code) for code in (FALLBACK_LANGUAGE, *languages(folder))}
    keys = sorted({key for phrases in catalogues.values() for key in phrases})
    problems = []
    for language, phrases in catalogues.items():
        forms = _form_count(language, phrases)
        for key in keys:
            if not phrases.get(key):
                problems.append(f"{language}: {key} is missing.")
                continue
            english = catalogues[FALLBACK_LANGUAGE].get(key, phrases[key])
            problems += (f"{language}: {key} {fault}." for fault in _faults(phrases[key], english, forms))
    return problems


def _form_count(language: str, phrases: dict[str, str]) -> int:
    table = load_words(language if language in languages() else FALLBACK_LANGUAGE).phrases
    rule = plural_rule(phrases.get("language.plural", table["language.plural"]))
    return 1 + max(map(rule, range(_COUNTS_TRIED)))


def _faults(phrase: str, english: str, form_count: int) -> Iterator[str]:
    ours, theirs = PLACEHOLDER.findall(phrase), PLACEHOLDER.findall(english)
    # A language may do without a plural that English needs, but not without a value that English shows.
    for name in sorted({name for name, forms in theirs if not forms and (name, "") not in ours}):
        yield f"lacks {{{name}}}"
    for name in sorted({name for name, _ in ours} - {name for name, _ in theirs}):
        yield f"has {{{name}}}, which English does not"
    for name, forms in ours:
        if forms and forms.count("|") != form_count:
            yield f"needs {form_count} forms of {{{name}}}"
    if set("{}") & set(PLACEHOLDER.sub("", phrase)):
        yield "has a brace that is not part of a placeholder"
