"""All that can reach the table. Other threads only put these on its queue."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from controller.payloads import Via
from controller.requests import Op

SensorKind = Literal["none", "reed", "hall"]
ButtonName = Literal["ok", "next", "back"]


class Scan(NamedTuple):
    """One raw reading of all 256 sensors, in wiring order."""

    raw: int | bytes
    """Reeds: bit n is sensor n. Hall: 256 little-endian 16-bit words of 12-bit ADC counts."""


class Button(NamedTuple):
    """A button has gone down or come up."""

    name: ButtonName
    down: bool


class Pick(NamedTuple):
    """The simulator's page names an entry of the buttons' menu, in place of the presses that lead to it."""

    path: tuple[str, ...]
    only_points: bool = False
    """The cursor goes there, and OK must follow."""


class Health(NamedTuple):
    """Whether a part works. An outage of the sensors lasts until the next `Scan`."""

    part: Literal["sensors", "buttons", "lights", "broker"]
    ok: bool
    detail: str = ""
    code: str = ""
    """Names the fault, for phones to word it in their language."""


class Request(NamedTuple):
    """A client's request that has passed the limits of size, nesting and rate."""

    client: str
    via: Via
    op: Op


# An input with no fields is no tuple, since an empty tuple is false.
@dataclass(frozen=True)
class Reconnected:
    """The broker is back and may have forgotten everything."""


class Brightness(NamedTuple):
    """A request to set the brightness of the lights."""

    percent: int | None
    """None switches them on, as bright as they last were."""


class Masking(NamedTuple):
    """The owner has the board ignore the sensor under a square, or believe it again."""

    square: str
    is_masked: bool


@dataclass(frozen=True)
class Carried:
    """A simulated hand has put every piece in its place, seen or unseen."""


class StillOn(NamedTuple):
    """The Pi has refused to switch off."""

    reason: str


class Done(NamedTuple):
    """Slow work has finished on another thread. The table calls `finish` on its own."""

    finish: Callable[[], None]


Input = (
    Scan | Button | Pick | Health | Request | Reconnected | Brightness | Masking | Carried | StillOn | Done
)
Post = Callable[[Input], bool]
"""Never blocks. False means that the queue is full and the input was dropped."""
