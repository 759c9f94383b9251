"""One stream to the sound device, through aplay, for sentences and short sounds alike.

A device that sleeps loses the first half second after it is opened. So the stream begins with silence, is fed
silence between sounds, and is closed only when nothing has been played for a good while.
"""

import math
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from controller.runtime.devices.programs import Program, failure_of, kill, start_program
from controller.runtime.devices.samples import BYTES_A_SECOND, SAMPLE_RATE
from controller.runtime.devices.sound_cards import sound_device
from engine.errors import LumiboardError

_LEAD_IN_SECONDS = 0.6
_KEPT_OPEN_SECONDS = 120.0
_BLOCK_SECONDS = 0.02
_BLOCK_BYTES = round(BYTES_A_SECOND * _BLOCK_SECONDS)
# What the device holds cannot be hushed, and delays every sound.
_BUFFER_SECONDS = 0.1
# A little quicker than any sound card's clock, so that the card sets the pace. A file has no pace of its own.
_FASTEST_PACE = 1.01
_STUCK_SECONDS = 5.0


class Playback:
    """Feeds aplay from a thread of its own, which lives only while the device is open."""

    def __init__(self, device: str, on_failure: Callable[[LumiboardError], None], *, is_shared: bool) -> None:
        """A device that `is_shared` with another program is open only for as long as there is sound."""
        self._command = [
            *("aplay", "--quiet", "--file-type=raw", "--format=S16_LE", f"--rate={SAMPLE_RATE}"),
            f"--buffer-time={_BUFFER_SECONDS * 1e6:.0f}",
            f"--period-time={_BLOCK_SECONDS * 1e6:.0f}",
        ]
        self._configured = self._device = device
        self._on_failure, self._is_shared = on_failure, is_shared
        self._changed = threading.Condition()
        self._unplayed = bytearray()
        self._feeder: threading.Thread | None = None
        self._is_open = self._is_closed = False
        self._used_at = 0.0

    def open(self) -> bool:
        """Waits until the device takes sound, and returns False if it does not."""
        with self._changed:
            self._start()
            self._changed.wait_for(lambda: self._is_open or not self._feeder)
            return self._is_open

    def add(self, samples: bytes) -> None:
        """Plays the samples after those that were added before. It never waits."""
        with self._changed:
            self._unplayed += samples
            self._start()

    def hush(self) -> None:
        with self._changed:
            self._unplayed.clear()

    def wait(self, seconds_left: float) -> None:
        """Waits until little is left to play, or until a shared device is free."""
        most = 0 if self._is_shared else seconds_left * BYTES_A_SECOND
        with self._changed:
            self._changed.wait_for(lambda: not self._feeder or len(self._unplayed) < most)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.wait_for(lambda: not self._feeder, timeout=2)

    def _start(self) -> None:
        # A USB speaker may have been plugged in since the last sound.
        self._used_at, self._device = time.monotonic(), sound_device(self._configured)
        if not self._feeder and not self._is_closed:
            self._feeder = threading.Thread(target=self._work, name="playback", daemon=True)
            self._feeder.start()

    def _work(self) -> None:
        try:
            self._run_aplay(self._device)
        except LumiboardError as error:
            self._on_failure(error)
            self.hush()
        with self._changed:
            self._feeder, self._is_open = None, False
            if self._unplayed:  # It came while the device was being closed.
                self._start()
            self._changed.notify_all()

    def _run_aplay(self, device: str) -> None:
        with start_program([*self._command, f"--device={device}"] if device else self._command) as aplay:
            try:
                with suppress(BrokenPipeError):
                    self._feed(aplay, device)
                if self._is_closed:
                    return
                _, complaint = aplay.communicate(timeout=_STUCK_SECONDS)
            except subprocess.TimeoutExpired:
                raise LumiboardError("aplay failed (the device takes no sound)") from None
            finally:
                kill(aplay)
        if aplay.returncode:
            raise failure_of("aplay", aplay, complaint)

    def _feed(self, aplay: Program, device: str) -> None:
        lead_in = 0 if self._is_shared else round(_LEAD_IN_SECONDS / _BLOCK_SECONDS)
        block: bytes | None = b""
        due = -math.inf
        while block is not None:
            self._write(aplay, block)
            now = time.monotonic()
            due = max(due + _BLOCK_SECONDS / _FASTEST_PACE, now - _BUFFER_SECONDS)
            time.sleep(max(0, due - now))
            block = self._next_block(is_lead_in=lead_in > 0) if device == self._device else None
            lead_in -= 1

    def _next_block(self, *, is_lead_in: bool) -> bytes | None:
        """Returns what to play next, which may be nothing, or None when it is time to close the device."""
        with self._changed:
            now, self._is_open = time.monotonic(), True
            if self._unplayed:
                self._used_at = now
            if self._is_closed or now - self._used_at > (0 if self._is_shared else _KEPT_OPEN_SECONDS):
                return None
            block = b"" if is_lead_in else bytes(self._unplayed[:_BLOCK_BYTES])
            del self._unplayed[: len(block)]
            self._changed.notify_all()
            return block

    def _write(self, aplay: Program, block: bytes) -> None:
        """Writes a block, filled up with silence, and waits until it is read. The pipe would hold seconds."""
        assert aplay.stdin
        aplay.stdin.write(block.ljust(_BLOCK_BYTES, b"\0"))
        give_up_at = time.monotonic() + _STUCK_SECONDS
        while _unread_bytes(aplay.stdin.fileno()) and not self._is_closed:
            if aplay.poll() is not None:
                raise BrokenPipeError
            if time.monotonic() > give_up_at:
                raise subprocess.TimeoutExpired(self._command, _STUCK_SECONDS)
            time.sleep(_BLOCK_SECONDS / 2)


def _unread_bytes(pipe: int) -> int:
    # Windows has neither these nor aplay.
    import fcntl
    import termios

    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)
