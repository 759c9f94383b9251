"""All that a step of the table may read."""

from typing import NamedTuple

from controller.model.position import PastAction, Position
from controller.model.records import TableRecord
from controller.payloads import MatchSummary
from controller.recognition import STOPS_PLAY, HandState, Sight, Verdict
from engine import Match, game_type


class Situation(NamedTuple):
    """The table at one instant. Buttons, requests and bots read it, and return what should change."""

    now: int
    record: TableRecord
    position: Position | None
    """None in the lobby."""
    sight: Sight
    verdict: Verdict
    hand_move: PastAction | None
    """The last action, while a hand may still amend it."""
    outage: str | None
    """Why the sensors do not answer."""
    failure: str
    """Why the last save failed, until one succeeds."""
    acted_at: int
    """When a person last did something that a second press of OK must not run on from."""
    moved_at: int
    """When a move was last read from the board."""
    is_back_down: bool
    shelved: tuple[MatchSummary, ...]
    """The matches that this lobby can take up. Empty outside the lobby."""
    has_sensors: bool
    has_buttons: bool
    choices_seq: int
    """The `seq` since which nothing but names and votes has changed."""

    @property
    def match(self) -> Match | None:
        return self.position.match if self.position else None

    @property
    def playing(self) -> Position | None:
        return self.position if self.position and not self.position.is_over else None

    @property
    def board_may_decide(self) -> bool:
        return self.has_buttons and board_may_decide(self.record, self.playing)

    @property
    def awaits_first_phone(self) -> bool:
        """A board with no sensors is played from phones, so its lobby says where they join."""
        has_phone = any(held.client for held in self.record.seats.values())
        return not self.has_sensors and self.position is None and not has_phone

    @property
    def is_ready(self) -> bool:
        """False while the board waits for its first reading, or for pieces to be moved."""
        verdict = self.verdict
        has_looked = verdict.state is not HandState.BLIND or self.outage is not None
        is_in_order = has_looked and not verdict.errands and verdict.state not in STOPS_PLAY
        return self.playing is None or not self.has_sensors or is_in_order


def board_may_decide(record: TableRecord, position: Position | None) -> bool:
    """Whether pieces and buttons may act for the seat to decide."""
    if position is None or position.seat is None:
        return False
    holder = record.seats[position.seat].holder
    # Deciding for an open seat would close it to the phone that this game needs.
    return holder == "phone" or (holder != "bot" and not game_type(record.game).needs_phones)
