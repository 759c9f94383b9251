"""Words for people, kept as data: the pages, the lights, speech and the printables all read them here.

Each folder beside this file is the table's catalogue in one language. A game has the same layout in its own
`words` folder. See docs/game-pages.md.
"""

from controller.words.catalogue import TABLE_WORDS, Words, WordsError, find_problems, languages, load_words

__all__ = ["TABLE_WORDS", "Words", "WordsError", "find_problems", "languages", "load_words"]
