"""How other threads reach the one that owns the match, and how it hands them slow work."""

import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue

from controller.inputs import Done, Input, Request, Scan

# Scans and requests give way first, so a flood of either never costs a button press.
_ROOM: dict[type, int] = {Scan: 256, Request: 512}
_ROOM_FOR_THE_REST = 1024

Work = Callable[[], Input | None]


def now_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class Inbox:
    """The queue of inputs. Each keeps the time of its arrival, so a slow disk never lengthens a press."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[Input, int] | None] = SimpleQueue()

    def post(self, given: Input) -> bool:
        # The table itself limits how much slow work is in hand, and none of it may be lost.
        if type(given) is not Done and self._queue.qsize() >= _ROOM.get(type(given), _ROOM_FOR_THE_REST):
            return False
        self._queue.put((given, now_ms()))
        return True

    def wake(self) -> None:
        """Ends the wait in `take`. It is safe in a signal handler."""
        self._queue.put(None)

    def take(self, seconds: float) -> tuple[Input, int] | None:
        try:
            return self._queue.get(timeout=seconds)
        except Empty:
            return None


def start_lane(name: str, inbox: Inbox) -> Callable[[Work | None], None]:
    """Starts a thread that does work in order and posts each result. Returns what feeds it; None ends it."""
    queue: SimpleQueue[Work | None] = SimpleQueue()

    def run() -> None:
        while work := queue.get():
            if (result := work()) is not None:
                inbox.post(result)

    threading.Thread(target=run, name=name, daemon=True).start()
    return queue.put
