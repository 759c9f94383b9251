"""`lumiboard doctor`, which checks a board part by part, and `calibrate`, which learns how it is wired."""

import os
import sys
import textwrap
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from rich.console import Console
from rich.text import Text

from controller.bringup.findings import CheckResult, check_data_dir
from controller.commands.flags import DEFAULT_CONFIG, flag
from controller.config import Config, load_config
from controller.inputs import SensorKind
from controller.recognition.sensing import Calibration
from engine.errors import LumiboardError
from engine.squares import SIZE
from engine.textfile import printable
from firmware_bridge import FIRMWARE

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}
_INDENT = 22

ConfigFile = Annotated[Path | None, flag(f"The settings, if not {DEFAULT_CONFIG}.", "FILE", "--config")]
Simulate = Annotated[SensorKind | None, typer.Option(help="Use a simulated board, and simulated hands.")]
Faults = Annotated[
    list[str] | None,
    typer.Option("--fault", metavar="FAULT", help='A fault of the simulated board, such as "stuck D4 on".'),
]
Rows = Annotated[
    int,
    typer.Option(min=1, max=SIZE, metavar="N", help="On an unfinished board: only rows 1 to N are built."),
]


def doctor(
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
    from controller.bringup.diagnosis import check_parts, check_surroundings
    from controller.bringup.maker import Maker
    from controller.bringup.simulated import SimulatedMaker, simulated_board
    from controller.commands.terminal_maker import TerminalMaker

    config = _find_config(config_file, simulated=bool(simulate))
    console = Console(stderr=as_json, highlight=False)
    findings, calibration = [], Calibration()
    maker: Maker = TerminalMaker(console)
    with simulated_board(simulate, faults, rows) as rig:
        if rig:
            config, calibration, maker = rig.configure(config), rig.calibration, SimulatedMaker(rig, maker)
            # Simulated hands take the time that they need.
            seconds = None if seconds else seconds
        else:
            with suppress(LumiboardError, OSError):
                calibration = Calibration.load(config.board.calibration_file)
        is_watched = bool(rig or sys.stdin.isatty()) if seconds is None else seconds > 0
        for finding in chain(
            check_surroundings(config, rows, is_simulated=rig is not None),
            check_parts(
                config, calibration, rig and rig.pin_factory, rows, maker if is_watched else None, seconds
            ),
        ):
            findings.append(finding)
            if not as_json:
                _show(finding, console)
    if as_json:
        print(msgspec.json.encode(findings).decode())
    if failures := [finding.check for finding in findings if finding.result == "failed"]:
        raise LumiboardError(f"To mend, as the findings say: {', '.join(dict.fromkeys(failures))}.")


def _show(finding: CheckResult, console: Console) -> None:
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


def calibrate(
    config_file: ConfigFile = None,
    every_square: Annotated[
        bool, typer.Option("--every-square", help="Visit every square, for an irregular wiring.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save here, and not in the data folder.")
    ] = None,
    simulate: Simulate = None,
    faults: Faults = None,
    rows: Rows = SIZE,
) -> None:
    """Learn the order of the sensors and LEDs, and the hall levels. Stop the service first."""
    from controller.bringup import calibration
    from controller.bringup.maker import Maker
    from controller.bringup.simulated import SimulatedMaker, simulated_board
    from controller.commands.terminal_maker import TerminalMaker

    config = _find_config(config_file, simulated=bool(simulate))
    if not simulate:
        output = output or config.board.calibration_file
    if output:
        _check_output(output)
    before = Calibration()
    maker: Maker = TerminalMaker(Console(highlight=False))
    with simulated_board(simulate, faults, rows) as rig:
        if rig:
            config, maker = rig.configure(config), SimulatedMaker(rig, maker)
        elif output:
            try:
                before = Calibration.load(output)
            except LumiboardError:
                maker.tell("The last calibration cannot be read. The new one will replace it.")
        pins = rig and rig.pin_factory
        learnt = calibration.calibrate(config, before, maker, pins, rows, every_square=every_square)
    if output:
        learnt.save(output)
    maker.tell(
        f"Saved in {printable(str(output))}." if output else "A simulated board's calibration is not saved."
    )


def _check_output(path: Path) -> None:
    """Checks that the result can be saved, before any placement is made for nothing."""
    if os.path.isdir(path):
        raise LumiboardError(f"{printable(str(path))} is a folder: give --output the name of a file.")
    if (folder := check_data_dir(path.parent)).result == "failed":
        raise LumiboardError(f"{printable(folder.detail)} {folder.remedy}")


def _find_config(path: Path | None, *, simulated: bool) -> Config:
    if path is None and (simulated or not DEFAULT_CONFIG.exists()):
        return Config()
    return load_config(path or DEFAULT_CONFIG)
