"""The steps of `lumiboard calibrate`."""

from msgspec import UNSET
from msgspec.structs import replace

from controller.commands.bringup import levels
from controller.commands.bringup.baseline import COUNT, COUNTS_PER_MT
from controller.commands.bringup.orders import Orders
from controller.commands.bringup.placements import Maker, Placements
from controller.commands.bringup.probe import Probe
from controller.commands.bringup.words import list_squares
from controller.config import Config
from controller.recognition.sensing import Calibration, HallLevels
from controller.runtime.devices.gpio import PinFactory
from engine.squares import SIZE

_THIN_MT = 0.5
_UNLIT = "Too few lit up. Check their 5 V, the common ground, and that the data wire goes to DIN."


def calibrate(
    config: Config,
    before: Calibration,
    maker: Maker,
    pin_factory: PinFactory | None,
    *,
    every_square: bool,
    built_rows: int = SIZE,
) -> Calibration:
    # With the LEDs taken as they come, a place in a frame is a place in the chain.
    with Probe(config, Calibration(led_order=tuple(range(COUNT))), pin_factory, built_rows) as probe:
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
            signals = levels.measure(placements, sensors.squares, orders.pawn_signals, built_rows)
            learnt = replace(learnt, hall=_hall_levels(placements, signals, sensors.squares, maker))

    if faulty := placements.baseline.covered | placements.baseline.restless:
        squares = list_squares(sensors.squares[sensor] for sensor in faulty)
        maker.tell(f"These did not read as empty: {squares}. If no piece was there, run `lumiboard doctor`.")
    maker.tell(f"Done, in {placements.count} placements.")
    if built_rows < SIZE:
        maker.tell(f"This goes as far as row {built_rows}. Run it again without --rows before you play.")
    return learnt


def _hall_levels(
    placements: Placements, signals: levels.Signals, sensor_order: tuple[int, ...], maker: Maker
) -> HallLevels:
    baseline = placements.baseline
    margins = levels.margins(signals, baseline.noise)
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
    levels.check(margins)
    return levels.levels(baseline, signals, sensor_order)
