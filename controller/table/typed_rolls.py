"""What was typed in from a real die or a printed card may be corrected. The board's own roll never may."""

from controller.model.position import Position
from controller.table.situation import Situation
from controller.table.updates import Update
from engine.protocol import Event


class TypedRolls:
    """Remembers where the table last stopped for a real die or a printed card."""

    def __init__(self) -> None:
        self._asked: Position | None = None

    def follow(self, situation: Situation) -> None:
        position = situation.playing
        if position is None or position.is_chance:
            self._asked = position if position and position.offers else None

    def taking_back(self, situation: Situation) -> Update | None:
        """None once anybody has chosen anything since."""
        asked, position = self._asked, situation.playing
        if asked is None or position is None or position.match.chances != asked.match.chances + 1:
            return None
        typed, *later = position.match.since(asked.match)
        if any(step.before is None or Position(step.before).forced != step.action for step in later):
            return None
        # A card may be a secret, so only the first word of its action is told.
        action = typed.action.split()[0] if asked.printed_cards else typed.action
        undone = Event("undone", {"seat": asked.seat, "action": action})
        return Update(situation.record, asked.match, [undone], "buttons")
