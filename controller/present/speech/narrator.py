"""Follows the table from moment to moment, and decides what is worth saying."""

import logging
from collections.abc import Iterable, Sequence
from itertools import takewhile

from controller.config.devices import SpeechSettings
from controller.model import extras
from controller.payloads import Message
from controller.present.scene import PublicScene
from controller.present.speech.phrasing import Lesson, Line, Phrasing, phrasing_of
from controller.present.speech.script import Script
from controller.present.speech.sentences import answer_lines, cue_lines, news_lines
from engine import plugins
from engine.protocol import Event

_log = logging.getLogger(__name__)
_TELLS_WHAT_TO_DO = ("move_first", "place_first", "choose_first", "needs_phones")


class Narrator:
    """Turns scenes and the time into messages for `speech` and `sound`. It changes nothing at the table."""

    def __init__(self, settings: SpeechSettings, language: str) -> None:
        self._settings, self._language = settings, language
        self._script = Script(settings, language)
        self._last: PublicScene | None = None
        self._is_announced = False
        self._has_failed = False

    @property
    def due(self) -> int | None:
        """When `tick` may next have something to say."""
        return self._script.due

    @property
    def answered_at(self) -> int | None:
        return self._script.answered_at

    @property
    def is_teaching(self) -> bool:
        """Whether a lesson is being given, which bots wait for."""
        return self._script.is_teaching

    def follow(self, scene: PublicScene, now: int) -> list[Message]:
        before, self._last = self._last, scene
        self._script.language = self._language = scene.language
        self._script.talk = scene.talk or self._settings.talk
        if scene.is_asleep:
            self._script.cue((), now)
        elif scene != before and self._script.talk != "off":
            game = scene.game.name
            # A missing sentence must not stop a match at every restart, even in a built-in game.
            with plugins.catching(self._log_once), plugins.guarded(game, "speech"):
                self._compare(before, phrasing_of(game)(scene, extras.words(game, self._language)), now)
        return self.tick(now)

    def tick(self, now: int) -> list[Message]:
        return list(self._script.advance(now))

    def _log_once(self, error: BaseException) -> None:
        if not self._has_failed:
            _log.error("The board could not find the words for something, and plays on.", exc_info=error)
        self._has_failed = True

    def _compare(self, before: PublicScene | None, phrasing: Phrasing, now: int) -> None:
        script, scene = self._script, phrasing.scene
        if before and before.match != scene.match:
            script.forget_match(now)
        if before is None or before.public is not scene.public:
            script.renew_cue(now)
            self._is_announced = False
        self._tell_news(before, phrasing, now)

        cue = _respelt(phrasing, cue_lines(phrasing, is_announced=self._is_announced))
        prompt = scene.prompt
        is_aside = scene.is_choosing or prompt.code in ("countdown", "peek") or bool(prompt.answers)
        script.cue(cue, now, is_aside=is_aside and prompt.code != "question")
        script.offer(_lessons(phrasing), is_paused=scene.is_choosing)
        if before and (answer := _respelt(phrasing, answer_lines(before, phrasing))):
            script.answer(answer, now)
        if before and _seems_lost(before, scene):
            script.repeat_cue()

    def _tell_news(self, before: PublicScene | None, phrasing: Phrasing, now: int) -> None:
        script, scene = self._script, phrasing.scene
        events = _new_events(before, scene)
        codes = {event.code for event in events}
        lines = [line for event in events for line in news_lines(phrasing, event)]
        if "undone" in codes:
            script.forget_news()
        if "match_started" in codes:
            script.teach(map(phrasing.respelt, phrasing.story() if scene.is_guided else ()))
        elif scene.public is None:
            pass
        elif scene.public.winners is not None:
            lines += phrasing.result() if before and before.public is not scene.public else ()
        elif before is None or before.match != scene.match:
            lines.append(Line(phrasing.say("resumed")))
        else:
            self._is_announced |= any(map(script.allows, lines))
        if lines:
            script.tell(_respelt(phrasing, lines), now)


def _new_events(before: PublicScene | None, scene: PublicScene) -> list[Event]:
    last = before.happenings[-1] if before and before.happenings else None
    newest_first = takewhile(lambda happening: happening is not last, reversed(scene.happenings))
    return [happening.event for happening in newest_first][::-1]


def _seems_lost(before: PublicScene, scene: PublicScene) -> bool:
    is_refused = scene.refused_at != before.refused_at and scene.refusal not in _TELLS_WHAT_TO_DO
    return is_refused or (scene.scoreboard and not before.scoreboard)


def _lessons(phrasing: Phrasing) -> Sequence[Lesson]:
    if not phrasing.scene.is_guided or phrasing.scene.waiting not in ("decide", "phone", "bot", "carry"):
        return ()
    return [Lesson(name, [*map(phrasing.respelt, sentences)]) for name, sentences in phrasing.lessons()]


def _respelt(phrasing: Phrasing, lines: Iterable[Line]) -> list[Line]:
    return [Line(phrasing.respelt(line.text), *line[1:]) for line in lines]
