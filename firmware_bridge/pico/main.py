"""Lumiboard's firmware for a Raspberry Pi Pico under MicroPython. Copy it to the Pico as main.py.

It scans 16 × 16 hall sensors and sends the raw counts over USB. The Pi decides what they mean.
It sends nothing unless the Pi is listening, because USB output that nobody reads stalls the Pico.
"""

import select
import sys
from binascii import b2a_base64, crc32
from time import sleep_ms, sleep_us, ticks_add, ticks_diff, ticks_ms, ticks_us  # type: ignore[attr-defined]

import machine

ROW_PINS = (2, 3, 4, 5)  # S0-S3 of the row multiplexer, and A0-A3 of the decoder that powers the row
COLUMN_PINS = (6, 7, 8, 9)  # S0-S3 of all 16 column multiplexers
ADC_PIN = 26
POWER_ON_US = 500
SETTLE_US = 10

PROTOCOL_VERSION = 1
SIZE = 16
ADC_BITS = 12
HEARTBEAT_MS = 250
PI_SILENCE_MS = 2000
MAX_COMMAND = 64


class Matrix:
    """Reads the hall sensors through their multiplexers."""

    def __init__(self) -> None:
        self.rows = [machine.Pin(pin, machine.Pin.OUT, value=0) for pin in ROW_PINS]
        self.columns = [machine.Pin(pin, machine.Pin.OUT, value=0) for pin in COLUMN_PINS]
        self.adc = machine.ADC(machine.Pin(ADC_PIN))
        self.counts = bytearray(SIZE * SIZE * 2)
        # In Gray code order, one pin changes at each step, so no other row is powered on the way.
        order = [step ^ (step >> 1) for step in range(SIZE)]
        self.steps = []
        for step, address in enumerate(order):
            bit = (1, 2, 4, 8).index(address ^ order[step - 1])
            self.steps.append((address, bit, address >> bit & 1))

    def scan(self) -> bytearray:
        counts, columns, read = self.counts, self.columns, self.adc.read_u16
        for row, row_bit, row_level in self.steps:
            self.rows[row_bit].value(row_level)
            sleep_us(POWER_ON_US)
            for column, bit, level in self.steps:
                columns[bit].value(level)
                sleep_us(SETTLE_US)
                count = read() >> (16 - ADC_BITS)
                at = (row * SIZE + column) * 2
                counts[at] = count & 0xFF
                counts[at + 1] = count >> 8
        return counts


class Port:
    """The USB serial port to the Pi."""

    def __init__(self) -> None:
        self.number = 0
        self.line = b""
        self.poller = select.poll()
        self.poller.register(sys.stdin, select.POLLIN)

    def send(self, kind: str, fields: str) -> None:
        self.number = (self.number + 1) & 0xFFFF
        body = f"{kind},{self.number},{fields}"
        sys.stdout.write(f"${body}*{crc32(body.encode()):08x}\n")

    def receive(self, wait_ms: int) -> "tuple[bytes, int] | None":
        """The next command's letter and value, if a whole one arrives."""
        for _ in range(MAX_COMMAND):
            if not self.poller.poll(wait_ms):
                break
            wait_ms = 0
            byte = sys.stdin.buffer.read(1)
            if byte == b"$":
                self.line = b""
            elif byte == b"\n":
                line, self.line = self.line, b""
                return parse(line)
            elif len(self.line) < MAX_COMMAND:
                self.line += byte
        return None


def parse(line: bytes) -> "tuple[bytes, int] | None":
    try:
        body, checksum = line.strip().split(b"*")
        letter, _, value = body.split(b",")[:3]
        return (letter, int(value)) if int(checksum, 16) == crc32(body) else None
    except ValueError:
        return None


def serve(matrix: Matrix, port: Port) -> None:
    streaming = False
    period_ms = 20
    heard = scan_due = beat_due = ticks_ms()
    while True:
        command = port.receive(max(0, ticks_diff(scan_due, ticks_ms())) if streaming else 1000)
        now = ticks_ms()
        if command and command[0] == b"Q":
            port.send("H", f"{command[1]},{PROTOCOL_VERSION},{SIZE},{SIZE},{ADC_BITS}")
        elif command and command[0] == b"K" and command[1] > 0:
            if not streaming:
                scan_due = beat_due = now
            streaming, heard, period_ms = True, now, 1000 // command[1]
        streaming = streaming and ticks_diff(now, heard) < PI_SILENCE_MS
        if not streaming or ticks_diff(now, scan_due) < 0:
            continue
        scan_due = ticks_add(now, period_ms)
        started = ticks_us()
        counts = matrix.scan()
        scan_us = ticks_diff(ticks_us(), started)
        port.send("S", b2a_base64(counts).decode().strip())
        if ticks_diff(now, beat_due) >= 0:
            beat_due = ticks_add(now, HEARTBEAT_MS)
            port.send("B", str(scan_us))


def main() -> None:
    # Ctrl-C is no Exception, so mpremote can still stop the firmware to replace it.
    try:
        serve(Matrix(), Port())
    except Exception as error:
        sys.print_exception(error)  # type: ignore[attr-defined]
        sleep_ms(1000)
        machine.reset()


if __name__ == "__main__":
    main()
