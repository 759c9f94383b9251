"""What calibrating and checking say: in English at a terminal, and in the language of the owner's page."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from controller.words import OWNER_WORDS, load_words
from controller.words.catalogue import FALLBACK_LANGUAGE

_CONTROLS = ("calibrate", "doctor", "rows", "every_square", "mask")
"""Any phrase may name these, which differ between a terminal and the page."""
_reader = ContextVar("reader", default=(FALLBACK_LANGUAGE, "terminal"))


def say(key: str, /, **values: object) -> str:
    language, place = _reader.get()
    words = load_words(language, OWNER_WORDS)
    return words.say(key, **values, **{name: words.phrases[f"{place}.{name}"] for name in _CONTROLS})


@contextmanager
def worded_for_page(language: str) -> Iterator[None]:
    """Has `say` speak to someone at the owner's page, on this thread."""
    before = _reader.set((language, "page"))
    try:
        yield
    finally:
        _reader.reset(before)


def reader_language() -> str:
    return _reader.get()[0]
