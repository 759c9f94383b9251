"""The steps of `lumiboard calibrate`: the order of sensors and LEDs, then what pieces add to hall sensors."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from msgspec import UNSET
from msgspec.structs import replace

from controller.commands.bringup.findings import list_squares
from controller.commands.bringup.placements import Ask, Person, Placements
from controller.commands.bringup.probe import COUNTS_PER_MT, Baseline, Probe
from controller.commands.bringup.wiring import Orders, sample_squares
from controller.recognition.sensing import Calibration, HallLevels
from controller.recognition.sensing.hall import THRESHOLDS
from engine.errors import LumiboardError
from engine.squares import NAMES, SIZE

_THIN_MT = 0.5
_UNLIT = "Too few lit up. Check their 5 V, the common ground, and that the data wire goes to DIN."
_SAMPLES = 4
_FULL_SCALE = 4095
_MAGNETS = "The build guide gives the magnets and the thickness of block that work."

_Signals = dict[str, list[int]]
"""For each pile, from the weakest up, what each of its placements added to the sensor, in counts."""


def calibrate_sensors(probe: Probe, before: Calibration, maker: Person, *, every_square: bool) -> Calibration:
    """Returns `before` with all that the placements show. The probe must light the LEDs in chain order."""
    built_rows = probe.built_rows
    maker.clear_board()
    placements = Placements(probe, maker)
    maker.tell("If a square does not answer, or none is lit, press the board's Next button to skip it.")
    orders = Orders(probe, placements)
    sensors = orders.walk_sensors() if every_square else orders.sample_sensors()
    maker.tell(" ".join((f"The sensors run {sensors.description}.", *sensors.remarks)))
    only_rows = built_rows if built_rows < SIZE else UNSET
    learnt = replace(before, sensor_order=sensors.squares, hall=None, only_rows=only_rows)

    lights = probe.lights()
    if lights.ok and (leds := orders.leds(sensors, may_walk=every_square)):
        maker.tell(f"The LEDs run {leds.description}.")
        learnt = replace(learnt, led_order=leds.squares)
    else:
        maker.tell(f"The LEDs' order stays as it was. {lights.detail or _UNLIT}")
    probe.show({})

    if probe.config.sensors.kind == "hall":
        signals = _measure(placements, sensors.squares, orders.pawn_signals, built_rows)
        _check_margins(signals, placements.baseline.noise, maker)
        learnt = replace(learnt, hall=_levels(placements.baseline, signals, sensors.squares))

    if faulty := placements.baseline.covered | placements.baseline.restless:
        squares = list_squares(sensors.squares[sensor] for sensor in faulty)
        maker.tell(f"These did not read as empty: {squares}. If no piece was there, run `lumiboard doctor`.")
    maker.tell(f"Done, in {placements.count} placements.")
    if built_rows < SIZE:
        maker.tell(f"This goes as far as row {built_rows}. Run it again without --rows before you play.")
    return learnt


def _measure(placements: Placements, order: Sequence[int], pawns: list[int], built_rows: int) -> _Signals:
    """Asks for a block, and a pawn on it, on a few squares. `pawns` has the signals that are known."""
    blocks, stacks = [], []
    for square in sample_squares(built_rows):
        name, among = NAMES[square], [order.index(square)]
        if not pawns and (pawn := placements.place(Ask(f"Put only a pawn on {name}.", square), among=among)):
            pawns.append(pawn.signal)
        alone = Ask(f"Take everything off, and put a block on {name}.", square, ("block",))
        block = placements.place(alone, among=among)
        stack = block and placements.place(Ask("Put a pawn on it.", square, ("block", "pawn")), among=among)
        if block and stack:
            blocks.append(block.signal)
            stacks.append(stack.signal)
        if len(blocks) == _SAMPLES and pawns:
            return {"block": blocks, "pawn on block": stacks, "pawn": pawns}
    raise LumiboardError(f"Too few blocks were felt, so nothing was saved. {_MAGNETS}")


def _check_margins(signals: _Signals, noise: float, maker: Person) -> None:
    """Prints how far each pile is from the one below it, and refuses two that cannot be told apart."""
    if len({signal > 0 for pile in signals.values() for signal in pile}) > 1:
        raise LumiboardError(
            "The magnets do not all face the same way, so nothing was saved. "
            "Turn them until every pawn and block has the same pole down."
        )
    fields = {pile: [abs(signal) / COUNTS_PER_MT for signal in seen] for pile, seen in signals.items()}
    maker.tell(f"\n{'State':<16}{'Signal (mT)':<16}{'Threshold below':<18}Margin")
    maker.tell(f"{'empty':<16}0 ± {noise / COUNTS_PER_MT:.1f}")
    confused = []
    steps = pairwise([("empty", [0.0]), *fields.items()])
    for ((lower, below), (upper, above)), share in zip(steps, THRESHOLDS, strict=True):
        threshold = fmean(below) + (fmean(above) - fmean(below)) * share
        margin = min(threshold - max(below), min(above) - threshold) - noise / COUNTS_PER_MT
        remark = "  thin: centre the pieces well" if margin < _THIN_MT else ""
        if margin <= 0:
            remark = "  too small"
            confused.append(f"{lower!r} from {upper!r}")
        spread = f"{min(above):.1f} to {max(above):.1f}"
        maker.tell(f"{upper:<16}{spread:<16}{threshold:<18.1f}{margin:+.1f}{remark}")
    maker.tell("")
    if confused:
        raise LumiboardError(
            f"This board cannot tell {confused[0]}, so nothing was saved. "
            f"Centre each piece and try again. {_MAGNETS}"
        )


def _levels(baseline: Baseline, signals: _Signals, sensor_order: Sequence[int]) -> HallLevels:
    """Returns each square's own empty level, raised by what each pile adds on average."""
    empty = [level for _, level in sorted(zip(sensor_order, baseline.empty, strict=True))]

    def raised(by: float) -> tuple[int, ...]:
        return tuple(max(0, min(_FULL_SCALE, round(level + by))) for level in empty)

    try:
        return HallLevels(raised(0), *(raised(fmean(pile)) for pile in signals.values()))
    except ValueError as error:
        raise LumiboardError(f"The magnets overload the sensors: {error}. {_MAGNETS}") from None
