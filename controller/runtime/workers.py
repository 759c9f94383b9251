"""How other threads reach the one that owns the match, and how it hands them slow work."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue

from controller.inputs import Done, Input, Request, Scan
from controller.runtime.network.limits import RateLimit
from controller.runtime.network.priority import SeatsFirst
from engine.hangs import retried_if_stuck

# Each kind of input has its own room, so a flood of one never costs another.
_ROOM: dict[type, int] = {Scan: 256}
_ROOM_FOR_ANY_OTHER = 1024
_ROOM_FOR_STRANGERS = 512
_STRANGERS_SHARE = 0.1
_STRANGERS_BURST_SECONDS = 0.25

Work = Callable[[], Input | None]


def now_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class Inbox:
    """The queue of inputs. Each keeps the time of its arrival, so a slow disk never lengthens a press."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: SeatsFirst[tuple[Input, int]] = SeatsFirst()
        self._bell: SimpleQueue[None] = SimpleQueue()
        """Rung once for each input."""

    def post(self, given: Input) -> bool:
        kind = type(given)
        with self._lock:
            alike = sum(type(each) is kind for each, _ in self._waiting.first)
            # The table itself limits how much slow work is in hand, and none of it may be lost.
            if kind is not Done and alike >= _ROOM.get(kind, _ROOM_FOR_ANY_OTHER):
                return False
            self._waiting.add((given, now_ms()), given.client if isinstance(given, Request) else "")
        self.wake()
        return True

    def post_last(self, given: Input) -> bool:
        """Posts what a client with no seat has sent. It waits behind all else."""
        client = given.client if isinstance(given, Request) else ""
        with self._lock:
            if not self._waiting.add_last((given, now_ms()), client, _ROOM_FOR_STRANGERS):
                return False
        self.wake()
        return True

    def wake(self) -> None:
        """Ends the wait in `take`. It is safe in a signal handler."""
        self._bell.put(None)

    def take(self, seconds: float) -> tuple[Input, int] | None:
        with suppress(Empty):
            self._bell.get(timeout=seconds)
        with self._lock:
            if self._waiting.first:
                return self._waiting.first.popleft()
            if self._waiting.last:
                # It may have waited long, and the table's clock must not wait with it.
                _, (given, _) = self._waiting.last.popleft()
                return given, now_ms()
        return None


class Lane:
    """A thread that does work in order and posts each result.

    Work for clients with no seat comes last, and gets only a share of the time: while any thread
    computes, all the others run at a fraction of their speed.
    """

    def __init__(self, name: str, inbox: Inbox) -> None:
        self._inbox = inbox
        self._changed = threading.Condition()
        self._first: deque[Work | None] = deque()
        self._last: deque[Work] = deque()
        self._share = RateLimit(_STRANGERS_SHARE, _STRANGERS_BURST_SECONDS)
        threading.Thread(target=self._run, name=name, daemon=True).start()

    def add(self, work: Work | None) -> None:
        """None ends the thread."""
        with self._changed:
            self._first.append(work)
            self._changed.notify()

    def add_last(self, work: Work) -> None:
        with self._changed:
            self._last.append(work)
            self._changed.notify()

    def _run(self) -> None:
        while work := self._next():
            if (result := retried_if_stuck(work)) is not None:
                self._inbox.post(result)

    def _next(self) -> Work | None:
        with self._changed:
            while not self._first:
                rest = self._share.borrow(0)
                if self._last and not rest:
                    return partial(self._charged, self._last.popleft())
                self._changed.wait(rest or None)
            return self._first.popleft()

    def _charged(self, work: Work) -> Input | None:
        started = time.monotonic()
        result = work()
        self._share.borrow(time.monotonic() - started)
        return result
