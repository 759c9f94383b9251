"""Raw scans into settled pieces."""

from controller.config.devices import SensingSettings
from controller.recognition.sensing.calibration import Calibration, HallLevels
from controller.recognition.sensing.sensors import Reading, Sensors

__all__ = ["Calibration", "HallLevels", "Reading", "SensingSettings", "Sensors"]
