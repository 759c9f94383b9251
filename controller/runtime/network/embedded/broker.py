"""amqtt, made fit to carry secrets.

As it comes, amqtt replays retained messages for other clients' filters, delivers forbidden wills, hands
a stored session to whoever names it, and leaves a replaced connection open. So here every session is
clean, and every message leaves by `_send`, past the access rules.
"""

import asyncio
import logging
from typing import Any

from amqtt.broker import Broker
from amqtt.contexts import BrokerConfig, ListenerConfig, ListenerType
from amqtt.errors import MQTTError
from amqtt.mqtt.connack import UNACCEPTABLE_PROTOCOL_VERSION, ConnackPacket
from amqtt.mqtt.protocol.broker_handler import BrokerProtocolHandler
from amqtt.mqtt.publish import PublishPacket
from amqtt.session import Session

from controller.runtime.network import limits
from controller.runtime.network.embedded.access import Access
from controller.runtime.network.embedded.link import Link
from controller.runtime.network.refusals import RefusalLog

_LISTENER = "default"
_MQTT_3_1_1 = b"\x00\x04MQTT\x04"
_REFUSED = 0x80
_FILTER_LENGTH = 512
_UNFINISHED_PUBLISHES = 256
_log = logging.getLogger(__name__)

# amqtt's log lines carry client ids, which are the players' secrets.
logging.getLogger("amqtt").setLevel(logging.CRITICAL + 1)
logging.getLogger("transitions").setLevel(logging.ERROR)


class GuardedBroker(Broker):  # type: ignore[misc]
    """amqtt's broker, with the access rules applied to every subscription and message."""

    def __init__(self, access: Access) -> None:
        super().__init__(BrokerConfig({_LISTENER: ListenerConfig(ListenerType.EXTERNAL)}, plugins={}))
        self._access = access
        self._links: dict[str, Link] = {}
        self._refusals = RefusalLog()

    async def serve(self, link: Link) -> None:
        """Returns when the connection is over."""
        try:
            await self.external_connected(link, link, _LISTENER)
        except Exception:
            # A malformed packet comes out of amqtt as almost any exception. It ends its own connection.
            _log.debug("A client broke the protocol", exc_info=True)
        finally:
            for client in [client for client, held in self._links.items() if held is link]:
                await self._cleanup_session(client)
                del self._links[client]
            link.ended.set()

    async def board_left(self) -> None:
        if link := self._links.get(self._access.board_client):
            await link.ended.wait()

    async def _initialize_client_session(
        self, reader: Link, writer: Link, remote_address: str, remote_port: int
    ) -> tuple[BrokerProtocolHandler, Session]:
        if _MQTT_3_1_1 not in (await reader.peek())[:12]:
            # Told so, a client of another version can fall back to this one.
            writer.write(ConnackPacket.build(0, UNACCEPTABLE_PROTOCOL_VERSION).to_bytes())
            self._refusals.tell(
                f"A client at {remote_address} was refused, because the embedded broker speaks only "
                "MQTT 3.1.1. Set the client to that version, or use another broker with --broker."
            )
            raise MQTTError("Not MQTT 3.1.1")
        handler, session = await BrokerProtocolHandler.init_from_connect(reader, writer, self.plugins_manager)
        client = session.client_id
        while replaced := self._links.get(client):
            replaced.outlet.cut()
            await replaced.ended.wait()
        self._links[client] = reader
        reader.trusted = client == self._access.board_client
        reader.patience = 1.5 * session.keep_alive if session.keep_alive and not reader.trusted else None
        # Nothing more is read until `_client_message_loop` is there to take it.
        session.attributes["listening"] = asyncio.Event()
        reader.before_packet = lambda: _caught_up(session, handler, reader)
        session.keep_alive, session.clean_session = 0, True
        return handler, session

    async def _client_message_loop(self, client_session: Session, handler: BrokerProtocolHandler) -> None:
        client_session.attributes["listening"].set()
        await super()._client_message_loop(client_session, handler)

    async def _authenticate(self, session: Session, _: Any) -> bool:
        return True

    async def add_subscription(self, subscription: tuple[str, int], session: Session) -> int:
        wanted = subscription[0]
        held = sum(session in _sessions(entries) for entries in self._subscriptions.values())
        if held >= limits.SUBSCRIPTIONS or not 0 < len(wanted) <= _FILTER_LENGTH:
            return _REFUSED
        # With clean sessions QoS 1 would deliver nothing more, and amqtt falls behind on it.
        return int(await super().add_subscription((wanted, 0), session))

    async def _topic_filtering(self, session: Session, topic: str, action: Any) -> bool:
        """Any filter may be subscribed to: `_send` decides what it matches."""
        return True

    async def _handle_unsubscription(self, *args: Any) -> None:
        await super()._handle_unsubscription(*args)
        for unused in [wanted for wanted, entries in self._subscriptions.items() if not entries]:
            del self._subscriptions[unused]

    async def _handle_message_delivery(self, session: Session, _: Any, delivery: asyncio.Future[Any]) -> bool:
        if message := delivery.result():
            await self._route(session, message.topic, bytes(message.data), message.retain)
        return True

    async def _handle_disconnect(self, session: Session, handler: Any, waiter: asyncio.Future[Any]) -> None:
        if session.will_flag and waiter.result() is None:
            await self._route(session, session.will_topic, bytes(session.will_message), session.will_retain)
        session.will_flag = False
        await super()._handle_disconnect(session, handler, waiter)

    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: Session
    ) -> None:
        wanted = subscription[0]
        if session in _sessions(self._subscriptions.get(wanted, [])):
            for topic, kept in self._retained_messages.items():
                if self._matches(topic, wanted):
                    self._send({session.client_id}, topic, kept.data, retain=True)

    async def _route(self, sender: Session, topic: str, data: bytes, retain: bool) -> None:
        if not self._access.may_write(sender.client_id, topic):
            return
        keep = retain and self._access.may_retain(sender.client_id, topic)
        if keep:
            await self.retain_message(None, topic, data)
        listeners = {
            session.client_id
            for wanted, entries in self._subscriptions.items()
            if self._matches(topic, wanted)
            for session in _sessions(entries)
        }
        # A request keeps its retain flag, for the board to refuse it.
        self._send(listeners, topic, data, retain=retain and not keep)

    def _send(self, clients: set[str], topic: str, data: bytes, *, retain: bool) -> None:
        packet = PublishPacket.build(topic, data, None, False, 0, retain).to_bytes()
        for client in clients:
            if self._access.may_read(client, topic) and (link := self._links.get(client)):
                link.write(packet)


def _sessions(entries: list[tuple[Session, int]]) -> list[Session]:
    return [session for session, _ in entries]


async def _caught_up(session: Session, handler: BrokerProtocolHandler, link: Link) -> None:
    """amqtt queues each kind of packet apart. One at a time, they stay in order and none is lost."""
    await session.attributes["listening"].wait()
    queues = session.delivered_message_queue, handler._pending_subscriptions, handler._pending_unsubscriptions
    await asyncio.sleep(0)
    while not all(queue.empty() for queue in queues):
        await asyncio.sleep(0)
    if len(session.inflight_in) > _UNFINISHED_PUBLISHES:
        link.outlet.cut()
