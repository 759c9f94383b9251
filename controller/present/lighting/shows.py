"""Short animations of what has just happened, one after another."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from controller.present.lighting.canvas import Canvas
from controller.present.scene import Happening
from engine.protocol import Event

_LONGEST_WAIT_MS = 12_000


class Show(NamedTuple):
    """The animation of one kind of event."""

    ms: int
    draw: Callable[[Canvas, Mapping[str, Any], int], None]
    """Takes the event's arguments and the time since the show began."""
    is_sign: bool = False
    """It takes the place of the prompt's own sign."""
    interrupts: bool = False
    """It answers a player at once, and the shows before it are dropped."""


class Playing(NamedTuple):
    """The show that is running now, and its event."""

    code: str
    args: Mapping[str, Any]
    elapsed: int
    show: Show


def playing(happenings: Sequence[Happening], shows: Mapping[str, Show], now: int) -> Playing | None:
    for start, event, show in _schedule(happenings, shows):
        if start <= now < start + show.ms:
            return Playing(event.code, event.args, now - start, show)
    return None


def signs_end(happenings: Sequence[Happening], shows: Mapping[str, Show], since: int, now: int) -> int:
    """Returns when a show with a sign last ended, between these two times."""
    ends = (start + show.ms for start, _, show in _schedule(happenings, shows) if show.is_sign)
    return max([since, *(end for end in ends if end <= now)])


def _schedule(happenings: Sequence[Happening], shows: Mapping[str, Show]) -> list[tuple[int, Event, Show]]:
    """Returns when each show begins, since the last interruption."""
    queue: list[tuple[int, Event, Show]] = []
    for event, at in happenings:
        show = shows.get(event.code)
        if event.code == "undone" or (show and show.interrupts):
            queue = []
        start = max(at, queue[-1][0] + queue[-1][2].ms) if queue else at
        if show and start - at <= _LONGEST_WAIT_MS:
            queue.append((start, event, show))
    return queue
