"""What a handler can ask the loop to do. A command is only a value: `Table._commit` carries it out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from controller.inputs import Done, Request
from controller.model.position import PastAction
from controller.model.records import Errand, SeatRecord, TableRecord
from controller.payloads import Message
from controller.recognition import Proposal
from controller.table.situation import SeatClaim, Situation
from engine import Match
from engine.protocol import Event
from engine.squares import Square
from engine.tabletop import Piece, Spot

Actor = Literal["hand", "buttons", "phone", "bot", "table"]
Asker = Request | Literal["buttons"] | None
Lane = Literal["bots", "games", "answers"]


class Update(NamedTuple):
    """Saves a new record and match, and then publishes them."""

    record: TableRecord
    match: Match | None
    events: Sequence[Event] = ()
    by: Actor = "table"
    proposal: Proposal | None = None
    """What hands have already done of it on the board."""
    hand_move: PastAction | None = None
    """Its action, if moving the same piece again may amend it."""
    sets_up: bool = False
    """The board is to be cleared, and this match's pieces put on."""
    shelves: bool = False
    """The match that leaves the table goes on the shelf. Otherwise it is abandoned."""
    resumes: bool = False
    """This match comes from the record, so its actions are not news."""
    keeps_choices: bool = False
    """It is only a name, a vote or a brightness, so an action that was chosen before it still stands."""
    goes_back_to: int | None = None
    """How many of the old match's actions are left, if it takes some back."""
    person: str | None = None
    """The seat whose player has decided, or has taken a decision back."""
    keeps_board: bool = False
    """This match begins with what the last one built."""


class Start(NamedTuple):
    """Starts a new match at this table."""

    record: TableRecord
    keeps_board: bool = False


class Resume(NamedTuple):
    """Puts a shelved or abandoned match in the place of the lobby."""

    match: int
    granted: Mapping[str, SeatRecord] = {}
    """Seats of that match that the table has granted to phones."""
    closes_seats: bool = False
    """Its open seats go to the buttons."""


class SaveErrands(NamedTuple):
    """Saves which pieces have yet to be carried. No client can tell, so `seq` stays."""

    errands: tuple[Errand, ...]


class Heard(NamedTuple):
    """Notes that a phone is there, and which way its views must go. That is saved with the next change."""

    phone: SeatRecord


class Confirm(NamedTuple):
    """Tells the recogniser that OK was pressed for the move that it shows."""

    pressed_at: int


class Remark(Enum):
    """Tells the recogniser something else about the pieces. Each is one of its methods."""

    DENY = auto()
    VOUCH = auto()
    HURRY = auto()
    WOKEN = auto()
    ALL_CARRIED = auto()


class Reply(NamedTuple):
    """Answers the request in hand. An `Update` is answered without one, once it is saved."""

    result: Any = None
    sends_view: bool = False


@dataclass(frozen=True)
class HandOver:
    """Ends the board's wait for a player who has drawn a secret."""


@dataclass(frozen=True)
class ShowAddress:
    """Shows on the lights where phones join."""


@dataclass(frozen=True)
class ShowResetCode:
    """Shows on the lights a code with which the owner's page takes a new password."""


@dataclass(frozen=True)
class SwitchOff:
    """Switches the board off. Every change is already on the disk."""


class Job(NamedTuple):
    """Runs slow work on another thread. What it returns comes back to the table as an input."""

    lane: Lane
    """Each has its own thread, so that no client can keep a bot waiting."""
    work: Callable[[], Done]


class Attempt(NamedTuple):
    """Runs a handler for someone who is told if it is refused.

    The handler is run again if it has to wait for slow work, so running it must use nothing up.
    """

    handler: "Handler"
    asker: Asker = None
    """None is whoever asked for the handler that returns this."""


class Carry(NamedTuple):
    """The record has moved pieces that no hand has moved. Only a simulator can act on this."""

    pieces: Sequence[Piece]
    """All that should now stand on the board."""
    spots: Mapping[Spot, tuple[Square, ...]]


Change = Update | Start | Resume
Command = (
    Change
    | SaveErrands
    | Heard
    | Confirm
    | Remark
    | SeatClaim
    | Reply
    | HandOver
    | ShowAddress
    | ShowResetCode
    | SwitchOff
    | Job
) | Attempt
"""A `SeatClaim` takes the place of the situation's own."""
Handler = Callable[[Situation], Iterable[Command]]
"""Decides what should happen, or raises `RefusalError`."""
Effect = Message | Job | Carry | SwitchOff
"""What the table asks of the world around it."""
