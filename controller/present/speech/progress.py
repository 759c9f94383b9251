"""How far each lesson of a guided match has got."""

from collections import Counter
from collections.abc import Sequence

from controller.present.speech.phrasing import HINT_AFTER_MS, Lesson


class Progress:
    """Remembers counts and never words, so a lesson that comes back is worded for the new moment."""

    def __init__(self) -> None:
        self._said: Counter[str] = Counter()
        self._skips: Counter[str] = Counter()
        """How often each lesson has been cut short since a sentence of any was heard to its end."""

    def next_of(self, lessons: Sequence[Lesson]) -> Lesson | None:
        """Returns what is left of the most pressing lesson."""
        left = (Lesson(name, sentences[self._said[name] :]) for name, sentences in lessons)
        untaught = (lesson for lesson in left if lesson.sentences)
        return min(untaught, key=lambda lesson: self.hesitation_ms(lesson.name), default=None)

    def hesitation_ms(self, name: str) -> int:
        """Returns the silence that a lesson needs first. People who keep skipping it are not nagged."""
        return HINT_AFTER_MS * max(0, self._skips[name] - 1)

    def note_said(self, name: str) -> None:
        self._said[name] += 1
        self._skips.clear()

    def note_skipped(self, name: str) -> None:
        self._skips[name] += 1
