"""What the board says of chess, such as "White: knight takes f3, check"."""

from collections.abc import Iterable, Mapping
from typing import Any

from controller.api.speech import Line, Phrasing, headline, hint
from engine import plugins
from engine.protocol import Event
from lumiboard_chess.diagram import diagram_of, promotion_of
from lumiboard_chess.rules import ACCEPT, CLAIM, OFFER, RESIGN, other_actions


class ChessPhrasing(Phrasing):
    """Says moves as players do."""

    def event(self, event: Event) -> Iterable[Line]:
        facts, who = event.args, self.who(event.args["seat"])
        if event.code != "moved":
            yield headline(self.say(f"event.{event.code}", who=who))
        elif facts["san"].endswith("+"):
            move = self.say("move.check", move=self._move(facts))
            yield Line(self.say("event.moved", who=who, move=move), "little")
        else:
            yield Line(self.say("event.moved", who=who, move=self._move(facts)))
        is_first_move = event.code == "moved" and facts["number"] == self.game.start().public().round
        if (
            is_first_move
            and not self.scene.is_person(facts["seat"])
            and plugins.failure_of("chess", "engine")
        ):
            yield headline(self.say("notice.engine"))

    def decision(self, seat: str) -> Iterable[Line]:
        draw = other_actions(self.public)[0]
        if draw not in (ACCEPT, CLAIM):
            return super().decision(seat)
        notice = Line(self.say("notice.claim" if draw == CLAIM else "notice.offer"), "little")
        return [Line(self.say("turn", who=self.who(seat)), "little"), notice, hint(self.say("notice.where"))]

    def action(self, action: str) -> str:
        if action in (OFFER, ACCEPT, CLAIM, RESIGN):
            return super().action(action)
        diagram = diagram_of(self.public.fen)
        if action in diagram.moves:
            return self._move(diagram.describe(action))
        # A move that would replace the last one belongs to the position before.
        cells = self.say("move.cells", **{"from": action[:2], "to": action[2:4]})
        return self._promoted(cells, promotion_of(action))

    def _move(self, facts: Mapping[str, Any]) -> str:
        if facts["castles"]:
            return self.say(f"move.{facts['castles']}")
        piece = self.say(f"rank.{facts['rank']}")
        if facts["has_twin"]:
            piece = self.say("move.origin", piece=piece, **facts)
        move = self.say("move.takes" if facts["takes"] else "move.to", piece=piece, to=facts["to"])
        return self._promoted(move, facts["becomes"])

    def _promoted(self, move: str, rank: str) -> str:
        return self.say("move.becomes", move=move, rank=self.say(f"rank.{rank}")) if rank else move


PHRASING = ChessPhrasing
