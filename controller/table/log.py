"""The log of the match on the table.

The game's events can be had again by replaying its actions. The table's own cannot, so the record has them.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from controller.model.records import TableEvent, TableRecord
from controller.model.seat_history import names_at
from controller.payloads import EventPayload
from engine import Match
from engine.protocol import Event

LOG_LENGTH = 200
MAX_TABLE_EVENTS = 30
"""The record is written at every change, so it must stay small."""


class Log:
    """The start of the match and its latest events. Where some are left out, it says so."""

    def __init__(self) -> None:
        self._start: list[EventPayload] = []
        self._latest: deque[EventPayload] = deque()
        self._left_out = 0

    def __iter__(self) -> Iterator[EventPayload]:
        yield from self._start
        if self._left_out:
            yield EventPayload(0, "log_cut", {"events": self._left_out}, self._latest[-1].match)
        yield from self._latest

    def append(self, event: EventPayload) -> None:
        (self._start if event.code == "match_started" else self._latest).append(event)
        while len(self._start) + bool(self._left_out) + len(self._latest) > LOG_LENGTH:
            self._latest.popleft()
            self._left_out += 1

    def clear(self) -> None:
        self._start, self._left_out = [], 0
        self._latest.clear()

    def restore(self, record: TableRecord, match: Match | None) -> None:
        """From the record. The game's events have lost their `seq`, and get 0."""
        self.clear()
        self._left_out = record.table_events_dropped
        if match and not any(event.code == "match_started" for event in record.table_events):
            self.append(EventPayload(0, "match_started", {"game": record.game}, record.match))
        for event in _in_order(record, match):
            self.append(event)


def noted(record: TableRecord, events: Sequence[Event], length: int, names: dict[str, str]) -> TableRecord:
    """With the table's own `events`, which happened when the match had `length` actions."""
    kept = [replace(each, step=length) if each.step > length else each for each in record.table_events]
    for event in events:
        name = names.get(event.args.get("seat", ""), "")
        kept.append(TableEvent(length, record.seq, event.code, event.args, name))
    surplus = max(0, len(kept) - MAX_TABLE_EVENTS)
    first = int(bool(kept) and kept[0].code == "match_started")
    del kept[first : first + surplus]
    return replace(
        record, table_events=tuple(kept), table_events_dropped=record.table_events_dropped + surplus
    )


def _in_order(record: TableRecord, match: Match | None) -> Iterator[EventPayload]:
    after: defaultdict[int, list[EventPayload]] = defaultdict(list)
    length = match.length if match else 0
    for event in record.table_events:
        names = {event.args["seat"]: event.name} if event.name else {}
        payload = EventPayload(event.seq, event.code, event.args, record.match, names=names)
        after[min(event.step, length)].append(payload)
    yield from after[0]
    for step in match.since(None) if match else ():
        names = names_at(record.tenures, step.length - 1)
        yield from (EventPayload(0, each.code, each.args, record.match, names=names) for each in step.events)
        yield from after[step.length]
