"""The real drivers with no game above them: raw scans in, single LEDs out."""

import queue
import threading
from collections.abc import Mapping
from typing import Self

from msgspec import UNSET
from msgspec.structs import replace

from controller.config import Config
from controller.inputs import Button, Health, Input, Scan
from controller.present.lighting.output import Output
from controller.recognition.sensing import Calibration, HallLevels
from controller.runtime.devices import Devices
from controller.runtime.devices.gpio import PinFactory
from controller.runtime.devices.strip import DARK
from engine.errors import LumiboardError
from engine.squares import SIZE

Colour = tuple[int, int, int]

_BRIGHTNESS_PERCENT = 60
_PATIENCE_SECONDS = 15


class Probe:
    """Runs the drivers for a check of the hardware, for the length of a `with` block."""

    def __init__(
        self, config: Config, calibration: Calibration, pin_factory: PinFactory | None, built_rows: int = SIZE
    ) -> None:
        self.built_rows = built_rows
        self.kind = config.sensors.kind
        self.held: set[str] = set()
        """The buttons that are down."""
        self.presses: list[str] = []
        self._output = Output(config.lights)
        self._scans: queue.Queue[Scan] = queue.Queue(maxsize=256)
        self._health: dict[str, Health] = {}
        self._frame = DARK
        self._draws = 0
        self._news = threading.Condition()
        # Hall levels are what is being sought here, so their absence must not stop the drivers.
        usable = replace(calibration, hall=calibration.hall or HallLevels(), only_rows=UNSET)
        self.devices = Devices(
            config, usable, self._post, self._draw, pin_factory=pin_factory, built_rows=built_rows
        )

    def __enter__(self) -> Self:
        self.devices.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.devices.stop()

    def scan(self) -> Scan:
        try:
            return self._scans.get(timeout=_PATIENCE_SECONDS)
        except queue.Empty:
            health = self._health.get("sensors")
            raise LumiboardError((health and health.detail) or "The sensors have stopped.") from None

    def waiting_scans(self) -> list[Scan]:
        """At least one."""
        return [self.scan() for _ in range(max(1, self._scans.qsize()))]

    def fresh_scans(self, count: int) -> list[Scan]:
        for _ in range(self._scans.qsize()):
            self._scans.get()
        return [self.scan() for _ in range(count)]

    def lights(self) -> Health:
        """Waits until the LED driver has started, or failed to."""
        with self._news:
            self._news.wait_for(lambda: "lights" in self._health, _PATIENCE_SECONDS)
            return self._health.get("lights", Health("lights", False, "The LED driver hangs on start."))

    def show(self, colours: Mapping[int, Colour]) -> None:
        """Lights these places in the calibration's order, within the current limit, and darkens the rest."""
        frame = b"".join(bytes(colours.get(place, (0, 0, 0))) for place in range(len(DARK) // 3))
        self._frame = self._output.finish(frame, _BRIGHTNESS_PERCENT)
        self.devices.wake_lights()

    def wait_until_shown(self) -> None:
        with self._news:
            # The next frame to be drawn has been sent by the time that the one after it is drawn.
            sent = self._draws + 2
            self._news.wait_for(lambda: self._draws >= sent, _PATIENCE_SECONDS)

    def _draw(self, _now: int) -> bytes:
        with self._news:
            self._draws += 1
            self._news.notify_all()
            return self._frame

    def _post(self, happened: Input) -> bool:
        if isinstance(happened, Scan):
            try:
                self._scans.put_nowait(happened)
            except queue.Full:
                return False
        elif isinstance(happened, Button):
            (self.held.add if happened.down else self.held.discard)(happened.name)
            if happened.down:
                self.presses.append(happened.name)
        elif isinstance(happened, Health):
            with self._news:
                self._health[happened.part] = happened
                self._news.notify_all()
        return True
