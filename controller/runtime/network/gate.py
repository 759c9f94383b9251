"""Checks every request, from MQTT or a page, before the table spends any time on it."""

import codecs
import re
import threading
from contextlib import suppress
from functools import lru_cache

import msgspec

from controller.inputs import Post, Request
from controller.payloads import ErrorBody, ErrorCode, Message, Response, Via
from controller.requests import Op, RequestId
from controller.runtime.network import limits, topics
from controller.runtime.network.limits import CLIENT_BURST, CLIENT_RATE, RateLimit

CLIENT_ID = re.compile(r"[A-Za-z0-9]{20,128}")
_REMEMBERED_CLIENTS = 1024
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)
_ID_FIELD = re.compile(rb'"id"\s*:\s*("(?:[^"\\]|\\.){0,64}"|-?[0-9]{1,18}(?![0-9.eE]))')
_OPS = ", ".join(kind.__struct_config__.tag for kind in Op.__args__)
_decode_op = msgspec.json.Decoder(Op).decode


class Gate:
    """Refuses requests that are malformed, too large or too frequent, and lets the rest reach the table."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._lock = threading.Lock()
        self._rate_limit_of = lru_cache(_REMEMBERED_CLIENTS)(lambda _: RateLimit(CLIENT_RATE, CLIENT_BURST))
        self._unseated = RateLimit(limits.UNSEATED_RATE, limits.UNSEATED_RATE)
        self._seats: dict[str, str] = {}

    def admit(self, client: str, via: Via, body: bytes) -> Message | RequestId:
        """Posts the request to the table and returns its id, or else returns the refusal to send."""
        verdict = self._check_sender(client) or _read(body)
        if not isinstance(verdict, ErrorBody):
            if self._post(Request(client, via, verdict)):
                return verdict.id
            verdict = ErrorBody("busy", "The board is busy: ask again in a moment.")
        return refusal(client, via, body, verdict.code, verdict.message)

    def observe(self, message: Message) -> None:
        """Learns from the views who has a seat, so that no flood of strangers can crowd a player out."""
        client, kind = topics.split_private(message.topic)
        if kind == "view" and (seat := msgspec.json.decode(message.payload).get("seat")):
            with self._lock:
                self._seats[seat] = client

    def _check_sender(self, client: str) -> ErrorBody | None:
        if not CLIENT_ID.fullmatch(client):
            return ErrorBody("bad_client_id", "Use a random client id of 20 to 128 letters and digits.")
        with self._lock:
            if not self._rate_limit_of(client).take():
                return ErrorBody("too_frequent", f"Send at most {CLIENT_RATE} requests a second.")
            if client not in self._seats.values() and not self._unseated.take():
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
