"""Limits what one client may cost the table. docs/mqtt.md states these figures."""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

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
CONNECTIONS_PER_ADDRESS = 32
SUBSCRIPTIONS = 128
_LOGGED_REFUSALS = 32
_log = logging.getLogger(__name__)


class RateLimit:
    """Allows `burst` at once, then `rate` a second."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._tokens, self._filled_at = burst, time.monotonic()

    def take(self) -> bool:
        self._fill()
        if self._tokens < 1:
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


class ConnectionCounter:
    """Counts open connections, so that one device cannot take them all."""

    def __init__(self) -> None:
        self._open: Counter[str] = Counter()

    def has_room(self, address: str) -> bool:
        fair = self._open[address] < CONNECTIONS_PER_ADDRESS or is_loopback(address)
        return fair and self._open.total() < CONNECTIONS

    @contextmanager
    def holding(self, address: str) -> Iterator[None]:
        self._open[address] += 1
        try:
            yield
        finally:
            self._open -= Counter([address])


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
