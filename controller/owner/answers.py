"""Reads the page's requests within their limits, and makes its answers and refusals."""

import asyncio
import io
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import IO, TypeVar
from urllib.parse import quote

import msgspec
from aiohttp import web

from controller.runtime.devices.wifi import WifiError
from engine.errors import LumiboardError

T = TypeVar("T")
_MAX_JSON_BYTES = 16 << 10


class PageError(LumiboardError):
    """A refusal with its HTTP status, and a code by which the page words it in its own language."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def in_thread(work: Callable[[], T]) -> "asyncio.Future[T]":
    """Does what `asyncio.to_thread` does, but the board does not wait for this thread when it stops."""
    done = Future[T]()
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            done.set_result(work())
        except Exception as error:
            done.set_exception(error)

    threading.Thread(target=run, name="owner", daemon=True).start()
    return asyncio.wrap_future(done)


async def read_body(request: web.Request, into: IO[bytes], limit: int) -> None:
    size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
    too_large = PageError(413, "too_large", f"That is too large: the limit is {size}. Nothing was changed.")
    if (request.content_length or 0) > limit:
        raise too_large
    async for chunk in request.content.iter_chunked(1 << 16):
        if into.tell() + len(chunk) > limit:
            raise too_large
        into.write(chunk)


async def read_json(request: web.Request, kind: type[T]) -> T:
    await read_body(request, body := io.BytesIO(), _MAX_JSON_BYTES)
    try:
        return msgspec.json.decode(body.getvalue(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise PageError(400, "malformed", f"That request cannot be read: {error!s:.200}.") from None


def json_response(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type="application/json")


def refusal(error: LumiboardError | OSError) -> web.Response:
    if isinstance(error, OSError):
        detail = f"{error.filename or 'A file'} cannot be used ({error.strerror}): check its disk and rights."
        return json_response({"error": "disk", "detail": detail}, 500)
    code = error.code if isinstance(error, PageError | WifiError) else "refused"
    return json_response(
        {"error": code, "detail": str(error)}, error.status if isinstance(error, PageError) else 400
    )


def download(name: str, content: bytes) -> web.Response:
    headers = {"Content-Disposition": f'attachment; filename="{quote(name)}"'}
    return web.Response(
        body=content,
        content_type="application/zip" if name.endswith(".zip") else "application/octet-stream",
        headers=headers,
    )
