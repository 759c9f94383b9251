"""Turns the table's state into topics. Every byte that leaves for a client is built here."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from typing import Any

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import asdict

from controller.model.records import TableRecord
from controller.payloads import (
    EventPayload,
    Message,
    PartHealth,
    Prompt,
    SeatView,
    Status,
    TableState,
    Via,
)
from controller.present.scene import Happening
from controller.table.claims import Claims
from controller.table.descriptions import offers_of, setup_of, tabletop_of
from controller.table.journal import Saved
from controller.table.log import Log
from controller.table.seating import names_of, public_seats, seat_of
from controller.table.situation import Situation
from engine import Match, plugins
from engine.catalogue import is_available
from engine.protocol import Game

_HAPPENINGS = 64
WallClock = Callable[[int], datetime]
"""Gives the date and time, from the table's `now`."""


def virtual_wall_clock(now: int) -> datetime:
    """For a table on a virtual clock, whose messages are then the same at every run."""
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(milliseconds=now)


class Publisher:
    """Makes the messages for each change, and remembers what is retained and what has happened."""

    def __init__(self, wall_clock: WallClock, claims: Claims) -> None:
        self.is_ready = False
        """As last published."""
        self.log = Log()
        self.happenings: deque[Happening] = deque(maxlen=_HAPPENINGS)
        self._wall_clock = wall_clock
        self._claims = claims
        self._retained: dict[str, bytes] = {}
        self._game: Game | None = None
        self._failures = plugins.failures()
        self._version = version("lumiboard")

    def change(
        self, situation: Situation, game: Game, saved: Saved, response: Message | None
    ) -> Iterator[Message]:
        """The state goes first, and is sent before the rest is worked out."""
        record, self.is_ready = situation.record, situation.is_ready
        yield from self._setup(game)
        yield from self._retain("state", self._state(situation))
        if response:
            yield response
        if saved.resumed:
            self.start_log(saved.resumed.record, saved.resumed.match)
        elif record.match != saved.old_record.match:
            self.happenings.clear()
            self.log.clear()
        # The event that ends a match belongs to it, though the table is back in the lobby.
        match = record.match or saved.old_record.match
        for event in saved.events:
            time = self._wall_clock(situation.now).isoformat(timespec="milliseconds")
            payload = EventPayload(record.seq, event.code, event.args, match, time, names_of(record))
            self.log.append(payload)
            self.happenings.append(Happening(event, situation.now))
            yield Message("event", encode(payload))
        # A phone that has just lost its seat is told so.
        seated = (*saved.old_record.seats.values(), *record.seats.values())
        for client, via in {held.client: held.via for held in seated if held.client}.items():
            yield self.view(client, via, situation)

    def standing(
        self, prompt: Prompt, health: Mapping[str, PartHealth], masked: Sequence[str], brightness: int
    ) -> Iterator[Message]:
        """The topics that change without a new `seq`."""
        if self._game and is_available(self._game.name):
            yield from self._setup(self._game)
        yield from self._retain("prompt", prompt)
        yield from self._retain(
            "status", Status(True, self._version, **health, masked=list(masked), brightness=brightness)
        )

    def everything(self, situation: Situation) -> Iterator[Message]:
        """For a broker that may have forgotten it all."""
        for topic, payload in self._retained.items():
            yield Message(topic, payload, retain=True)
        for held in situation.record.seats.values():
            if held.client and held.via == "mqtt":
                yield self.view(held.client, held.via, situation)

    def view(self, client: str, via: Via | None, situation: Situation) -> Message:
        position, seat = situation.position, seat_of(situation.record, client)
        private = None
        actions: Sequence[str] = ()
        if seat and position:
            seen = position.match.state.view(seat)
            private = seen.private
            if self.is_ready and seat == position.seat:
                actions = [face.action for face in position.offers] if position.is_chance else seen.actions
        offers = offers_of(position, set(actions)) if position else []
        news = self._claims.news_for(client, situation.now)
        payload = _merged(SeatView(situation.record.seq, seat, list(actions), offers, news), private)
        if not offers:
            del payload["offers"]
        if news is None:
            del payload["seat_claim"]
        return private_message(client, via, "view", payload)

    def start_log(self, record: TableRecord, match: Match | None) -> None:
        """For a match that comes from the record."""
        self.happenings.clear()
        self.log.restore(record, match)

    def _setup(self, game: Game) -> Iterator[Message]:
        if game is not self._game or plugins.failures() != self._failures:
            self._game, self._failures = game, plugins.failures()
            yield from self._retain("setup", setup_of(game))

    def _state(self, situation: Situation) -> dict[str, Any]:
        record, position = situation.record, situation.position
        state = TableState(
            seq=record.seq,
            stage="lobby" if position is None else "over" if position.is_over else "playing",
            game=record.game,
            match=record.match,
            options=record.options,
            seats=public_seats(record),
            real_die=record.real_die,
            coach=record.coach,
            ready=self.is_ready,
            turn=position.public.turn if position else None,
            winners=position.public.winners if position else None,
            guided=record.guided and position is not None,
            shelved=situation.shelved,
            tabletop=tabletop_of(position) if position else None,
        )
        return _merged(state, position.public if position else None)

    def _retain(self, topic: str, payload: Any) -> Iterator[Message]:
        encoded = encode(payload)
        if self._retained.get(topic) != encoded:
            self._retained[topic] = encoded
            yield Message(topic, encoded, retain=True)


def private_message(client: str, via: Via | None, topic: str, payload: Any) -> Message:
    return Message(f"client/{client}/{topic}", encode(payload), via=via)


def _merged(table: Struct, game: Struct | None) -> dict[str, Any]:
    fields = asdict(table)
    return fields | asdict(game) | fields if game is not None else fields
