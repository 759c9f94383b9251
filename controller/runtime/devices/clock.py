"""The drivers' time."""

import threading
import time
from collections.abc import Iterator


def now_ms() -> int:
    return time.monotonic_ns() // 1_000_000


def ticks(hz: int, stopping: threading.Event) -> Iterator[None]:
    """Yields `hz` times a second. Ticks missed in a stall are dropped: a burst would defeat debouncing."""
    period = 1 / hz
    due = time.monotonic()
    while not stopping.is_set():
        yield
        now = time.monotonic()
        due = max(due + period, now + period / 2)
        time.sleep(due - now)
