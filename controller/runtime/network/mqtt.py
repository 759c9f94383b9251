"""Publishes the board's topics on a broker, and acts on what comes in."""

from importlib.metadata import version

import msgspec

from controller.config.network import MqttSettings
from controller.inputs import Brightness, Health, Post, Reconnected
from controller.payloads import Message, Status
from controller.runtime.network import home_assistant, topics
from controller.runtime.network.broker_login import BrokerLogin
from controller.runtime.network.gate import Gate, refusal
from controller.runtime.network.limits import CLIENT_BURST, CLIENT_RATE, RateLimit
from controller.runtime.network.outbox import Outgoing
from controller.runtime.network.uplink import Uplink

_CONFIRMED_TOPICS = (topics.STATUS, topics.EVENT)
_PRIVATE_OFF = (
    "Seats cannot be played through this broker until the board's config says [mqtt] has_acl = true."
    " Use the board's web page."
)
_IF_ID_IS_SHARED = {
    "holding": "This board keeps the topics, and the other is off MQTT",
    "yielding": "This board is off MQTT until the other leaves, and its own page still works",
}


class MqttSide:
    """Publishes the table's messages on one broker, and passes requests from there to the gate."""

    def __init__(
        self, board: str, settings: MqttSettings, login: BrokerLogin, client_id: str, gate: Gate, post: Post
    ) -> None:
        self._root, self._private, self._gate, self._post = topics.root(board), login.private, gate, post
        self._dimming = RateLimit(CLIENT_RATE, CLIENT_BURST)
        self._board, self._login = board, login
        self._told_connections, self._told_trouble = 1, "unknown"
        self._dimmer = home_assistant.Dimmer()
        release = version("lumiboard")
        will = Outgoing(self._root + topics.STATUS, msgspec.json.encode(Status(False, release)), True, 1)
        heard = [topics.REQUESTS, topics.STATUS] + [topics.SET_BRIGHTNESS] * settings.home_assistant
        filters = [self._root + topic for topic in heard]
        # Nobody else can write on the embedded broker.
        presence = self._root + topics.PRESENCE if settings.broker else None
        self.uplink = Uplink(login, client_id, will, filters, self._receive, self._tell_table, presence)
        if settings.home_assistant:
            for message in home_assistant.discovery(board, settings.discovery_prefix, release):
                self.uplink.send(message)

    def publish(self, message: Message) -> None:
        if message.topic == topics.STATUS:
            self._dimmer.observe(message.payload)
        if message.topic in topics.SPOKEN and not self.uplink.is_connected:
            return  # It would be stale by the time the broker is back.
        private = topics.is_private(message.topic)
        if self._private or not private:
            qos = int(message.topic in _CONFIRMED_TOPICS)
            retain = message.retain and not private
            self.uplink.send(Outgoing(self._root + message.topic, message.payload, retain, qos))

    def _receive(self, full_topic: str, payload: bytes, retained: bool) -> None:
        topic = full_topic.removeprefix(self._root)
        client, kind = topics.split_private(topic)
        if kind == "request":
            self._request(client, payload, retained)
        elif topic == topics.SET_BRIGHTNESS and not retained:
            percent = self._dimmer.percent_for(payload)
            if percent is not None and self._dimming.take():
                self._post(Brightness(percent))
        elif topic == topics.STATUS and _says_offline(payload):
            # After a power cut, the broker sends the old connection's will once this one is up.
            self.uplink.deny_will()

    def _request(self, client: str, body: bytes, retained: bool) -> None:
        if retained and not body:
            return  # Somebody is clearing a retained request.
        if not self._private:
            answer = refusal(client, "mqtt", body, "private_off", _PRIVATE_OFF)
        elif retained:
            answer = refusal(client, "mqtt", body, "malformed", "Publish requests without the retain flag.")
        elif isinstance(verdict := self._gate.admit(client, "mqtt", body), Message):
            answer = verdict
        else:
            return
        self.uplink.send(Outgoing(self._root + answer.topic, answer.payload), expendable=True)

    def _tell_table(self, connections: int, trouble: str | None) -> None:
        """Reports the broker's health. It is called again and again, so a full queue only delays the news."""
        if trouble is None:
            return
        code = "broker_unreachable" if trouble else ""
        if not trouble and (stage := self.uplink.twin_stage) in _IF_ID_IS_SHARED:
            code = "broker_same_id"
            trouble = (
                f"Another board has the same id, {self._board}, on the broker at {self._login}. "
                f"{_IF_ID_IS_SHARED[stage]}. Give each its own with --board or [board] id."
            )
        if trouble != self._told_trouble and self._post(Health("broker", not trouble, trouble, code)):
            self._told_trouble = trouble
        if connections > self._told_connections and self._post(Reconnected()):
            self._told_connections = connections


def _says_offline(payload: bytes) -> bool:
    return payload.startswith(b'{"online":false')
