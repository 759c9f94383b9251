"""A Pico behind a serial port that lives in this process, for the real serial driver to talk to."""

import time

from firmware_bridge import protocol
from firmware_bridge.protocol import Frame, Heartbeat, Hello, KeepAlive, Query, Samples
from hw_sim.world import World

_HEARTBEAT_SECONDS = 0.25
_PI_SILENCE_SECONDS = 2.0
_IDLE_SECONDS = 0.05


class SimulatedPico:
    """An open port that answers as the firmware does. Making one opens it, which fails if it is unplugged."""

    def __init__(self, world: World) -> None:
        if not world.plugged:
            raise FileNotFoundError
        self._world = world
        self._replugs = world.replugs
        self._parser = protocol.Parser()
        self._output = bytearray()
        self._number = 0
        self._period = _IDLE_SECONDS
        self._scan_due = self._beat_due = self._listening_until = 0.0

    @property
    def in_waiting(self) -> int:
        return len(self._output)

    def write(self, data: bytes) -> None:
        for frame in self._parser.feed(data):
            if isinstance(frame, Query):
                self._send(Hello(self._next(), frame.token, protocol.PROTOCOL_VERSION, *protocol.GEOMETRY))
            elif isinstance(frame, KeepAlive) and frame.scan_hz:
                self._period = 1 / min(frame.scan_hz, protocol.FASTEST_SCAN_HZ)
                self._listening_until = time.monotonic() + _PI_SILENCE_SECONDS

    def read(self, size: int) -> bytes:
        """Returns what the Pico has sent. If that is nothing, it first waits for the next scan."""
        if not self._world.plugged or self._world.replugs != self._replugs:
            raise OSError("unplugged")
        if size and not self._output:
            self._scan()
        data = bytes(self._output[:size])
        del self._output[:size]
        return data

    def close(self) -> None:
        self._output.clear()

    def _scan(self) -> None:
        if time.monotonic() >= self._listening_until:
            time.sleep(_IDLE_SECONDS)
            return
        time.sleep(max(0.0, self._scan_due - time.monotonic()))
        now = time.monotonic()
        self._scan_due = max(self._scan_due + self._period, now + self._period / 2)
        raw = self._world.scan()
        assert isinstance(raw, bytes)
        self._send(Samples(self._next(), raw))
        if now >= self._beat_due:
            self._beat_due = now + _HEARTBEAT_SECONDS
            self._send(Heartbeat(self._next(), round((time.monotonic() - now) * 1e6)))

    def _next(self) -> int:
        self._number = (self._number + 1) % protocol.NUMBERS
        return self._number

    def _send(self, frame: Frame) -> None:
        self._output += protocol.encode(frame).replace(b"\n", b"\r\n")
