"""Short animations of what has just happened, and when each of them plays."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from controller.present.lighting.canvas import Canvas
from controller.present.lighting.pieces import Flight
from controller.present.scene import Happening, Scene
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


class Timeline(NamedTuple):
    """When the glides and shows of a scene play."""

    flights: Sequence[Flight]
    booked: Sequence[Booked]
    landed_at: int
    """When the last piece lands, or the prompt began if that is later."""
    signs_end: int
    """The same, but also after the last show with a sign."""

    def flying(self, scene: Scene, now: int) -> tuple[Flight, ...]:
        """Returns the pieces that have yet to land, and have not been moved again since."""
        flights = self.flights if now < self.landed_at else ()
        return tuple(each for each in flights if now < each.end and each.piece in scene.light_pieces)

    def playing(self, now: int) -> list[Playing]:
        """Returns the shows that are running, the oldest first."""
        running = (each for each in self.booked if each.start <= now < each.end)
        return [Playing(event.code, event.args, now - start, show) for start, _, event, show in running]


def timeline(scene: Scene, shows: Mapping[str, Show], flights: Sequence[Flight]) -> Timeline:
    """Plans the shows. Those of one change play one after another, once its pieces have landed."""
    happenings = _since_interruption(scene, shows)
    moved_on_at = dict(pairwise(dict.fromkeys(at for _, at in happenings)))
    landings = {flight.changed_at: flight.end for flight in sorted(flights, key=lambda each: each.end)}
    booked: list[Booked] = []
    free_at, last_sign_ends = dict(landings), happenings[0].at if happenings else 0
    for event, at in happenings:
        if (show := shows.get(event.code)) is None:
            continue
        if show.interrupts:
            start = landings.get(at, at)
        else:
            start = max(free_at.get(at, at), last_sign_ends if show.is_sign else at)
        if start - moved_on_at.get(at, start) <= _STALE_MS:
            booked.append(Booked(start, start + show.ms, event, show))
            free_at[at] = start + show.ms
            last_sign_ends = start + show.ms if show.is_sign and not show.interrupts else last_sign_ends
    landed_at = max([scene.prompt_at, *landings.values()])
    return Timeline(
        flights, booked, landed_at, max([landed_at, *(each.end for each in booked if each.show.is_sign)])
    )


def _since_interruption(scene: Scene, shows: Mapping[str, Show]) -> Sequence[Happening]:
    for number in reversed(range(len(scene.happenings))):
        event = scene.happenings[number].event
        show = shows.get(event.code)
        if event.code == "undone" or (show and show.interrupts and not scene.is_bot(seat_in(event.args))):
            return scene.happenings[number:]
    return scene.happenings


def seat_in(args: Mapping[str, Any]) -> str | None:
    """Returns whom an event is about."""
    seat = args.get("seat")
    return seat if isinstance(seat, str) else None
