"""Whether the Pi's own supply is too weak, as its firmware has seen it.

`vcgencmd` is the one source that tells both now and since boot on every model. It needs the group `video`.
The kernel's hwmon alarm forgets a dip within seconds.
"""

import re
import subprocess
from typing import Literal

from controller.runtime.devices.pi import find_pi

SupplyState = Literal["ok", "low_now", "was_low", "unknown"]

_LOW_NOW, _WAS_LOW = 1 << 0, 1 << 16
_PATIENCE_SECONDS = 0.5
_FIRST_MODELS = ("A", "B")


def supply_state() -> SupplyState:
    """Returns whether the supply is low, or has been since boot. It never raises, or waits for long."""
    pi = find_pi()
    # These have no circuit to detect it, and their flags would always say that all is well.
    if pi is None or pi.model.startswith("Zero") or pi.model in _FIRST_MODELS:
        return "unknown"
    try:
        answer = subprocess.check_output(
            ["vcgencmd", "get_throttled"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_PATIENCE_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return "unknown"
    if not (found := re.fullmatch(rb"throttled=0x([0-9a-fA-F]+)\s*", answer)):
        return "unknown"
    flags = int(found[1], 16)
    return "low_now" if flags & _LOW_NOW else "was_low" if flags & _WAS_LOW else "ok"
