"""How often a board is really scanned."""

from controller.inputs import SensorKind
from firmware_bridge.protocol import FASTEST_SCAN_HZ


def scan_rate(kind: SensorKind, wanted_hz: int) -> int:
    """The scans a second that come when the settings ask for `wanted_hz`."""
    return min(wanted_hz, FASTEST_SCAN_HZ) if kind == "hall" else wanted_hz
