"""Puts a simulated world under the real drivers: mock pins, a mock serial port and a captured LED write."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self

from msgspec.structs import replace

from controller.config import Config
from controller.config.devices import ButtonSettings, SensorSettings, StripSettings
from controller.inputs import ButtonName, SensorKind
from controller.runtime.devices.buttons import NAMES
from controller.simulator.calibrated import calibrated
from controller.simulator.hints import Hints
from engine.squares import Square
from engine.tabletop import Offer, Spot
from firmware_bridge.link import SIMULATED_PORTS
from hw_sim import World
from hw_sim.circuit import MatrixCircuit, PushButton, WiredFactory
from hw_sim.pico import SimulatedPico
from hw_sim.strip import SimulatedStrip

_SENSORS, _BUTTONS, _STRIP = SensorSettings(), ButtonSettings(), StripSettings()


class Rig:
    """A board built as the guide says. It outlives the drivers, so the controller can restart on it."""

    def __init__(self, kind: SensorKind, seed: int | None = None) -> None:
        self._seed = seed
        self.strip = SimulatedStrip(World(kind, seed))
        self._wire_up(self.strip.world)
        self._serial_device = f"simulated-{id(self):x}"
        self.helper_enabled = True
        """Whether the simulator's own hand carries the pieces for bots and phones."""
        self.hints = Hints()
        self.offers: Sequence[Offer] = ()
        """What a hand may now play."""
        self.spots: Mapping[Spot, tuple[Square, ...]] = {}

    def rebuild(self, kind: SensorKind) -> None:
        """Becomes a new board of that kind, for which the drivers must be started again."""
        self._wire_up(World(kind, self._seed))

    def _wire_up(self, world: World) -> None:
        self.calibration = calibrated(world)
        self.world = self.strip.world = world
        # A little longer than the debounce, which is timed in whole milliseconds.
        self._buttons = {name: PushButton(_BUTTONS.debounce_ms + 5) for name in NAMES}
        pins = _SENSORS.data_pin, _SENSORS.clock_pin, _SENSORS.latch_pin, _SENSORS.column_pins
        matrix = MatrixCircuit(world, *pins) if world.kind == "reed" else None
        self.pin_factory = WiredFactory(dict(zip(_BUTTONS.pins, self._buttons.values(), strict=True)), matrix)

    def press(self, name: ButtonName, down: bool) -> None:
        self._buttons[name].press(down)

    def configure(self, config: Config) -> Config:
        """Returns the config with this board's wiring in place of its own."""
        sensors = SensorSettings(kind=self.world.kind, scan_hz=config.sensors.scan_hz, settle_us=0)
        if self.world.kind == "hall":
            sensors = replace(sensors, serial_device=self._serial_device, serial_wait_ms=30_000)
        buttons = replace(_BUTTONS, fitted=config.buttons.fitted or self.world.kind != "none")
        return replace(config, sensors=sensors, buttons=buttons, strip=replace(_STRIP, fps=config.strip.fps))

    @contextmanager
    def connected(self) -> Iterator[Self]:
        """Puts the simulated strip and Pico where the drivers look. The drivers must stop inside it."""
        SIMULATED_PORTS[self._serial_device] = lambda: SimulatedPico(self.world)
        try:
            with self.strip.connected(_STRIP.pin):
                yield self
        finally:
            del SIMULATED_PORTS[self._serial_device]
