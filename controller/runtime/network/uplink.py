"""The board's connection to a broker: paho, made again whenever it is lost.

paho's own thread is not used. With a lock around its non-blocking calls, the table's thread writes straight
to the socket, and an exception here ends the process instead of leaving a dead client that looks connected.
"""

import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any

import msgspec
from paho.mqtt import client as paho
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from controller.inputs import Health, Post, Reconnected
from controller.payloads import Message, Status
from controller.runtime.network import topics
from controller.runtime.network.broker_login import BrokerLogin
from controller.runtime.network.presence import Presence
from controller.runtime.network.priority import SeatsFirst

_KEEPALIVE_SECONDS = 15
_RETRY_SECONDS = (0.25, 0.5, 1.0, 2.0)
_TURN_SECONDS = 0.5
_PARTING_SECONDS = 3.0
_EMBEDDED_CONNECT_SECONDS = 10.0
_UNCONFIRMED = 20
_SWEEP_SECONDS = 30.0
_SWEEP_AGAIN_SECONDS = 1.0
_MOST_WAITING = 4000
_IF_ID_IS_SHARED = {
    "holding": "This board keeps the topics, and the other is off MQTT",
    "yielding": "This board is off MQTT until the other leaves, and its own page still works",
}


class _Outbox(SeatsFirst[Message]):
    """A bounded queue of messages, with their topics in full, which remembers the retained ones."""

    def __init__(self) -> None:
        super().__init__()
        self.retained: dict[str, Message] = {}
        self.unconfirmed: dict[int, Message] = {}
        """Sent with QoS 1, by packet id."""

    def add(self, item: Message, client: str = "") -> None:
        if item.retain:
            self.retained[item.topic] = item
        super().add(item, client)
        if len(self.first) > _MOST_WAITING:
            self._shed()

    def start_over(self) -> None:
        """Queues, for a broker that may remember nothing, the events that it missed and then the present."""
        self.first.extendleft(reversed(self.unconfirmed.values()))
        self.unconfirmed.clear()
        self._shed()

    def _shed(self) -> None:
        """Keeps the latest events and private messages, and the present value of each retained topic."""
        passing = [message for message in self.first if not message.retain]
        self.first = deque([*passing[-_MOST_WAITING // 2 :], *self.retained.values()])


class Uplink:
    """Keeps a connection to the broker on its own thread, and tells the table how it is doing."""

    def __init__(
        self,
        board: str,
        login: BrokerLogin,
        client_id: str,
        heard: Sequence[str],
        on_message: Callable[[str, bytes, bool], None],
        post: Post,
    ) -> None:
        """`heard`, and the topics that `on_message` gets, are relative to the board's root.

        On an outside broker, nothing is sent or passed on while another board holds this one's id.
        """
        self._board, self._login, self._client_id, self._heard = board, login, client_id, heard
        self._on_message, self._post = on_message, post
        self._root = topics.root(board)
        offline = msgspec.json.encode(Status(False, version("lumiboard")))
        self._will = Message(self._root + topics.STATUS, offline, retain=True)
        self._presence = Presence()
        self._is_quiet = not login.is_embedded
        self._mqtt5 = not login.is_embedded
        self._lock = threading.Condition()
        self._outbox = _Outbox()
        self._client: paho.Client | None = None
        self._inbox: list[paho.MQTTMessage] = []
        self._connections = 0
        self._trouble: str | None = None
        """Empty for none, and None until it is known."""
        self._told_connections, self._told_trouble = 1, "unknown"
        self._refusal: str | None = None
        self._sweep_at = 0.0
        self._when_sent: list[Callable[[], None]] = []
        self._readers: dict[str, Callable[[bytes], None]] = {}
        self._stopping = threading.Event()

    @property
    def is_connected(self) -> bool:
        return self._trouble == ""

    def send(self, message: Message, client: str = "") -> None:
        with self._lock:
            self._outbox.add(message, client)
            self._flush()

    def send_last(self, message: Message, client: str, room: int) -> None:
        """Sends a message when nothing else waits, or drops it if `room` of its kind are waiting."""
        with self._lock:
            self._outbox.add_last(message, client, room)
            self._flush()

    def when_all_is_sent(self, call: Callable[[], None]) -> None:
        """Calls `call` once, on the connection's thread, when the broker has been sent all that waits."""
        with self._lock:
            self._when_sent.append(call)

    def read_once(self, topic: str, reader: Callable[[bytes], None]) -> None:
        """Gives `reader` the first payload, if any comes, of a topic outside the board's root."""

        def subscribe() -> None:
            with self._lock:
                if self._client:
                    self._readers[topic] = reader
                    self._client.subscribe(topic)

        self.when_all_is_sent(subscribe)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Starts to connect. At the end, hands over what is waiting, and the will, then says goodbye."""
        threading.Thread(target=self._run, name="mqtt", daemon=True).start()
        if self._login.is_embedded:
            with self._lock:
                self._lock.wait_for(lambda: self._trouble is not None, _EMBEDDED_CONNECT_SECONDS)
        yield
        with self._lock:
            self.send(self._will)
            done = self._lock.wait_for(self._has_sent_all_it_can, _PARTING_SECONDS)
            self._stopping.set()
            if self._client and done:
                self._client.disconnect()
            self._client = None

    def _has_sent_all_it_can(self) -> bool:
        is_cut_off = (not self._client and self._trouble) or self._presence.stage == "yielding"
        return bool(is_cut_off) or not (self._outbox.first or self._outbox.unconfirmed)

    def _run(self) -> None:
        failures = 0
        while not self._stopping.is_set():
            connections = self._connections
            self._connect_and_serve()
            failures = 0 if self._connections > connections else min(failures + 1, len(_RETRY_SECONDS) - 1)
            self._report()
            self._stopping.wait(_RETRY_SECONDS[failures])

    def _connect_and_serve(self) -> None:
        client, connections = self._new_client(), self._connections
        self._refusal = None
        try:
            client.connect(self._login.address.host, self._login.address.port, _KEEPALIVE_SECONDS)
        except (OSError, UnicodeError) as error:
            self._lose(self._login.unreachable(error))
            return
        if channel := client.socket():
            try:
                while not self._stopping.is_set() and self._turn(client):
                    self._report()
            finally:
                with self._lock:
                    self._client = None
                    channel.close()
        if self._connections > connections:
            self._lose(self._login.trouble("the connection was lost", "Check that it is running"))
        elif self._refusal != "":
            silent = self._login.trouble("it does not answer in MQTT", "Check its port, and [mqtt] tls")
            self._lose(self._refusal or silent)

    def _new_client(self) -> paho.Client:
        client = self._login.new_client(self._client_id, mqtt5=self._mqtt5)
        client.will_set(self._will.topic, self._will.payload, qos=1, retain=True)
        client.on_socket_open = _send_without_delay
        client.on_connect, client.on_publish = self._connected, self._confirmed
        client.on_message = lambda _client, _data, message: self._inbox.append(message)
        return client

    def _turn(self, client: paho.Client) -> bool:
        """Waits for the socket and serves it once. Returns False when the connection is over."""
        channel: Any = client.socket()
        if channel is None:
            return False
        readable = hasattr(channel, "pending") and channel.pending()
        if not readable:
            with suppress(OSError, ValueError):  # The other thread found it broken, and closed it.
                has_more = client.want_write() or (self._outbox.last and self._ready_client())
                writing = [channel] if has_more else []
                readable = select.select([channel], writing, [], _TURN_SECONDS)[0]
        with self._lock:
            try:
                failed = (readable and client.loop_read()) or client.loop_write() or client.loop_misc()
            except Exception as error:
                # paho lets parsing errors out when what answers on that port is not a sound broker.
                if not type(error).__module__.startswith(("paho", "struct")):
                    raise
                return False
            self._flush()
            self._lock.notify_all()
        while self._inbox:
            message = self._inbox.pop(0)
            with suppress(UnicodeDecodeError):
                self._receive(message.topic.removeprefix(self._root), bytes(message.payload), message.retain)
        if self._client and not self._login.is_embedded:
            self._follow_presence()
            self._sweep()
        self._tell_all_is_sent()
        return not failed

    def _tell_all_is_sent(self) -> None:
        with self._lock:
            if self._outbox.first or not self._ready_client():
                return
            calls, self._when_sent = self._when_sent, []
        for call in calls:
            call()

    def _receive(self, topic: str, payload: bytes, retained: bool) -> None:
        if reader := self._readers.pop(topic, None):
            with self._lock:
                if self._client:
                    self._client.unsubscribe(topic)
            reader(payload)
            return
        if retained and payload and topic != topics.STATUS and not self._login.is_embedded:
            self._delete_retained(topic)
        if topic == topics.PRESENCE:
            self._presence.hear(payload)
        elif self._is_quiet:
            if topic == topics.STATUS and payload.startswith(topics.ONLINE):
                self._presence.hear_online_status()
        elif topic != topics.STATUS:
            self._on_message(topic, payload, retained)
        elif payload.startswith(topics.OFFLINE):
            # After a power cut, the broker sends the old connection's will once this one is up.
            with self._lock:
                if (status := self._outbox.retained.get(self._will.topic, self._will)) != self._will:
                    self.send(status)

    def _delete_retained(self, topic: str) -> None:
        """Deletes what a client has left on the broker. No ACL can forbid it the retain flag."""
        with self._lock:
            if self._client:
                self._client.publish(self._root + topic, retain=True)
        # A broker drops what the board cannot read in time, so there may be more.
        self._sweep_at = min(self._sweep_at, time.monotonic() + _SWEEP_AGAIN_SECONDS)

    def _sweep(self) -> None:
        """Subscribes again now and then, which brings any retained message that the board has missed."""
        with self._lock:
            if self._client and time.monotonic() >= self._sweep_at:
                self._subscribe(self._client, [topic for topic in self._heard if topic != topics.STATUS])

    def _subscribe(self, client: paho.Client, heard: Sequence[str]) -> None:
        def options(topic: str) -> Any:
            # Only MQTT 5 shows that a request was published as retained while the board was listening.
            # On any other topic, the flag means that the message was left on the broker earlier.
            as_published = topic == topics.REQUESTS
            return SubscribeOptions(qos=0, retainAsPublished=as_published, noLocal=True) if self._mqtt5 else 0

        client.subscribe([(self._root + topic, options(topic)) for topic in heard])
        self._sweep_at = time.monotonic() + _SWEEP_SECONDS

    def _follow_presence(self) -> None:
        presence, outbox = self._presence, self._outbox
        with self._lock:
            if (word := presence.tick()) and self._client:
                self._client.publish(self._root + topics.PRESENCE, word)
            was_quiet, self._is_quiet = self._is_quiet, presence.stage != "holding"
            if presence.stage == "yielding":
                outbox.unconfirmed.clear()
                outbox.last.clear()
                outbox.first = deque(outbox.retained.values())
            elif presence.take_overwritten() and not was_quiet:
                outbox.first.extend(outbox.retained.values())
            self._flush()
            self._lock.notify_all()

    def _connected(self, client: paho.Client, _data: Any, _flags: Any, reason: ReasonCode, _: Any) -> None:
        if reason == "Unsupported protocol version" and self._mqtt5:
            self._mqtt5, self._refusal = False, ""
        elif reason.is_failure:
            self._refusal = self._login.refused(str(reason))
        else:
            self._subscribe(client, self._heard)
            if not self._login.is_embedded:
                client.subscribe(self._root + topics.PRESENCE)
                self._presence.connected()
                self._is_quiet = True
            self._outbox.start_over()
            self._client, self._trouble = client, ""
            self._connections += 1

    def _confirmed(self, _client: paho.Client, _data: Any, mid: int, reason: ReasonCode, _: Any) -> None:
        message = self._outbox.unconfirmed.pop(mid, None)
        if message and reason.is_failure:
            cause = f"it does not let the board write {message.topic}"
            self._trouble = self._login.trouble(cause, "Check [mqtt] user and the broker's ACL")
        elif message:
            self._trouble = ""

    def _flush(self) -> None:
        """Sends what the socket takes. Of the last line it sends one, since the table may be waiting."""
        outbox = self._outbox
        while outbox.first and (client := self._ready_client()):
            message = outbox.first.popleft()
            qos = int(message.topic.removeprefix(self._root) in (topics.STATUS, topics.EVENT))
            sent = client.publish(message.topic, message.payload, qos, message.retain)
            if qos:
                outbox.unconfirmed[sent.mid] = message
            elif not message.payload and outbox.retained.get(message.topic) == message:
                del outbox.retained[message.topic]  # It is withdrawn, and the next connection owes nothing.
        if outbox.last and (client := self._ready_client()):
            _, message = outbox.last.popleft()
            client.publish(message.topic, message.payload)

    def _ready_client(self) -> paho.Client | None:
        """Returns the client if it can take a message now."""
        client = None if self._is_quiet or len(self._outbox.unconfirmed) >= _UNCONFIRMED else self._client
        return client if client and client.socket() and not client.want_write() else None

    def _lose(self, trouble: str) -> None:
        with self._lock:
            self._trouble = trouble
            self._lock.notify_all()

    def _report(self) -> None:
        """Tells the table the broker's health. It runs at every turn, so a full queue only delays that."""
        trouble, stage = self._trouble, self._presence.stage
        if trouble is None or self._stopping.is_set():
            return
        code = "broker_unreachable" if trouble else ""
        if not trouble and self._presence.has_twin and stage in _IF_ID_IS_SHARED:
            code = "broker_same_id"
            trouble = (
                f"Another board has the same id, {self._board}, on the broker at {self._login}. "
                f"{_IF_ID_IS_SHARED[stage]}. Give each its own with --board or [board] id."
            )
        if trouble != self._told_trouble and self._post(Health("broker", not trouble, trouble, code)):
            self._told_trouble = trouble
        if self._connections > self._told_connections and self._post(Reconnected()):
            self._told_connections = self._connections


def _send_without_delay(_client: paho.Client, _data: Any, channel: Any) -> None:
    # Over a WebSocket, paho gives a wrapper that has no options.
    with socket.socket(fileno=socket.dup(channel.fileno())) as same:
        same.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
