"""Puts a simulated world under the real drivers: mock pins, a mock serial port and a captured LED write."""

from contextlib import ExitStack

from msgspec.structs import replace

from controller.config import Config
from controller.config.devices import ButtonSettings, SensorSettings, StripSettings
from controller.inputs import ButtonName, SensorKind
from controller.runtime.devices.buttons import NAMES
from controller.simulator.calibrated import calibrated
from firmware_bridge.link import SIMULATED_PORTS
from hw_sim import World
from hw_sim.circuit import Header, MatrixCircuit, MatrixPins, PushButton
from hw_sim.pico import SimulatedPico
from hw_sim.pins import WiredFactory
from hw_sim.strip import SimulatedStrip

_SENSORS, _BUTTONS, _STRIP = SensorSettings(), ButtonSettings(), StripSettings()


class Rig:
    """A board built as the guide says. It outlives the drivers, so the controller can restart on it."""

    def __init__(self, kind: SensorKind, seed: int | None = None) -> None:
        self.world = World(kind, seed)
        self.calibration = calibrated(self.world)
        self.strip = SimulatedStrip(self.world)
        # A little longer than the debounce, which is timed in whole milliseconds.
        self._buttons = {name: PushButton(_BUTTONS.debounce_ms + 5) for name in NAMES}
        pins = MatrixPins(_SENSORS.data_pin, _SENSORS.clock_pin, _SENSORS.latch_pin, _SENSORS.column_pins)
        self.header = Header(
            dict(zip(_BUTTONS.pins, self._buttons.values(), strict=True)),
            MatrixCircuit(pins, self._contacts) if kind == "reed" else None,
        )
        self.pin_factory = WiredFactory(self.header)
        self._serial_device = f"simulated-{id(self):x}"
        self._running = ExitStack()

    @property
    def frame(self) -> bytes:
        """Returns what the strip was last sent, as RGB by square."""
        return self.strip.frame

    def press(self, name: ButtonName, down: bool) -> None:
        self._buttons[name].press(down)

    def configure(self, config: Config) -> Config:
        """Returns the config with this board's wiring in place of its own."""
        sensors = SensorSettings(kind=self.world.kind, scan_hz=config.sensors.scan_hz, settle_us=0)
        if self.world.kind == "hall":
            sensors = replace(sensors, serial_device=self._serial_device, serial_wait_ms=30_000)
        buttons = replace(_BUTTONS, fitted=config.buttons.fitted or self.world.kind != "none")
        return replace(config, sensors=sensors, buttons=buttons, strip=replace(_STRIP, fps=config.strip.fps))

    def start(self) -> None:
        self.strip.connect(_STRIP.pin)
        self._running.callback(self.strip.disconnect)
        if self.world.kind == "hall":
            SIMULATED_PORTS[self._serial_device] = lambda: SimulatedPico(self.world)
            self._running.callback(SIMULATED_PORTS.pop, self._serial_device)

    def stop(self) -> None:
        """Disconnects the simulated hardware. The drivers must be stopped first."""
        self._running.close()

    def _contacts(self) -> int:
        assert self.header.matrix is not None
        self.header.matrix.missing_diodes = 0 if self.world.diodes else -1
        return self.world.contacts()
