"""The controller's core. It takes an input and the time, and gives effects: no thread, socket or clock.

Start at `loop.py`. docs/architecture.md says where each kind of change goes.
"""

from controller.table.commands import Carry, Effect, Job, SwitchOff
from controller.table.loop import Table

__all__ = ["Carry", "Effect", "Job", "SwitchOff", "Table"]
