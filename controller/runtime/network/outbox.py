"""Holds what the broker has not been given yet, and what it needs again after a break."""

from collections import deque

from controller.payloads import Message

_LENGTH = 4000


class Outbox:
    """A bounded queue of messages, with their topics in full, which remembers the retained ones."""

    def __init__(self) -> None:
        self.retained: dict[str, Message] = {}
        self.waiting: deque[Message] = deque()
        self.unconfirmed: dict[int, Message] = {}
        """Sent with QoS 1, by packet id."""

    def add(self, message: Message) -> None:
        if message.retain:
            self.retained[message.topic] = message
        self.waiting.append(message)
        if len(self.waiting) > _LENGTH:
            self._shed()

    def start_over(self) -> None:
        """Queues, for a broker that may remember nothing, the events that it missed and then the present."""
        self.waiting.extendleft(reversed(self.unconfirmed.values()))
        self.unconfirmed.clear()
        self._shed()

    def repeat_retained(self) -> None:
        self.waiting.extend(self.retained.values())

    def keep_only_retained(self) -> None:
        self.unconfirmed.clear()
        self.waiting = deque(self.retained.values())

    def _shed(self) -> None:
        """Keeps the latest events and private messages, and the present value of each retained topic."""
        passing = [message for message in self.waiting if not message.retain]
        self.waiting = deque([*passing[-_LENGTH // 2 :], *self.retained.values()])
