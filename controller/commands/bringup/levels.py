"""Learns what blocks and pawns add to a hall sensor, and how safely the four states can be told apart."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from controller.commands.bringup.baseline import Baseline
from controller.commands.bringup.orders import sample_squares
from controller.commands.bringup.placements import Ask, Placements
from controller.recognition.sensing import HallLevels
from controller.recognition.sensing.hall import THRESHOLDS
from engine.errors import LumiboardError
from engine.squares import NAMES

STATES = ("empty", "block", "pawn on block", "pawn")
_SAMPLES = 4
_FULL_SCALE = 4095
_MAGNETS = "The build guide gives the magnets and the thickness of block that work."


class Signals(NamedTuple):
    """What each placement added to its sensor, in counts."""

    block: list[int]
    stack: list[int]
    pawn: list[int]


class Margin(NamedTuple):
    """How far apart two neighbouring states of a hall sensor are."""

    lower: str
    upper: str
    threshold: float
    counts: float
    """From the threshold to the nearest placement on either side, less the noise."""


def measure(
    placements: Placements, sensor_order: Sequence[int], pawn_signals: list[int], built_rows: int
) -> Signals:
    signals = Signals([], [], pawn_signals)
    for square in sample_squares(built_rows):
        name, among = NAMES[square], [sensor_order.index(square)]
        if not signals.pawn and (
            pawn := placements.place(Ask(f"Put only a pawn on {name}.", square, ("pawn",)), among=among)
        ):
            signals.pawn.append(pawn.signal)
        alone = Ask(f"Take everything off, and put a block on {name}.", square, ("block",))
        block = placements.place(alone, among=among)
        stack = block and placements.place(Ask("Put a pawn on it.", square, ("block", "pawn")), among=among)
        if block and stack:
            signals.block.append(block.signal)
            signals.stack.append(stack.signal)
        if len(signals.block) == _SAMPLES and signals.pawn:
            return signals
    raise LumiboardError(f"Too few blocks were felt, so nothing was saved. {_MAGNETS}")


def margins(signals: Signals, noise: float) -> list[Margin]:
    if len({signal > 0 for state in signals for signal in state}) > 1:
        raise LumiboardError(
            "The magnets do not all face the same way, so nothing was saved. "
            "Turn them until every pawn and block has the same pole down."
        )
    states = [[0], *([abs(signal) for signal in state] for state in signals)]
    found = []
    for index, share in enumerate(THRESHOLDS):
        lower, upper = states[index : index + 2]
        threshold = fmean(lower) + (fmean(upper) - fmean(lower)) * share
        room = min(threshold - max(lower), min(upper) - threshold) - noise
        found.append(Margin(STATES[index], STATES[index + 1], threshold, room))
    return found


def check(found: Sequence[Margin]) -> None:
    for margin in found:
        if margin.counts <= 0:
            raise LumiboardError(
                f"This board cannot tell {margin.lower!r} from {margin.upper!r}, so nothing was saved. "
                f"Centre each piece and try again. {_MAGNETS}"
            )


def levels(baseline: Baseline, signals: Signals, sensor_order: Sequence[int]) -> HallLevels:
    """Each square has its own empty level. What a piece adds is taken to be the same on all."""
    empty = [level for _, level in sorted(zip(sensor_order, baseline.empty, strict=True))]

    def raised(by: float) -> tuple[int, ...]:
        return tuple(max(0, min(_FULL_SCALE, round(level + by))) for level in empty)

    try:
        return HallLevels(raised(0), *(raised(fmean(state)) for state in signals))
    except ValueError as error:
        raise LumiboardError(f"The magnets overload the sensors: {error}. {_MAGNETS}") from None
