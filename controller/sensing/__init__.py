"""Raw scans into settled pieces."""

from controller.sensing.calibration import Calibration, HallLevels
from controller.sensing.sensors import Reading, Sensors
from controller.settings.sensing import SensingSettings

__all__ = ["Calibration", "HallLevels", "Reading", "SensingSettings", "Sensors"]
