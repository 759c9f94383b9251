"""Short animations of what has just happened, one after another."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from controller.lighting.canvas import Canvas
from controller.scene import Happening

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
    current, free_at = None, 0
    for event, at in happenings:
        show = shows.get(event.code)
        if event.code == "undone" or (show and show.interrupts):
            current, free_at = None, at
        start = max(at, free_at)
        if show and start - at <= _LONGEST_WAIT_MS:
            free_at = start + show.ms
            if start <= now < free_at:
                current = Playing(event.code, event.args, now - start, show)
    return current
