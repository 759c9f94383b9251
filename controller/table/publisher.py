"""Turns the table's state into topics. Every byte that leaves for a client is built here."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import asdict

from controller.payloads import (
    EventPayload,
    GameInfo,
    Message,
    PartHealth,
    Prompt,
    SeatView,
    Setup,
    Status,
    TableState,
    Via,
)
from controller.scene import Happening
from controller.storage.records import TableRecord
from controller.table.effects import Effect
from controller.table.moment import Moment
from controller.table.seating import public_seats, seat_of
from engine import GAMES, game_type, new_game
from engine.protocol import BOT_LEVELS, Event, Game

LOG_LENGTH = 200
_HAPPENINGS = 64


class Publisher:
    def __init__(self) -> None:
        self.outbox: list[Effect] = []
        self.express: Callable[[Message], None] | None = None
        """Takes a new state at once, unless that would overtake a message in the outbox."""
        self.log: deque[EventPayload] = deque(maxlen=LOG_LENGTH)
        self.happenings: deque[Happening] = deque(maxlen=_HAPPENINGS)
        self._retained: dict[str, bytes] = {}
        self._game: Game | None = None
        self._version = version("lumiboard")

    def setup(self, game: Game) -> None:
        if game is not self._game:
            self._game = game
            self._retain("setup", Setup(game.name, game.setup(), _catalogue(), list(BOT_LEVELS)))

    def state(self, record: TableRecord, moment: Moment | None, ready: bool) -> None:
        state = TableState(
            seq=record.seq,
            stage="lobby" if moment is None else "over" if moment.is_over else "playing",
            game=record.game,
            match=record.match,
            options=record.options,
            seats=public_seats(record),
            real_die=record.real_die,
            coach=record.coach,
            ready=ready,
            turn=moment.public.turn if moment else None,
            winners=moment.public.winners if moment else None,
        )
        is_first = not any(isinstance(effect, Message) for effect in self.outbox)
        payload = _merged(state, moment.public if moment else None)
        self._retain("state", payload, self.express if is_first else None)

    def events(self, seq: int, events: Iterable[Event], now: int) -> None:
        for event in events:
            payload = EventPayload(seq, event.code, event.args)
            self.log.append(payload)
            self.happenings.append(Happening(event, now))
            self.outbox.append(Message("event", encode(payload)))

    def start_log(self, earlier: Iterable[Event] = ()) -> None:
        """Events from before a restart have lost their `seq`, and get 0."""
        self.happenings.clear()
        self.log.clear()
        self.log.extend(EventPayload(0, event.code, event.args) for event in earlier)

    def view(
        self, client: str, via: Via | None, record: TableRecord, moment: Moment | None, ready: bool
    ) -> None:
        seat = seat_of(record, client)
        private = None
        actions: Sequence[str] = ()
        if seat and moment:
            seen = moment.match.state.view(seat)
            private = seen.private
            if ready and seat == moment.seat:
                actions = [face.action for face in moment.offers] if moment.is_chance else seen.actions
        payload = _merged(SeatView(record.seq, seat, list(actions)), private)
        self.outbox.append(private_message(client, via, "view", payload))

    def prompt(self, prompt: Prompt) -> None:
        self._retain("prompt", prompt)

    def status(self, health: Mapping[str, PartHealth], masked: Sequence[str], brightness: int) -> None:
        self._retain(
            "status", Status(True, self._version, **health, masked=list(masked), brightness=brightness)
        )

    def repeat(self) -> None:
        self.outbox += [Message(topic, payload, retain=True) for topic, payload in self._retained.items()]

    def _retain(self, topic: str, payload: Any, send: Callable[[Message], None] | None = None) -> None:
        encoded = encode(payload)
        if self._retained.get(topic) != encoded:
            self._retained[topic] = encoded
            (send or self.outbox.append)(Message(topic, encoded, retain=True))


def private_message(client: str, via: Via | None, topic: str, payload: Any) -> Message:
    return Message(f"client/{client}/{topic}", encode(payload), via=via)


def _merged(table: Struct, game: Struct | None) -> dict[str, Any]:
    fields = asdict(table)
    return fields | asdict(game) | fields if game is not None else fields


@cache
def _catalogue() -> dict[str, GameInfo]:
    return {
        name: GameInfo(
            {option: list(values) for option, values in game_type(name).options.items()},
            game_type(name).needs_phones,
            new_game(name, 2).coach is not None,
        )
        for name in GAMES
    }
