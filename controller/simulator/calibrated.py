"""The calibration that a maker would get for a simulated board."""

import struct
from statistics import fmean

from controller.recognition.sensing import Calibration, HallLevels
from engine.squares import INDEX
from hw_sim import Piece, World

_BLOCK, _PAWN = Piece("block", "2"), Piece("pawn", "red")
_SAMPLED = ("C3", "N3", "C14", "N14")
_SCANS = 8


def calibrated(world: World) -> Calibration:
    """Returns a calibration for an empty board, with the wiring as known and levels from raw scans.

    Like a maker, it measures every empty square but puts pieces on only a few, so each sensor's own gain
    stays unknown.
    """
    hall = _measure(world) if world.kind == "hall" else None
    return Calibration(sensor_order=world.sensor_order, led_order=world.led_order, hall=hall)


def _measure(world: World) -> HallLevels:
    empty = _levels(world)

    def with_pile(*pile: Piece) -> tuple[int, ...]:
        world.arrange((square, piece) for square in _SAMPLED for piece in pile)
        levels = _levels(world)
        signal = fmean(levels[INDEX[square]] - empty[INDEX[square]] for square in _SAMPLED)
        return tuple(min(4095, round(level + signal)) for level in empty)

    levels = HallLevels(
        tuple(map(round, empty)), with_pile(_BLOCK), with_pile(_BLOCK, _PAWN), with_pile(_PAWN)
    )
    world.arrange([])
    return levels


def _levels(world: World) -> list[float]:
    scans = [struct.unpack("<256H", raw) for _ in range(_SCANS) if isinstance(raw := world.scan(), bytes)]
    means = (sum(values) / _SCANS for values in zip(*scans, strict=True))
    return [level for _, level in sorted(zip(world.sensor_order, means, strict=True))]
