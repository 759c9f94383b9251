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
_CLAIM_AGAIN_SECONDS = 3
_SCANS_PER_SLEEPING_SCAN = 3
_COLUMNS_GROUNDED = (
    "Every column of the reed matrix reads low while no row is selected. "
    "Check that the columns' resistors lead to 3.3 V, and not to ground."
)
_NO_HALL_POWER = (
    "The Pico answers, but its sensors read far from half their supply. "
    "Check their 3.3 V regulator, the common ground and the wire to GP26. "
    "If only some rows are built, tell `doctor` and `calibrate` how many with --rows."
)
_CALIBRATE = "Find the wiring on the owner's page, or run: lumiboard calibrate"
_SILENT_PICO = "The Pico does not answer. Check its USB cable, and that it has the firmware as main.py."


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
        self._health_changed = threading.Condition()
        self._why_unusable = _why_unusable(config, calibration, built_rows)
        self._scans_due = 0
        self._stopping = threading.Event()
        self._opened = ExitStack()
        self.link: Link | None = None

    def start(self, *, keeps_trying: bool = False) -> None:
        """Returns once the sensors and the buttons work, or raises. Lights that do not are only reported.

        With `keeps_trying`, the sensors and the buttons are treated as the lights are.
        """
        settings = self._config.sensors
        pi = None if self._pin_factory else require_pi()
        try:
            if self._config.buttons.fitted:
                self._spawn("pins", lambda: self._run_pins(pi), self._opened)
                if not (pins := self._await_health("buttons", lambda _: True)).ok and not keeps_trying:
                    raise LumiboardError(pins.detail)
            self._spawn("lights", lambda: self._lights.run(self._stopping, pi), self._opened)
            if settings.kind == "hall":
                self.link = link = Link(
                    settings.serial_device, settings.scan_hz, self._hall_scan, self._outage
                )
                self._spawn("serial", lambda: link.run(self._stopping), self._opened)
            if settings.kind != "none" and not keeps_trying:
                self._await_sensors()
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

    def _run_pins(self, pi: Pi | None) -> None:
        """Polls the buttons, from the moment that the pins can be claimed."""
        while not self._stopping.is_set():
            with ExitStack() as claimed:
                try:
                    buttons = self._claim_pins(pi, claimed)
                except LumiboardError as error:
                    if self._config.sensors.kind == "reed":
                        self._outage(str(error), "sensors_failed")
                    self._report(Health("buttons", False, str(error)))
                else:
                    self._report(Health("buttons", True))
                    while not self._stopping.is_set():
                        buttons.poll(now_ms())
                        time.sleep(buttons.poll_seconds)
            self._stopping.wait(_CLAIM_AGAIN_SECONDS)

    def _claim_pins(self, pi: Pi | None, claimed: ExitStack) -> Buttons:
        """Claims the buttons' pins, and starts scanning the reeds if there are any."""
        settings, factory = self._config.sensors, self._pin_factory
        if pi:
            factory = open_pin_factory(settings, pi)
            claimed.callback(factory.close)
        pins = Pins(factory)
        claimed.callback(pins.close)
        buttons = Buttons(self._config.buttons, pins, self._post)
        if settings.kind == "reed":
            lines = (
                LgpioGroups(settings, factory.chip, claimed)
                if pi and settings.pin_factory == "lgpio"
                else SinglePins(settings, pins)
            )
            matrix = ReedMatrix(lines, settings.settle_us)
            self._spawn("reeds", lambda: self._scan_reeds(matrix), claimed)
        return buttons

    def _await_sensors(self) -> None:
        settings = self._config.sensors
        # Only a Pico needs time, since it may still be starting.
        health = self._await_health(
            "sensors",
            lambda health: health.ok or settings.kind == "reed" or health.code == "not_set_up",
            settings.serial_wait_ms / 1000,
        )
        if not health.ok:
            raise LumiboardError(health.detail)

    def _await_health(self, part: str, is_final: Callable[[Health], bool], seconds: float = 60) -> Health:
        with self._health_changed:
            self._health_changed.wait_for(
                lambda: part in self._health and is_final(self._health[part]), seconds
            )
            return self._health.get(part) or Health(
                "sensors", False, _SILENT_PICO if self.link else f"The driver of the {part} hangs."
            )

    def _spawn(self, name: str, job: Callable[[], None], joined_by: ExitStack) -> None:
        thread = threading.Thread(target=job, name=name, daemon=True)
        thread.start()
        joined_by.callback(thread.join, _JOIN_SECONDS)

    def _scan_reeds(self, matrix: ReedMatrix) -> None:
        period, due = 1 / self._config.sensors.scan_hz, time.monotonic()
        while not self._stopping.is_set():
            if not self._skips_scan():
                closed = matrix.scan()
                if matrix.is_grounded():
                    self._outage(_COLUMNS_GROUNDED, "reeds_unpowered")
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
        if self._why_unusable or 0x4 <= high_bytes[len(high_bytes) // 2] < 0xC:
            self._scanned(raw)
        else:
            self._outage(_NO_HALL_POWER, "hall_unpowered")

    def _scanned(self, raw: int | bytes) -> None:
        if self._why_unusable:
            self._outage(self._why_unusable, "not_set_up")
        else:
            self._report(Health("sensors", True))
            self._post(Scan(raw))

    def _outage(self, reason: str, code: str = "pico_silent") -> None:
        self._report(Health("sensors", False, reason, code))

    def _report(self, health: Health) -> None:
        """Posts a change of health, and waits for room: unlike a scan, it is not soon replaced by another."""
        if self._health.get(health.part) != health:
            with self._health_changed:
                self._health[health.part] = health
                self._health_changed.notify_all()
            while not self._post(health) and not self._stopping.wait(_RETRY_SECONDS):
                pass


def _why_unusable(config: Config, calibration: Calibration, built_rows: int) -> str:
    """Returns why scans cannot be read with this calibration, or nothing if they can."""
    if calibration.rows < built_rows:
        return f"The calibration was made when the board ended at row {calibration.rows}. {_CALIBRATE}"
    if config.sensors.kind == "hall" and calibration.hall is None:
        return f"A hall board cannot be read until its levels are known. {_CALIBRATE}"
    return ""
