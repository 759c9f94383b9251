import struct
import zlib
from random import Random

import pytest

from firmware_bridge.protocol import (
    MAX_LINE,
    Heartbeat,
    Hello,
    Junk,
    KeepAlive,
    Parser,
    Query,
    Samples,
    encode,
)

RAMP = struct.pack("<256H", *range(0, 4096, 16))
FRAMES = [
    Query(1, 77),
    KeepAlive(2, 50),
    Hello(65535, 77, 1, 16, 16, 12),
    Heartbeat(4, 18000),
    Samples(5, RAMP),
]


def line(body):
    return b"$%s*%08x\n" % (body, zlib.crc32(body))


def frames_in(data, chunk):
    parser = Parser()
    found = [item for at in range(0, len(data), chunk) for item in parser.feed(data[at : at + chunk])]
    return [(type(item), item) for item in found if not isinstance(item, Junk)]


def typed(*frames):
    return [(type(frame), frame) for frame in frames]


@pytest.fixture(params=[1, 1 << 20], ids=["byte by byte", "whole"])
def chunk(request):
    return request.param


def test_a_frame_is_a_line_with_its_crc32():
    assert encode(Hello(1, 77, 1, 16, 16, 12)) == line(b"H,1,77,1,16,16,12")


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_every_frame_round_trips(chunk, end):
    assert frames_in(b"".join(map(encode, FRAMES)).replace(b"\n", end), chunk) == typed(*FRAMES)


def test_no_count_puts_a_control_character_on_the_wire():
    wire = encode(Samples(3, struct.pack("<256H", *[0x0303, 0x0A0D, 0x0004, 0x0024] * 64)))
    assert wire[:-1].decode().isprintable()


@pytest.mark.parametrize(
    "junk",
    [
        b"AT+GCAP\r",
        b'Traceback (most recent call last):\r\n  File "main.py", line 1\r\n',
        encode(Samples(1, RAMP))[:300],
        encode(Samples(1, RAMP))[300:],
        b"$$$***,,,",
        bytes(range(256)) * 40,
        b"x" * 50_000,
    ],
    ids=["modem", "traceback", "head", "tail", "markers", "binary", "endless"],
)
def test_the_frame_after_junk_is_read(chunk, junk):
    assert frames_in(junk + encode(Samples(9, RAMP)), chunk) == typed(Samples(9, RAMP))


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"X,1",
        b"B,1",
        b"B,1,-2",
        b"B,1,2.5",
        b"B,1," + b"9" * 900,
        b"S,1",
        b"S,1,AAAA",
        b"S,x,AAAA",
        b"S,1,!!",
    ],
)
def test_a_good_checksum_does_not_excuse_bad_fields(chunk, body):
    assert frames_in(line(body), chunk) == []


def test_counts_beyond_twelve_bits_are_refused():
    assert frames_in(encode(Samples(1, RAMP[:-2] + b"\x00\x10")), 100) == []


def test_a_later_version_may_add_fields():
    assert frames_in(line(b"H,1,77,2,16,16,12,extra"), 100) == typed(Hello(1, 77, 2, 16, 16, 12))


def test_any_one_flipped_bit_is_caught():
    wire = encode(Samples(1, RAMP))
    for bit in range(8 * (len(wire) - 1)):
        damaged = bytearray(wire)
        damaged[bit // 8] ^= 1 << bit % 8
        assert frames_in(bytes(damaged), 1000) == []


def test_junk_is_safe_to_print():
    assert Parser().feed(b"\x1b[2J\xffboom\n") == [Junk("?[2J?boom")]


def damage(rng, wire):
    at = rng.randrange(len(wire) - 1)
    return rng.choice(
        [
            wire[:at],
            wire[:at] + wire[at + rng.randint(1, 40) :],
            wire[: at + 1] + b"~" + rng.randbytes(rng.randint(0, 2000)) + wire[at + 1 :],
            wire[:at] + bytes([wire[at] ^ 0x80]) + wire[at + 1 :],
        ]
    )


@pytest.mark.parametrize("seed", range(20))
def test_fuzz_gives_every_whole_frame_and_no_other(seed):
    rng = Random(seed)
    stream, whole = b"", []
    for number in range(150):
        counts = struct.pack("<256H", *rng.choices(range(4096), k=256))
        frame = rng.choice([Samples(number, counts), Heartbeat(number, rng.randrange(99_999))])
        if rng.random() < 0.4:
            stream += damage(rng, encode(frame))
        else:
            stream += encode(frame)
            whole.append(frame)

    parser, found, at = Parser(), [], 0
    while at < len(stream):
        size = rng.choice([1, 7, 64, 700, 5000])
        found += [item for item in parser.feed(stream[at : at + size]) if not isinstance(item, Junk)]
        at += size
        assert len(parser._unfinished) <= MAX_LINE
    assert found == whole
