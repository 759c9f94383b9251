"""The LED thread: draws the latest picture, and sends it when it has changed or may have been garbled."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing

from controller.config.devices import StripSettings
from controller.inputs import Health
from controller.runtime.devices.pi import Pi
from controller.runtime.devices.strip import Strip
from controller.runtime.workers import now_ms
from engine.errors import LumiboardError
from engine.hangs import retried_if_stuck

Draw = Callable[[int], bytes]
"""The finished frame, RGB by square, for a time in milliseconds."""

RESEND_MS = 500
_RETRY_SECONDS = 3.0
_AT_REST_MS = 3000
_ASLEEP_MS = 500


class Pacer:
    """Times the frames: a steady rate, halved at rest. After a change, the next frame may come early."""

    def __init__(self, fps: int) -> None:
        self._period_ms = 1000 / fps
        self._due = 0.0
        self._changed_at = 0

    def wait_ms(self, now: int, *, urgent: bool) -> float:
        if urgent:
            self._changed_at = now
            return max(0.0, self._due - now - self._period_ms)
        at_rest = now - self._changed_at > _AT_REST_MS
        return max(0.0, self._due - now + (self._period_ms if at_rest else 0))

    def drew(self, now: int) -> None:
        self._due = max(self._due, now) + self._period_ms


class Lights:
    """Owns the strip. A driver that fails is reported and opened afresh a little later, and play goes on."""

    def __init__(
        self, settings: StripSettings, squares: Sequence[int], draw: Draw, report: Callable[[Health], None]
    ) -> None:
        self._settings = settings
        self._squares = squares
        self._draw = draw
        self._report = report
        self._woken = threading.Event()
        self.is_asleep = False

    def wake(self) -> None:
        self._woken.set()

    def run(self, stopping: threading.Event, pi: Pi | None) -> None:
        while not stopping.is_set():
            if failure := self._drive(stopping, pi):
                self._report(Health("lights", False, failure))
                stopping.wait(_RETRY_SECONDS)

    def _drive(self, stopping: threading.Event, pi: Pi | None) -> str:
        """Opens the strip and shows frames until it fails, and returns why, or nothing when told to stop."""
        try:
            strip = Strip(self._settings, self._squares, pi)
        except LumiboardError as error:
            return str(error)
        with closing(strip):
            return retried_if_stuck(lambda: self._animate(strip, stopping))

    def _animate(self, strip: Strip, stopping: threading.Event) -> str:
        pacer = Pacer(self._settings.fps)
        sent, sent_at = b"", 0
        while not stopping.is_set():
            self._woken.clear()
            now = now_ms()
            pacer.drew(now)
            frame = self._draw(now)
            if frame != sent or now - sent_at >= RESEND_MS:
                sent, sent_at = frame, now
                try:
                    strip.show(frame)
                except LumiboardError as error:
                    return str(error)
                self._report(Health("lights", True))
            wait_ms = _ASLEEP_MS if self.is_asleep else pacer.wait_ms(now_ms(), urgent=False)
            if self._woken.wait(wait_ms / 1000):
                stopping.wait(pacer.wait_ms(now_ms(), urgent=True) / 1000)
        return ""
