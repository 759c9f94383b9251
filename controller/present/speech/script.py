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
from controller.present.speech.pace import MOST_WORDS, Stretch, speaking_ms, word_count
from controller.present.speech.phrasing import HINT_AFTER_MS, STORY, Lesson, Line
from controller.present.speech.progress import Progress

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
_BREATH_MS = 150
_KEPT_NEWS_MS, _NEWS_MS = 20_000, 8000
_LATE_MS = 2500
"""How far a headline may lag behind a bot's play, and how long news may hold up a person's cue."""
_HINT_REPEATS = 3
_KNOWN_HINT_AFTER_MS = 30_000
_WORD_LIMITS = {"lesson": MOST_WORDS - 10, "news": MOST_WORDS - 6, "cue": MOST_WORDS}
"""Lessons and news leave room for the cue that follows them."""


class _Item(NamedTuple):
    """A line, and why it is said, which decides what may cut it short."""

    source: Literal["answer", "news", "cue", "lesson"]
    line: Line
    expires: int = 0
    """For news, the last moment at which it may begin."""
    is_of_bot: bool = False

    @property
    def is_small_news(self) -> bool:
        return self.source == "news" and self.line.talk != "little" and not self.line.keeps


class Script:
    """All that waits to be said. In order: answers, trouble, people's news, the cue, lessons, bots' news."""

    def __init__(self, settings: SpeechSettings, language: str) -> None:
        self.talk, self.language = settings.talk, language
        self.due: int | None = None
        """When `advance` may next have something to say."""
        self._settings = settings
        self._answers: deque[Line] = deque()
        self._news: list[_Item] = []
        self._cue: Sequence[Line] = ()
        self._cue_at = 0
        self._cued: dict[object, Line] = {}
        """The cue's lines that have been said, by subject."""
        self._hints: Counter[object] = Counter()
        self._lessons: Sequence[Lesson] = ()
        self._progress = Progress()
        self._stretch = Stretch()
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
        """Whether a lesson is being said, or will be as soon as the voice is free."""
        if self._saying is None:
            return False
        return self._saying.source == "lesson" or self._lesson_that_fits() is not None

    def allows(self, line: Line) -> bool:
        return bool(line.text) and _TALKS.index(line.talk) <= _TALKS.index(self.talk)

    def speaking_ms(self, text: str) -> int:
        return speaking_ms(text, self._settings.words_per_minute, self.language)

    def count_words_afresh(self) -> None:
        """Notes a person's act. The table learns of it a moment late, so the sentence under way counts."""
        self._stretch.words = word_count(self._saying.line.text) if self._saying else 0

    def skip_talk(self, now: int) -> None:
        """Stops the talk that a person has skipped by acting."""
        if self._saying and (self._saying.source == "lesson" or self._saying.is_small_news):
            self._cut(now)

    def answer(self, lines: Iterable[Line], now: int) -> None:
        """Says the lines at once. Kept news that they cut short is said again afterwards."""
        self._stretch.words = 0
        self.skip_talk(now)
        if (cut := self._cut(now)) and cut.source == "news" and cut.line.keeps:
            self._news.insert(0, cut)
        self._answers = deque(lines)

    def overtake_news(self, now: int) -> None:
        """Drops or hurries the news that waits, since there is newer. People's headlines stay."""
        self._answers.clear()
        if self._saying and self._saying.source == "answer" and not self._saying.line.keeps:
            self._cut(now)
        self._news = [
            item._replace(expires=min(item.expires, now + _LATE_MS))
            if item.is_of_bot or not item.line.keeps
            else item
            for item in self._news
            if not item.is_small_news
        ]

    def tell(self, line: Line, now: int, *, is_of_bot: bool = False) -> None:
        lifetime = _KEPT_NEWS_MS if line.keeps or line.talk == "little" else _NEWS_MS
        self._news.append(_Item("news", line, now + lifetime, is_of_bot))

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

    def offer(self, lessons: Sequence[Lesson], now: int, *, is_paused: bool, person_may_act: bool) -> None:
        """Sets the rules that are due, the most pressing first. While paused, only the cue is said."""
        self._lessons, self._is_paused = () if is_paused else lessons, is_paused
        self._note_break(now)
        self._stretch.follow(now, person_may_act=person_may_act)

    def forget_news(self) -> None:
        self._news.clear()

    def fall_silent(self, now: int) -> None:
        """Stops the voice, and drops all that waits to be said."""
        self._cut(now)
        self._cue = self._lessons = ()
        for waiting in (self._answers, self._news, self._cued):
            waiting.clear()

    def forget_match(self, now: int) -> None:
        self.fall_silent(now)
        self._hints.clear()
        self._progress, self._stretch = Progress(), Stretch()

    def advance(self, now: int) -> Iterator[Message]:
        if self._must_hush:
            self._must_hush = False
            yield _sound(HUSH)
        self._news = [item for item in self._news if now <= item.expires]
        while self._free_at is None or now >= self._free_at:
            self._finish()
            self.due = None
            if (item := self._take(now)) is None:
                return
            yield from self._say(item, now)
        self.due = self._free_at

    def _take(self, now: int) -> _Item | None:
        """Returns the most pressing line. If that must wait for silence, `due` says until when."""
        self._note_break(now)
        if self._answers:
            return _Item("answer", self._answers.popleft())
        cue = [line for line in self._cue if line.subject not in self._cued and self.allows(line)]
        if self._is_paused:
            return self._from_cue(cue, now)
        if alert := self._from_cue([line for line in cue if line.is_alert], now):
            return alert
        lesson = self._from_lessons(now)
        is_cue_ready = bool(cue) and not cue[0].after_ms
        news_ends_by = now if lesson else self._cue_at + _LATE_MS if is_cue_ready else None
        if news := self._next_news(now, news_ends_by):
            return self._from_news(news, now, news_ends_by)
        if lesson and (not is_cue_ready or lesson.line.about == STORY):
            return lesson
        return self._from_cue(cue, now)

    def _next_news(self, now: int, ends_by: int | None) -> _Item | None:
        """Returns the oldest news, except a headline that must let something else go first."""
        for item in self._news:
            goes_first = (item.line.leads or not item.is_of_bot) and (
                self._stretch.person_may_act or self._fits("news", item.line.text)
            )
            if item.is_small_news or goes_first or self._has_time_for(item, now, ends_by):
                return item
        self._wake_at(self._break_at if self._news and ends_by is None else None)
        return None

    def _from_news(self, item: _Item, now: int, ends_by: int | None) -> _Item | None:
        """Takes the news. Of small news for which there is no time, only the sound is left."""
        if not item.is_small_news and self._needs_break(item):
            return None
        self._news.remove(item)
        is_said = not item.is_small_news or self._has_time_for(item, now, ends_by)
        return item if is_said else item._replace(line=item.line._replace(text=""))

    def _from_cue(self, lines: Sequence[Line], now: int) -> _Item | None:
        if not lines:
            return None
        line = lines[0]
        item = _Item("cue", line)
        is_known = line.is_hint and self.talk != "all" and self._hints[line.subject] >= _HINT_REPEATS
        if self._needs_silence(_KNOWN_HINT_AFTER_MS if is_known else line.after_ms, now):
            return None
        if not line.is_alert and self._needs_break(item):
            return None
        self._cued[line.subject] = line
        if line.is_hint:
            self._hints[line.subject] += 1
        return item

    def _from_lessons(self, now: int) -> _Item | None:
        if (lesson := self._lesson_that_fits()) is None:
            self._wake_at(self._break_at if self._progress.next_of(self._lessons) else None)
            return None
        if self._stretch.person_may_act and self._needs_silence(
            self._progress.hesitation_ms(lesson.name), now
        ):
            return None
        return _Item("lesson", Line(lesson.sentences[0], "little", about=lesson.name))

    def _lesson_that_fits(self) -> Lesson | None:
        lesson = self._progress.next_of(self._lessons)
        return lesson if lesson and self._fits("lesson", " ".join(lesson.sentences)) else None

    def _fits(self, source: str, text: str) -> bool:
        """Returns whether the text can be said before the next break. After one, anything can."""
        return not self._stretch.words or self._stretch.words + word_count(text) <= _WORD_LIMITS[source]

    def _has_time_for(self, item: _Item, now: int, ends_by: int | None) -> bool:
        is_short = ends_by is None or now + self.speaking_ms(item.line.text) <= ends_by
        return is_short and self._fits(item.source, item.line.text)

    def _needs_break(self, item: _Item) -> bool:
        if self._break_at is None or self._fits(item.source, item.line.text):
            return False
        self._wake_at(self._break_at)
        return True

    def _needs_silence(self, ms: int, now: int) -> bool:
        due = ms + (self._cue_at if self._free_at is None else max(self._cue_at, self._free_at))
        self._wake_at(due if now < due else None)
        return now < due

    @property
    def _break_at(self) -> int | None:
        return None if self._free_at is None else self._stretch.break_at(self._free_at)

    def _note_break(self, now: int) -> None:
        if self._break_at is not None and now >= self._break_at:
            self._stretch.words = 0

    def _wake_at(self, time: int | None) -> None:
        if time is not None:
            self.due = time if self.due is None else min(time, self.due)

    def _say(self, item: _Item, now: int) -> Iterator[Message]:
        line, ms = item.line, 0
        if line.sound and self._settings.sounds:
            ms += sum(length for _, length in NOTES[line.sound])
            yield _sound(line.sound)
        if self.allows(line):
            ms += self.speaking_ms(line.text) + _BREATH_MS
            self._stretch.words += word_count(line.text)
            yield Message("speech", encode(Speech(line.text, self.language, item.source == "lesson")))
        if ms:
            self._saying, self._free_at = item, now + ms

    def _finish(self) -> None:
        if self._saying and self._saying.source == "lesson":
            self._progress.note_said(str(self._saying.line.about))
        self._saying = None

    def _cut(self, now: int) -> _Item | None:
        """Stops the line that is being said, and returns it, unless only its breath was left."""
        cut = self._saying
        if cut is None or self._free_at is None or now >= self._free_at:
            return None
        is_said, self._free_at = now >= self._free_at - _BREATH_MS, now
        if is_said:
            self._finish()
            return None
        if cut.source == "lesson":
            self._progress.note_skipped(str(cut.line.about))
        self._saying, self._must_hush = None, True
        return cut


def _sound(name: str) -> Message:
    return Message("sound", encode(Sound(name, NOTES[name])))
