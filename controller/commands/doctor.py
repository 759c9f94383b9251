"""`lumiboard doctor`: checks a board part by part, and says how to mend what fails."""

import textwrap
from typing import Annotated

import msgspec
import typer
from rich.console import Console
from rich.text import Text

from controller.commands.bringup.findings import CheckResult
from controller.commands.bringup.options import ConfigFile, Faults, Rows, Simulate, find_config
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
    from controller.commands.bringup.diagnosis import examine

    config = find_config(config_file, simulated=bool(simulate))
    console = Console(stderr=as_json, highlight=False)
    findings = []
    for finding in examine(config, simulate, faults, seconds, rows, console):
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
