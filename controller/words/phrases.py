"""Fills in phrases. web/static/common/i18n.js does the same for the pages, and a test compares the two."""

import gettext
import logging
import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Literal

from controller.words.catalogue import (
    FALLBACK_LANGUAGE,
    PLACEHOLDER,
    TABLE_WORDS,
    WordsError,
    languages,
    read_catalogue,
)

_log = logging.getLogger(__name__)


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
        """The phrase, filled in. A missing phrase or value is logged, because words must not stop a match."""
        if key not in self.phrases:
            _warn_once(f"The catalogue has no phrase {key}.")
            return plain_words(key.rpartition(".")[2])

        def fill(found: re.Match[str]) -> str:
            name, forms = found[1], found[2].split("|")[1:]
            if name not in values:
                _warn_once(f"The phrase {key} was given no {name}.")
            value = values.get(name)
            return forms[min(self._form(value), len(forms) - 1)] if forms else self.format(value)

        # One pass, so that braces in a player's name are never read as a placeholder.
        return PLACEHOLDER.sub(fill, self.phrases[key])

    def first(self, keys: Sequence[str], default: str, /, **values: object) -> str:
        """The first of the phrases that exists. A game need not have words, so `default` stands in."""
        return next((self.say(key, **values) for key in keys if key in self.phrases), default)

    def format(self, value: object) -> str:
        """A number to one decimal at most, a list as "a, b and c", and None as nothing."""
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
    """`game_words` is a game's `words` folder, which need not exist. English fills any gap."""
    if language not in languages():
        raise WordsError(f"There are no words in {language!r}: choose {' or '.join(languages())}.")
    phrases: dict[str, str] = {}
    for code in dict.fromkeys((FALLBACK_LANGUAGE, language)):
        for folder in filter(None, (TABLE_WORDS, game_words)):
            phrases |= read_catalogue(folder, code)
    return Words(language, phrases)


def plain_words(code: str) -> str:
    """What is shown for a code that has no phrase: `second_wind` becomes "second wind"."""
    return code.replace("_", " ")


def plural_rule(expression: str) -> Callable[[int], int]:
    try:
        return gettext.c2py(expression)
    except ValueError as error:
        raise WordsError(f'language.plural is no rule ({error}). English has "n != 1".') from error


@cache
def _warn_once(message: str) -> None:
    _log.warning(message)
