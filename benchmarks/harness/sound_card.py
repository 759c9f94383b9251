"""A stand-in sound device for the real aplay: ALSA writes to a named pipe, which is read at a card's pace."""

import fcntl
import os
import select
import sys
import termios
import threading
import time
from array import array

RATE = 22_050
_PERIOD_BYTES = 2 * (RATE // 100)
_AUDIBLE = 300


class SoundCard:
    """Notes what is played, and when. It may be deaf for a while once opened."""

    def __init__(self, folder, *, wakes_in=0.0, pace=1.0):
        """`pace` is the speed of the card's clock."""
        self._pace = pace
        self._path = folder / "sound-card"
        os.mkfifo(self._path)
        self.device = f"file:'{self._path}',raw"
        self.openings, self.is_open, self.seconds_played = 0, False, 0.0
        self._periods, self._wakes_in, self._is_closed = [], wakes_in, False
        self._pipe = os.open(self._path, os.O_RDONLY | os.O_NONBLOCK)
        fcntl.fcntl(self._pipe, fcntl.F_SETPIPE_SZ, 4096)
        self._thread = threading.Thread(target=self._play, daemon=True)
        self._thread.start()

    def close(self):
        self._is_closed = True
        self._thread.join()
        os.close(self._pipe)
        self._path.unlink()

    def heard_times(self):
        """When each audible period since the last `take` was played, on the monotonic clock."""
        return [at for at, _, is_audible in self._periods if is_audible]

    def take(self):
        """Returns and forgets what has been played, without the silence at its ends."""
        periods, self._periods = self._periods, []
        samples = array("h", b"".join(period for _, period, _ in periods))
        sounding = [n for n, sample in enumerate(samples) if sample]
        return samples[sounding[0] : sounding[-1] + 1] if sounding else array("h")

    def _play(self):
        awake_at = due = 0.0
        while not self._is_closed:
            select.select([self._pipe], [], [], 0.05)
            try:
                period = os.read(self._pipe, _PERIOD_BYTES)
            except BlockingIOError:  # It is open, and has nothing to play yet.
                period = None
            now = time.monotonic()
            if period == b"":
                self.is_open = False
                time.sleep(0.005)
                continue
            if not self.is_open:
                self.openings, self.is_open, due = self.openings + 1, True, now
                awake_at = self.seconds_played + self._wakes_in
            if period is None:
                continue
            self.seconds_played += len(period) / 2 / RATE
            if self.seconds_played > awake_at:
                # ALSA has held the sound back by one buffer, as a card would. No card has the pipe's delay.
                queued = int.from_bytes(fcntl.ioctl(self._pipe, termios.FIONREAD, bytes(4)), sys.byteorder)
                is_audible = max(map(abs, array("h", period))) > _AUDIBLE
                self._periods.append((now - queued / 2 / RATE, period, is_audible))
            due = max(due + len(period) / 2 / RATE / self._pace, now - 0.1)
            time.sleep(max(0, due - time.monotonic()))
