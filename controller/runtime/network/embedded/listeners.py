"""Brings TCP and WebSocket connections to the embedded broker."""

import asyncio
import socket
from contextlib import suppress

from aiohttp import WSMsgType, web

from controller.runtime.network import limits
from controller.runtime.network.embedded.access import Access
from controller.runtime.network.embedded.broker import GuardedBroker
from controller.runtime.network.embedded.link import Link
from controller.runtime.network.origins import Origins
from controller.runtime.network.outlet import Outlet

_CHUNK_BYTES = 2**16
_PARTING_SECONDS = 1.0


class Listeners:
    """The embedded broker's TCP and WebSocket servers."""

    def __init__(self, access: Access, origins: Origins) -> None:
        self._broker = GuardedBroker(access)
        self._origins = origins
        self._crowd = limits.Crowd()
        self._servers: list[asyncio.Server] = []
        self._open: dict[Link, asyncio.Transport] = {}
        self.websocket_app = web.Application()
        self.websocket_app.router.add_get("/{anywhere:.*}", self._serve_websocket)

    async def start(self, sockets: list[socket.socket]) -> None:
        await self._broker.start()
        self._servers = [await asyncio.start_server(self._serve_tcp, sock=bound) for bound in sockets]

    async def close(self) -> None:
        for server in self._servers:
            server.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._broker.board_left(), _PARTING_SECONDS)
        await asyncio.gather(*(_hang_up(link, transport) for link, transport in self._open.items()))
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
            if self._crowd.has_room(address):
                with self._crowd.holding(address):
                    link = Link(lambda: reader.read(_CHUNK_BYTES), Outlet(send, transport), address)
                    await self._serve(link, transport)
        finally:
            writer.transport.abort()

    async def _serve_websocket(self, request: web.Request) -> web.StreamResponse:
        self._origins.check_mqtt(request)
        address, transport = request.remote or "", request.transport
        if transport is None or not self._crowd.has_room(address):
            raise web.HTTPServiceUnavailable(text="The broker has too many connections.")
        websocket = web.WebSocketResponse(
            protocols=("mqtt", "mqttv3.1"), max_msg_size=limits.FRAME_BYTES, compress=False, timeout=1
        )

        async def receive() -> bytes:
            while (frame := await websocket.receive()).type is WSMsgType.BINARY:
                if frame.data:
                    return bytes(frame.data)
            return b""

        with self._crowd.holding(address):
            await websocket.prepare(request)
            await self._serve(Link(receive, Outlet(websocket.send_bytes, transport), address), transport)
        return websocket

    async def _serve(self, link: Link, transport: asyncio.Transport) -> None:
        self._open[link] = transport
        try:
            await self._broker.serve(link)
        finally:
            del self._open[link]
            await link.outlet.flush()


async def _hang_up(link: Link, transport: asyncio.Transport) -> None:
    await link.outlet.flush()
    transport.close()
    try:
        await asyncio.wait_for(link.ended.wait(), _PARTING_SECONDS)
    except TimeoutError:
        transport.abort()
