import pytest

from firmware_bridge.protocol import Heartbeat, Hello, KeepAlive, Parser, Query, Samples, encode
from firmware_bridge.session import Counts, LinkError, Session

RAW = bytes([0, 8]) * 256


class Talk:
    def __init__(self):
        self.counts = Counts()
        self.session = Session(40, 0.0, self.counts)
        (self.query,) = self.sent(0.0)

    def sent(self, now):
        return Parser().feed(self.session.to_send(now))

    def hear(self, *frames, now=0.0):
        return self.session.receive(b"".join(map(encode, frames)), now)

    def greet(self, number=1, *, version=1, rows=16):
        self.hear(Hello(number, self.query.token, version, rows, 16, 12))


@pytest.fixture
def talk():
    return Talk()


def test_it_asks_until_greeted_then_beats_four_times_a_second(talk):
    assert [type(frame) for now in (0.1, 0.25) for frame in talk.sent(now)] == [Query]
    talk.greet()
    beats = [frame for step in range(20) for frame in talk.sent(0.25 + step / 16)]
    assert [(type(beat), beat.scan_hz) for beat in beats] == [(KeepAlive, 40)] * 5


def test_what_waited_in_the_buffer_is_not_believed(talk):
    assert talk.hear(Hello(1, talk.query.token + 1, 1, 16, 16, 12), Samples(2, RAW)) == []
    talk.greet(3)
    assert talk.hear(Samples(4, RAW)) == [RAW]


def test_gaps_are_counted_and_repeats_dropped_across_the_wrap(talk):
    talk.greet(65533)
    numbers = [65534, 65534, 65535, 0, 65535, 3]
    assert len(talk.hear(*(Samples(number, RAW) for number in numbers))) == 4
    assert talk.counts == Counts(scans=4, lost=2)


@pytest.mark.parametrize(("hello", "message"), [({"version": 2}, "protocol 2"), ({"rows": 8}, "8 × 16")])
def test_another_firmware_is_refused_by_name(talk, hello, message):
    with pytest.raises(LinkError, match=f"{message}.*--firmware"):
        talk.greet(**hello)


def test_a_second_with_no_scan_is_an_outage_even_if_the_heart_beats(talk):
    talk.greet()
    talk.hear(Samples(2, RAW), now=5.0)
    talk.hear(Heartbeat(3, 17_000), now=5.9)
    talk.session.check(6.0)
    with pytest.raises(LinkError, match="stopped sending"):
        talk.session.check(6.1)
    assert talk.counts.scan_us == 17_000


def test_a_pico_at_its_prompt_is_recognised_by_its_echo(talk):
    talk.session.receive(b">>> " + encode(talk.query), 0.1)
    with pytest.raises(LinkError, match=r"main\.py is not running"):
        talk.session.check(2.0)


def test_the_last_line_of_a_traceback_is_passed_on(talk):
    talk.session.receive(b"Traceback (most recent call last):\r\nValueError: invalid pin\r\n", 0.1)
    with pytest.raises(LinkError, match="ValueError: invalid pin"):
        talk.session.check(2.0)
