"""The serial protocol between the Pi and the Pico: bytes in, frames out, with no port and no clock.

A frame is one line of printable ASCII, `$KIND,NUMBER,FIELDS…*CRC32`. Raw bytes would not do, because
0x03 stops MicroPython.
"""

import binascii
import re
from typing import NamedTuple

PROTOCOL_VERSION = 1
ROWS = COLUMNS = 16
ADC_BITS = 12
GEOMETRY = ROWS, COLUMNS, ADC_BITS
SCAN_BYTES = ROWS * COLUMNS * 2
NUMBERS = 1 << 16
MAX_LINE = 1024
FASTEST_SCAN_HZ = 40
"""A Pico that is asked for more gives this many: on an emulated RP2040, a scan and its frame take 25 ms."""

_UNPRINTABLE = re.compile(rb"[^ -~]")
_TWELVE_BIT_HIGH_BYTES = bytes(range(1 << ADC_BITS - 8))


class Query(NamedTuple):
    """The Pi's request for a hello."""

    number: int
    token: int


class KeepAlive(NamedTuple):
    """The Pi's heartbeat, with the rate of scans that it wants."""

    number: int
    scan_hz: int


class Hello(NamedTuple):
    """The answer to a query. The token tells it from an old answer that waited in a buffer."""

    number: int
    token: int
    version: int
    rows: int
    columns: int
    adc_bits: int


class Heartbeat(NamedTuple):
    """The Pico's heartbeat, with how long its last scan took."""

    number: int
    scan_us: int


class Samples(NamedTuple):
    """One scan of all the hall sensors, as the Pico sent it."""

    number: int
    raw: bytes
    """256 little-endian 16-bit words."""


class Junk(NamedTuple):
    """Anything else on the line, such as a traceback, made safe to print."""

    text: str


Frame = Query | KeepAlive | Hello | Heartbeat | Samples

_NUMERIC: dict[bytes, type[Query | KeepAlive | Hello | Heartbeat]] = {
    b"Q": Query,
    b"K": KeepAlive,
    b"H": Hello,
    b"B": Heartbeat,
}
_LETTERS = {kind: letter for letter, kind in _NUMERIC.items()}


def encode(frame: Frame) -> bytes:
    if isinstance(frame, Samples):
        body = b"S,%d,%s" % (frame.number, binascii.b2a_base64(frame.raw, newline=False))
    else:
        body = b",".join([_LETTERS[type(frame)], *(b"%d" % field for field in frame)])
    return b"$%s*%08x\n" % (body, binascii.crc32(body))


class Parser:
    """Splits bytes into frames. It never fails or holds over `MAX_LINE` bytes, and recovers after junk."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[Frame | Junk]:
        *lines, unfinished = (self._unfinished + data).split(b"\n")
        self._unfinished = unfinished[-MAX_LINE:]
        tails = (line[-MAX_LINE:].rstrip(b"\r") for line in lines)
        return [_decode(line) or _junk(line) for line in tails if line]


def _junk(line: bytes) -> Junk:
    return Junk(_UNPRINTABLE.sub(b"?", line[:100]).decode())


def _decode(line: bytes) -> Frame | None:
    # The last `$` starts the frame, so junk with no line end does not cost the frame that follows it.
    _, start, framed = line.rpartition(b"$")
    body, _, checksum = framed.rpartition(b"*")
    if not start or checksum != b"%08x" % binascii.crc32(body):
        return None
    letter, *fields = body.split(b",")
    try:
        if letter == b"S":
            number, encoded = fields
            raw = binascii.a2b_base64(encoded, strict_mode=True)
            is_scan = len(raw) == SCAN_BYTES and not raw[1::2].translate(None, _TWELVE_BIT_HIGH_BYTES)
            return Samples(_number(number), raw) if is_scan else None
        kind = _NUMERIC[letter]
        # A later version may add fields, and its hello must still be understood to be refused by name.
        return kind(*(_number(fields[place]) for place in range(len(kind._fields))))
    except (LookupError, ValueError):
        return None


def _number(field: bytes) -> int:
    if not field.isdigit() or len(field) > 10:
        raise ValueError(field)
    return int(field)
