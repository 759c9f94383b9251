"""Checks every request, from MQTT or a page, before the table spends any time on it."""

import codecs
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

import msgspec

from controller import requests as ops
from controller.inputs import Post, Request
from controller.payloads import ErrorBody, ErrorCode, Message, Response, Via
from controller.requests import Op, RequestId
from controller.runtime.network import limits, topics
from controller.runtime.network.limits import CLIENT_BURST, CLIENT_RATE, RateLimit

CLIENT_ID = re.compile(rf"{topics.PLAIN}?[A-Za-z0-9]{{20,128}}")
_WATCHING = (ops.Sync, ops.Log, ops.Why, ops.History, ops.Standings, ops.Replay, ops.Review)
"""All that a plain connection may ask."""
_REMEMBERED_CLIENTS = 1024
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)
_ID_FIELD = re.compile(rb'"id"\s*:\s*("(?:[^"\\]|\\.){0,64}"|-?[0-9]{1,18}(?![0-9.eE]))')
_OPS = ", ".join(kind.__struct_config__.tag for kind in Op.__args__)
_decode_op = msgspec.json.Decoder(Op).decode


class Gate:
    """Refuses requests that are malformed, too large or too frequent, and lets the rest reach the table."""

    def __init__(self, post: Post, post_last: Post, has_seat: Callable[[str], bool]) -> None:
        """`post_last` takes what clients with no seat send. Any thread may call `has_seat`."""
        self._post, self.post_last, self.has_seat = post, post_last, has_seat
        self.way_to_tls: dict[Via, str] = {}
        """Tells a client on a plain connection where to go."""
        self._lock = threading.Lock()
        self._rate_limit_of = lru_cache(_REMEMBERED_CLIENTS)(lambda _: RateLimit(CLIENT_RATE, CLIENT_BURST))
        self._unseated = RateLimit(limits.UNSEATED_RATE, limits.UNSEATED_RATE)

    def admit(self, client: str, via: Via, body: bytes) -> Message | RequestId:
        """Posts the request to the table and returns its id, or else returns the refusal to send."""
        has_seat = self.has_seat(client)
        verdict = self._check_sender(client, has_seat) or _read(body)
        if client.startswith(topics.PLAIN) and not isinstance(verdict, (ErrorBody, *_WATCHING)):
            way = self.way_to_tls.get(via, "")
            verdict = ErrorBody("needs_tls", f"Seats are played only over TLS. {way}".strip())
        if not isinstance(verdict, ErrorBody):
            if (self._post if has_seat else self.post_last)(Request(client, via, verdict)):
                return verdict.id
            verdict = ErrorBody("busy", "The board is busy: ask again in a moment.")
        return refusal(client, via, body, verdict.code, verdict.message)

    def _check_sender(self, client: str, has_seat: bool) -> ErrorBody | None:
        if not CLIENT_ID.fullmatch(client):
            return ErrorBody("bad_client_id", "Use a random client id of 20 to 128 letters and digits.")
        with self._lock:
            if not self._rate_limit_of(client).take():
                return ErrorBody("too_frequent", f"Send at most {CLIENT_RATE} requests a second.")
            if not has_seat and not self._unseated.take():
                return ErrorBody("busy", "Too many clients are asking at once: ask again in a moment.")
        return None


def refusal(client: str, via: Via, body: bytes, code: ErrorCode, message: str) -> Message:
    response = Response(_find_id(body), False, ErrorBody(code, message))
    return Message(f"client/{client}/response", msgspec.json.encode(response), via=via)


def _read(body: bytes) -> Op | ErrorBody:
    if len(body) > limits.REQUEST_BYTES:
        return ErrorBody("too_large", f"A request may have at most {limits.REQUEST_BYTES} bytes.")
    if _too_deep(body):
        return ErrorBody("too_deep", f"A request may nest at most {limits.REQUEST_DEPTH} levels deep.")
    try:
        op: Op = _decode_op(body.removeprefix(codecs.BOM_UTF8))
    except msgspec.ValidationError as error:
        remedy = f" The ops are {_OPS}." if re.search(r"`(\$\.)?op`", str(error)) else ""
        return ErrorBody("malformed", f"{error!s:.200}.{remedy}")
    except (msgspec.DecodeError, UnicodeError):
        return ErrorBody("malformed", 'A request is one JSON object in UTF-8, such as {"op": "sync"}.')
    return op


def _too_deep(body: bytes) -> bool:
    if body.count(b"[") + body.count(b"{") <= limits.REQUEST_DEPTH:
        return False
    depth = 0
    for token in _STRING_OR_BRACKET.findall(body):
        depth += (token in (b"[", b"{")) - (token in (b"]", b"}"))
        if depth > limits.REQUEST_DEPTH:
            return True
    return False


def _find_id(body: bytes) -> RequestId:
    """Returns the id of a request that may be unsafe or impossible to parse."""
    if found := _ID_FIELD.search(body, 0, limits.REQUEST_BYTES):
        with suppress(msgspec.DecodeError, UnicodeError):
            request_id: RequestId = msgspec.json.decode(found[1])
            return request_id
    return None
