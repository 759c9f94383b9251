"""What the board has left retained on a broker, so that it can withdraw what it no longer serves."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import msgspec

from controller.config import Config
from controller.config.network import MqttSettings
from controller.payloads import Message
from controller.runtime.network import home_assistant, topics
from controller.runtime.network.broker_login import BrokerLogin
from controller.runtime.network.uplink import Uplink
from engine.atomic_file import writing_whole

NOTE_FILE = "mqtt-topics.json"

_Level = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_-]{0,64}\Z")]


class _Group(msgspec.Struct, frozen=True, order=True):
    """Retained topics that come and go together: a board's own, or its entities under one prefix."""

    broker: str
    board: _Level
    discovery_prefix: _Level = ""

    def topics(self) -> list[str]:
        if self.discovery_prefix:
            return [each.topic for each in home_assistant.discovery(self.board, self.discovery_prefix, "")]
        return [topics.root(self.board) + topic for topic in topics.RETAINED]


class Footprint:
    """Announces the board's entities, and withdraws old topics. A note in the data folder lists both.

    Each topic is withdrawn once, and no answer is asked for, so a broker that forbids it does no harm.
    """

    def __init__(self, config: Config, login: BrokerLogin, uplink: Uplink) -> None:
        self._uplink, self._lock = uplink, threading.Lock()
        self._own = own = _Group(str(login), config.board.id)
        self._entities = _Group(own.broker, own.board, config.mqtt.discovery_prefix)
        self._in_use: set[_Group] = set()
        # The embedded broker forgets everything when the board stops.
        self._path = None if login.is_embedded else config.board.folder / NOTE_FILE
        self._noted = _read(self._path) if self._path else set()
        self._left = set(self._noted)
        if self._path and own not in self._noted:
            # A release that kept no note may have announced entities.
            self._left |= {self._entities, _Group(own.broker, own.board, MqttSettings().discovery_prefix)}
        for board in {group.board for group in self._left if group.broker == own.broker} - {own.board}:
            uplink.read_once(topics.root(board) + topics.STATUS, partial(self._leave_old_id, board))

    @property
    def shows_entities(self) -> bool:
        return self._entities in self._in_use

    def show_entities(self, on: bool) -> None:
        """Announces the entities or withdraws them. Any under another prefix are withdrawn either way."""
        own = self._own
        with self._lock:
            self._in_use = {own, self._entities} if on else {own}
            self._withdraw(self._groups_of(own.board) - self._in_use)
            self._left |= self._in_use
            self._save()
            if on:
                prefix = self._entities.discovery_prefix
                for message in home_assistant.discovery(own.board, prefix, version("lumiboard")):
                    self._uplink.send(message)

    def _leave_old_id(self, board: str, status: bytes) -> None:
        """Withdraws the topics of an id that this board once had, unless another board is online under it."""
        with self._lock:
            groups = self._groups_of(board)
            if status.startswith(topics.OFFLINE):
                self._withdraw(groups)
                return
        self._forget(groups)

    def _groups_of(self, board: str) -> set[_Group]:
        return {group for group in self._left if (group.broker, group.board) == (self._own.broker, board)}

    def _withdraw(self, groups: set[_Group]) -> None:
        # The status goes last, since without it an attempt that was cut short would not be made again.
        for group in sorted(groups, reverse=True):
            for topic in group.topics():
                self._uplink.send(Message(topic, b"", retain=True))
        self._uplink.when_all_is_sent(partial(self._forget, groups))

    def _forget(self, groups: Iterable[_Group]) -> None:
        with self._lock:
            self._left -= set(groups) - self._in_use
            self._save()

    def _save(self) -> None:
        if self._path and self._left != self._noted:
            # A full disk is reported as the storage's trouble, and must not keep the board off its broker.
            with suppress(OSError):
                with writing_whole(self._path) as draft:
                    draft.write_bytes(msgspec.json.encode(sorted(self._left)))
                self._noted = set(self._left)


def _read(path: Path) -> set[_Group]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=set[_Group])
    except (OSError, msgspec.DecodeError, UnicodeError, RecursionError):
        return set()
