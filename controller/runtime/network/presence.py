"""Decides which of two boards with one id on one broker keeps the topics. The other keeps quiet.

A board that connects says hello on `presence` before it publishes anything, and the board that holds the
id answers. The retained `status` alone cannot tell, since it still says "online" just after a power cut.
"""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import msgspec

_ANSWER_SECONDS = 0.75
_HELLO_SECONDS = 1.0
_GONE_SECONDS = 4.0


class _Hello(msgspec.Struct):
    """What one board tells another that has the same id."""

    board: str
    """Random, and new at each start."""
    holding_since: float | None
    """None from a board that only asks."""


class Presence:
    """Decides whether this board may use its topics. `tick` gives what to publish on `presence`."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.stage: Literal["listening", "holding", "yielding"] = "listening"
        self._clock = clock
        self._name = secrets.token_hex(8)
        self._holding_since: float | None = None
        self._connected_at = 0.0
        self._said_at: float | None = None
        self._twin_heard_at: float | None = None
        self._may_be_held = False
        self._was_contested = self._has_been_overwritten = False

    @property
    def has_twin(self) -> bool:
        return self._twin_heard_at is not None and self._clock() - self._twin_heard_at < _GONE_SECONDS

    def connected(self) -> None:
        self._connected_at, self._said_at, self._may_be_held = self._clock(), None, False
        if self.stage == "yielding":
            self._twin_heard_at = self._connected_at
        else:
            self.stage = "listening"

    def hear_online_status(self) -> None:
        self._may_be_held = True

    def hear(self, payload: bytes) -> None:
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            hello = msgspec.json.decode(payload, type=_Hello)
            if hello.board != self._name:
                self._hear_twin(hello)
            elif self.stage == "listening" and not self._may_be_held:
                # A retained status would have come before this echo, so there is nobody to wait for.
                self._hold()

    def tick(self) -> bytes | None:
        now = self._clock()
        is_unanswered = self.stage == "listening" and now - self._connected_at >= _ANSWER_SECONDS
        if is_unanswered or (self.stage == "yielding" and not self.has_twin):
            self._hold()
        if self._said_at is None or (self.stage == "yielding" and now - self._said_at >= _HELLO_SECONDS):
            self._said_at = now
            return msgspec.json.encode(_Hello(self._name, self._holding_since))
        return None

    def take_overwritten(self) -> bool:
        """Returns True once after another board has held the id too, and may have replaced the topics."""
        was_overwritten, self._has_been_overwritten = self._has_been_overwritten, False
        return was_overwritten

    def _hear_twin(self, hello: _Hello) -> None:
        ours, theirs = self._holding_since, hello.holding_since
        if theirs is not None and (ours is None or (theirs, hello.board) < (ours, self._name)):
            self.stage, self._holding_since, self._twin_heard_at = "yielding", None, self._clock()
        elif ours is not None:
            # It publishes until it hears this board, so the topics are put right at its next message too.
            self._has_been_overwritten |= theirs is not None or self._was_contested
            self._was_contested = theirs is not None
            self._twin_heard_at, self._said_at = self._clock(), None

    def _hold(self) -> None:
        self.stage, self._said_at = "holding", None
        self._holding_since = self._holding_since or time.time()
