"""The drivers of the sensors, the buttons and the lights, and the threads that run them."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack

from controller.config import Config
from controller.inputs import Health, Post, Scan
from controller.recognition.sensing import Calibration
from controller.runtime.devices.buttons import Buttons
from controller.runtime.devices.gpio import PinFactory, Pins, open_pin_factory
from controller.runtime.devices.lights import Draw, Lights
from controller.runtime.devices.pi import Pi, require_pi
from controller.runtime.devices.reed import LgpioGroups, ReedMatrix, SinglePins
from controller.runtime.devices.strip import Wiring
from controller.runtime.workers import now_ms
from engine.errors import LumiboardError
from engine.squares import SIZE
from firmware_bridge.link import Link

_JOIN_SECONDS = 5
_RETRY_SECONDS = 0.02
_SCANS_PER_SLEEPING_SCAN = 3
_NO_PULL_UPS = "Every column of the reed matrix reads low. Check the 3.3 V wire to the pull-up resistors."
_NO_HALL_POWER = (
    "The Pico answers, but its sensors read far from half their supply. "
    "Check their 3.3 V regulator, the common ground and the wire to GP26. "
    "If only some rows are built, tell `doctor` and `calibrate` how many with --rows."
)
_NOT_CALIBRATED = "A hall board cannot be read until its levels are known. Run: lumiboard calibrate"


class Devices:
    """Runs the drivers. Scans, button edges and changes of health go to `post`; the lights call `draw`."""

    def __init__(
        self,
        config: Config,
        calibration: Calibration,
        post: Post,
        draw: Draw,
        *,
        pin_factory: PinFactory | None = None,
        built_rows: int = SIZE,
    ) -> None:
        self._config = config
        self._calibration = calibration
        self._post = post
        self._pin_factory: PinFactory = pin_factory
        self._built_rows = built_rows
        strip = config.strip
        leds = calibration.led_order or Wiring(strip.first_led, strip.runs_along, strip.zigzag).squares()
        self._lights = Lights(strip, leds, draw, self._report)
        self._health: dict[str, Health] = {}
        self._scans_due = 0
        self._sensing = threading.Event()
        self._stopping = threading.Event()
        self._opened = ExitStack()
        self.link: Link | None = None

    def start(self) -> None:
        """Returns once the sensors work. Lights that do not are only reported."""
        settings = self._config.sensors
        if settings.kind in ("reed", "hall") and self._calibration.rows < self._built_rows:
            raise LumiboardError(
                f"The calibration was made when the board ended at row {self._calibration.rows}. "
                "Once all the rows are built, run: lumiboard calibrate"
            )
        pi = None if self._pin_factory else require_pi()
        try:
            buttons = self._claim_pins(pi) if self._config.buttons.fitted else None
            self._spawn("lights", lambda: self._lights.run(self._stopping, pi))
            if settings.kind == "hall":
                self._start_hall()
            if buttons:
                self._spawn("buttons", lambda: self._poll(buttons))
        except BaseException:
            self.stop()
            raise

    def wake_lights(self, *, is_asleep: bool = False) -> None:
        """Redraws the lights at once. A sleeping board then draws and scans less often."""
        self._lights.is_asleep = is_asleep
        self._lights.wake()

    def stop(self) -> None:
        self._stopping.set()
        self._lights.wake()
        self._opened.close()

    def _claim_pins(self, pi: Pi | None) -> Buttons:
        """Claims the buttons' pins, and starts scanning the reeds if there are any."""
        settings, factory = self._config.sensors, self._pin_factory
        if pi:
            factory = open_pin_factory(settings, pi)
            self._opened.callback(factory.close)
        pins = Pins(factory)
        self._opened.callback(pins.close)
        buttons = Buttons(self._config.buttons, pins, self._post)
        if settings.kind == "reed":
            lines = (
                LgpioGroups(settings, factory.chip, self._opened)
                if pi and settings.pin_factory == "lgpio"
                else SinglePins(settings, pins)
            )
            matrix = ReedMatrix(lines, settings.settle_us)
            if matrix.is_unpowered():
                raise LumiboardError(_NO_PULL_UPS)
            self._spawn("reeds", lambda: self._scan_reeds(matrix))
        return buttons

    def _start_hall(self) -> None:
        settings = self._config.sensors
        self.link = link = Link(settings.serial_device, settings.scan_hz, self._hall_scan, self._outage)
        self._spawn("serial", lambda: link.run(self._stopping))
        if not self._sensing.wait(settings.serial_wait_ms / 1000):
            health = self._health.get("sensors")
            silent = "The Pico does not answer. Check its USB cable, and that it has the firmware as main.py."
            raise LumiboardError(health.detail if health and health.detail else silent)
        if self._calibration.hall is None:
            raise LumiboardError(_NOT_CALIBRATED)

    def _spawn(self, name: str, job: Callable[[], None]) -> None:
        thread = threading.Thread(target=job, name=name, daemon=True)
        thread.start()
        self._opened.callback(thread.join, _JOIN_SECONDS)

    def _poll(self, buttons: Buttons) -> None:
        while not self._stopping.is_set():
            buttons.poll(now_ms())
            time.sleep(buttons.poll_seconds)

    def _scan_reeds(self, matrix: ReedMatrix) -> None:
        period, due = 1 / self._config.sensors.scan_hz, time.monotonic()
        while not self._stopping.is_set():
            if not self._skips_scan():
                closed = matrix.scan()
                if matrix.is_unpowered():
                    self._outage(_NO_PULL_UPS, "reeds_unpowered")
                else:
                    self._scanned(closed)
            # Scans that were missed in a stall are dropped, since a burst would defeat debouncing.
            now = time.monotonic()
            due = max(due + period, now + period / 2)
            time.sleep(due - now)

    def _skips_scan(self) -> bool:
        self._scans_due += 1
        return self._lights.is_asleep and self._scans_due % _SCANS_PER_SLEEPING_SCAN != 0

    def _hall_scan(self, raw: bytes) -> None:
        if self._skips_scan():
            return
        # Most squares are empty, and an empty one rests near 0x800.
        high_bytes = sorted(raw[1 : 2 * SIZE * self._built_rows : 2])
        if 0x4 <= high_bytes[len(high_bytes) // 2] < 0xC:
            self._scanned(raw)
        else:
            self._outage(_NO_HALL_POWER, "hall_unpowered")

    def _scanned(self, raw: int | bytes) -> None:
        self._report(Health("sensors", True))
        self._post(Scan(raw))
        self._sensing.set()

    def _outage(self, reason: str, code: str = "pico_silent") -> None:
        self._report(Health("sensors", False, reason, code))

    def _report(self, health: Health) -> None:
        """Posts a change of health, and waits for room: unlike a scan, it is not soon replaced by another."""
        if self._health.get(health.part) != health:
            self._health[health.part] = health
            while not self._post(health) and not self._stopping.wait(_RETRY_SECONDS):
                pass
