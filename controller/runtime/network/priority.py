"""A queue in which clients with no seat wait behind everything else."""

from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")


class SeatsFirst(Generic[T]):
    """Two lines, each in order of arrival. What one client sends or is sent keeps its order across both."""

    def __init__(self) -> None:
        self.first: deque[T] = deque()
        self.last: deque[tuple[str, T]] = deque()

    def add(self, item: T, client: str = "") -> None:
        # A client that has just got its seat may have something in the other line.
        if client and (earlier := [each for owner, each in self.last if owner == client]):
            self.first.extend(earlier)
            self.last = deque(entry for entry in self.last if entry[0] != client)
        self.first.append(item)

    def add_last(self, item: T, client: str, room: int) -> bool:
        """Returns False, and adds nothing, if `room` are waiting in the last line already."""
        if len(self.last) >= room:
            return False
        self.last.append((client, item))
        return True
