"""The steps of `lumiboard calibrate`: the order of sensors and LEDs, then what pieces add to hall sensors."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from controller.commands.bringup.findings import list_squares
from controller.commands.bringup.placements import Ask, Person, Placements
from controller.commands.bringup.probe import CHAIN_ORDER, COUNTS_PER_MT, Baseline, Probe
from controller.commands.bringup.wiring import Orders, sample_squares
from controller.config import Config
from controller.recognition.sensing import Calibration, HallLevels
from controller.recognition.sensing.hall import THRESHOLDS
from controller.runtime.devices.gpio import PinFactory
from engine.errors import LumiboardError
from engine.squares import NAMES, SIZE

_THIN_MT = 0.5
_UNLIT = "Too few lit up. Check their 5 V, the common ground, and that the data wire goes to DIN."
_STATES = ("empty", "block", "pawn on block", "pawn")
_SAMPLES = 4
_FULL_SCALE = 4095
_MAGNETS = "The build guide gives the magnets and the thickness of block that work."


class _Signals(NamedTuple):
    """What each placement added to its sensor, in counts."""

    block: list[int]
    stack: list[int]
    pawn: list[int]


class _Gap(NamedTuple):
    """How far apart two neighbouring states of a hall sensor are."""

    lower: str
    upper: str
    threshold: float
    counts: float
    """From the threshold to the nearest placement on either side, less the noise."""


def calibrate(
    config: Config,
    before: Calibration,
    maker: Person,
    pin_factory: PinFactory | None,
    *,
    every_square: bool,
    built_rows: int = SIZE,
) -> Calibration:
    with Probe(config, CHAIN_ORDER, pin_factory, built_rows) as probe:
        maker.clear_board()
        placements = Placements(probe, maker)
        maker.tell("If a square does not answer, or none is lit, press the board's Next button to skip it.")
        orders = Orders(probe, placements)
        sensors = orders.walk_sensors() if every_square else orders.sample_sensors()
        maker.tell(" ".join((f"The sensors run {sensors.description}.", *sensors.remarks)))
        learnt = replace(
            before,
            sensor_order=sensors.squares,
            hall=None,
            only_rows=built_rows if built_rows < SIZE else UNSET,
        )

        lights = probe.lights()
        if lights.ok and (leds := orders.leds(sensors, may_walk=every_square)):
            maker.tell(f"The LEDs run {leds.description}.")
            learnt = replace(learnt, led_order=leds.squares)
        else:
            maker.tell(f"The LEDs' order stays as it was. {lights.detail or _UNLIT}")

        if probe.kind == "hall":
            signals = _measure(placements, sensors.squares, orders.pawn_signals, built_rows)
            learnt = replace(learnt, hall=_hall_levels(placements, signals, sensors.squares, maker))

    if faulty := placements.baseline.covered | placements.baseline.restless:
        squares = list_squares(sensors.squares[sensor] for sensor in faulty)
        maker.tell(f"These did not read as empty: {squares}. If no piece was there, run `lumiboard doctor`.")
    maker.tell(f"Done, in {placements.count} placements.")
    if built_rows < SIZE:
        maker.tell(f"This goes as far as row {built_rows}. Run it again without --rows before you play.")
    return learnt


def _hall_levels(
    placements: Placements, signals: _Signals, sensor_order: tuple[int, ...], maker: Person
) -> HallLevels:
    baseline = placements.baseline
    margins = _margins(signals, baseline.noise)
    lines = ["", f"{'State':<16}{'Signal (mT)':<16}{'Threshold below':<18}Margin"]
    lines.append(f"{'empty':<16}0 ± {baseline.noise / COUNTS_PER_MT:.1f}")
    for state, margin in zip(signals, margins, strict=True):
        low, high = (abs(pick(state, key=abs)) / COUNTS_PER_MT for pick in (min, max))
        room = margin.counts / COUNTS_PER_MT
        remark = "  too small" if room <= 0 else "  thin: centre the pieces well" if room < _THIN_MT else ""
        spread = f"{low:.1f} to {high:.1f}"
        lines.append(
            f"{margin.upper:<16}{spread:<16}{margin.threshold / COUNTS_PER_MT:<18.1f}{room:+.1f}{remark}"
        )
    maker.tell("\n".join([*lines, ""]))
    for margin in margins:
        if margin.counts <= 0:
            raise LumiboardError(
                f"This board cannot tell {margin.lower!r} from {margin.upper!r}, so nothing was saved. "
                f"Centre each piece and try again. {_MAGNETS}"
            )
    return _levels(baseline, signals, sensor_order)


def _measure(
    placements: Placements, sensor_order: Sequence[int], pawn_signals: list[int], built_rows: int
) -> _Signals:
    signals = _Signals([], [], pawn_signals)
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


def _margins(signals: _Signals, noise: float) -> list[_Gap]:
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
        found.append(_Gap(_STATES[index], _STATES[index + 1], threshold, room))
    return found


def _levels(baseline: Baseline, signals: _Signals, sensor_order: Sequence[int]) -> HallLevels:
    """Returns each square's own empty level, raised by what each pile adds on average."""
    empty = [level for _, level in sorted(zip(sensor_order, baseline.empty, strict=True))]

    def raised(by: float) -> tuple[int, ...]:
        return tuple(max(0, min(_FULL_SCALE, round(level + by))) for level in empty)

    try:
        return HallLevels(raised(0), *(raised(fmean(state)) for state in signals))
    except ValueError as error:
        raise LumiboardError(f"The magnets overload the sensors: {error}. {_MAGNETS}") from None
