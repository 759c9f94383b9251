"""Publishes the board's topics on a broker, and acts on what comes in."""

from controller.config import Config
from controller.inputs import Post
from controller.payloads import Message
from controller.runtime.network import home_assistant, topics
from controller.runtime.network.broker_login import BrokerLogin
from controller.runtime.network.footprint import Footprint
from controller.runtime.network.gate import Gate, refusal
from controller.runtime.network.limits import CLIENT_BURST, CLIENT_RATE, RateLimit
from controller.runtime.network.uplink import Uplink

_ROOM_FOR_ANSWERS = 1000
_ROOM_FOR_REFUSALS = 200
_PRIVATE_OFF = (
    "Seats cannot be played through this broker until the board's config says [mqtt] has_acl = true."
    " Use the board's web page."
)
_PLAIN_BROKER = (
    "The board reaches this broker without it: set [mqtt] tls = true, or use the board's web page."
)


class MqttSide:
    """Publishes the table's messages on one broker, and passes requests from there to the gate."""

    def __init__(self, config: Config, login: BrokerLogin, client_id: str, gate: Gate, post: Post) -> None:
        board = config.board.id
        self._root, self._private, self._gate = topics.root(board), login.private, gate
        self._is_plain = config.web.tls and login.crosses_a_network_in_the_clear
        if self._is_plain:
            gate.way_to_tls["mqtt"] = _PLAIN_BROKER
        self._dimming = RateLimit(CLIENT_RATE, CLIENT_BURST)
        heard = [topics.REQUESTS, topics.STATUS, topics.SET_BRIGHTNESS]
        self.uplink = Uplink(board, login, client_id, heard, self._receive, post)
        self._footprint = Footprint(config, login, self.uplink)
        self.use_home_assistant(config.mqtt.home_assistant)

    @property
    def uses_home_assistant(self) -> bool:
        return self._footprint.shows_entities

    def use_home_assistant(self, on: bool) -> None:
        """Announces the entities and obeys `brightness/set`, or does neither. Any thread may call it."""
        self._footprint.show_entities(on)

    def publish(self, message: Message) -> None:
        if message.topic in topics.SPOKEN and not self.uplink.is_connected:
            return  # It would be stale by the time the broker is back.
        if not topics.is_private(message.topic):
            self.uplink.send(Message(self._root + message.topic, message.payload, message.retain))
        elif self._private:
            self._send_private(message)

    def _send_private(self, message: Message, *, is_refusal: bool = False) -> None:
        client, _ = topics.split_private(message.topic)
        if self._is_plain and not client.startswith(topics.PLAIN):
            return
        topic = topics.unmark(message.topic) if self._is_plain else message.topic
        addressed = Message(self._root + topic, message.payload)
        if self._gate.has_seat(client) and not is_refusal:
            self.uplink.send(addressed, client)
        else:
            self.uplink.send_last(addressed, client, _ROOM_FOR_REFUSALS if is_refusal else _ROOM_FOR_ANSWERS)

    def _receive(self, topic: str, payload: bytes, retained: bool) -> None:
        client, kind = topics.split_private(topics.mark_plain(topic) if self._is_plain else topic)
        if kind == "request":
            self._request(client, payload, retained)
        elif topic == topics.SET_BRIGHTNESS and self.uses_home_assistant and not retained:
            wanted = home_assistant.read_brightness(payload)
            if wanted and self._dimming.take():
                self._gate.post_last(wanted)

    def _request(self, client: str, body: bytes, retained: bool) -> None:
        if not body:
            return  # Somebody is clearing a retained request.
        if not self._private:
            answer = refusal(client, "mqtt", body, "private_off", _PRIVATE_OFF)
        elif retained:
            answer = refusal(client, "mqtt", body, "malformed", "Publish requests without the retain flag.")
        elif isinstance(verdict := self._gate.admit(client, "mqtt", body), Message):
            answer = verdict
        else:
            return
        self._send_private(answer, is_refusal=True)
