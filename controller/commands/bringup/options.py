"""The options that `doctor` and `calibrate` share, and the config that they name."""

from pathlib import Path
from typing import Annotated

import typer

from controller.commands._files import DEFAULT_CONFIG
from controller.config import Config, load_config
from controller.inputs import SensorKind
from engine.squares import SIZE

ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help=f"The settings, if not {DEFAULT_CONFIG}.", readable=False),
]
Simulate = Annotated[SensorKind | None, typer.Option(help="Use a simulated board, and simulated hands.")]
Faults = Annotated[
    list[str] | None,
    typer.Option("--fault", metavar="FAULT", help='A fault of the simulated board, such as "stuck D4 on".'),
]
Rows = Annotated[
    int,
    typer.Option(min=1, max=SIZE, metavar="N", help="On an unfinished board: only rows 1 to N are built."),
]


def find_config(path: Path | None, *, simulated: bool) -> Config:
    if path is None and (simulated or not DEFAULT_CONFIG.exists()):
        return Config()
    return load_config(path or DEFAULT_CONFIG)
