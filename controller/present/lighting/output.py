"""From a painted frame to the bytes that the LEDs get: gamma, brightness, then the current limit."""

from functools import lru_cache
from math import log

from controller.config.devices import LightSettings

_DIMMING_STEPS = 1024
_LOWEST_TOP = 12
"""With fewer levels than this, an LED cannot keep colours apart."""
_DARK_SHARE, _DARK_LEVEL = 0.29, 3
"""A game's darkest colours are about this share of full, and need this many levels."""


class Output:
    """Makes a painted frame fit for the strip and its power supply."""

    def __init__(self, settings: LightSettings) -> None:
        self._settings = settings

    def finish(self, frame: bytes, brightness_percent: int) -> bytes:
        """Returns the levels to send. What is lit stays lit, however dim, unless the brightness is 0."""
        settings = self._settings
        levels = frame.translate(_curve(settings.gamma, max(0, min(100, brightness_percent))))
        allowed = int(
            (settings.max_current_ma - len(frame) // 3 * settings.idle_ma) / settings.channel_ma * 255
        )
        total = sum(levels)
        if total <= allowed:
            return levels
        # Each lit channel keeps its first step. The settings' bounds always leave room for that.
        lit = len(levels) - levels.count(0)
        return levels.translate(_dimming((allowed - lit) * _DIMMING_STEPS // (total - lit)))


@lru_cache(maxsize=16)
def _curve(gamma: float, percent: int) -> bytes:
    if not percent:
        return bytes(256)
    top = max(_LOWEST_TOP, 2.55 * percent)
    # On a dim board the full gamma would leave every dark colour at the same first step.
    gamma = min(gamma, log(_DARK_LEVEL / top, _DARK_SHARE))
    return bytes([0, *(max(1, round((value / 255) ** gamma * top)) for value in range(1, 256))])


@lru_cache(maxsize=64)
def _dimming(steps: int) -> bytes:
    return bytes([0, *(1 + above_first * steps // _DIMMING_STEPS for above_first in range(255))])
