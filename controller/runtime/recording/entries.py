"""The lines of a recording. Released files hold these shapes, so a new field needs a default."""

from typing import Annotated, Any, Final

from msgspec import Meta, Struct

from controller.config.devices import SensingSettings
from controller.config.table import GameSettings, TimingSettings
from controller.inputs import ButtonName, SensorKind
from controller.model.records import TableRecord
from controller.payloads import Via
from controller.recognition.sensing.calibration import Calibration
from controller.requests import Op
from engine import Match

FORMAT: Final = 4
RIGHT_CODE: Final = "the code on the lights"
"""Stands for a code that was typed correctly, since a replay's own codes are others."""


class Label(Struct, frozen=True):
    """What every format's first line has."""

    lumiboard_readings: Annotated[int, Meta(ge=1)]


class Header(Label, frozen=True):
    """The first line: the settings and the calibration that the readings were made with."""

    version: str
    sensors: SensorKind
    game: GameSettings
    timing: TimingSettings
    sensing: SensingSettings
    calibration: Calibration
    files: dict[str, bytes] = {}
    """The owner's own data files, in place of their paths: by alias, or as `GAME/KEY`."""
    has_buttons: bool = True
    has_password: bool = False
    """The table's menu then has one more word."""


class _Entry(Struct, frozen=True, array_like=True):
    """A line after the header, with its time."""

    ms: Annotated[int, Meta(ge=0, le=2**40)]


class Boot(_Entry, frozen=True, tag="boot"):
    """The controller has started, with this in its record."""

    record: TableRecord
    setup: dict[str, Any] | None
    actions: list[str]


class Scanned(_Entry, frozen=True, tag="scan"):
    """A scan of the sensors."""

    flips: str
    """The bits that differ from the scan before, as a hexadecimal number."""


class Pressed(_Entry, frozen=True, tag="button"):
    """A button went down or came up."""

    name: ButtonName
    down: bool


class Picked(_Entry, frozen=True, tag="pick"):
    """The simulator's page named an entry of the menu."""

    path: tuple[str, ...]
    only_points: bool


class Outage(_Entry, frozen=True, tag="outage"):
    """The sensors stopped answering."""

    detail: str


class Asked(_Entry, frozen=True, tag="request"):
    """A client's request."""

    client: str
    via: Via
    op: Op


class Dimmed(_Entry, frozen=True, tag="brightness"):
    """A request to set the brightness."""

    percent: int | None


class Masked(_Entry, frozen=True, tag="mask"):
    """The owner has masked a square, or unmasked it."""

    square: Annotated[str, Meta(pattern=r"^[A-P]([1-9]|1[0-6])\Z")]
    is_masked: bool


class Chosen(_Entry, frozen=True, tag="bot"):
    """A bot's choice reached the table."""

    step: int
    action: str


class HandCarried(_Entry, frozen=True, tag="carried"):
    """The simulator's hand has said that it carried a piece which the sensors cannot see."""


class Loaded(_Entry, frozen=True, tag="loaded"):
    """A game or a shelved match has been loaded. Before format 3 the table itself did that, at once."""


class Ticked(_Entry, frozen=True, tag="tick"):
    """Something fell due."""


class Played(_Entry, frozen=True, tag="played"):
    """What the next line did to the match. Replay takes its dice from here, and checks the rest."""

    kept: int
    """How many earlier actions still stand."""
    steps: list[tuple[str, str]]
    """Each new one's actor and action."""


Entry = (
    Boot
    | Scanned
    | Pressed
    | Picked
    | Outage
    | Asked
    | Dimmed
    | Masked
    | Chosen
    | HandCarried
    | Loaded
    | Ticked
    | Played
)


def played(before: Match | None, after: Match | None, ms: int) -> Played | None:
    if after is None or after is before:
        return None
    steps = after.since(before)
    return Played(ms, after.length - len(steps), [(step.last_actor or "", step.action) for step in steps])
