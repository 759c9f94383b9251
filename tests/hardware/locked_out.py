"""`python -m tests.hardware.locked_out START HOME`: opens the pins as after `sudo -u lumiboard` in a home."""

import os
import sys

from controller.devices.gpio import open_pin_factory
from controller.settings.devices import SensorSettings
from hw_sim.circuit import Header
from tests.hardware import fake_gpio

NOBODY = 65534

fake_gpio.install(Header({}, None), "lgpio", "4B")
# Once as ourselves, since another user may not be able to read the modules.
open_pin_factory(SensorSettings()).close()
os.chdir(sys.argv[1])
os.chmod(sys.argv[2], 0)
if os.geteuid() == 0:
    os.setuid(NOBODY)
print(type(open_pin_factory(SensorSettings())).__name__)
