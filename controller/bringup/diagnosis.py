"""Checks a board part by part."""

import contextlib
import secrets
import struct
import time
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace
from paho.mqtt.reasoncodes import ReasonCode

from controller.bringup.findings import CheckResult, check_data_dir, failed, ok, skipped, warning
from controller.bringup.host import check_pi, check_voices
from controller.bringup.maker import Maker, StepSkippedError
from controller.bringup.panel import check_panel
from controller.bringup.placements import Placements
from controller.bringup.probe import Probe
from controller.bringup.selftest import SelfTest
from controller.bringup.speaker import check_speaker
from controller.bringup.wiring import check_wires
from controller.bringup.words import say
from controller.config import Config
from controller.config.network import MqttSettings
from controller.recognition.sensing import Calibration
from controller.runtime.devices.gpio import PinFactory
from controller.runtime.network.broker_login import BrokerLogin
from engine.errors import LumiboardError
from firmware_bridge.protocol import PROTOCOL_VERSION

_SCANS_AT_REST = 60
_BROKER_SECONDS = 5


def check_surroundings(config: Config, rows: int, *, is_simulated: bool) -> Iterator[CheckResult]:
    """Checks all that the drivers need not be started for, so the board can go on playing."""
    if not is_simulated:
        yield from check_pi(config)
        yield (folder := check_data_dir(config.board.folder))
        if folder.result == "ok":
            yield check_calibration(config, config.board.calibration_file, rows)
        else:
            yield skipped("Calibration", say("calibration.in_folder"))
        yield from check_voices(config)
    yield _check_broker(config.mqtt)


def check_parts(
    config: Config,
    calibration: Calibration,
    pins: PinFactory | None,
    rows: int,
    maker: Maker | None,
    seconds: float | None = None,
) -> Iterator[CheckResult]:
    """Starts the drivers, and checks the lights, the sensors, the buttons and the speaker.

    `pins` are a simulated board's. With `seconds`, the maker is asked nothing, and has that long to look.
    """
    probe, asked = Probe(config, calibration, pins, rows), maker if seconds is None else None
    if config.sensors.kind == "none":
        yield from check_panel(probe, asked, seconds or 0)
    else:
        yield from _check_board(probe, maker, seconds)
    if pins and not config.speech.names_its_own_output:
        yield skipped("Speaker", say("speaker.simulated"))
    else:
        yield check_speaker(config.speech, asked)


def check_calibration(config: Config, path: Path, built_rows: int) -> CheckResult:
    try:
        calibration = Calibration.load(path)
    except LumiboardError as error:
        return failed("Calibration", str(error))
    if config.sensors.kind == "hall" and calibration.hall is None:
        return failed("Calibration", say("calibration.no_levels"), say("doctor.calibrate"))
    if config.sensors.kind == "none":
        return ok("Calibration", str(path) if calibration.led_order else say("calibration.as_configured"))
    if (row := calibration.rows) < built_rows:
        return failed(
            "Calibration", say("calibration.partial", row=row), say("calibration.complete", row=row)
        )
    if calibration == Calibration():
        return warning("Calibration", say("calibration.none"), say("doctor.calibrate"))
    return ok("Calibration", str(path))


def _check_board(probe: Probe, maker: Maker | None, seconds: float | None) -> Iterator[CheckResult]:
    calibration = probe.calibration
    try:
        with probe:
            at_rest = probe.fresh_scans(_SCANS_AT_REST)
            held = set(probe.held)
            yield _sensors(probe)
            yield probe.check_lights()
            if maker and seconds is None:
                placements = Placements(probe, maker)
                yield (wires := check_wires(placements, calibration.sensor_order, probe.built_rows))
                if wires.result == "failed":
                    # The saved levels are then other sensors', and would make sound ones look stuck.
                    calibration = replace(calibration, hall=None)
            else:
                yield skipped("Wires", say("wires.needs_person"))
            test = SelfTest(probe.config, calibration, at_rest, probe.built_rows)
            if maker:
                _follow_live_map(probe, test, maker, seconds)
            yield from test.findings(walked=maker is not None, held=held & probe.held)
    except LumiboardError as error:
        yield failed("Sensors", str(error))
        yield skipped("Squares", say("squares.unreadable"))


def _sensors(probe: Probe) -> CheckResult:
    if probe.devices.link is None:
        return ok("Reed matrix", say("sensors.scanning"))
    counts = probe.devices.link.counts
    if counts.lost or counts.junk:
        detail = say("sensors.lossy", lost=counts.lost, junk=counts.junk, good=counts.scans)
        return warning("Serial link", detail, say("sensors.mend_link"))
    return ok("Serial link", say("sensors.link", version=PROTOCOL_VERSION, ms=counts.scan_us / 1000))


def _follow_live_map(probe: Probe, test: SelfTest, maker: Maker, seconds: float | None) -> None:
    """Feeds the test for that long or, with no limit, until all is tested or the maker has had enough."""
    started = time.monotonic()
    probe.show(test.colours())
    with (
        contextlib.suppress(KeyboardInterrupt, StepSkippedError),
        contextlib.closing(maker.watch(test)) as turns,
    ):
        for _ in turns:
            if sum(map(test.feed, probe.waiting_scans())):
                probe.show(test.colours())
            while probe.presses:
                test.pressed.add(probe.presses.pop())
            if test.is_complete if seconds is None else time.monotonic() - started >= seconds:
                break


def _check_broker(settings: MqttSettings) -> CheckResult:
    """Checks that the board can log in to its broker. It publishes nothing."""
    if not settings.broker:
        return ok("Broker", say("doctor.embedded"))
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
