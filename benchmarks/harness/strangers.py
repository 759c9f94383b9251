"""Clients with no seat, on bare sockets, so that a flood of them costs the machine little."""

import json
import secrets
import selectors
import socket
import time
from contextlib import suppress
from itertools import cycle

from benchmarks.harness.mqtt import TABLE

_UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def _sized(text):
    return len(text).to_bytes(2) + text.encode()


def _packet(kind, body):
    """An MQTT packet of under 16 KiB."""
    high, low = divmod(len(body), 128)
    return bytes([kind, low | 128, high] if high else [kind, low]) + body


class Stranger:
    """Follows all the public topics, over `/ws` or over MQTT."""

    def __init__(self, port, is_page):
        self.id, self._is_page = secrets.token_hex(11), is_page
        self.socket = socket.create_connection(("127.0.0.1", port), 30)
        self.socket.sendall(_UPGRADE if is_page else _packet(0x10, b"\0\4MQTT\4\2\0\0" + _sized(self.id)))
        assert self.socket.recv(12)
        if not is_page:
            self.socket.sendall(_packet(0x82, b"\0\1" + _sized(f"{TABLE}#") + b"\0"))

    def send(self, request):
        topic = f"client/{self.id}/request"
        if self._is_page:
            text = json.dumps({"topic": topic, "payload": request}).encode().ljust(126)
            self.socket.sendall(b"\x81\xfe" + len(text).to_bytes(2) + bytes(4) + text)
        else:
            self.socket.sendall(_packet(0x30, _sized(TABLE + topic) + json.dumps(request).encode()))


def flood(strangers, requests, rate, seconds):
    """They send the requests in turn, `rate` a second in all. Returns how many were answered with `ok`."""
    answered, sent, turns, start = 0, 0, cycle(strangers), time.monotonic()
    with selectors.DefaultSelector() as selector:
        for stranger in strangers:
            selector.register(stranger.socket, selectors.EVENT_READ)
        while (elapsed := time.monotonic() - start) < seconds:
            while sent < elapsed * rate:
                with suppress(OSError):
                    next(turns).send(next(requests))
                sent += 1
            for key, _ in selector.select(0.005):
                data = b""
                with suppress(OSError):
                    data = key.fileobj.recv(2**20)
                answered += data.count(b'"id":null,"ok":true')
                if not data:
                    selector.unregister(key.fileobj)
    return answered
