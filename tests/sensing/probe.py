"""A simulated board wired straight to `Sensors`, on a virtual clock."""

from controller.config.devices import SensingSettings
from controller.inputs import Scan
from controller.recognition.sensing import Sensors
from controller.simulator.calibrated import calibrated
from engine.squares import NAMES, indices_in
from hw_sim import Piece, World

PAWN, BLOCK = Piece("pawn", "red"), Piece("block", "3")
KINDS = ["reed", "hall"]


class Probe:
    def __init__(self, kind, *faults, seed=1, **settings):
        self.now = 0
        self.world = World(kind, seed, lambda: self.now)
        for fault in faults:
            self.world.inject(fault)
        self.calibration = calibrated(self.world)
        self.sensors = Sensors(kind, SensingSettings(**settings), self.calibration)

    def wait(self, ms):
        """How many times the settled reading changed."""
        changes = 0
        for _ in range(ms // 20):
            self.now += 20
            changes += self.sensors.feed(Scan(self.world.scan()), self.now)
        return changes

    @property
    def pawns(self):
        return {NAMES[index] for index in indices_in(self.sensors.reading.pawns)}

    @property
    def blocks(self):
        return {NAMES[index] for index in indices_in(self.sensors.reading.blocks)}
