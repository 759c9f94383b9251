"""Turns a published sentence into the text that a voice is given."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_SHORTEST_PART, _LONGEST_PART = 15, 70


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
        while len(rest) > _LONGEST_PART and (cut := _best_cut(rest)):
            yield rest[:cut]
            rest = rest[cut + 1 :]
        yield rest


def _best_cut(sentence: str) -> int | None:
    """Returns the place of a space that ends a clause or, in a sentence with none, of any space."""
    for pause in (r"(?<=[,:;]) ", " "):
        places = [space.start() for space in re.finditer(pause, sentence[:_LONGEST_PART])]
        if fitting := [place for place in places if _SHORTEST_PART <= place < len(sentence) - _SHORTEST_PART]:
            return fitting[-1]
    return None


@cache
def _spellings() -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).parent / "data" / "pronunciation.toml").read_text("utf-8"))
