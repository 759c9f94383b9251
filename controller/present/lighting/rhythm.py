"""How a light changes with time. Each kind of cue has its own rhythm, so that hue is never the only sign.

Nothing flashes more than three times a second.
"""

from math import cos, tau

# Fades move in steps, so that a board at rest sends the strip fewer frames.
_STEP_MS = 60


def breathe(now: int, period: int = 1800, low: float = 0.45) -> float:
    """A level that swells from `low` to 1 and back."""
    share = now // _STEP_MS * _STEP_MS % period / period
    return low + (1 - low) * (1 + cos(tau * share)) / 2


def blink(now: int, period: int = 720, duty: float = 0.5) -> bool:
    return now % period < period * duty


def take_turns(now: int, count: int, each: int) -> int:
    """Which of `count` things is on show."""
    return now // each % count
