"""The steps of `lumiboard doctor`."""

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace
from rich.console import Console
from rich.live import Live

from controller.commands.bringup import livemap
from controller.commands.bringup.findings import Finding, failed, ok, skipped, warning
from controller.commands.bringup.placements import Maker, Placements
from controller.commands.bringup.probe import Probe
from controller.commands.bringup.selftest import SelfTest
from controller.commands.bringup.wire_check import check_wires
from controller.config import Config
from controller.recognition.sensing import Calibration
from engine.errors import LumiboardError
from firmware_bridge.protocol import PROTOCOL_VERSION
from firmware_bridge.session import Counts

_SCANS_AT_REST = 60
_CALIBRATE = "Run: lumiboard calibrate"
_WIRES = "Move one pawn as asked, to try each wire. Next skips a square, and Ctrl-C skips this step."

Walker = Callable[[SelfTest], bool]
"""Called whenever the live map has caught up with the scans. False ends it."""


def check_calibration(config: Config, path: Path, built_rows: int) -> tuple[Finding, Calibration]:
    try:
        calibration = Calibration.load(path)
    except LumiboardError as error:
        return failed("Calibration", str(error)), Calibration()
    if config.sensors.kind == "hall" and calibration.hall is None:
        return failed("Calibration", "The hall levels have not been measured.", _CALIBRATE), calibration
    if config.sensors.kind == "none":
        is_learnt = calibration.led_order is not None
        return ok(
            "Calibration", str(path) if is_learnt else "None: the LEDs run as [strip] says"
        ), calibration
    if calibration.rows < built_rows:
        detail = f"It was made when the board ended at row {calibration.rows}."
        remedy = f"Add --rows {calibration.rows} if it still does. If not, run: lumiboard calibrate"
        return failed("Calibration", detail, remedy), calibration
    if calibration == Calibration():
        detail = "There is none, so the sensors are taken to run from A1 along the rows."
        return warning("Calibration", detail, _CALIBRATE), calibration
    return ok("Calibration", str(path)), calibration


def check_board(
    probe: Probe,
    config: Config,
    calibration: Calibration,
    walker: Walker | None,
    maker: Maker | None,
    console: Console,
) -> Iterator[Finding]:
    """Starts the real drivers. The live map needs a walker, and the test of the wires a maker."""
    try:
        with probe:
            at_rest = probe.fresh_scans(_SCANS_AT_REST)
            held = set(probe.held)
            yield _sensors(probe)
            lights = probe.lights()
            yield ok("LEDs", "The driver has started") if lights.ok else failed("LEDs", lights.detail)
            if maker:
                placements = Placements(probe, maker)
                maker.tell(_WIRES)
                yield (wires := check_wires(placements, calibration.sensor_order, probe.built_rows))
                if wires.result == "failed":
                    # The saved levels are then other sensors', and would make sound ones look stuck.
                    calibration = replace(calibration, hall=None)
            else:
                yield skipped("Wires", "To find crossed ones, run this in a terminal and without --seconds")
            test = SelfTest(config, calibration, at_rest, probe.built_rows)
            if walker:
                _show_live_map(probe, test, walker, console)
            yield from test.findings(walked=walker is not None, held=held & probe.held)
    except LumiboardError as error:
        yield failed("Sensors", str(error))
        yield skipped("Squares", "They cannot be read")


def for_seconds(seconds: float | None) -> Walker:
    """A person walks the pawn, until all is tested or the time is up."""
    deadline: float | None = None

    def walker(test: SelfTest) -> bool:
        nonlocal deadline
        if seconds is None:
            return not test.is_complete
        deadline = deadline or time.monotonic() + seconds
        return time.monotonic() < deadline

    return walker


def _sensors(probe: Probe) -> Finding:
    link = probe.devices.link
    return _serial_link(link.counts) if link else ok("Reed matrix", "The pins are claimed, and it scans")


def _serial_link(counts: Counts) -> Finding:
    if counts.lost or counts.junk:
        detail = f"{counts.lost} frames were lost and {counts.junk} garbled, for {counts.scans} good scans."
        return warning(
            "Serial link", detail, "Try a shorter USB cable, and close whatever else uses the port."
        )
    return ok("Serial link", f"Protocol {PROTOCOL_VERSION}, 16 × 16, {counts.scan_us / 1000:.1f} ms a scan")


def _show_live_map(probe: Probe, test: SelfTest, walker: Walker, console: Console) -> None:
    live = Live(livemap.picture(test), console=console, refresh_per_second=10)
    probe.show(livemap.colours(test))
    with contextlib.suppress(KeyboardInterrupt), live:
        while walker(test):
            changed = sum(map(test.feed, probe.waiting_scans())) > 0
            while probe.presses:
                test.pressed.add(probe.presses.pop())
                changed = True
            if changed:
                live.update(livemap.picture(test))
                probe.show(livemap.colours(test))
    if not console.is_terminal:
        console.line()
