"""Serves `/ws`: the MQTT topics and payloads as `{"topic", "payload"}` frames, with no broker between.

`/stream` carries the same frames over ordinary requests, for a browser that refuses the WebSocket.
"""

import asyncio
import re
import secrets
import threading
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from controller.payloads import Message
from controller.requests import RequestId
from controller.runtime.network import limits, topics
from controller.runtime.network.gate import CLIENT_ID, Gate, refusal
from controller.runtime.network.origins import is_private
from controller.runtime.network.servers import Outlet

_HEARTBEAT_SECONDS = 30
_STREAM_BEAT_SECONDS = 2
# The second keeps nginx from holding frames back.
_STREAM_HEADERS = {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
_ENVELOPE_BYTES = 512
_TOPIC_FIELD = re.compile(rb'"topic"\s*:\s*"([\w/-]*)"')
_USAGE = 'Send {"topic": "client/<id>/request", "payload": {...}}.'


class _Frame(msgspec.Struct):
    """One message on the WebSocket."""

    topic: str
    payload: msgspec.Raw


class _Page:
    """One open page's connection."""

    def __init__(self, outlet: Outlet, is_plain: bool) -> None:
        self.outlet, self.is_plain = outlet, is_plain
        self.name = secrets.token_hex(16)
        self.client = ""
        self.asked: deque[RequestId] = deque(maxlen=4 * limits.CLIENT_BURST)
        self.pace = limits.RateLimit(limits.PACKET_RATE, limits.PACKET_RATE)
        self.socket: web.WebSocketResponse | None = None

    async def close(self) -> None:
        await self.outlet.flush()
        if self.socket is not None:
            await self.socket.close(code=WSCloseCode.GOING_AWAY, drain=False)


class Hub:
    """Sends the table's messages to the open pages, and their requests to the table."""

    def __init__(self, gate: Gate, *, needs_tls: bool) -> None:
        self._gate, self._needs_tls = gate, needs_tls
        self._connections = limits.Connections(limits.CONNECTIONS)
        self._lock = threading.Lock()
        self._retained: dict[str, Message] = {}
        self._pages: tuple[_Page, ...] = ()
        self._loop: asyncio.AbstractEventLoop | None = None

    def publish(self, message: Message) -> None:
        """Sends a message to the pages that may see it. Any thread may call this."""
        with self._lock:
            if message.retain and not topics.is_private(message.topic):
                self._retained[message.topic] = message
            if self._pages and self._loop:
                self._loop.call_soon_threadsafe(_deliver, message, self._pages)

    async def serve(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, max_msg_size=limits.FRAME_BYTES, compress=False, timeout=1
        )
        async with self._open_page(request, lambda frame: socket.send_frame(frame, WSMsgType.TEXT)) as page:
            await socket.prepare(request)
            page.socket = socket
            self._add(page)
            async for frame in socket:
                if frame.type is WSMsgType.ERROR:
                    break
                await self._hear(
                    page, frame.data.encode() if isinstance(frame.data, str) else bytes(frame.data)
                )
        return socket

    async def serve_stream(self, request: web.Request) -> web.StreamResponse:
        """Sends a frame on each line of a response that lasts as long as the page."""
        response = web.StreamResponse(headers=_STREAM_HEADERS)
        async with self._open_page(request, lambda frame: response.write(frame + b"\n")) as page:
            response.headers["Stream-Name"] = page.name
            await response.prepare(request)
            self._add(page)
            while not page.outlet.transport.is_closing():
                page.outlet.put(b"")  # Only writing shows that a phone has gone.
                await asyncio.sleep(_STREAM_BEAT_SECONDS)
        return response

    async def hear_stream(self, request: web.Request) -> web.StreamResponse:
        """Takes one frame from the page that has the stream of that name."""
        page = next((each for each in self._pages if each.name == request.match_info["name"]), None)
        if page is None:
            raise web.HTTPGone(text="That stream has ended: open another.")
        await self._hear(page, await request.read())
        return web.Response(status=204)

    @asynccontextmanager
    async def _open_page(
        self, request: web.Request, send: Callable[[bytes], Awaitable[None]]
    ) -> AsyncIterator[_Page]:
        address, transport = request.remote or "", request.transport
        if transport is None or not self._connections.make_room(address):
            raise web.HTTPServiceUnavailable(text="The board has too many connections: close some pages.")
        page = _Page(Outlet(send, transport), self._needs_tls and not is_private(request))
        with self._connections.holding(transport, address, lambda: self._gate.has_seat(page.client)):
            try:
                yield page
            finally:
                with self._lock:
                    self._pages = tuple(other for other in self._pages if other is not page)
                await page.outlet.flush()

    async def close(self) -> None:
        with self._lock:
            pages, self._pages = self._pages, ()
        await asyncio.gather(*(page.close() for page in pages))

    def _add(self, page: _Page) -> None:
        with self._lock:
            self._loop = asyncio.get_running_loop()
            self._pages += (page,)
            for message in self._retained.values():
                page.outlet.put(_encode(message))

    async def _hear(self, page: _Page, data: bytes) -> None:
        answer = self._admit(page, data)
        if isinstance(answer, Message):
            page.outlet.put(_encode(answer))
        else:
            page.asked.append(answer)
        await asyncio.sleep(page.pace.borrow(1 + len(data) // limits.REQUEST_BYTES))

    def _admit(self, page: _Page, data: bytes) -> Message | RequestId:
        topic, body = _open_frame(data)
        client, kind = topics.split_private(topics.mark_plain(topic) if page.is_plain else topic)
        if kind != "request":
            return refusal(page.client or "unknown", "web", body, "malformed", _USAGE)
        if page.client not in ("", client):
            return refusal(client, "web", body, "bad_client_id", "Keep to one client id on a connection.")
        if CLIENT_ID.fullmatch(client):
            page.client = client
        return self._gate.admit(client, "web", body)


def _open_frame(data: bytes) -> tuple[str, bytes]:
    if len(data) <= limits.REQUEST_BYTES + _ENVELOPE_BYTES:
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            frame = msgspec.json.decode(data, type=_Frame)
            return frame.topic, bytes(frame.payload)
    # Whatever made the frame unreadable, the gate finds it too and names it to the right client.
    found = _TOPIC_FIELD.search(data, 0, _ENVELOPE_BYTES) or _TOPIC_FIELD.search(data[-_ENVELOPE_BYTES:])
    return found[1].decode() if found else "", data


def _encode(message: Message) -> bytes:
    return msgspec.json.encode(_Frame(topics.unmark(message.topic), msgspec.Raw(message.payload)))


def _deliver(message: Message, pages: tuple[_Page, ...]) -> None:
    client, kind = topics.split_private(message.topic)
    if topics.is_private(message.topic):
        pages = tuple(page for page in pages if client and page.client == client)
    if kind == "response":
        # Two tabs of one browser share a client id, and each numbers its requests from 1.
        answered = msgspec.json.decode(message.payload).get("id")
        if pages := tuple(page for page in pages if answered in page.asked)[:1]:
            pages[0].asked.remove(answered)
    frame = _encode(message)
    for page in pages:
        page.outlet.put(frame)
