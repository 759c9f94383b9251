"""Calibrates a board: the order of its sensors and LEDs, and then what pieces add to hall sensors."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from msgspec import UNSET
from msgspec.structs import replace

from controller.bringup.findings import list_squares
from controller.bringup.maker import Ask, Maker, Question
from controller.bringup.panel import calibrate_panel
from controller.bringup.placements import Placements
from controller.bringup.probe import CHAIN_ORDER, COUNTS_PER_MT, Baseline, Probe
from controller.bringup.wiring import Orders, sample_squares
from controller.bringup.words import say
from controller.config import Config
from controller.recognition.sensing import Calibration, HallLevels
from controller.recognition.sensing.hall import THRESHOLDS
from controller.runtime.devices.gpio import PinFactory
from engine.errors import LumiboardError
from engine.squares import NAMES, SIZE

_THIN_MT = 0.5
_SAMPLES = 4
_FULL_SCALE = 4095

_Signals = dict[str, list[int]]
"""For each pile, from the weakest up, what each of its placements added to the sensor, in counts."""


def calibrate(
    config: Config,
    before: Calibration,
    maker: Maker,
    pins: PinFactory | None,
    rows: int,
    *,
    every_square: bool,
) -> Calibration:
    """Runs the drivers, and returns `before` with all that was learnt of the first `rows` rows."""
    with Probe(config, CHAIN_ORDER, pins, rows) as probe:
        if config.sensors.kind == "none":
            return calibrate_panel(probe, before, maker)
        return calibrate_sensors(probe, before, maker, every_square=every_square)


def calibrate_sensors(probe: Probe, before: Calibration, maker: Maker, *, every_square: bool) -> Calibration:
    """Returns `before` with all that the placements show. The probe must light the LEDs in chain order."""
    built_rows = probe.built_rows
    maker.answer(Question("clear", say("ask.clear")))
    placements = Placements(probe, maker)
    orders = Orders(probe, placements)
    sensors = orders.walk_sensors() if every_square else orders.sample_sensors()
    maker.tell(" ".join((say("calibrate.sensors_run", wiring=sensors.description), *sensors.remarks)))
    if sensors.fault:
        maker.warn(sensors.fault)
    only_rows = built_rows if built_rows < SIZE else UNSET
    learnt = replace(before, sensor_order=sensors.squares, hall=None, only_rows=only_rows)

    lights = probe.lights()
    if lights.ok and (leds := orders.leds(sensors, may_walk=every_square)):
        maker.tell(say("calibrate.leds_run", wiring=leds.description))
        learnt = replace(learnt, led_order=leds.squares)
    else:
        maker.warn(say("calibrate.leds_stay", why=lights.detail or say("calibrate.unlit")))
    probe.show({})

    if probe.config.sensors.kind == "hall":
        signals = _measure(placements, sensors.squares, orders.pawn_signals, built_rows)
        _check_margins(signals, placements.baseline.noise, maker)
        learnt = replace(learnt, hall=_levels(placements.baseline, signals, sensors.squares))

    if faulty := placements.baseline.covered | placements.baseline.restless:
        squares = list_squares(sensors.squares[sensor] for sensor in faulty)
        maker.warn(say("calibrate.not_empty", squares=squares))
    maker.tell(say("calibrate.done", n=placements.count))
    if built_rows < SIZE:
        maker.warn(say("calibrate.unfinished", row=built_rows))
    return learnt


def _measure(placements: Placements, order: Sequence[int], pawns: list[int], built_rows: int) -> _Signals:
    """Asks for a block, and a pawn on it, on a few squares. `pawns` has the signals that are known."""
    blocks, stacks = [], []
    for square in sample_squares(built_rows):
        name, among = NAMES[square], [order.index(square)]
        only_pawn = Ask(say("ask.only_pawn", square=name), square)
        if not pawns and (pawn := placements.place(only_pawn, among=among)):
            pawns.append(pawn.signal)
        block = placements.place(Ask(say("ask.block", square=name), square, ("block",)), among=among)
        stack = block and placements.place(Ask(say("ask.stack"), square, ("block", "pawn")), among=among)
        if block and stack:
            blocks.append(block.signal)
            stacks.append(stack.signal)
        if len(blocks) == _SAMPLES and pawns:
            return {"block": blocks, "stack": stacks, "pawn": pawns}
    raise LumiboardError(f"{say('hall.too_few_blocks')} {say('hall.magnets')}")


def _check_margins(signals: _Signals, noise: float, maker: Maker) -> None:
    """Tells how far each pile is from the one below it, and refuses two that cannot be told apart."""
    if len({signal > 0 for pile in signals.values() for signal in pile}) > 1:
        raise LumiboardError(say("hall.poles"))
    fields = {pile: [abs(signal) / COUNTS_PER_MT for signal in seen] for pile, seen in signals.items()}
    maker.tell(say("hall.noise", noise=noise / COUNTS_PER_MT))
    confused = []
    steps = pairwise([("empty", [0.0]), *fields.items()])
    for ((lower, below), (upper, above)), share in zip(steps, THRESHOLDS, strict=True):
        threshold = fmean(below) + (fmean(above) - fmean(below)) * share
        margin = min(threshold - max(below), min(above) - threshold) - noise / COUNTS_PER_MT
        piles = {"lower": say(f"pile.{lower}"), "upper": say(f"pile.{upper}")}
        line = say("hall.margin", **piles, margin=margin, least=min(above), most=max(above))
        if 0 < margin < _THIN_MT:
            maker.warn(f"{line} {say('hall.thin')}")
        else:
            maker.tell(line)
        confused += [piles] * (margin <= 0)
    if confused:
        raise LumiboardError(f"{say('hall.confused', **confused[0])} {say('hall.magnets')}")


def _levels(baseline: Baseline, signals: _Signals, sensor_order: Sequence[int]) -> HallLevels:
    """Returns each square's own empty level, raised by what each pile adds on average."""
    empty = [level for _, level in sorted(zip(sensor_order, baseline.empty, strict=True))]

    def raised(by: float) -> tuple[int, ...]:
        return tuple(max(0, min(_FULL_SCALE, round(level + by))) for level in empty)

    try:
        return HallLevels(raised(0), *(raised(fmean(pile)) for pile in signals.values()))
    except ValueError as error:
        raise LumiboardError(f"{say('hall.overload', error=str(error))} {say('hall.magnets')}") from None
