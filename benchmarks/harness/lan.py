"""Two machines on one cable, as network namespaces, and a tap on that cable."""

import ctypes
import os
import secrets
import socket
import struct
import subprocess
import threading
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle

from benchmarks.harness.programs import missing, program

_CLONE_NEWNET = 0x40000000
_EVERY_PROTOCOL, _SOL_PACKET, _PACKET_STATISTICS, _SO_RCVBUFFORCE = 3, 263, 6, 33
_SYN = 0x02


def _ip(*arguments):
    subprocess.run([program("ip"), *arguments], check=True)


def _enter(namespace):
    # `os.setns` came only with Python 3.12.
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), _CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), "Cannot enter a network namespace")


class Machine:
    """A network namespace with one address."""

    def __init__(self, address):
        self.address, self.name = address, f"lumiboard-test-{secrets.token_hex(6)}"

    @contextmanager
    def entered(self):
        """Sockets, threads and processes that this thread makes meanwhile stay on that machine."""
        with open("/proc/thread-self/ns/net") as home, open(f"/run/netns/{self.name}") as there:
            _enter(there)
            try:
                yield
            finally:
                _enter(home)


@contextmanager
def two_machines():
    """Yields a board's machine and a phone's, which can reach nothing but each other."""
    if os.geteuid():
        missing("The right to make network namespaces", "run the tests as root")
    board, phone = Machine("192.168.77.1"), Machine("192.168.77.2")
    with ExitStack() as stack:
        for machine in (board, phone):
            _ip("netns", "add", machine.name)
            stack.callback(_ip, "netns", "delete", machine.name)
        _ip("-n", board.name, "link", "add", "lan", "type", "veth", "peer", "lan", "netns", phone.name)
        for machine in (board, phone):
            _ip("-n", machine.name, "address", "add", f"{machine.address}/24", "dev", "lan")
            # A link-local address would come a second later, and Chromium drops its connections at that.
            _ip("-n", machine.name, "link", "set", "lan", "addrgenmode", "none")
            for link in ("lo", "lan"):
                _ip("-n", machine.name, "link", "set", link, "up")
        yield board, phone


@contextmanager
def tapped(machine):
    """Yields a list. At the end it holds what each TCP connection on the cable carried, each way."""
    with machine.entered():
        tap = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(_EVERY_PROTOCOL))
    tap.setsockopt(socket.SOL_SOCKET, _SO_RCVBUFFORCE, 2**26)
    tap.bind(("lan", _EVERY_PROTOCOL))
    tap.settimeout(0.2)
    packets, streams, is_over = [], [], threading.Event()

    def listen():
        while True:
            try:
                packets.append(tap.recv(2**17))
            except TimeoutError:
                if is_over.is_set():
                    return

    with tap:
        (listener := threading.Thread(target=listen)).start()
        try:
            yield streams
        finally:
            is_over.set()
            listener.join()
        _, dropped = struct.unpack("II", tap.getsockopt(_SOL_PACKET, _PACKET_STATISTICS, 8))
    assert not dropped, "The tap missed some packets"
    streams += map(_unmasked, _reassembled(packets))


def _reassembled(packets):
    starts, parts = {}, defaultdict(dict)
    for packet in packets:
        if packet[0] >> 4 == 4 and packet[9] == socket.IPPROTO_TCP:
            segment = packet[4 * (packet[0] & 15) :]
            way, number = packet[12:20] + segment[:4], int.from_bytes(segment[4:8])
            if segment[13] & _SYN or way not in starts:
                starts[way] = number
            if data := segment[4 * (segment[12] >> 4) :]:
                parts[way, starts[way]].setdefault((number - starts[way]) % 2**32, data)
    return [b"".join(data for _, data in sorted(each.items())) for each in parts.values()]


def _unmasked(stream):
    """Adds the text of a client's WebSocket frames. Each is masked, with a key that it carries."""
    _, is_websocket, frames = stream.partition(b"Sec-WebSocket-Key")
    frames, at, text = frames.partition(b"\r\n\r\n")[2], 0, bytearray()
    with suppress(IndexError):
        while is_websocket:
            length, at = frames[at + 1] & 127, at + 2
            if width := {126: 2, 127: 8}.get(length):
                length, at = int.from_bytes(frames[at : at + width]), at + width
            mask, data = frames[at : at + 4], frames[at + 4 : at + 4 + length]
            text += bytes(byte ^ key for byte, key in zip(data, cycle(mask)))
            at += 4 + length
    return stream + text
