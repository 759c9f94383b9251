"""What a handler can ask the loop to do. A command is only a value: `Table._commit` carries it out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from controller.inputs import Done, Request
from controller.model.position import PastAction
from controller.model.records import Errand, TableRecord
from controller.payloads import Message, Via
from controller.recognition import Proposal
from controller.table.situation import Claims, Situation, Voters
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
    """The match that leaves the table is kept for another day, and not abandoned."""
    resumes: bool = False
    """This match comes from the shelf, so its actions are not news."""
    keeps_choices: bool = False
    """It is only a new name or a vote, so an action that was chosen before it still stands."""


class Start(NamedTuple):
    """Starts a new match at this table."""

    record: TableRecord


class Resume(NamedTuple):
    """Puts a shelved match in the place of the lobby."""

    match: int
    client: str | None = None
    """A phone that must have a seat in that match."""


class SaveErrands(NamedTuple):
    """Saves which pieces have yet to be carried. No client can tell, so `seq` stays."""

    errands: tuple[Errand, ...]


class SetRoute(NamedTuple):
    """Sends a seat's views the way that its phone last came. That is saved with the next change."""

    seat: str
    via: Via


class Confirm(NamedTuple):
    """Tells the recogniser that OK was pressed for the move that it shows."""

    pressed_at: int


class Remark(Enum):
    """Tells the recogniser something else about the pieces. Each is one of its methods."""

    DENY = auto()
    VOUCH = auto()
    HURRY = auto()
    ALL_CARRIED = auto()


class Reply(NamedTuple):
    """Answers the request in hand. An `Update` is answered without one, once it is saved."""

    result: Any = None
    sends_view: bool = False


@dataclass(frozen=True)
class ShowAddress:
    """Shows on the lights where phones join."""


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


class Carry(NamedTuple):
    """The record has moved pieces that no hand has moved. Only a simulator can act on this."""

    pieces: Sequence[Piece]
    """All that should now stand on the board."""
    spots: Mapping[Spot, tuple[Square, ...]]


Change = Update | Start | Resume
Command = (
    Change
    | SaveErrands
    | SetRoute
    | Confirm
    | Remark
    | Claims
    | Voters
    | Reply
    | ShowAddress
    | SwitchOff
    | Job
) | Attempt
"""`Claims` and `Voters` each take the place of the situation's own."""
Handler = Callable[[Situation], Iterable[Command]]
"""Decides what should happen, or raises `RefusalError`."""
Effect = Message | Job | Carry | SwitchOff
"""What the table asks of the world around it."""
