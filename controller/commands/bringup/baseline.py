"""What an empty board reads, and so what a piece adds, before anything else is known about the board."""

import struct
from collections.abc import Sequence
from statistics import median, median_low

from controller.inputs import Scan

COUNT = 256
COUNTS_PER_MT = 30 / 3300 * 4096
"""A DRV5055A2 gives 30 mV a millitesla at 3.3 V."""
FELT = 70
"""Counts, about 2 mT: more than noise and neighbours give, and less than a block."""
WORDS = struct.Struct(f"<{COUNT}H")

# Sensors differ by up to 6 mT, so one that is 13 mT from the rest is covered or broken.
_FAR_OFF = 500
_CLOSED_REED = 2000


def values(scan: Scan) -> Sequence[int]:
    """Counts by sensor. A closed reed is given a pawn's, so that both kinds are measured alike."""
    raw = scan.raw
    if isinstance(raw, bytes):
        return WORDS.unpack(raw)
    return [_CLOSED_REED * (raw >> sensor & 1) for sensor in range(COUNT)]


class Baseline:
    """An empty board's levels. Only the first `count` sensors are built, and the others may read anything."""

    def __init__(self, scans: Sequence[Scan], count: int = COUNT) -> None:
        series = list(zip(*map(values, scans), strict=True))[:count]
        rest = [median_low(seen) for seen in series]
        usual = median_low(rest)
        self.covered = {sensor for sensor, level in enumerate(rest) if abs(level - usual) > _FAR_OFF}
        """The sensors that read a piece."""
        jumps = [
            sum(abs(value - level) > FELT for value in seen) for seen, level in zip(series, rest, strict=True)
        ]
        self.restless = {sensor for sensor, count in enumerate(jumps) if count > 1}
        self.unusable = self.covered | {sensor for sensor, count in enumerate(jumps) if count > 2}
        """The sensors that cannot tell where a piece was put."""
        self.blips = {sensor for sensor, count in enumerate(jumps) if count == 1}
        """The sensors that jumped once, which interference can make any of them do."""
        self.noise = median(max(seen) - min(seen) for seen in series) / 2
        """How far a typical sensor strays from its level, in counts."""
        self._built = [usual if sensor in self.covered else level for sensor, level in enumerate(rest)]
        self.empty = self._built + [usual] * (COUNT - len(rest))

    def signals(self, scan: Scan) -> list[int]:
        """What magnets add to each sensor. What all the sensors have gained together is only warmth."""
        added = [value - empty for value, empty in zip(values(scan), self._built, strict=False)]
        drift = median_low(added)
        return [signal - drift for signal in added] + [0] * (COUNT - len(added))
