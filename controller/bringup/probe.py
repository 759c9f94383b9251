"""Runs the real drivers with no game above them, and measures what a piece adds to a raw scan."""

import queue
import struct
import threading
from collections.abc import Mapping, Sequence
from statistics import median, median_low
from typing import Self

from msgspec import UNSET
from msgspec.structs import replace

from controller.bringup.findings import CheckResult, failed, ok
from controller.bringup.words import say
from controller.config import Config
from controller.inputs import Button, Health, Input, Scan
from controller.present.lighting.output import Output
from controller.recognition.sensing import Calibration, HallLevels
from controller.recognition.sensing.calibration import COUNT
from controller.runtime.devices import Devices
from controller.runtime.devices.gpio import PinFactory
from controller.runtime.devices.strip import DARK
from engine.errors import LumiboardError
from engine.squares import SIZE

Colour = tuple[int, int, int]
CHAIN_ORDER = Calibration(led_order=tuple(range(COUNT)))
"""With this calibration, a place in a frame is a place along the strip."""

_BRIGHTNESS_PERCENT = 60
_PATIENCE_SECONDS = 15
COUNTS_PER_MT = 30 / 3300 * 4096
"""A DRV5055A2 gives 30 mV a millitesla at 3.3 V."""
PIECE_COUNTS = 70
"""Counts, about 2 mT: more than noise and neighbours give, and less than a block."""
WORDS = struct.Struct(f"<{COUNT}H")

# Sensors differ by up to 6 mT, so one that is 13 mT from the rest is covered or broken.
_FAR_OFF = 500
_CLOSED_REED = 2000


class Probe:
    """Runs the drivers for a check of the hardware, for the length of a `with` block."""

    def __init__(
        self, config: Config, calibration: Calibration, pin_factory: PinFactory | None, built_rows: int = SIZE
    ) -> None:
        self.config, self.calibration, self.built_rows = config, calibration, built_rows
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
            raise LumiboardError((health and health.detail) or say("sensors.stopped")) from None

    def waiting_scans(self) -> list[Scan]:
        """Returns the scans that have come since the last call, and waits if there are none."""
        return [self.scan() for _ in range(max(1, self._scans.qsize()))]

    def fresh_scans(self, count: int) -> list[Scan]:
        for _ in range(self._scans.qsize()):
            self._scans.get()
        return [self.scan() for _ in range(count)]

    def lights(self) -> Health:
        """Waits until the LED driver has started, or failed to."""
        with self._news:
            self._news.wait_for(lambda: "lights" in self._health, _PATIENCE_SECONDS)
            return self._health.get("lights", Health("lights", False, say("leds.hang")))

    def check_lights(self) -> CheckResult:
        lights = self.lights()
        return ok("LEDs", say("leds.started")) if lights.ok else failed("LEDs", lights.detail)

    def show(self, colours: Mapping[int, Colour]) -> None:
        """Lights these places in the calibration's order, within the current limit, and darkens the rest."""
        frame = b"".join(bytes(colours.get(place, (0, 0, 0))) for place in range(COUNT))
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


def _values(scan: Scan) -> Sequence[int]:
    """Returns a scan as counts by sensor. A closed reed gets a pawn's, so both kinds are measured alike."""
    raw = scan.raw
    if isinstance(raw, bytes):
        return WORDS.unpack(raw)
    return [_CLOSED_REED * (raw >> sensor & 1) for sensor in range(COUNT)]


class Baseline:
    """An empty board's levels. Only the first `count` sensors are built, and the others may read anything."""

    def __init__(self, scans: Sequence[Scan], count: int = COUNT) -> None:
        series = list(zip(*map(_values, scans), strict=True))[:count]
        rest = [median_low(seen) for seen in series]
        usual = median_low(rest)
        self.covered = {sensor for sensor, level in enumerate(rest) if abs(level - usual) > _FAR_OFF}
        """The sensors that read a piece."""
        jumps = [
            sum(abs(value - level) > PIECE_COUNTS for value in seen)
            for seen, level in zip(series, rest, strict=True)
        ]
        self.restless = {sensor for sensor, count in enumerate(jumps) if count > 1}
        self.unusable = self.covered | {sensor for sensor, count in enumerate(jumps) if count > 2}
        """The sensors that cannot tell where a piece was put."""
        self.blips = {sensor for sensor, count in enumerate(jumps) if count == 1}
        """The sensors that jumped once, which interference can make any of them do."""
        self.noise = median(max(seen) - min(seen) for seen in series) / 2
        """How far a typical sensor strays from its level, in counts."""
        self._built = [usual if sensor in self.covered else level for sensor, level in enumerate(rest)]
        self.empty = self._built + [usual] * (COUNT - len(rest))

    def signals(self, scan: Scan) -> list[int]:
        """Returns what magnets add to each sensor. What all sensors have gained together is only warmth."""
        added = [value - empty for value, empty in zip(_values(scan), self._built, strict=False)]
        drift = median_low(added)
        return [signal - drift for signal in added] + [0] * (COUNT - len(added))
