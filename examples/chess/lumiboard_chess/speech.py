"""What the board says of chess, such as "White: knight takes f3, check"."""

from collections.abc import Iterable, Mapping
from typing import Any

from controller.api.speech import Line, Phrasing, headline, hint
from engine import plugins
from engine.protocol import Event
from lumiboard_chess.rules import ACCEPT, CLAIM, DECLINE, other_actions


class ChessPhrasing(Phrasing):
    """Says moves as players do."""

    def event(self, event: Event) -> Iterable[Line]:
        facts, seat = event.args, event.args["seat"]
        if event.code != "moved":
            yield headline(self.say(f"event.{event.code}", who=self.who(seat)))
            return
        is_bot, is_check = not self.scene.is_person(seat), facts["san"].endswith("+")
        move = self.say("move.check", move=self._words_for(facts)) if is_check else self._words_for(facts)
        # A person has to answer a bot's move, so it is said before their cue.
        leads = is_bot and any(map(self.scene.is_person, self.game.seats))
        text = self.say("event.moved", who=self.who(seat), move=move)
        yield Line(text, "little" if is_check else "normal", keeps=leads, leads=leads)
        is_first = facts["number"] == self.game.start().public().round
        if is_bot and is_first and plugins.failure_of("chess", "engine"):
            yield headline(self.say("notice.engine"))

    def decision(self, seat: str) -> Iterable[Line]:
        draw = other_actions(self.public)[0]
        if draw == DECLINE:
            return [Line(self.say("notice.asked"), "little"), hint(self.say("hint.browse"))]
        if draw not in (ACCEPT, CLAIM):
            return super().decision(seat)
        notice = Line(self.say("notice.claim" if draw == CLAIM else "notice.offer"), "little")
        return [Line(self.say("turn", who=self.who(seat)), "little"), notice, hint(self.say("notice.where"))]

    def result(self) -> Iterable[Line]:
        *_, loser = sorted(self.game.seats, key=lambda seat: seat not in self.public.winners)
        yield headline(self.say(f"event.{self.public.ending}", who=self.who(loser)))
        yield from super().result()

    def _words_for(self, facts: Mapping[str, Any]) -> str:
        if facts["castles"]:
            return self.say(f"move.{facts['castles']}")
        piece = self.say(f"rank.{facts['rank']}")
        if facts["has_twin"]:
            piece = self.say("move.origin", piece=piece, **facts)
        move = self.say("move.takes" if facts["takes"] else "move.to", piece=piece, to=facts["to"])
        rank = facts["becomes"]
        return self.say("move.becomes", move=move, rank=self.say(f"rank.{rank}")) if rank else move


PHRASING = ChessPhrasing
