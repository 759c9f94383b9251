"""Limits what one client may cost the table. docs/mqtt.md states these figures."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from controller.runtime.network.addresses import is_loopback

REQUEST_BYTES = 4096
REQUEST_DEPTH = 8
CLIENT_RATE = 60
CLIENT_BURST = 120
UNSEATED_RATE = 500
"""Requests a second from all clients without a seat together, since ids cost nothing to make."""
FRAME_BYTES = 2 * 2**20
BACKLOG_BYTES = 4 * 2**20
PACKET_RATE = 1000
"""A connection that sends more packets or frames a second is read no faster."""
CONNECTIONS = 256
BROKER_CONNECTIONS = 64
"""Each is many objects in amqtt, and every thread stops while the garbage collector goes through them."""
CONNECTIONS_PER_ADDRESS = 32
SUBSCRIPTIONS = 128
_LOGGED_REFUSALS = 32
_log = logging.getLogger(__name__)


class RateLimit:
    """Allows `burst` at once, then `rate` a second."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._tokens, self._filled_at = burst, time.monotonic()

    def has_one(self) -> bool:
        self._fill()
        return self._tokens >= 1

    def take(self) -> bool:
        if not self.has_one():
            return False
        self._tokens -= 1
        return True

    def borrow(self, tokens: float) -> float:
        """Takes the tokens even if there are too few, and returns the seconds to wait for them."""
        self._fill()
        self._tokens -= tokens
        return max(0.0, -self._tokens / self._rate)

    def _fill(self) -> None:
        now = time.monotonic()
        self._tokens = min(self._burst, self._tokens + (now - self._filled_at) * self._rate)
        self._filled_at = now


class Abortable(Protocol):
    """A connection that can be dropped at once."""

    def abort(self) -> None: ...


class Connections:
    """Counts open connections, so that neither one device nor a crowd with no seats can take them all."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._open: dict[Abortable, tuple[str, Callable[[], bool]]] = {}
        """The address of each, and whether it has a seat. The oldest is first."""

    def make_room(self, address: str) -> bool:
        """Returns whether one more may connect. If need be, it closes the oldest that has no seat."""
        from_there = sum(other == address for other, _ in self._open.values())
        if from_there >= CONNECTIONS_PER_ADDRESS and not is_loopback(address):
            return False
        if len(self._open) >= self._most:
            oldest = next((each for each, (_, has_seat) in self._open.items() if not has_seat()), None)
            if oldest is None:
                return False
            del self._open[oldest]
            oldest.abort()
        return True

    @contextmanager
    def holding(self, connection: Abortable, address: str, has_seat: Callable[[], bool]) -> Iterator[None]:
        self._open[connection] = address, has_seat
        try:
            yield
        finally:
            self._open.pop(connection, None)


class RefusalLog:
    """Tells the owner about clients that are turned away, which often cannot show the reason themselves.

    Each refusal is logged once, and only so many in all: a client that retries must not fill the log.
    """

    def __init__(self) -> None:
        self._told: set[str] = set()

    def tell(self, refusal: str) -> None:
        if refusal not in self._told and len(self._told) < _LOGGED_REFUSALS:
            self._told.add(refusal)
            _log.warning("lumiboard: %s", refusal)
