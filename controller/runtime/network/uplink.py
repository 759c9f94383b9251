"""The board's connection to a broker: paho, made again whenever it is lost.

paho's own thread is not used. With a lock around its non-blocking calls, the table's thread writes straight
to the socket, and an exception here ends the process instead of leaving a dead client that looks connected.
"""

import select
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from paho.mqtt import client as paho
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from controller.runtime.network.broker_login import BrokerLogin
from controller.runtime.network.outbox import Outbox, Outgoing
from controller.runtime.network.presence import Presence, Stage

_KEEPALIVE_SECONDS = 15
_RETRY_SECONDS = (0.25, 0.5, 1.0, 2.0)
_TURN_SECONDS = 0.5
_PARTING_SECONDS = 3.0
_UNCONFIRMED = 20
_CROWDED = 200


class Uplink:
    """Keeps a connection to the broker on its own thread, and reconnects after a break."""

    def __init__(
        self,
        login: BrokerLogin,
        client_id: str,
        will: Outgoing,
        filters: Sequence[str],
        on_message: Callable[[str, bytes, bool], None],
        on_turn: Callable[[int, str | None], None],
        presence_topic: str | None = None,
    ) -> None:
        """`on_turn` gets the count of connections made, and the trouble: empty for none, None until known.

        With `presence_topic`, nothing is sent or passed on while another board holds this one's id.
        """
        self._presence_topic = presence_topic
        self._presence = Presence() if presence_topic else None
        self._is_quiet = self._presence is not None
        self._login, self._client_id, self._will, self._filters = login, client_id, will, filters
        self._on_message, self._on_turn = on_message, on_turn
        self._mqtt5 = login.mqtt5
        self._lock = threading.Condition()
        self._outbox = Outbox()
        self._client: paho.Client | None = None
        self._inbox: list[paho.MQTTMessage] = []
        self._connections = 0
        self._trouble: str | None = None
        self._refusal: str | None = None
        self._stopping = threading.Event()

    @property
    def twin_stage(self) -> Stage | None:
        """What this board does about another with its id, or None if there is no other."""
        return self._presence.stage if self._presence and self._presence.has_twin else None

    @property
    def is_connected(self) -> bool:
        return self._trouble == ""

    def start(self) -> None:
        threading.Thread(target=self._run, name="mqtt", daemon=True).start()

    def wait_until_connected(self, seconds: float) -> None:
        with self._lock:
            self._lock.wait_for(lambda: self._trouble is not None, seconds)

    def send(self, message: Outgoing, *, expendable: bool = False) -> None:
        with self._lock:
            if not expendable or len(self._outbox.waiting) < _CROWDED:
                self._outbox.add(message)
                self._flush()

    def deny_will(self) -> None:
        """Puts back what a will has replaced, unless the board is leaving."""
        with self._lock:
            kept = self._outbox.retained.get(self._will.topic, self._will)
            if kept.payload != self._will.payload:
                self.send(kept)

    def stop(self) -> None:
        """Hands over what is waiting, and the will, then says goodbye."""
        with self._lock:
            self.send(self._will)
            outbox = self._outbox
            done = self._lock.wait_for(
                lambda: (
                    not (outbox.waiting or outbox.unconfirmed)
                    or (not self._client and self._trouble)
                    or self.twin_stage == "yielding"
                ),
                _PARTING_SECONDS,
            )
            self._stopping.set()
            if self._client and done:
                self._client.disconnect()
            self._client = None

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
            return self._lose(self._login.unreachable(error))
        if channel := client.socket():
            try:
                while not self._stopping.is_set() and self._turn(client):
                    self._report()
            finally:
                with self._lock:
                    self._client = None
                    channel.close()
        if self._connections > connections:
            return self._lose(self._login.trouble("the connection was lost", "Check that it is running"))
        if self._refusal != "":
            silent = self._login.trouble("it does not answer in MQTT", "Check its port, and [mqtt] tls")
            self._lose(self._refusal or silent)
        return None

    def _new_client(self) -> paho.Client:
        client = self._login.new_client(self._client_id, mqtt5=self._mqtt5)
        client.will_set(self._will.topic, self._will.payload, self._will.qos, self._will.retain)
        client.on_socket_open = _send_without_delay
        client.on_connect, client.on_publish = self._connected, self._confirmed
        client.on_message = lambda _client, _data, message: self._inbox.append(message)
        return client

    def _turn(self, client: paho.Client) -> bool:
        """Waits for the socket and serves it once. False when the connection is over."""
        channel: Any = client.socket()
        if channel is None:
            return False
        readable = hasattr(channel, "pending") and channel.pending()
        if not readable:
            with suppress(OSError, ValueError):  # The other thread found it broken, and closed it.
                writing = [channel] if client.want_write() else []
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
                self._receive(message.topic, bytes(message.payload), message.retain)
        if self._presence and self._presence_topic and self._client:
            self._follow_presence(self._presence, self._presence_topic)
        return not failed

    def _receive(self, topic: str, payload: bytes, retained: bool) -> None:
        if self._presence and topic == self._presence_topic:
            self._presence.hear(payload)
        elif not self._is_quiet:
            self._on_message(topic, payload, retained)
        elif self._presence and topic == self._will.topic and payload.startswith(b'{"online":true'):
            self._presence.hear_online_status()

    def _follow_presence(self, presence: Presence, topic: str) -> None:
        with self._lock:
            if (word := presence.tick()) and self._client:
                self._client.publish(topic, word)
            was_quiet, self._is_quiet = self._is_quiet, presence.stage != "holding"
            if presence.stage == "yielding":
                self._outbox.keep_only_retained()
            elif presence.take_overwritten() and not was_quiet:
                self._outbox.repeat_retained()
            self._flush()
            self._lock.notify_all()

    def _connected(self, client: paho.Client, _data: Any, _flags: Any, reason: ReasonCode, _: Any) -> None:
        if reason == "Unsupported protocol version" and self._mqtt5:
            self._mqtt5, self._refusal = False, ""
        elif reason.is_failure:
            self._refusal = self._login.refused(str(reason))
        else:
            # Only MQTT 5 shows that a request was published as retained while the board was listening.
            options = SubscribeOptions(qos=0, retainAsPublished=True, noLocal=True) if self._mqtt5 else 0
            client.subscribe([(wanted, options) for wanted in self._filters])  # type: ignore[arg-type]
            if self._presence and self._presence_topic:
                client.subscribe(self._presence_topic)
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
        client, outbox = None if self._is_quiet else self._client, self._outbox
        while (
            client and outbox.waiting and len(outbox.unconfirmed) < _UNCONFIRMED and not client.want_write()
        ):
            if client.socket() is None:
                return
            message = outbox.waiting.popleft()
            sent = client.publish(message.topic, message.payload, message.qos, message.retain)
            if message.qos:
                outbox.unconfirmed[sent.mid] = message

    def _lose(self, trouble: str) -> None:
        with self._lock:
            self._trouble = trouble
            self._lock.notify_all()

    def _report(self) -> None:
        if not self._stopping.is_set():
            self._on_turn(self._connections, self._trouble)


def _send_without_delay(_client: paho.Client, _data: Any, channel: Any) -> None:
    # Over a WebSocket, paho gives a wrapper that has no options.
    with socket.socket(fileno=socket.dup(channel.fileno())) as same:
        same.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
