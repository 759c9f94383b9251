"""One client's connection, as amqtt reads and writes it.

amqtt buffers whatever a client sends or fails to read, and waits for ever on a silent one.
Here every buffer and every wait has a bound.
"""

import asyncio
from collections.abc import Awaitable, Callable

from amqtt.adapters import BufferReader, ReaderAdapter, WriterAdapter
from amqtt.mqtt.packet import PUBLISH, MQTTFixedHeader

from controller.runtime.network import limits
from controller.runtime.network.outlet import Outlet

_KEPT_BYTES = 4 * limits.REQUEST_BYTES
_CONNECT_SECONDS = 10.0


class Link(ReaderAdapter, WriterAdapter):  # type: ignore[misc]
    """Passes one client's packets to and from amqtt, within the limits of size and rate."""

    def __init__(self, receive: Callable[[], Awaitable[bytes]], outlet: Outlet, address: str) -> None:
        self.outlet = outlet
        self.ended = asyncio.Event()
        self.trusted = False
        self.patience: float | None = _CONNECT_SECONDS
        self.before_packet: Callable[[], Awaitable[None]] = lambda: asyncio.sleep(0)
        self._receive, self._address = receive, address
        self._pace = limits.Bucket(limits.PACKET_RATE, limits.PACKET_RATE)
        self._arrived = bytearray()
        self._packet = bytearray()
        self._at_end = False

    async def peek(self) -> bytes:
        """What is left of the present packet, or else the next one. Empty at the end."""
        if not self._packet and not self._at_end:
            await self.before_packet()
            try:
                async with asyncio.timeout(self.patience):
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
        """The outlet sends in its own time."""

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
        await self._slow_down()
        while excess:
            excess -= len(await self._take(min(excess, _KEPT_BYTES)))
            await self._slow_down()
        return packet

    async def _slow_down(self) -> None:
        await asyncio.sleep(self._pace.borrow(1))

    async def _take(self, count: int) -> bytearray:
        while len(self._arrived) < count:
            if not (chunk := await self._receive()):
                raise EOFError
            self._arrived += chunk
        taken = self._arrived[:count]
        del self._arrived[:count]
        return taken
