"""How other threads reach the one that owns the match, and how it hands them slow work."""

import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue

from controller.inputs import Done, Input, Request, Scan
from controller.runtime.devices.clock import now_ms

# Scans and requests give way first, so a flood of either never costs a button press.
_ROOM: dict[type, int] = {Scan: 256, Request: 512}
_ROOM_FOR_THE_REST = 1024

Work = Callable[[], Input | None]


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


class Lane:
    """One thread that does work in order, and posts each result."""

    def __init__(self, name: str, inbox: Inbox) -> None:
        self._queue: SimpleQueue[Work | None] = SimpleQueue()
        self._inbox = inbox
        threading.Thread(target=self._run, name=name, daemon=True).start()

    def add(self, work: Work) -> None:
        self._queue.put(work)

    def close(self) -> None:
        self._queue.put(None)

    def _run(self) -> None:
        while work := self._queue.get():
            if (result := work()) is not None:
                self._inbox.post(result)
