"""How long a sentence takes to say, and how many words may be said without a break."""

from controller.words import load_words

MOST_WORDS = 60
BREAK_MS = 2000

_LETTERS_A_PAUSE = 8
_LETTERS_AN_END = 4


def speaking_ms(text: str, words_per_minute: int, language: str = "en") -> int:
    """Estimates how long a voice takes to say the text. The language's catalogue has its pace."""
    phrases = load_words(language).phrases
    a_word, a_digit = (float(phrases[f"speech.pace.letters_a_{unit}"]) for unit in ("word", "digit"))
    letters = _LETTERS_AN_END + sum(
        a_digit if char.isdigit() else _LETTERS_A_PAUSE if char in ".,:;!?" else 1
        for char in text.rstrip(".!? ")
    )
    return round(letters * 60_000 / (words_per_minute * a_word))


def word_count(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())


class Stretch:
    """Counts the words since the last break: a person's act, or a silence in which a person could act."""

    def __init__(self) -> None:
        self.words = 0
        self._may_act_from: int | None = None

    @property
    def person_may_act(self) -> bool:
        return self._may_act_from is not None

    def follow(self, now: int, *, person_may_act: bool) -> None:
        if person_may_act != self.person_may_act:
            self._may_act_from = now if person_may_act else None

    def break_at(self, silent_from: int) -> int | None:
        """Returns when the silence will have become a break, or None while nobody can act."""
        return None if self._may_act_from is None else max(silent_from, self._may_act_from) + BREAK_MS
