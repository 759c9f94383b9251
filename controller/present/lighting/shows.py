"""Short animations of what has just happened, and when each of them plays."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from controller.present.lighting.canvas import Canvas
from controller.present.lighting.pieces import GLIDE_MS, Flight
from controller.present.scene import Scene
from engine.protocol import Event

_STALE_MS = 1500
"""A show is dropped if play has moved on for this long by the time that it would begin."""


class Show(NamedTuple):
    """The animation of one kind of event."""

    ms: int
    draw: Callable[[Canvas, Mapping[str, Any], int], None]
    """Takes the event's arguments and the time since the show began."""
    is_sign: bool = False
    """It takes the place of the prompt's own sign, and waits for the signs before it."""
    interrupts: bool = False
    """It waits for no other show. If a person caused it, the shows before it are dropped."""


class Playing(NamedTuple):
    """A show that is running now, and its event."""

    code: str
    args: Mapping[str, Any]
    elapsed: int
    show: Show


class Booked(NamedTuple):
    """A show, and when it plays."""

    start: int
    end: int
    event: Event
    show: Show


def schedule(scene: Scene, shows: Mapping[str, Show], flights: Sequence[Flight]) -> Sequence[Booked]:
    """Returns the shows since the last interruption. Those of one change play in turn, once it has landed."""
    landed_at = {flight.changed_at: flight.start + GLIDE_MS for flight in flights}
    changes = list(dict.fromkeys(at for _, at in scene.happenings))
    moved_on_at = dict(pairwise(changes))
    booked: list[Booked] = []
    free_at, signs_end = dict[int, int](), 0
    for event, at in scene.happenings:
        show = shows.get(event.code)
        if event.code == "undone" or (show and show.interrupts and not is_bot(scene, seat_in(event.args))):
            booked, free_at, signs_end = [], {}, 0
        if show is None:
            continue
        start = landed_at.get(at, at)
        if not show.interrupts:
            start = max(start, free_at.get(at, at), signs_end if show.is_sign else at)
        if start - moved_on_at.get(at, start) <= _STALE_MS:
            booked.append(Booked(start, start + show.ms, event, show))
            free_at[at] = start + show.ms
            signs_end = max(signs_end, start + show.ms) if show.is_sign and not show.interrupts else signs_end
    return booked


def playing(booked: Sequence[Booked], now: int) -> list[Playing]:
    """Returns the shows that are running, the oldest first."""
    running = (each for each in booked if each.start <= now < each.end)
    return [Playing(event.code, event.args, now - start, show) for start, _, event, show in running]


def seat_in(args: Mapping[str, Any]) -> str | None:
    """Returns whom an event is about."""
    seat = args.get("seat")
    return seat if isinstance(seat, str) else None


def is_bot(scene: Scene, seat: str | None) -> bool:
    return seat is not None and seat in scene.seats and scene.seats[seat].holder == "bot"
