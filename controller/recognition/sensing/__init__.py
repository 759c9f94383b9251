"""Turns raw scans into a settled reading of which squares hold pawns and blocks."""

from controller.recognition.sensing.calibration import Calibration, HallLevels
from controller.recognition.sensing.sensors import Reading, Sensors, scan_rate

__all__ = ["Calibration", "HallLevels", "Reading", "Sensors", "scan_rate"]
