"""The broker that runs inside the controller when no other is named: amqtt, made fit to carry secrets.

As it comes, amqtt replays retained messages for other clients' filters, delivers forbidden wills, hands a
stored session to whoever names it, and leaves a replaced connection open. So here every session is clean, and
every message leaves by `_send`, past the access rules. It also buffers whatever a client sends or fails to
read, and waits for ever on a silent one, so `Connection` bounds every buffer and wait.
"""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple

from aiohttp import WSMsgType, web
from amqtt.adapters import BufferReader, ReaderAdapter, WriterAdapter
from amqtt.broker import Broker
from amqtt.contexts import BrokerConfig, ListenerConfig, ListenerType
from amqtt.errors import MQTTError
from amqtt.mqtt.connack import UNACCEPTABLE_PROTOCOL_VERSION, ConnackPacket
from amqtt.mqtt.packet import PUBLISH, MQTTFixedHeader
from amqtt.mqtt.protocol.broker_handler import BrokerProtocolHandler
from amqtt.mqtt.publish import PublishPacket
from amqtt.session import Session

from controller.runtime.network import limits, topics
from controller.runtime.network.addresses import is_loopback
from controller.runtime.network.origins import Origins, is_private
from controller.runtime.network.servers import Listeners, Outlet

_KEPT_BYTES = 4 * limits.REQUEST_BYTES
_CONNECT_SECONDS = 10.0
_LISTENER = "default"
_MQTT_3_1_1 = b"\x00\x04MQTT\x04"
_REFUSED = 0x80
_FILTER_LENGTH = 512
_UNFINISHED_PUBLISHES = 256
_CHUNK_BYTES = 2**16
_STRANGERS_BACKLOG = limits.BACKLOG_BYTES // 4
_PARTING_SECONDS = 1.0
_log = logging.getLogger(__name__)

# amqtt's log lines carry client ids, which are the players' secrets.
logging.getLogger("amqtt").setLevel(logging.CRITICAL + 1)
logging.getLogger("transitions").setLevel(logging.ERROR)


class Access(NamedTuple):
    """Decides which topics a client may use. The ACLs in systemd/mosquitto say the same to mosquitto."""

    root: str
    board_client: str
    """Random, and known only inside this process."""
    anyone_sets_brightness: Callable[[], bool]
    needs_tls: bool
    has_seat: Callable[[str], bool]

    def comes_first(self, client: str) -> bool:
        return client == self.board_client or self.has_seat(client)

    def may_write(self, client: str, topic: str) -> bool:
        if client == self.board_client:
            return True
        if topic == self.root + topics.SET_BRIGHTNESS:
            return self.anyone_sets_brightness()
        sender, kind = topics.split_private(topic.removeprefix(self.root))
        return topic.startswith(self.root) and (sender, kind) == (client, "request")

    def may_read(self, client: str, topic: str) -> bool:
        if client == self.board_client:
            return True
        if topics.is_private(relative := topic.removeprefix(self.root)):
            return topics.split_private(relative) in ((client, "view"), (client, "response"))
        return topic != self.root + topics.SET_BRIGHTNESS

    def may_retain(self, client: str, topic: str) -> bool:
        return client == self.board_client and not topics.is_private(topic.removeprefix(self.root))


class Connection(ReaderAdapter, WriterAdapter):  # type: ignore[misc]
    """Passes one client's packets to and from amqtt, within the limits of size and rate."""

    def __init__(
        self,
        receive: Callable[[], Awaitable[bytes]],
        outlet: Outlet[asyncio.Transport],
        address: str,
        is_plain: bool,
    ) -> None:
        self.outlet, self.is_plain = outlet, is_plain
        self.client = ""
        self.ended = asyncio.Event()
        self.trusted = False
        self.timeout_seconds: float | None = _CONNECT_SECONDS
        self.before_packet: Callable[[], Awaitable[None]] = lambda: asyncio.sleep(0)
        self._receive, self._address = receive, address
        self._pace = limits.RateLimit(limits.PACKET_RATE, limits.PACKET_RATE)
        self._arrived = bytearray()
        self._packet = bytearray()
        self._at_end = False

    async def peek(self) -> bytes:
        """Returns what is left of the present packet, or else the next one. It is empty at the end."""
        if not self._packet and not self._at_end:
            await self.before_packet()
            try:
                async with asyncio.timeout(self.timeout_seconds):
                    self._packet = await self._next_packet()
            except (EOFError, OSError):
                self.feed_eof()
        return bytes(self._packet)

    async def read(self, n: int = -1) -> bytes:
        if n and not self._packet:
            await self.peek()
        if not 0 <= n <= len(self._packet):
            self.feed_eof()
        data = bytes(self._packet[:n])
        del self._packet[:n]
        return data

    def feed_eof(self) -> None:
        self._at_end = True
        self._packet.clear()

    def write(self, data: bytes) -> None:
        self.outlet.put(data)

    async def drain(self) -> None:
        """Does nothing, because the outlet sends in its own time."""

    async def close(self) -> None:
        self.feed_eof()

    def get_peer_info(self) -> tuple[str, int]:
        return self._address, 0

    def get_ssl_info(self) -> None:
        return None

    async def _next_packet(self) -> bytearray:
        start = await self._take(2)
        while start[-1] & 0x80:
            if len(start) == 5:
                raise EOFError
            start += await self._take(1)
        header = await MQTTFixedHeader.from_stream(BufferReader(bytes(start)))
        if self.trusted:
            return start + await self._take(header.remaining_length)
        excess = max(0, header.remaining_length - _KEPT_BYTES)
        if excess and header.packet_type != PUBLISH:
            raise EOFError
        # The start of an oversized request is enough for the gate to refuse it by its id.
        header.remaining_length -= excess
        packet = bytearray(header.to_bytes()) + await self._take(header.remaining_length)
        await asyncio.sleep(self._pace.borrow(1))
        while excess:
            excess -= len(await self._take(min(excess, _KEPT_BYTES)))
            await asyncio.sleep(self._pace.borrow(1))
        return packet

    async def _take(self, count: int) -> bytearray:
        while len(self._arrived) < count:
            if not (chunk := await self._receive()):
                raise EOFError
            self._arrived += chunk
        taken = self._arrived[:count]
        del self._arrived[:count]
        return taken


class GuardedBroker(Broker):  # type: ignore[misc]
    """amqtt's broker, with the access rules applied to every subscription and message."""

    def __init__(self, access: Access) -> None:
        super().__init__(BrokerConfig({_LISTENER: ListenerConfig(ListenerType.EXTERNAL)}, plugins={}))
        self._access = access
        self._links: dict[str, Connection] = {}
        self._refusals = limits.RefusalLog()

    async def serve(self, link: Connection) -> None:
        """Serves one connection until it is over."""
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
        self, reader: Connection, writer: Connection, remote_address: str, remote_port: int
    ) -> tuple[BrokerProtocolHandler, Session]:
        if not (greeting := await reader.peek()):
            raise MQTTError("No packet came")  # As from a client that only wanted the certificate.
        if _MQTT_3_1_1 not in greeting[:12]:
            # Told so, a client of another version can fall back to this one.
            writer.write(ConnackPacket.build(0, UNACCEPTABLE_PROTOCOL_VERSION).to_bytes())
            self._refusals.tell(
                f"A client at {remote_address} was refused, because the embedded broker speaks only "
                "MQTT 3.1.1. Set the client to that version, or use another broker with --broker."
            )
            raise MQTTError("Not MQTT 3.1.1")
        handler, session = await BrokerProtocolHandler.init_from_connect(reader, writer, self.plugins_manager)
        # Under another name, a plain connection cannot even push off the one that has a seat.
        client = reader.client = session.client_id = topics.PLAIN * reader.is_plain + session.client_id
        while replaced := self._links.get(client):
            replaced.outlet.cut()
            await replaced.ended.wait()
        self._links[client] = reader
        reader.trusted = client == self._access.board_client
        reader.timeout_seconds = (
            1.5 * session.keep_alive if session.keep_alive and not reader.trusted else None
        )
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
        held = sum(session in self._subscribers(each) for each in self._subscriptions)
        if held >= limits.SUBSCRIPTIONS or not 0 < len(wanted) <= _FILTER_LENGTH:
            return _REFUSED
        # With clean sessions QoS 1 would deliver nothing more, and amqtt falls behind on it.
        return int(await super().add_subscription((wanted, 0), session))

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
        if session in self._subscribers(wanted):
            for topic, kept in self._retained_messages.items():
                if self._matches(topic, wanted):
                    packet = PublishPacket.build(topic, kept.data, None, False, 0, True)
                    self._send({session.client_id}, topic, packet)

    async def _route(self, sender: Session, topic: str, data: bytes, retain: bool) -> None:
        access, client = self._access, sender.client_id
        if client.startswith(topics.PLAIN):
            topic = topics.mark_plain(topic, access.root)
        if not access.may_write(client, topic):
            return
        # Like any other connection, the board's own is cut if it falls too far behind.
        board = self._links.get(access.board_client)
        if board and board.outlet.backlog > _STRANGERS_BACKLOG and not access.comes_first(client):
            return
        keep = retain and access.may_retain(client, topic)
        if keep:
            await self.retain_message(None, topic, data)
        shown = topics.unmark(topic, access.root) if client == access.board_client else topic
        # A private message has one reader, and a crowd's filters are not worth matching against it.
        owner, kind = topics.split_private(topic.removeprefix(access.root))
        reader = access.board_client if kind == "request" else owner
        listeners: set[str] = set()
        for wanted, entries in self._subscriptions.items():
            readers = [session.client_id for session, _ in entries if reader in ("", session.client_id)]
            if readers and self._matches(shown, wanted):
                listeners.update(readers)
        # A request keeps its retain flag, for the board to refuse it.
        is_flagged = retain and kind == "request"
        self._send(listeners, topic, PublishPacket.build(shown, data, None, False, 0, is_flagged))

    def _send(self, clients: set[str], topic: str, packet: PublishPacket) -> None:
        data = packet.to_bytes()
        for client in clients:
            if self._access.may_read(client, topic) and (link := self._links.get(client)):
                link.write(data)

    def _subscribers(self, wanted: str) -> list[Session]:
        return [session for session, _ in self._subscriptions.get(wanted, [])]


async def _caught_up(session: Session, handler: BrokerProtocolHandler, link: Connection) -> None:
    """Waits until amqtt has dealt with the last packet, since it queues each kind apart, out of order."""
    await session.attributes["listening"].wait()
    queues = session.delivered_message_queue, handler._pending_subscriptions, handler._pending_unsubscriptions
    await asyncio.sleep(0)
    while not all(queue.empty() for queue in queues):
        await asyncio.sleep(0)
    if len(session.inflight_in) > _UNFINISHED_PUBLISHES:
        link.outlet.cut()


class EmbeddedBroker:
    """Accepts TCP and WebSocket connections, and hands them to amqtt."""

    def __init__(self, access: Access, origins: Origins) -> None:
        self._broker = GuardedBroker(access)
        self._access, self._origins = access, origins
        self._connections = limits.Connections(limits.BROKER_CONNECTIONS)
        self._servers: list[asyncio.Server] = []
        self._open: set[Connection] = set()
        self.websocket_app = web.Application()
        self.websocket_app.router.add_get("/{anywhere:.*}", self._serve_websocket)

    async def start(self, listeners: Listeners) -> None:
        await self._broker.start()
        self._servers = [
            await asyncio.start_server(self._serve_tcp, sock=bound, ssl=tls)
            for bound, tls in listeners.items()
        ]

    async def close(self) -> None:
        for server in self._servers:
            server.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._broker.board_left(), _PARTING_SECONDS)
        await asyncio.gather(*map(_hang_up, self._open))
        await self._broker.shutdown()

    async def _serve_tcp(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        async def send(data: bytes) -> None:
            writer.write(data)
            await writer.drain()

        address = (writer.get_extra_info("peername") or ("",))[0]
        with suppress(OSError):
            writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        transport = writer.transport
        assert isinstance(transport, asyncio.Transport)
        try:
            if self._connections.make_room(address):
                private = writer.get_extra_info("sslcontext") is not None or is_loopback(address)
                await self._serve(
                    lambda: reader.read(_CHUNK_BYTES), Outlet(send, transport), address, private
                )
        finally:
            transport.abort()

    async def _serve_websocket(self, request: web.Request) -> web.StreamResponse:
        self._origins.check_mqtt(request)
        address, transport = request.remote or "", request.transport
        if transport is None or not self._connections.make_room(address):
            raise web.HTTPServiceUnavailable(text="The broker has too many connections.")
        websocket = web.WebSocketResponse(
            protocols=("mqtt", "mqttv3.1"), max_msg_size=limits.FRAME_BYTES, compress=False, timeout=1
        )

        async def receive() -> bytes:
            while (frame := await websocket.receive()).type is WSMsgType.BINARY:
                if frame.data:
                    return bytes(frame.data)
            return b""

        await websocket.prepare(request)
        await self._serve(receive, Outlet(websocket.send_bytes, transport), address, is_private(request))
        return websocket

    async def _serve(
        self,
        receive: Callable[[], Awaitable[bytes]],
        outlet: Outlet[asyncio.Transport],
        address: str,
        private: bool,
    ) -> None:
        self._open.add(link := Connection(receive, outlet, address, self._access.needs_tls and not private))
        try:
            with self._connections.holding(
                outlet.transport, address, lambda: self._access.comes_first(link.client)
            ):
                await self._broker.serve(link)
        finally:
            self._open.remove(link)
            await link.outlet.flush()


async def _hang_up(link: Connection) -> None:
    await link.outlet.flush()
    link.outlet.transport.close()
    try:
        await asyncio.wait_for(link.ended.wait(), _PARTING_SECONDS)
    except TimeoutError:
        link.outlet.transport.abort()
