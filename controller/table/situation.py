"""All that a handler may read of the table. It never changes: the loop makes a new one for each handler."""

from collections.abc import Mapping
from typing import NamedTuple

from controller.config import Config
from controller.model.position import PastAction, Position
from controller.model.records import SeatRecord, TableRecord
from controller.payloads import ClaimNews, MatchSummary, Via
from controller.recognition import LONG_AGO, STOPS_PLAY, HandState, Sight, Verdict
from engine import Match, game_type


class PendingClaim(NamedTuple):
    """A phone's request for a seat that is taken, while it waits for its answer."""

    seat: str
    asker: SeatRecord
    since: int
    record: TableRecord
    """The table as it was when the phone asked."""


class NewsForPhone(NamedTuple):
    """What one phone is told about a claim, when that happened, and how the phone is reached."""

    news: ClaimNews
    at: int
    via: Via | None


class Claims(NamedTuple):
    """The one claim that may be open, and how recent ones ended. See `phones/claims.py`."""

    pending: PendingClaim | None = None
    closed_until: int = LONG_AGO
    """No claim is taken before this."""
    news: Mapping[str, NewsForPhone] = {}
    """By client, the oldest first."""


class Voters(NamedTuple):
    """Which seats are still there to vote. The votes themselves are in the record. See `phones/votes.py`."""

    quiet_since: int | None = None
    """When the open vote began, or when a person last played during it."""
    heard_at: Mapping[str, int] = {}
    may_want_match: frozenset[str] = frozenset()
    """The seats that play at the board, where a vote is easily missed, or have played on through one."""


class Situation(NamedTuple):
    """The table at one instant."""

    now: int
    config: Config
    record: TableRecord
    position: Position | None
    """None in the lobby."""
    shelved: tuple[MatchSummary, ...]
    """The matches that this lobby can resume. Empty outside the lobby."""
    choices_seq: int
    """The `seq` since which nothing but names and votes has changed."""
    was_ready: bool
    """`is_ready`, as clients were last told it."""
    hand_move: PastAction | None
    """The last action, while a hand may still amend it."""
    acted_at: int
    """When a person last did something that a second press of OK must not run on from."""
    moved_at: int
    """When a move was last read from the board."""
    failure: str
    """Why the last save failed, until one succeeds."""
    sight: Sight
    verdict: Verdict
    outage: str | None
    """Why the sensors do not answer."""
    is_back_down: bool
    is_loading: bool
    """Something that was chosen at the board waits for its game or its match to load."""
    claims: Claims
    voters: Voters

    @property
    def match(self) -> Match | None:
        return self.position.match if self.position else None

    @property
    def playing(self) -> Position | None:
        """The position, unless the table is in its lobby or the match is over."""
        return self.position if self.position and not self.position.is_over else None

    @property
    def has_sensors(self) -> bool:
        return self.config.sensors.kind != "none"

    @property
    def has_buttons(self) -> bool:
        return self.config.buttons.fitted

    @property
    def brightness(self) -> int:
        """The percentage chosen at the table, or else the config's."""
        return self.config.lights.brightness if self.record.brightness is None else self.record.brightness

    @property
    def volume(self) -> int:
        """The percentage chosen at the table, or else the config's."""
        return self.config.speech.volume if self.record.volume is None else self.record.volume

    @property
    def board_may_decide(self) -> bool:
        return self.has_buttons and board_may_decide(self.record, self.playing)

    @property
    def awaits_first_phone(self) -> bool:
        """Whether this is the lobby of a board with no sensors, which only phones can play, and none has."""
        has_phone = any(held.client for held in self.record.seats.values())
        return not self.has_sensors and self.position is None and not has_phone

    @property
    def is_ready(self) -> bool:
        """Whether play can go on: the board has its first reading, and no piece has yet to be moved."""
        verdict = self.verdict
        has_looked = verdict.state is not HandState.BLIND or self.outage is not None
        is_in_order = has_looked and not verdict.errands and verdict.state not in STOPS_PLAY
        return self.playing is None or not self.has_sensors or is_in_order


def board_may_decide(record: TableRecord, position: Position | None) -> bool:
    """Returns whether pieces and buttons may act for the seat to decide."""
    if position is None or position.seat is None:
        return False
    holder = record.seats[position.seat].holder
    # Deciding for an open seat would close it to the phone that this game needs.
    return holder == "phone" or (holder != "bot" and not game_type(record.game).needs_phones)
