"""Simulated pieces, sensors, LEDs and hands, to stand in below the real drivers."""

from hw_sim.faults import FAULTS, Fault
from hw_sim.geometry import PARTS, Piece
from hw_sim.grid import SimulatorError
from hw_sim.habits import HABITS
from hw_sim.tolerances import margins
from hw_sim.world import World

__all__ = ["FAULTS", "HABITS", "PARTS", "Fault", "Piece", "SimulatorError", "World", "margins"]
