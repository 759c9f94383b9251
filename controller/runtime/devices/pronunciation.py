"""Turns a published sentence into the text that a voice is given."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_SHORTEST_PART, _LONG_SENTENCE, _LONGEST_PART = 12, 45, 70


def plain_line(text: str) -> str:
    """Returns the text without the [[phonemes]], <markup> or control characters that a voice would obey."""
    return "".join(char if char.isprintable() and char not in "[]<>" else " " for char in text)


def respelt(text: str, language: str) -> str:
    """Respells the words that espeak-ng and Piper would get wrong."""
    for written, spoken in _spellings().get(language, {}).items():
        text = re.sub(written, spoken, text)
    return text


def parts_of(text: str) -> Iterator[str]:
    """Splits the text at its pauses, so that a slow voice can begin before it has worked out the rest."""
    for rest in re.split(r"(?<=[.!?]) +", text):
        while cut := _best_cut(rest):
            yield rest[:cut]
            rest = rest[cut + 1 :]
        yield rest


def _best_cut(sentence: str) -> int | None:
    """Finds the space after a long sentence's first clause, or else any space in a very long one."""

    def places(space: str) -> list[int]:
        found = (match.start() for match in re.finditer(space, sentence[:_LONGEST_PART]))
        return [place for place in found if _SHORTEST_PART <= place < len(sentence) - _SHORTEST_PART]

    if len(sentence) > _LONG_SENTENCE and (clauses := places(r"(?<=[,:;]) ")):
        return clauses[0]
    return max(places(" "), default=None) if len(sentence) > _LONGEST_PART else None


@cache
def _spellings() -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).parent / "data" / "pronunciation.toml").read_text("utf-8"))
