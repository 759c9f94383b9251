"""The firmware as shipped, under real MicroPython, talking to real pyserial."""

import os
import signal
import struct
import threading
from contextlib import closing, contextmanager

import pytest
import serial

from firmware_bridge.link import Link
from firmware_bridge.protocol import Heartbeat, Hello, Junk, KeepAlive, Parser, Query, Samples, encode
from tests.hardware.real_firmware import UsbPort, firmware_running
from tests.hardware.waiting import until

RAMP = struct.pack("<256H", *range(3, 4096, 16))


@pytest.fixture
def fields(tmp_path):
    (tmp_path / "fields").write_bytes(RAMP)
    return tmp_path / "fields"


@pytest.fixture
def usb(tmp_path):
    with closing(UsbPort(tmp_path / "pico")) as port:
        yield port


class Pi:
    def __init__(self, port, process):
        self.port, self.process = port, process
        self._parser, self.heard = Parser(), []

    def listen(self):
        self.heard += self._parser.feed(self.port.read(self.port.in_waiting or 1))
        return self.heard

    def of_kind(self, kind):
        return [frame for frame in self.listen() if isinstance(frame, kind)]


@pytest.fixture
def pi(tmp_path, usb, fields):
    with (
        firmware_running(usb, fields) as process,
        serial.Serial(str(tmp_path / "pico"), timeout=0.05) as port,
    ):
        yield Pi(port, process)


@contextmanager
def link_to(path):
    scans, downs, stopping = [], [], threading.Event()
    thread = threading.Thread(target=Link(str(path), 50, scans.append, downs.append).run, args=[stopping])
    thread.start()
    try:
        yield scans, downs
    finally:
        stopping.set()
        thread.join()


def test_it_says_nothing_but_hello_until_scans_are_asked_for(pi):
    pi.port.write(encode(Query(1, 123)) + encode(Query(2, 456)))
    until(lambda: len(pi.listen()) >= 2)
    assert pi.heard == [Hello(1, 123, 1, 16, 16, 12), Hello(2, 456, 1, 16, 16, 12)]


def test_every_sensor_is_read_in_its_place_and_frames_are_numbered(pi):
    def enough():
        pi.port.write(encode(KeepAlive(1, 200)))
        return len(pi.of_kind(Samples)) >= 100 and len(pi.of_kind(Heartbeat)) >= 2

    until(enough)
    assert {frame.raw for frame in pi.of_kind(Samples)} == {RAMP}
    assert [frame.number for frame in pi.heard] == list(range(1, len(pi.heard) + 1))


def test_junk_and_damaged_commands_are_ignored(pi):
    junk = b"AT+GCAP\r\n" + bytes(range(32, 256)) * 4 + b"\n$*\n$Q,1*zz\n" + encode(KeepAlive(1, 0))
    pi.port.write(junk + encode(Query(1, 111)).replace(b"111", b"112", 1) + b"AT" + encode(Query(2, 222)))
    assert until(pi.listen) == [Hello(1, 222, 1, 16, 16, 12)]


def test_it_falls_silent_when_the_pi_does(pi):
    pi.port.write(encode(KeepAlive(1, 50)))
    until(lambda: pi.of_kind(Samples))
    pi.port.timeout = 1
    until(lambda: not pi.port.read(pi.port.in_waiting or 1))
    pi.port.write(encode(KeepAlive(2, 50)))
    assert until(lambda: pi.port.read(3)) == b"$S,"


def test_an_error_is_printed_and_the_pico_restarts(pi, fields):
    fields.unlink()
    pi.port.write(encode(KeepAlive(1, 50)))
    until(lambda: any("OSError" in junk.text for junk in pi.of_kind(Junk)))
    assert pi.process.wait(30) == 3


def test_ctrl_c_stops_it_so_that_it_can_be_replaced(pi):
    pi.port.write(encode(Query(1, 1)))
    until(pi.listen)
    pi.process.send_signal(signal.SIGINT)
    until(lambda: Junk("KeyboardInterrupt: ") in pi.listen())
    assert pi.process.wait(30) != 3


def test_the_link_finds_it_again_under_another_device_name(tmp_path, usb, fields):
    names = []
    with link_to(tmp_path / "pi*o") as (scans, downs):
        for level in (1000, 2000):
            raw = struct.pack("<H", level) * 256
            fields.write_bytes(raw)
            with firmware_running(usb, fields):
                names.append(os.readlink(tmp_path / "pico"))
                until(lambda raw=raw: raw in scans)
                downs.clear()
            until(lambda: downs)
    assert names[0] != names[1]
    assert len(set(scans)) == 2
