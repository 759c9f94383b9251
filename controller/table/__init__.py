"""The controller's core. It takes an input and the time, and gives effects: no thread, socket or clock."""

from controller.table.effects import Carry, Effect, Job
from controller.table.table import Table

__all__ = ["Carry", "Effect", "Job", "Table"]
