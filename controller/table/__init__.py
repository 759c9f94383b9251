"""The controller's core. It takes an input and the time, and gives effects: no thread, socket or clock."""

from controller.table.effects import Carry, Effect, Job, SwitchOff
from controller.table.table import Table

__all__ = ["Carry", "Effect", "Job", "SwitchOff", "Table"]
