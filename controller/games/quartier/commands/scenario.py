"""`lumiboard scenario`: scripted hands and faults against the real controller, on a virtual clock."""

import json
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import prefixed
from engine.textfile import printable


def command(
    file: Annotated[Path, typer.Argument(help="A scenario, as JSON.", readable=False, show_default=False)],
) -> None:
    """Run scripted hands and faults against the controller, and print what it recorded as JSON."""
    from controller.games.quartier.scenario import run_scenario
    from controller.simulator.script import load_scenario

    scenario = load_scenario(file)
    with prefixed(f"In the scenario {printable(str(file))}:"):
        print(json.dumps(run_scenario(scenario)))
