"""The steps of `lumiboard doctor`."""

import contextlib
import secrets
import struct
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from paho.mqtt.reasoncodes import ReasonCode
from rich.console import Console
from rich.live import Live

from controller.commands.bringup.findings import CheckResult, check_data_dir, failed, ok, skipped, warning
from controller.commands.bringup.host import check_pi, check_voices
from controller.commands.bringup.panel import check_panel
from controller.commands.bringup.placements import Person, Placements
from controller.commands.bringup.probe import Probe
from controller.commands.bringup.selftest import SelfTest, live_map, live_map_colours
from controller.commands.bringup.simulated import SimulatedMaker, sweep
from controller.commands.bringup.wiring import check_wires
from controller.config import Config
from controller.config.network import MqttSettings
from controller.recognition.sensing import Calibration
from controller.runtime.network.broker_login import BrokerLogin
from controller.simulator.rig import Rig
from engine.errors import LumiboardError
from firmware_bridge.protocol import PROTOCOL_VERSION

_SCANS_AT_REST = 60
_BROKER_SECONDS = 5
_CALIBRATE = "Run: lumiboard calibrate"
_WIRES = "Move one pawn as asked, to try each wire. Next skips a square, and Ctrl-C skips this step."

Walker = Callable[[SelfTest], Iterator[None]]
"""Yields for as long as the live map is to go on reading scans."""


def examine(
    config: Config, rig: Rig | None, seconds: float | None, rows: int, console: Console
) -> Iterator[CheckResult]:
    """Runs every check that applies to the simulated board or, with none, to the real one."""
    maker: Person | None
    screen = sys.stderr if console.stderr else None
    if rig:
        config, calibration = rig.configure(config), rig.calibration
        maker = None if seconds == 0 else SimulatedMaker(rig, screen)
    else:
        yield from check_pi(config)
        yield (folder := check_data_dir(config.board.folder))
        finding, calibration = skipped("Calibration", "It is kept in that folder"), Calibration()
        if folder.result == "ok":
            finding, calibration = check_calibration(config, config.board.calibration_file, rows)
        yield finding
        yield from check_voices(config)
        maker = Person(screen) if seconds is None and sys.stdin.isatty() else None
    yield _check_broker(config.mqtt)
    probe = Probe(config, calibration, rig.pin_factory if rig else None, rows)
    if config.sensors.kind == "none":
        yield from check_panel(probe, maker, 0 if rig else seconds or 0)
    else:
        walker = partial(sweep, rig) if rig else partial(_wait_for_person, seconds)
        yield from _check_board(probe, walker if maker or seconds else None, maker, console)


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
    probe: Probe, walker: Walker | None, maker: Person | None, console: Console
) -> Iterator[CheckResult]:
    """Starts the real drivers and checks them. The live map needs a walker, and the wires a maker."""
    calibration = probe.calibration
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
            test = SelfTest(probe.config, calibration, at_rest, probe.built_rows)
            if walker:
                _show_live_map(probe, test, walker, console)
            yield from test.findings(walked=walker is not None, held=held & probe.held)
    except LumiboardError as error:
        yield failed("Sensors", str(error))
        yield skipped("Squares", "They cannot be read")


def _wait_for_person(seconds: float | None, test: SelfTest) -> Iterator[None]:
    """Lets a real person move the pawn for that long or, with no limit, until all is tested."""
    started = time.monotonic()
    while not test.is_complete if seconds is None else time.monotonic() - started < seconds:
        yield


def _sensors(probe: Probe) -> CheckResult:
    if probe.devices.link is None:
        return ok("Reed matrix", "The pins are claimed, and it scans")
    counts = probe.devices.link.counts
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
        for _ in walker(test):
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
