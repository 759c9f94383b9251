"""The way out to one client. Whoever puts data in never waits, however slow that client is."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from controller.runtime.network import limits

_FLUSH_SECONDS = 1.0


class Outlet:
    """A queue of data for one client, with a task that sends it."""

    def __init__(self, send: Callable[[bytes], Awaitable[None]], transport: asyncio.Transport) -> None:
        self._send, self._transport = send, transport
        self._waiting: deque[bytes] = deque()
        self._bytes = 0
        self._open = True
        self._wake = asyncio.Event()
        self._task = asyncio.create_task(self._run())

    def put(self, data: bytes) -> None:
        if self._bytes > limits.BACKLOG_BYTES:
            self.cut()
        elif self._open:
            self._waiting.append(data)
            self._bytes += len(data)
            self._wake.set()

    def cut(self) -> None:
        """Drops the connection at once. A client that comes back is given the present state."""
        self._open = False
        self._waiting.clear()
        self._bytes = 0
        self._task.cancel()
        self._transport.abort()

    async def flush(self) -> None:
        """Takes no more, and gives what is waiting a moment to leave."""
        self._open = False
        self._wake.set()
        _, stuck = await asyncio.wait([self._task], timeout=_FLUSH_SECONDS)
        if stuck:
            self.cut()

    async def _run(self) -> None:
        with suppress(OSError):
            while self._open or self._waiting:
                await self._wake.wait()
                self._wake.clear()
                while self._waiting:
                    self._bytes -= len(self._waiting[0])
                    await self._send(self._waiting.popleft())
