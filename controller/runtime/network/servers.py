"""The one thread that runs the web server and the embedded broker."""

import asyncio
import logging
import socket
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress

from aiohttp import web
from aiohttp.http import HttpProcessingError

_SHUTDOWN_SECONDS = 0.2
_STOP_SECONDS = 6.0
_log = logging.getLogger(__name__)


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A client that sends junk or vanishes does not get to fill the log."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))


_log.addFilter(_is_our_fault)
logging.getLogger("aiohttp.websocket").setLevel(logging.ERROR)


class ServerThread:
    """Runs an event loop for the servers until it is stopped."""

    def __init__(self, open_servers: Callable[[AsyncExitStack], Awaitable[None]]) -> None:
        """Returns once `open_servers` has. What that put on the stack is closed by `stop`."""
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
