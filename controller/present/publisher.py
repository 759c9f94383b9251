"""Makes the messages of the topics. Whatever secret leaves for a client does so in `Publisher.view`."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import asdict, replace

from controller.model.log import Log, StepEvent
from controller.model.position import PastAction, Position
from controller.model.records import TableRecord
from controller.model.seat_rights import seats_held
from controller.model.seating import names_of, public_seats, seat_of, seats_of
from controller.model.take_back import described
from controller.payloads import (
    ClaimNews,
    EventPayload,
    MatchSummary,
    Message,
    PartHealth,
    Prompt,
    SeatView,
    Status,
    TableState,
    Via,
)
from controller.present.descriptions import offers_of, setup_of, tabletop_of
from controller.present.scene import Happening
from engine import plugins
from engine.catalogue import is_available
from engine.protocol import Game
from engine.tabletop import Piece

_HAPPENINGS = 64
WallClock = Callable[[int], datetime]
"""Gives the date and time, from the table's `now`."""


def virtual_wall_clock(now: int) -> datetime:
    """Gives a date to a table on a virtual clock, whose messages are then the same at every run."""
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(milliseconds=now)


class PublicTable(NamedTuple):
    """The table that the state and the views describe."""

    record: TableRecord
    position: Position | None
    is_ready: bool
    last_decision: PastAction | None
    """What can be taken back."""
    light: frozenset[Piece]


class Publisher:
    """Makes the messages for each change, and remembers what is retained and what has happened."""

    def __init__(self, wall_clock: WallClock, has_buttons: bool, has_sensors: bool) -> None:
        self.log = Log()
        self.happenings: deque[Happening] = deque(maxlen=_HAPPENINGS)
        self._wall_clock, self._has_buttons, self._has_sensors = wall_clock, has_buttons, has_sensors
        self._retained: dict[str, bytes] = {}
        self._game: Game | None = None
        self._failures = plugins.failures()
        self._version = version("lumiboard")

    def state(self, table: PublicTable, game: Game, shelved: tuple[MatchSummary, ...]) -> Iterator[Message]:
        record, position, is_ready, _, light = table
        yield from self._setup(game)
        state = TableState(
            seq=record.seq,
            stage="lobby" if position is None else "over" if position.is_over else "playing",
            game=record.game,
            match=record.match,
            options=record.options,
            seats=public_seats(record, position),
            real_die=record.real_die,
            coach=record.coach,
            ready=is_ready,
            turn=position.public.turn if position else None,
            winners=position.public.winners if position else None,
            guided=record.guided and position is not None,
            shelved=shelved,
            tabletop=tabletop_of(position, light) if position else None,
            bot_pieces=record.bot_pieces or "carried",
        )
        yield from self._retain("state", _merged(state, position.public if position else None))

    def events(
        self, events: Sequence[StepEvent], record: TableRecord, old_record: TableRecord, now: int
    ) -> Iterator[Message]:
        """Yields the events of one change, and adds them to the log."""
        # The event that ends a match belongs to it, though the table is back in the lobby.
        match = record.match or old_record.match
        for step, event in events:
            time = self._wall_clock(now).isoformat(timespec="milliseconds")
            payload = EventPayload(record.seq, event.code, event.args, match, time, names_of(record))
            self.log.append(payload, step)
            self.happenings.append(Happening(event, now))
            yield Message("event", encode(payload))

    def prompt_and_status(
        self, prompt: Prompt, health: Mapping[str, PartHealth], masked: Sequence[str], brightness: int
    ) -> Iterator[Message]:
        """Yields the topics that change without a new `seq`."""
        if self._game and is_available(self._game.name):
            yield from self._setup(self._game)
        yield from self._retain("prompt", prompt)
        yield from self._retain(
            "status", Status(True, self._version, **health, masked=list(masked), brightness=brightness)
        )

    def retained(self) -> list[Message]:
        return [Message(topic, payload, retain=True) for topic, payload in self._retained.items()]

    def view(self, client: str, via: Via | None, table: PublicTable, news: ClaimNews | None) -> Message:
        record, position, is_ready, last, _ = table
        turn, seats = position.seat if position else None, seats_of(record, client)
        seat, private = seat_of(record, client, turn), None
        actions: Sequence[str] = ()
        # A phone that is passed round has the secrets of nobody but the player who is to act.
        if seat and position and (seat == turn or len(seats) == 1):
            seen = position.match.state.view(seat)
            private = seen.private
            if is_ready and seat == turn:
                actions = [face.action for face in position.offers] if position.is_chance else seen.actions
        offers = offers_of(position, set(actions)) if position else []
        former = {each: held.name for each, held in seats_held(record, client).items() if each not in seats}
        take_back = described(last) if last and last.before.seat in seats else None
        view = SeatView(record.seq, seat, list(actions), offers, news, former, seats, take_back)
        payload = _merged(view, private)
        for optional in "offers", "seat_claim", "former_seats", "seats", "take_back":
            if not getattr(view, optional):
                del payload[optional]
        return private_message(client, via, "view", payload)

    def _setup(self, game: Game) -> Iterator[Message]:
        if game is not self._game or plugins.failures() != self._failures:
            self._game, self._failures = game, plugins.failures()
            setup = replace(setup_of(game), has_buttons=self._has_buttons, has_sensors=self._has_sensors)
            yield from self._retain("setup", setup)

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
