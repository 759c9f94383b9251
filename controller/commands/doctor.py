"""`lumiboard doctor`: checks a board part by part, and says how to mend what fails."""

import sys
import textwrap
from collections.abc import Iterator
from typing import Annotated

import msgspec
import typer
from rich.console import Console
from rich.text import Text

from controller.commands._bringup import ConfigFile, Faults, Rows, Simulate, board, find_config
from controller.commands.bringup.findings import Finding, skipped
from engine.errors import LumiboardError
from engine.squares import SIZE
from engine.textfile import printable
from firmware_bridge import FIRMWARE

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}
_INDENT = 22


def command(
    config_file: ConfigFile = None,
    simulate: Simulate = None,
    faults: Faults = None,
    seconds: Annotated[
        float | None, typer.Option(min=0, max=3600, help="End the live map after this long. 0 leaves it out.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    firmware: Annotated[
        bool, typer.Option("--firmware", help="Only print where the Pico's firmware is.")
    ] = False,
    rows: Rows = SIZE,
) -> None:
    """Check the Pi, the broker and every square. Stop the service and clear the board first."""
    if firmware:
        print(FIRMWARE)
        return
    console = Console(stderr=as_json, highlight=False)
    findings = []
    for finding in _examine(config_file, simulate, faults, seconds, rows, console):
        findings.append(finding)
        if not as_json:
            _show(finding, console)
    if as_json:
        print(msgspec.json.encode(findings).decode())
    if failures := [finding.check for finding in findings if finding.result == "failed"]:
        raise LumiboardError(f"To mend, as the findings say: {', '.join(dict.fromkeys(failures))}.")


def _examine(
    config_file: ConfigFile,
    simulate: Simulate,
    faults: Faults,
    seconds: float | None,
    rows: int,
    console: Console,
) -> Iterator[Finding]:
    from controller.commands.bringup import diagnosis
    from controller.commands.bringup.broker import check_broker
    from controller.commands.bringup.folders import check_data_dir
    from controller.commands.bringup.host import check_pi
    from controller.commands.bringup.panel import check_panel
    from controller.commands.bringup.person import Person
    from controller.commands.bringup.probe import Probe
    from controller.recognition.sensing import Calibration

    config = find_config(config_file, simulated=bool(simulate))
    walker: diagnosis.Walker | None = None
    maker: Person | None = None
    screen = sys.stderr if console.stderr else None
    with board(simulate, faults, rows) as rig:
        if rig:
            from controller.commands.bringup.simulated import SimulatedMaker, SimulatedWalker

            config, calibration, walker = rig.configure(config), rig.calibration, SimulatedWalker(rig)
            maker = None if seconds == 0 else SimulatedMaker(rig, screen)
        else:
            yield from check_pi(config)
            yield (folder := check_data_dir(config.board.folder))
            finding, calibration = skipped("Calibration", "It is kept in that folder"), Calibration()
            if folder.result == "ok":
                finding, calibration = diagnosis.check_calibration(
                    config, config.board.calibration_file, rows
                )
            yield finding
            if seconds or sys.stdin.isatty():
                walker = diagnosis.for_seconds(seconds)
                maker = Person(screen) if seconds is None else None
        yield check_broker(config.mqtt)
        probe = Probe(config, calibration, rig.pin_factory if rig else None, rows)
        if config.sensors.kind == "none":
            ask = maker.answer if maker else None
            yield from check_panel(probe, config, ask, 0 if rig else seconds or 0)
            return
        yield from diagnosis.check_board(
            probe, config, calibration, None if seconds == 0 else walker, maker, console
        )


def _show(finding: Finding, console: Console) -> None:
    lines = [printable(text) for text in (finding.detail, finding.remedy) if text]
    if console.is_terminal:
        # Paths and options stay whole, to be copied.
        wrapper = textwrap.TextWrapper(
            max(30, console.width - _INDENT), break_long_words=False, break_on_hyphens=False
        )
        lines = [part for line in lines for part in wrapper.wrap(line)]
    result = (f"{finding.result:<8}", _STYLES[finding.result])
    text = f"\n{'':<{_INDENT}}".join(lines)
    console.print(Text.assemble(result, (f"{finding.check:<14}", "bold"), text), soft_wrap=True)
