"""The field of a disc magnet, and its pull on another. Lengths are in millimetres, fields in millitesla."""

from functools import lru_cache
from math import cos, hypot, pi, sqrt

from hw_sim.geometry import SENSOR_DEPTH_MM, Disc, Reed

REMANENCE_MT = {"N35": 1200.0, "N42": 1300.0, "N52": 1450.0}
_SLICES = 16
_COSINES = tuple(cos(pi * (n + 0.5) / _SLICES) for n in range(_SLICES))
_RINGS = 12
_MU_0 = 4e-7 * pi
_NEWTONS_A_GRAM = 9.81e-3


def field(disc: Disc, above: float, aside: float) -> float:
    """Returns the upward field at a sensor, for a disc `above` the surface and `aside` from its centre."""
    # Tenths of a millimetre are finer than a hand, and let the cache do most of the work.
    return _field(disc, int(above * 10 + 0.5 * (-1 if above < 0 else 1)), int(aside * 10 + 0.5))


def along_reed(disc: Disc, reed: Reed, x: float, y: float, above: float) -> float:
    """Returns the mean field along a reed, for a disc at `x` and `y` from the centre of its square."""
    inner, outer = (
        _potential(disc, SENSOR_DEPTH_MM + above, round(hypot(end_x - x, end_y - y), 1))
        for end_x, end_y in reed.ends()
    )
    return (inner - outer) / reed.length


def pull_grams(upper: Disc, lower: Disc, above: float) -> float:
    """Returns the pull between two discs on one axis, whose undersides are `above` apart."""
    width = lower.diameter / 2 / _RINGS
    flux = 0.0
    for radius in ((ring + 0.5) * width for ring in range(_RINGS)):
        through_top = _axial(upper, above - lower.thickness, radius)
        flux += (through_top - _axial(upper, above, radius)) * 2 * pi * radius * width
    # From mT × mT × mm² to T² m².
    return REMANENCE_MT[lower.grade] * flux * 1e-12 / _MU_0 / _NEWTONS_A_GRAM


@lru_cache(maxsize=1 << 15)
def _field(disc: Disc, above_tenths: int, aside_tenths: int) -> float:
    return _axial(disc, SENSOR_DEPTH_MM + above_tenths / 10, aside_tenths / 10)


def _axial(disc: Disc, near: float, aside: float) -> float:
    """Applies Biot-Savart to the current sheet round the disc's rim: exact along it, summed around it."""
    radius, far = disc.diameter / 2, near + disc.thickness
    total = 0.0
    for cosine in _COSINES:
        span = radius * radius + aside * aside - 2 * radius * aside * cosine
        along = far / sqrt(span + far * far) - near / sqrt(span + near * near)
        total += radius * (radius - aside * cosine) / span * along
    return REMANENCE_MT[disc.grade] * total / (2 * _SLICES)


@lru_cache(maxsize=1 << 15)
def _potential(disc: Disc, near: float, aside: float) -> float:
    """Returns the scalar potential of the disc's poles, in mT mm. Its fall along a line sums the field."""
    radius, far = disc.diameter / 2, near + disc.thickness
    total = 0.0
    for cosine in _COSINES:
        span = radius * radius + aside * aside - 2 * radius * aside * cosine
        poles = 1 / (sqrt(span + near * near) + near) - 1 / (sqrt(span + far * far) + far)
        total += radius * (radius - aside * cosine) * poles
    return REMANENCE_MT[disc.grade] * total / (2 * _SLICES)
