"""Lets sentences out one at a time, at the pace of speech, and drops those that have gone stale.

The pace is an estimate on the table's clock. So the `speech` topic is the same with any speaker or none, and
nothing ever waits for a sound device.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from msgspec.json import encode

from controller.config.devices import SpeechSettings, Talk
from controller.payloads import HUSH, Message, Sound, Speech
from controller.present.speech.phrasing import HINT_AFTER_MS, Lesson, Line

Note = tuple[int, int]
"""Its pitch in hertz, and its length in milliseconds."""

NOTES: Mapping[str, tuple[Note, ...]] = {
    HUSH: (),
    "roll": ((523, 35), (392, 35), (587, 35), (440, 35), (659, 60)),
    "done": ((659, 60), (880, 100)),
    "wrong": ((220, 110), (175, 170)),
    "question": ((440, 100), (622, 160)),
    "card": ((784, 70), (622, 70), (932, 130)),
    "prize": ((659, 80), (831, 80), (988, 80), (1319, 200)),
    "win": ((523, 130), (659, 130), (784, 130), (1047, 220), (784, 130), (1047, 400)),
}
"""The `sound` topic carries the notes, so every speaker plays the same."""

_TALKS = get_args(Talk)
_LETTERS_A_WORD = 7
_LETTERS_A_DIGIT = 5
_LETTERS_A_PAUSE = 5
_BREATH_MS = 150
_KEPT_NEWS_MS, _LATEST_NEWS_MS, _OVERTAKEN_NEWS_MS = 20_000, 8000, 2500
_HINT_REPEATS = 3
_KNOWN_HINT_AFTER_MS = 30_000


class _Item(NamedTuple):
    """A line, and when it was asked for."""

    source: Literal["answer", "news", "cue", "lesson"]
    """Why it is said, which decides what may cut it short."""
    line: Line
    at: int


def speaking_ms(text: str, words_per_minute: int) -> int:
    """Estimates how long a voice takes to say the text."""
    letters = sum(
        _LETTERS_A_DIGIT if char.isdigit() else _LETTERS_A_PAUSE if char in ".,:;!?" else 1 for char in text
    )
    return letters * 60_000 // (words_per_minute * _LETTERS_A_WORD)


class Script:
    """All that waits to be said: answers to a press, news, the cue for what to do now, and lessons."""

    def __init__(self, settings: SpeechSettings, language: str) -> None:
        self.talk = settings.talk
        self.due: int | None = None
        """When `advance` may next have something to say."""
        self._settings, self.language = settings, language
        self._answers: deque[Line] = deque()
        self._news: list[_Item] = []
        self._news_at = 0
        self._cue: Sequence[Line] = ()
        self._cue_at = 0
        self._cued: dict[object, Line] = {}
        """The cue's lines that have been said, by subject."""
        self._hints: Counter[str] = Counter()
        self._lessons: Sequence[Lesson] = ()
        self._lesson: deque[str] = deque()
        """What is left of the one that has begun."""
        self._taught: set[str] = set()
        self._is_paused = False
        self._saying: _Item | None = None
        self._free_at: int | None = None
        self._must_hush = False

    @property
    def answered_at(self) -> int | None:
        """When the answer that is being said will end."""
        return self._free_at if self._saying and self._saying.source == "answer" else None

    @property
    def is_teaching(self) -> bool:
        return self._saying is not None and self._saying.source == "lesson"

    def allows(self, line: Line) -> bool:
        return bool(line.text) and _TALKS.index(line.talk) <= _TALKS.index(self.talk)

    def answer(self, lines: Iterable[Line], now: int) -> None:
        """Says the lines at once. A lesson or kept news that they cut short is said again afterwards."""
        if cut := self._cut(now):
            if cut.source == "lesson":
                self._lesson.appendleft(cut.line.text)
            elif cut.source == "news" and cut.line.keeps:
                self._news.insert(0, cut)
        self._answers = deque(lines)

    def tell(self, lines: Iterable[Line], now: int) -> None:
        self._answers.clear()
        if self._saying and self._saying.source == "answer" and not self._saying.line.keeps:
            self._cut(now)
        self._news += (_Item("news", line, now) for line in lines)
        self._news_at = now

    def cue(self, lines: Sequence[Line], now: int, *, is_aside: bool = False) -> None:
        """Sets what the board waits for. Each line is said once while it stays in the cue.

        An aside, such as a menu, does not make the lines that were said before it new again.
        """
        subjects = [line.subject for line in lines]
        if subjects != [line.subject for line in self._cue]:
            self._cue_at = now
        self._cue = lines
        if not is_aside:
            self._cued = {subject: line for subject, line in self._cued.items() if subject in subjects}
        if self._saying and self._saying.source == "cue" and self._saying.line.subject not in subjects:
            self._cut(now)

    def renew_cue(self, now: int) -> None:
        """Lets the cue be said again, since play has moved on. Trouble that goes on is not repeated."""
        self._cued = {subject: line for subject, line in self._cued.items() if line.is_alert}
        self._cue_at = now

    def repeat_cue(self) -> None:
        """Says the cue again at once, for somebody who seems lost. Its last resorts still wait."""
        self._cued.clear()
        self._cue = [
            line._replace(after_ms=0, is_hint=False) if line.after_ms <= HINT_AFTER_MS else line
            for line in self._cue
        ]

    def offer(self, lessons: Sequence[Lesson], *, is_paused: bool) -> None:
        """Sets the rules that matter now. While paused, no news is told and no rule taught."""
        self._lessons, self._is_paused = lessons, is_paused

    def teach(self, sentences: Iterable[str]) -> None:
        self._lesson = deque(sentences)

    def forget_news(self) -> None:
        self._news.clear()

    def forget_match(self, now: int) -> None:
        self._cut(now)
        for memory in (self._answers, self._news, self._cued, self._hints, self._lesson, self._taught):
            memory.clear()

    def advance(self, now: int) -> Iterator[Message]:
        if self._must_hush:
            self._must_hush = False
            yield _sound(HUSH)
        self._news = [item for item in self._news if now - item.at <= self._lifetime(item)]
        while self._free_at is None or now >= self._free_at:
            self._saying, self.due = None, None
            if (item := self._take(now)) is None:
                return
            yield from self._say(item, now)
        self.due = self._free_at

    def _lifetime(self, item: _Item) -> int:
        is_latest = item.at == self._news_at
        if item.line.keeps or (is_latest and item.line.talk == "little"):
            return _KEPT_NEWS_MS
        return _LATEST_NEWS_MS if is_latest else _OVERTAKEN_NEWS_MS

    def _take(self, now: int) -> _Item | None:
        """Returns the most pressing line. If that must wait for silence, `due` says until when."""
        if self._answers:
            return _Item("answer", self._answers.popleft(), now)
        cue = [line for line in self._cue if line.subject not in self._cued and self.allows(line)]
        if self._is_paused:
            return self._from_cue(cue, now)
        # Small news must not chop a lesson up.
        news = (item for item in self._news if not self._lesson or item.line.talk == "little")
        if item := next(news, None):
            self._news.remove(item)
            return item
        if item := self._from_cue([line for line in cue if line.is_alert], now):
            return item
        if not self._lesson and (not cue or cue[0].after_ms):
            self._begin_lesson()
        if self._lesson:
            return _Item("lesson", Line(self._lesson.popleft(), "little"), now)
        return self._from_cue(cue, now)

    def _from_cue(self, lines: Sequence[Line], now: int) -> _Item | None:
        if not lines:
            return None
        line = lines[0]
        is_known = line.is_hint and self.talk != "all" and self._hints[line.text] >= _HINT_REPEATS
        silent_since = self._cue_at if self._free_at is None else max(self._cue_at, self._free_at)
        if now < (due := silent_since + (_KNOWN_HINT_AFTER_MS if is_known else line.after_ms)):
            self.due = due if self.due is None else min(due, self.due)
            return None
        self._cued[line.subject] = line
        if line.is_hint:
            self._hints[line.text] += 1
        return _Item("cue", line, now)

    def _begin_lesson(self) -> None:
        if lesson := next((each for each in self._lessons if each.name not in self._taught), None):
            self._taught.add(lesson.name)
            self.teach(lesson.sentences)

    def _say(self, item: _Item, now: int) -> Iterator[Message]:
        line, ms = item.line, 0
        if line.sound and self._settings.sounds:
            ms += sum(length for _, length in NOTES[line.sound])
            yield _sound(line.sound)
        if self.allows(line):
            ms += speaking_ms(line.text, self._settings.words_per_minute) + _BREATH_MS
            yield Message("speech", encode(Speech(line.text, self.language)))
        if ms:
            self._saying, self._free_at = item, now + ms

    def _cut(self, now: int) -> _Item | None:
        """Stops the line that is being said, and returns it."""
        cut = self._saying
        if cut is None or self._free_at is None or now >= self._free_at:
            return None
        self._saying, self._free_at, self._must_hush = None, now, True
        return cut


def _sound(name: str) -> Message:
    return Message("sound", encode(Sound(name, NOTES[name])))
