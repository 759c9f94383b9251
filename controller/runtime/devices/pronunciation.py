"""Turns a published sentence into the text that a voice is given."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_SHORTEST_PART, _LONGEST_FIRST_PART, _LONGEST_PART = 12, 34, 50
# The most natural comes first. A short word after a longer one tends to begin a phrase: "to", "for", "sur".
_PLACES_TO_CUT = (r"(?<=[,:;]) ", r"(?<=\w{4}) (?=[a-zà]{1,3} )", " ")


def plain_line(text: str) -> str:
    """Returns the text without the [[phonemes]], <markup> or control characters that a voice would obey."""
    return "".join(char if char.isprintable() and char not in "[]<>" else " " for char in text)


def respelt(text: str, language: str) -> str:
    """Respells the words that espeak-ng and Piper would get wrong."""
    for written, spoken in _spellings().get(language, {}).items():
        text = re.sub(written, spoken, text)
    return text


def parts_of(text: str) -> Iterator[str]:
    """Splits the text at its pauses. The first part is short, since nothing is heard until it is made."""
    longest = _LONGEST_FIRST_PART
    for rest in re.split(r"(?<=[.!?]) +", text):
        while rest:
            cut = _best_cut(rest, longest)
            yield rest[:cut]
            rest, longest = rest[cut + 1 :], _LONGEST_PART


def _best_cut(sentence: str, longest: int) -> int:
    """Returns where the sentence's first part ends."""
    if len(sentence) > longest:
        latest = min(longest, len(sentence) - _SHORTEST_PART)
        for kind in _PLACES_TO_CUT:
            spaces = (space.start() for space in re.finditer(kind, sentence))
            if places := [place for place in spaces if _SHORTEST_PART <= place <= latest]:
                return places[-1]
    return len(sentence)


@cache
def _spellings() -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).parent / "data" / "pronunciation.toml").read_text("utf-8"))
