"""Follows the table from moment to moment, and decides what is worth saying."""

import logging
from collections.abc import Iterable, Sequence
from itertools import takewhile

from controller.config.devices import SpeechSettings
from controller.model import extras
from controller.payloads import Message
from controller.present.scene import PublicScene
from controller.present.speech.phrasing import STORY, Lesson, Line, Phrasing, phrasing_of
from controller.present.speech.script import Script
from controller.present.speech.sentences import answer_lines, cue_lines, ending_lines, news_lines
from engine import plugins
from engine.protocol import RESERVED_EVENTS, Event

_log = logging.getLogger(__name__)
_TELLS_WHAT_TO_DO = ("move_first", "place_first", "choose_first", "needs_phones")
_BOTS_TURN_MS = 2000


class Narrator:
    """Turns scenes and the time into messages for `speech` and `sound`. It changes nothing at the table."""

    def __init__(self, settings: SpeechSettings, language: str) -> None:
        self._settings = settings
        self._script = Script(settings, language)
        self._last: PublicScene | None = None
        self._is_announced = False
        self._is_opening = False
        """The match has begun, and no person has acted in it."""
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
        """Whether a lesson is being said or is about to be, which bots wait for."""
        return self._script.is_teaching

    def follow(self, scene: PublicScene, now: int) -> list[Message]:
        before, self._last, script = self._last, scene, self._script
        script.talk = scene.talk or self._settings.talk
        if before and before.match != scene.match:
            script.forget_match(now)
            self._is_opening = False
        is_silent = scene.is_asleep or script.talk == "off"
        if is_silent or scene.language != script.language:
            script.fall_silent(now)
        script.language = scene.language
        if scene != before and not is_silent:
            game = scene.game.name
            # A missing sentence must not stop a match at every restart, even in a built-in game.
            with plugins.catching(self._log_once), plugins.guarded(game, "speech"):
                self._compare(before, phrasing_of(game)(scene, extras.words(game, scene.language)), now)
        return self.tick(now)

    def tick(self, now: int) -> list[Message]:
        return list(self._script.advance(now))

    def _log_once(self, error: BaseException) -> None:
        if not self._has_failed:
            _log.error("The board could not find the words for something, and plays on.", exc_info=error)
        self._has_failed = True

    def _compare(self, before: PublicScene | None, phrasing: Phrasing, now: int) -> None:
        script, scene, prompt = self._script, phrasing.scene, phrasing.scene.prompt
        if before is None or before.public is not scene.public:
            script.renew_cue(now)
            self._is_announced = False
        has_acted = before is not None and _has_acted(before, scene)
        # A move by hand is a break as it lands. What is said during its countdown comes after that.
        if before and before.prompt.code != "countdown" and (has_acted or prompt.code == "countdown"):
            script.count_words_afresh()
        if has_acted:
            script.skip_talk(now)
            self._is_opening = False
        self._tell_news(before, phrasing, now)

        cue = _respelt(phrasing, cue_lines(phrasing, is_announced=self._is_announced))
        is_aside = scene.is_choosing or prompt.code in ("countdown", "peek") or bool(prompt.answers)
        script.cue(cue, now, is_aside=is_aside and prompt.code != "question")
        may_act = scene.waiting != "bot" or not any(map(scene.is_person, scene.seats))
        script.offer(self._lessons(phrasing), now, is_paused=scene.is_choosing, person_may_act=may_act)
        if before and (answer := _respelt(phrasing, answer_lines(before, phrasing))):
            script.answer(answer, now)
        if before and _seems_lost(before, scene):
            script.repeat_cue()

    def _tell_news(self, before: PublicScene | None, phrasing: Phrasing, now: int) -> None:
        script, scene = self._script, phrasing.scene
        events = _new_events(before, scene)
        codes = {event.code for event in events}
        news = [(line, _is_of_bot(event, scene)) for event in events for line in news_lines(phrasing, event)]
        if scene.played and before and before.played is not scene.played:
            news += [(line, True) for line in phrasing.untold_move(scene.played, [line for line, _ in news])]
        if scene.public and not (scene.is_bot(scene.public.turn) or phrasing.skips_long_bot_news):
            news = [
                (line._replace(keeps=True, leads=True) if by_bot else line, by_bot) for line, by_bot in news
            ]
        is_play = False
        if "undone" in codes:
            script.forget_news()
        if "match_started" in codes:
            self._is_opening = True
        elif scene.public is None:
            pass
        elif scene.public.winners is not None:
            if before and before.public is not scene.public:
                script.forget_news()
                last_move = [line for line, _ in news if line.leads and scene.played][:1]
                news = [(line, False) for line in (*last_move, *ending_lines(phrasing))]
        elif before is None or before.match != scene.match:
            news.append((Line(phrasing.say("resumed"), keeps=True), False))
        else:
            is_play = True
        if news:
            script.overtake_news(now)
        has_headline = any(line.keeps for line, _ in news)
        for told, is_of_bot in news:
            line = told._replace(text=phrasing.respelt(told.text))
            # Bots do not wait for news, so the voice would fall behind.
            is_too_long = is_of_bot and script.speaking_ms(line.text) > _BOTS_TURN_MS
            if is_play and (has_headline or is_too_long) and line.talk == "normal" and not line.keeps:
                line = line._replace(talk="all")
            self._is_announced |= is_play and script.allows(line)
            script.tell(line, now, is_of_bot=is_of_bot)

    def _lessons(self, phrasing: Phrasing) -> Sequence[Lesson]:
        scene, lessons = phrasing.scene, []
        if not scene.is_guided or scene.prompt.code == "peek":
            return ()
        if self._is_opening:
            lessons.append(Lesson(STORY, phrasing.story()))
        if scene.waiting in ("decide", "phone", "bot") and not scene.prompt.answers:
            lessons += phrasing.lessons()
        return [Lesson(name, [*map(phrasing.respelt, filter(None, said))]) for name, said in lessons]


def _has_acted(before: PublicScene, scene: PublicScene) -> bool:
    """Returns whether a person has just played, or put down a piece that the board asks about."""
    if before.public is None or before.match != scene.match:
        return False
    if before.public is not scene.public:
        is_undone = any(event.code == "undone" for event in _new_events(before, scene))
        return is_undone or before.is_person(before.public.turn)
    return scene.prompt.code == "question" != before.prompt.code


def _is_of_bot(event: Event, scene: PublicScene) -> bool:
    seat = event.args.get("seat")
    is_play = event.code not in RESERVED_EVENTS
    return is_play and isinstance(seat, str) and scene.is_bot(seat)


def _new_events(before: PublicScene | None, scene: PublicScene) -> list[Event]:
    last = before.happenings[-1] if before and before.happenings else None
    newest_first = takewhile(lambda happening: happening is not last, reversed(scene.happenings))
    return [happening.event for happening in newest_first][::-1]


def _seems_lost(before: PublicScene, scene: PublicScene) -> bool:
    is_refused = scene.refused_at != before.refused_at and scene.refusal not in _TELLS_WHAT_TO_DO
    return is_refused or (scene.scoreboard and not before.scoreboard)


def _respelt(phrasing: Phrasing, lines: Iterable[Line]) -> list[Line]:
    return [Line(phrasing.respelt(line.text), *line[1:]) for line in lines]
