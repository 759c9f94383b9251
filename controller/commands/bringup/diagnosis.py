"""The steps of `lumiboard doctor`."""

import contextlib
import secrets
import struct
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace
from paho.mqtt.reasoncodes import ReasonCode
from rich.console import Console
from rich.live import Live

from controller.commands.bringup.findings import CheckResult, check_data_dir, failed, ok, skipped, warning
from controller.commands.bringup.host import check_pi
from controller.commands.bringup.panel import check_panel
from controller.commands.bringup.placements import Person, Placements
from controller.commands.bringup.probe import Probe
from controller.commands.bringup.selftest import SelfTest, live_map, live_map_colours
from controller.commands.bringup.simulated import SimulatedMaker, SimulatedWalker, board
from controller.commands.bringup.wiring import check_wires
from controller.config import Config
from controller.config.network import MqttSettings
from controller.inputs import SensorKind
from controller.recognition.sensing import Calibration
from controller.runtime.network.broker_login import BrokerLogin
from engine.errors import LumiboardError
from firmware_bridge.protocol import PROTOCOL_VERSION
from firmware_bridge.session import Counts

_SCANS_AT_REST = 60
_BROKER_SECONDS = 5
_CALIBRATE = "Run: lumiboard calibrate"
_WIRES = "Move one pawn as asked, to try each wire. Next skips a square, and Ctrl-C skips this step."

Walker = Callable[[SelfTest], bool]
"""Called whenever the live map has caught up with the scans. False ends it."""


def examine(
    config: Config,
    simulate: SensorKind | None,
    faults: list[str] | None,
    seconds: float | None,
    rows: int,
    console: Console,
) -> Iterator[CheckResult]:
    """Runs every check that applies to this board, real or simulated, and yields the results."""
    walker: Walker | None = None
    maker: Person | None = None
    screen = sys.stderr if console.stderr else None
    with board(simulate, faults, rows) as rig:
        if rig:
            config, calibration, walker = rig.configure(config), rig.calibration, SimulatedWalker(rig)
            maker = None if seconds == 0 else SimulatedMaker(rig, screen)
        else:
            yield from check_pi(config)
            yield (folder := check_data_dir(config.board.folder))
            finding, calibration = skipped("Calibration", "It is kept in that folder"), Calibration()
            if folder.result == "ok":
                finding, calibration = check_calibration(config, config.board.calibration_file, rows)
            yield finding
            if seconds or sys.stdin.isatty():
                walker = _for_seconds(seconds)
                maker = Person(screen) if seconds is None else None
        yield _check_broker(config.mqtt)
        probe = Probe(config, calibration, rig.pin_factory if rig else None, rows)
        if config.sensors.kind == "none":
            ask = maker.answer if maker else None
            yield from check_panel(probe, config, ask, 0 if rig else seconds or 0)
            return
        yield from _check_board(probe, config, calibration, None if seconds == 0 else walker, maker, console)


def check_calibration(config: Config, path: Path, built_rows: int) -> tuple[CheckResult, Calibration]:
    try:
        calibration = Calibration.load(path)
    except LumiboardError as error:
        return failed("Calibration", str(error)), Calibration()
    if config.sensors.kind == "hall" and calibration.hall is None:
        return failed("Calibration", "The hall levels have not been measured.", _CALIBRATE), calibration
    if config.sensors.kind == "none":
        detail = str(path) if calibration.led_order else "None: the LEDs run as [strip] says"
        return ok("Calibration", detail), calibration
    if calibration.rows < built_rows:
        detail = f"It was made when the board ended at row {calibration.rows}."
        remedy = f"Add --rows {calibration.rows} if it still does. If not, run: lumiboard calibrate"
        return failed("Calibration", detail, remedy), calibration
    if calibration == Calibration():
        detail = "There is none, so the sensors are taken to run from A1 along the rows."
        return warning("Calibration", detail, _CALIBRATE), calibration
    return ok("Calibration", str(path)), calibration


def _check_board(
    probe: Probe,
    config: Config,
    calibration: Calibration,
    walker: Walker | None,
    maker: Person | None,
    console: Console,
) -> Iterator[CheckResult]:
    """Starts the real drivers and checks them. The live map needs a walker, and the wires a maker."""
    try:
        with probe:
            at_rest = probe.fresh_scans(_SCANS_AT_REST)
            held = set(probe.held)
            yield _sensors(probe)
            yield probe.check_lights()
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


def _for_seconds(seconds: float | None) -> Walker:
    """Returns the walker for a real person, who moves the pawn until all is tested or the time is up."""
    deadline: float | None = None

    def walker(test: SelfTest) -> bool:
        nonlocal deadline
        if seconds is None:
            return not test.is_complete
        deadline = deadline or time.monotonic() + seconds
        return time.monotonic() < deadline

    return walker


def _sensors(probe: Probe) -> CheckResult:
    link = probe.devices.link
    return _serial_link(link.counts) if link else ok("Reed matrix", "The pins are claimed, and it scans")


def _serial_link(counts: Counts) -> CheckResult:
    if counts.lost or counts.junk:
        detail = f"{counts.lost} frames were lost and {counts.junk} garbled, for {counts.scans} good scans."
        return warning(
            "Serial link", detail, "Try a shorter USB cable, and close whatever else uses the port."
        )
    return ok("Serial link", f"Protocol {PROTOCOL_VERSION}, 16 × 16, {counts.scan_us / 1000:.1f} ms a scan")


def _show_live_map(probe: Probe, test: SelfTest, walker: Walker, console: Console) -> None:
    live = Live(live_map(test), console=console, refresh_per_second=10)
    probe.show(live_map_colours(test))
    with contextlib.suppress(KeyboardInterrupt), live:
        while walker(test):
            changed = sum(map(test.feed, probe.waiting_scans())) > 0
            while probe.presses:
                test.pressed.add(probe.presses.pop())
                changed = True
            if changed:
                live.update(live_map(test))
                probe.show(live_map_colours(test))
    if not console.is_terminal:
        console.line()


def _check_broker(settings: MqttSettings) -> CheckResult:
    """Checks that the board can log in to its broker. It publishes nothing."""
    if not settings.broker:
        return ok("Broker", "Embedded in Lumiboard")
    try:
        login = BrokerLogin.outside(settings)
    except LumiboardError as error:
        return failed("Broker", str(error))
    trouble = _log_in(login)
    # The running board's messages end by saying that it keeps trying, which this check does not.
    return failed("Broker", trouble.partition(" Play goes on")[0]) if trouble else ok("Broker", str(login))


def _log_in(login: BrokerLogin) -> str | None:
    answers: list[ReasonCode] = []
    client = login.new_client(secrets.token_hex(11), mqtt5=False)
    client.on_connect = lambda _client, _data, _flags, reason, _properties: answers.append(reason)
    deadline = time.monotonic() + _BROKER_SECONDS
    try:
        client.connect(login.address.host, login.address.port)
        while not answers and time.monotonic() < deadline and not client.loop(0.2):
            pass
    except (OSError, UnicodeError) as error:
        return login.unreachable(error)
    except (struct.error, KeyError, ValueError):
        answers.clear()
    finally:
        client.disconnect()
    if not answers:
        return login.trouble("it does not answer in MQTT", "Check its port, and [mqtt] tls")
    return login.refused(str(answers[0])) if answers[0].is_failure else None
