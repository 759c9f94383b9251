"""Runs the web server and the embedded broker on one thread, which never waits for a slow client."""

import asyncio
import logging
import socket
import threading
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress

from aiohttp import web
from aiohttp.http import HttpProcessingError

from controller.runtime.network import limits

_SHUTDOWN_SECONDS = 0.2
_STOP_SECONDS = 6.0
_log = logging.getLogger(__name__)
_FLUSH_SECONDS = 1.0


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Filters out the errors of clients that send junk or vanish, so that they cannot fill the log."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))


_log.addFilter(_is_our_fault)
logging.getLogger("aiohttp.websocket").setLevel(logging.ERROR)


class ServerThread:
    """Runs an event loop for the servers until it is stopped."""

    def __init__(self, open_servers: Callable[[AsyncExitStack], Awaitable[None]]) -> None:
        """Starts the thread, and waits for `open_servers`. `stop` closes what that puts on the stack."""
        started: Future[Callable[[], object]] = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(_run(open_servers, started)), name="servers", daemon=True
        )
        self._thread.start()
        self._ask_to_stop = started.result()

    def stop(self) -> None:
        with suppress(RuntimeError):  # The loop has ended already.
            self._ask_to_stop()
        self._thread.join(_STOP_SECONDS)


async def _run(
    open_servers: Callable[[AsyncExitStack], Awaitable[None]], started: Future[Callable[[], object]]
) -> None:
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    async with AsyncExitStack() as stack:
        try:
            await open_servers(stack)
        except Exception as error:
            started.set_exception(error)
            return
        started.set_result(lambda: loop.call_soon_threadsafe(stopping.set))
        await stopping.wait()


async def serve_app(stack: AsyncExitStack, app: web.Application, sockets: list[socket.socket]) -> None:
    runner = web.AppRunner(
        app, access_log=None, logger=_log, shutdown_timeout=_SHUTDOWN_SECONDS, keepalive_timeout=30
    )
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    for bound in sockets:
        await web.SockSite(runner, bound).start()


class Outlet:
    """Queues data for one client and sends it in a task, so that whoever puts it in never waits."""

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
