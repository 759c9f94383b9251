"""The field of a disc magnet. Lengths are in millimetres and fields in millitesla."""

from functools import lru_cache
from math import cos, pi, sqrt
from typing import NamedTuple

PITCH_MM = 24.1
SENSOR_DEPTH_MM = 4.0
BLOCK_MM = 6.0
_REMANENCE_MT = 1200.0
_SLICES = 16
_COSINES = tuple(cos(pi * (n + 0.5) / _SLICES) for n in range(_SLICES))


class Disc(NamedTuple):
    diameter: float
    thickness: float


PAWN_MAGNET = Disc(10, 1)
BLOCK_MAGNET = Disc(2, 1)


def field(disc: Disc, above: float, aside: float) -> float:
    """The upward field at a sensor, for a disc `above` the board's surface and `aside` from its centre."""
    # Tenths of a millimetre are finer than a hand, and let the cache do most of the work.
    return _field(disc, int(above * 10 + 0.5 * (-1 if above < 0 else 1)), int(aside * 10 + 0.5))


@lru_cache(maxsize=1 << 15)
def _field(disc: Disc, above_tenths: int, aside_tenths: int) -> float:
    """Biot-Savart for the current sheet round the disc's rim: exact along it, summed around it."""
    radius, aside = disc.diameter / 2, aside_tenths / 10
    near = SENSOR_DEPTH_MM + above_tenths / 10
    far = near + disc.thickness
    total = 0.0
    for cosine in _COSINES:
        span = radius * radius + aside * aside - 2 * radius * aside * cosine
        along = far / sqrt(span + far * far) - near / sqrt(span + near * near)
        total += radius * (radius - aside * cosine) / span * along
    return _REMANENCE_MT * total / (2 * _SLICES)
