"""Keeps slow work off the table's thread, by one rule.

A handler asks `SlowWork.result` for something. If that is not ready, the handler is put aside, another
thread works it out, and the handler is then run again on the table as it is by then.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from controller.inputs import Done, Request
from controller.model.refusal import RefusalError
from controller.table.commands import Attempt, Command, Job, Lane
from controller.table.situation import Situation

_MOST_WAITING = {"answers": (16, 4), "games": (256, 64)}
"""Requests in each lane: of all clients with no seat together, and of any one client."""
_RESULTS_KEPT = 16

T = TypeVar("T")


class Work(NamedTuple):
    """Something slow to work out. Work with the same key has the same result."""

    lane: Lane
    key: Hashable
    compute: Callable[[], Any]


class NotReadyError(Exception):
    """A handler needs the result of `work`. Nothing has changed."""

    def __init__(self, work: Work) -> None:
        self.work = work


@dataclass(frozen=True)
class Finished:
    """A result on its way back to the table. A recording notes its lane."""

    lane: Lane
    deliver: Callable[[], None]

    def __call__(self) -> None:
        self.deliver()


class _Waiting(NamedTuple):
    """A handler that has been put aside."""

    work: Work
    attempt: Attempt
    match: int | None
    """The one that was on the table."""

    @property
    def client(self) -> str | None:
        return self.attempt.asker.client if isinstance(self.attempt.asker, Request) else None


class SlowWork:
    """Holds the latest results, and the handlers that wait for others."""

    def __init__(self) -> None:
        self._kept: defaultdict[Lane, dict[Hashable, Any]] = defaultdict(dict)
        """The least recently used first."""
        self._arrived: dict[Hashable, Any] = {}
        """Results and refusals, only until those who waited for them have run."""
        self._waiting: list[_Waiting] = []
        self._ready: list[_Waiting] = []
        self._is_at_once = False

    @property
    def keeps_buttons_waiting(self) -> bool:
        return any(each.attempt.asker == "buttons" for each in self._waiting)

    def result(self, lane: Lane, key: Hashable, compute: Callable[[], T], *, is_reusable: bool = True) -> T:
        """Returns what `compute` gave, or raises its `RefusalError`. Raises `NotReadyError` until then."""
        kept = self._kept[lane]
        if key in kept:
            result = kept.pop(key)
        elif key in self._arrived:
            result = self._arrived[key] if is_reusable else self._arrived.pop(key)
        elif self._is_at_once:
            result = compute()
        else:
            raise NotReadyError(Work(lane, key, compute))
        if isinstance(result, RefusalError):
            raise result
        if is_reusable:
            kept[key] = result
            if len(kept) > _RESULTS_KEPT:
                del kept[next(iter(kept))]
        return cast(T, result)

    def keep_in_order(self, client: str) -> None:
        """Raises `NotReadyError` while an earlier request of this client waits to change the table."""
        for each in self._waiting:
            if each.client == client and each.work.lane == "games":
                raise NotReadyError(each.work)

    def wait_for(self, needed: NotReadyError, attempt: Attempt, situation: Situation) -> list[Command]:
        """Puts a handler aside, and returns the job that it waits for, unless that is under way."""
        work, new = needed.work, _Waiting(needed.work, attempt, situation.record.match)
        clients = [each.client for each in self._waiting if each.client and each.work.lane == work.lane]
        most, most_each = _MOST_WAITING[work.lane]
        seated = {held.client for held in situation.record.seats.values()}
        is_full = new.client not in seated and sum(client not in seated for client in clients) >= most
        if new.client and (is_full or clients.count(new.client) >= most_each):
            raise RefusalError("busy", "The board is still working on earlier requests: ask again shortly.")
        # The job of a client with no seat is done last, so a player does not wait for that one.
        earlier = [each for each in self._waiting if each.client in seated or new.client not in seated]
        is_under_way = any(each.work.key == work.key for each in earlier)
        self._waiting.append(new)
        return [] if is_under_way else [Job(work.lane, partial(self._compute, work))]

    def advance(self, situation: Situation) -> list[Command]:
        """Returns the next handler whose result has come."""
        while self._ready:
            ready = self._ready.pop(0)
            # A request is checked afresh, but a choice at the board was only for the match of its time.
            if ready.client or ready.match == situation.record.match:
                return [ready.attempt]
        self._arrived.clear()
        return []

    @contextmanager
    def done_at_once(self) -> Iterator[None]:
        """Does slow work on this thread, for a table that has nothing to show until it is done."""
        was_at_once, self._is_at_once = self._is_at_once, True
        try:
            yield
        finally:
            self._is_at_once = was_at_once

    def _compute(self, work: Work) -> Done:
        """Runs on another thread."""
        try:
            result = work.compute()
        except RefusalError as refusal:
            result = refusal
        return Done(Finished(work.lane, partial(self._deliver, work.key, result)))

    def _deliver(self, key: Hashable, result: Any) -> None:
        self._arrived[key] = result
        self._ready += [each for each in self._waiting if each.work.key == key]
        self._waiting = [each for each in self._waiting if each.work.key != key]
