"""All that a handler may read of the table. It never changes: the loop makes a new one for each handler."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from controller.config import Config
from controller.model.light_pieces import RealPieces
from controller.model.position import PastAction, Position
from controller.model.records import SeatRecord, TableRecord
from controller.model.take_back import Obstacle
from controller.payloads import ClaimStatus, MatchSummary, Via
from controller.recognition import LONG_AGO, STOPS_PLAY, HandState, Sight, Verdict
from engine import Match, game_type
from engine.tabletop import Offer, Piece

AWAY_MS = 120_000
"""A phone is away once it has sent nothing for this long, and its player has made no move at the board."""
_SHORTEST_CLAIM_MS = 5000
"""Time enough to read a claim and hold OK, whatever the config says."""


class SeatClaim(NamedTuple):
    """A phone's request that the table must grant. See `phones/claims.py`."""

    asker: SeatRecord
    seat: str | None
    match: int | None
    """The stored match that it would resume."""
    holder: SeatRecord | None
    """The seat's present or last phone, which can refuse."""
    code: str
    """On a board with no buttons. Only the lights may show it."""
    since: int
    record: TableRecord
    """The table as it was when the phone asked."""
    wrong_at: tuple[int, ...]
    """When wrong codes were typed lately, for earlier claims too."""
    also: bool = False
    """The asker keeps the seats that it has."""
    status: ClaimStatus = "waiting"

    @property
    def phones(self) -> dict[str, Via | None]:
        return {phone.client: phone.via for phone in (self.holder, self.asker) if phone and phone.client}

    def ends(self, situation: "Situation") -> int:
        return self.since + max(situation.config.timing.claim_ms, _SHORTEST_CLAIM_MS)


class Situation(NamedTuple):
    """The table at one instant."""

    now: int
    config: Config
    record: TableRecord
    position: Position | None
    """None in the lobby."""
    real: RealPieces | None
    """The same, without its pieces of light."""
    shelved: tuple[MatchSummary, ...]
    """The matches on the shelf. Empty outside the lobby."""
    shelved_tables: Mapping[int, TableRecord]
    choices_seq: int
    """The `seq` since which nothing but names and votes has changed."""
    was_ready: bool
    """`is_ready`, as clients were last told it."""
    last_decision: PastAction | Obstacle
    """What can be taken back, or why nothing can."""
    hand_move: PastAction | None
    """That decision, if a hand made it and so may amend it."""
    acted_at: int
    """When a person last did something that a second press of OK must not run on from."""
    decided_at: int
    """When a person last decided."""
    failure: str
    """Why the last save failed, until one succeeds."""
    sight: Sight
    verdict: Verdict
    outage: str | None
    """Why the sensors do not answer."""
    is_back_down: bool
    is_loading: bool
    """Something that was chosen at the board waits for its game or its match to load."""
    drawer: str | None
    """The seat that has drawn a secret, until it hands the turn over."""
    answered_at: int | None
    """When the voice will have finished its answer to the last press, while it is giving one."""
    claim: SeatClaim | None
    """The latest, whether it is open or has ended."""
    heard_at: Mapping[str, int]
    """When each seated client was last known to be there."""

    @property
    def match(self) -> Match | None:
        return self.position.match if self.position else None

    @property
    def playing(self) -> Position | None:
        """The position, unless the table is in its lobby or the match is over."""
        return self.position if self.position and not self.position.is_over else None

    @property
    def turn(self) -> str | None:
        return self.position.seat if self.position else None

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
    def lit_brightness(self) -> int:
        """The brightness, or while that is 0, the one that the lights come back to."""
        return self.brightness or self.record.earlier_brightness or self.config.lights.brightness or 100

    @property
    def volume(self) -> int:
        """The percentage chosen at the table, or else the config's."""
        return self.config.speech.volume if self.record.volume is None else self.record.volume

    @property
    def language(self) -> str:
        """The language chosen at the table, or else the config's."""
        return self.record.language or self.config.board.language

    @property
    def real_pieces(self) -> Sequence[Piece]:
        return self.real.pieces if self.real else ()

    @property
    def hand_offers(self) -> Sequence[Offer]:
        """The offers that a hand can make with a real piece."""
        return self.real.offers if self.real else ()

    @property
    def board_may_decide(self) -> bool:
        return self.has_buttons and board_may_decide(self.record, self.playing)

    @property
    def open_claim(self) -> SeatClaim | None:
        return self.claim if self.claim and self.claim.status == "waiting" else None

    @property
    def away(self) -> tuple[str, ...]:
        """The seats whose phone is away and, in a match, those of people who have no means to play."""
        return tuple(
            seat
            for seat, held in self.record.seats.items()
            if (
                self.now >= self.heard_at.get(held.client or "", LONG_AGO) + AWAY_MS
                if held.holder == "phone"
                else held.holder != "bot" and self.playing and not self.plays_at_the_board(seat)
            )
        )

    def plays_at_the_board(self, seat: str | None) -> bool:
        """Returns whether the seat is a person's who has no phone, and can do without."""
        has_no_phone = seat in self.record.seats and self.record.seats[seat].holder in ("open", "buttons")
        return has_no_phone and self.has_buttons and not game_type(self.record.game).needs_phones

    @property
    def is_move_under_way(self) -> bool:
        state = self.verdict.state
        return self.verdict.countdown is not None or state in (HandState.HESITATING, HandState.ASKING)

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
