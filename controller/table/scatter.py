"""Tells a sleeve from a hand. While scattered pieces are being put back, nothing looks like a move."""

from collections.abc import Mapping

from controller.table.footprint import Footprint, Place
from controller.table.recognition import LONG_AGO

_BURST_MS = 400
_BURST_SPOTS = 3
"""One piece changes two spots, and no hand moves a second so soon."""
_HEAP_SPOTS = 5
"""More than two pieces are out of place, however slowly it came about."""


def scattered_places(loose: Footprint, since: Mapping[Place, int]) -> set[Place]:
    """Empty unless pieces were scattered. It leaves out older trouble, such as a dead sensor."""
    times = {place: since[place] for place in loose if since.get(place, LONG_AGO) > LONG_AGO}
    latest = max(times.values(), default=0)
    burst = {place for place, time in times.items() if time >= latest - _BURST_MS}
    if len({spot for spot, _ in burst}) >= _BURST_SPOTS:
        return burst
    return set(times) if len({spot for spot, _ in times}) >= _HEAP_SPOTS else set()
