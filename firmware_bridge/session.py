"""The Pi's side of one connection to the Pico, with no port and no clock of its own."""

import secrets
from dataclasses import dataclass

from firmware_bridge import protocol
from firmware_bridge.protocol import Heartbeat, Hello, Junk, KeepAlive, Query, Samples

BEAT_SECONDS = 0.25
SILENCE_SECONDS = 1.0
_REFLASH = "Copy this version's firmware to the Pico: `lumiboard doctor --firmware` gives its path."


class LinkError(Exception):
    """Says why no scans are coming, and what to do."""


@dataclass
class Counts:
    """How well the link has worked so far."""

    scans: int = 0
    lost: int = 0
    """Frames whose number was skipped."""
    junk: int = 0
    """Lines that were not frames, after the hello."""
    scan_us: int = 0


class Session:
    """Greets the Pico, then turns its bytes into scans and notices when they stop."""

    def __init__(self, scan_hz: int, now: float, counts: Counts) -> None:
        self._scan_hz = scan_hz
        self._counts = counts
        self._parser = protocol.Parser()
        self._token = secrets.randbelow(1_000_000_000)
        self._sent = 0
        self._beat_due = now
        self._last_scan = now
        self._last_number: int | None = None
        self._clue = ""

    def to_send(self, now: float) -> bytes:
        """Returns what is due: queries until the Pico has said hello, and heartbeats after that."""
        if now < self._beat_due:
            return b""
        self._beat_due = now + BEAT_SECONDS
        self._sent = (self._sent + 1) % protocol.NUMBERS
        if self._last_number is None:
            return protocol.encode(Query(self._sent, self._token))
        return protocol.encode(KeepAlive(self._sent, self._scan_hz))

    def receive(self, data: bytes, now: float) -> list[bytes]:
        """Takes bytes from the Pico, and returns the scans that they complete."""
        scans = []
        for frame in self._parser.feed(data):
            if isinstance(frame, Junk):
                self._counts.junk += self._last_number is not None
                if "Error" in frame.text:
                    self._clue = f"It printed {frame.text!r}. {_REFLASH}"
            elif isinstance(frame, Query | KeepAlive):
                self._clue = f"It only echoes, so its main.py is not running. {_REFLASH}"
            elif isinstance(frame, Hello):
                self._greet(frame, now)
            elif self._is_new(frame):
                if isinstance(frame, Heartbeat):
                    self._counts.scan_us = frame.scan_us
                else:
                    self._counts.scans += 1
                    self._last_scan = now
                    scans.append(frame.raw)
        return scans

    def check(self, now: float) -> None:
        if now - self._last_scan > SILENCE_SECONDS:
            what = "does not answer" if self._last_number is None else "has stopped sending scans"
            remedy = "Check its USB cable, and that it has the firmware as main.py."
            raise LinkError(f"The Pico {what}. {self._clue or remedy}")

    def _greet(self, hello: Hello, now: float) -> None:
        if hello.token != self._token:
            return
        if hello.version != protocol.PROTOCOL_VERSION:
            raise LinkError(
                f"The Pico speaks protocol {hello.version}, and this Lumiboard speaks "
                f"{protocol.PROTOCOL_VERSION}. {_REFLASH}"
            )
        if (hello.rows, hello.columns, hello.adc_bits) != protocol.GEOMETRY:
            raise LinkError(
                f"The Pico scans {hello.rows} × {hello.columns} sensors at {hello.adc_bits} bits, "
                f"not 16 × 16 at 12 bits. {_REFLASH}"
            )
        if self._last_number is None:
            self._beat_due = self._last_scan = now
        self._last_number = hello.number

    def _is_new(self, frame: Heartbeat | Samples) -> bool:
        """Checks that a frame came after the hello and its number has not been passed, and counts gaps."""
        if self._last_number is None:
            return False
        step = (frame.number - self._last_number) % protocol.NUMBERS
        if not 0 < step < protocol.NUMBERS // 2:
            return False
        self._counts.lost += step - 1
        self._last_number = frame.number
        return True
