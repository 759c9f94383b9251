"""Follows the table from moment to moment, and decides what is worth saying."""

import logging
from collections.abc import Iterable, Sequence
from itertools import takewhile

from controller.config.devices import SpeechSettings
from controller.model import extras
from controller.payloads import Message
from controller.present.speech.cues import cue_lines, why_wrong
from controller.present.speech.lines import Lesson, Line, sentence
from controller.present.speech.menus import menu_word
from controller.present.speech.news import news_lines
from controller.present.speech.phrasing import Phrasing
from controller.present.speech.phrasings import phrasing_of
from controller.present.speech.public_scene import PublicScene
from controller.present.speech.script import Script
from engine.protocol import Event

_log = logging.getLogger(__name__)
_TELLS_WHAT_TO_DO = ("move_first", "place_first", "choose_first", "needs_phones")


class Narrator:
    """Scenes and the time go in, and messages for `speech` and `sound` come out. It changes nothing."""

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

    def follow(self, scene: PublicScene, now: int) -> list[Message]:
        before, self._last = self._last, scene
        self._script.talk = scene.talk or self._settings.talk
        if scene.is_asleep:
            self._script.cue((), now)
        elif scene != before and self._script.talk != "off":
            game = scene.game.name
            try:
                with extras.guarded(game, "speech"):
                    self._compare(before, phrasing_of(game)(scene, extras.words(game, self._language)), now)
            except Exception:
                # A missing sentence must not stop a match, at every restart.
                if not self._has_failed:
                    _log.exception("The board could not find the words for something, and plays on.")
                self._has_failed = True
        return self.tick(now)

    def tick(self, now: int) -> list[Message]:
        return list(self._script.advance(now))

    def _compare(self, before: PublicScene | None, phrasing: Phrasing, now: int) -> None:
        script, scene = self._script, phrasing.scene
        if before and before.match != scene.match:
            script.forget_match(now)
        if before is None or before.public is not scene.public:
            script.renew_cue(now)
            self._is_announced = False
        self._tell_news(before, phrasing, now)

        cue = _respelt(phrasing, cue_lines(phrasing, is_announced=self._is_announced))
        is_aside = (
            scene.is_choosing or scene.prompt.code in ("countdown", "peek") or bool(scene.prompt.answers)
        )
        script.cue(cue, now, is_aside=is_aside and scene.prompt.code != "question")
        script.offer(_lessons(phrasing), is_paused=scene.is_choosing)
        if before and (answer := _respelt(phrasing, _answer(before, phrasing))):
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


def _answer(before: PublicScene, phrasing: Phrasing) -> Iterable[Line]:
    """What somebody at the board has just asked for, or done wrong."""
    scene, say = phrasing.scene, phrasing.say
    prompt, menu = scene.prompt, scene.prompt.menu
    if scene.refused_at != before.refused_at:
        keys = [f"refused.{scene.refusal}", f"error.{scene.refusal}"]
        yield Line(phrasing.first(keys, say("refused.nothing")), "little", "wrong")
    elif prompt.code == "peek" and prompt.seat:
        if before.prompt.code != "peek":
            yield Line(say("prompt.peek", who=phrasing.who(prompt.seat)), "little")
    elif menu and menu.cursor is not None:
        if menu != before.prompt.menu:
            word = sentence(menu_word(phrasing, menu.options[menu.cursor], menu.path))
            if menu.path and menu.options[menu.cursor] == scene.present:
                word = say("menu_present", word=word)
            is_opening = prompt.code == "menu" != before.prompt.code
            yield Line(say("menu_opened", word=word) if is_opening else word, "little")
    elif before.is_choosing and (prompt.code == "lobby" or before.prompt.code == "menu"):
        if scene.seq != before.seq:
            yield Line(say("chosen"), sound="done")
        elif prompt.code not in ("address", "off"):
            yield Line(say("menu_closed"))
    elif scene.scoreboard and not before.scoreboard:
        yield from (Line(text, "little") for text in phrasing.standings())
    elif _has_new_mistake(before, scene):
        yield Line(why_wrong(phrasing), "little", "wrong")


def _has_new_mistake(before: PublicScene, scene: PublicScene) -> bool:
    def is_wrong(at: PublicScene) -> bool:
        return at.prompt.code == "fix" or (bool(at.prompt.fixes) and not at.has_errands)

    is_tap = scene.may_tap and not any(fix.target for fix in scene.prompt.fixes)
    if is_tap or not (scene.public and scene.prompt.fixes and is_wrong(scene)):
        return False
    # A piece that goes from one wrong square to another has a new reason to be refused.
    was_there = scene.prompt.fixes[0].source in [fix.source for fix in before.prompt.fixes]
    is_elsewhere = len(scene.prompt.fixes) == 1 and bool(scene.prompt.fixes[0].source) and not was_there
    return not is_wrong(before) or is_elsewhere


def _seems_lost(before: PublicScene, scene: PublicScene) -> bool:
    is_refused = scene.refused_at != before.refused_at and scene.refusal not in _TELLS_WHAT_TO_DO
    return is_refused or (scene.scoreboard and not before.scoreboard)


def _lessons(phrasing: Phrasing) -> Sequence[Lesson]:
    if not phrasing.scene.is_guided or phrasing.scene.waiting not in ("decide", "phone", "bot", "carry"):
        return ()
    return [Lesson(name, [*map(phrasing.respelt, sentences)]) for name, sentences in phrasing.lessons()]


def _respelt(phrasing: Phrasing, lines: Iterable[Line]) -> list[Line]:
    return [line._replace(text=phrasing.respelt(line.text)) for line in lines]
