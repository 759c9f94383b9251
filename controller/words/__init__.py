"""Words for people, kept as data: the pages, the lights, speech and the printables all read them here.

Each folder beside this file, but for `owner`, is the table's catalogue in one language. A game has the same
layout in its own `words` folder. See docs/game-pages.md.
"""

from controller.words.catalogue import (
    OWNER_WORDS,
    TABLE_WORDS,
    Words,
    WordsError,
    find_problems,
    languages,
    load_words,
)

__all__ = ["OWNER_WORDS", "TABLE_WORDS", "Words", "WordsError", "find_problems", "languages", "load_words"]
