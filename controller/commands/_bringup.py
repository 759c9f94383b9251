"""What `doctor` and `calibrate` share: finding the config, and the board that it describes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from controller.commands._files import DEFAULT_CONFIG
from controller.config import Config, load_config
from controller.inputs import SensorKind
from engine.errors import LumiboardError
from engine.squares import SIZE

if TYPE_CHECKING:
    from controller.simulator.rig import Rig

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


@contextmanager
def board(kind: SensorKind | None, faults: list[str] | None, built_rows: int) -> Iterator["Rig | None"]:
    """None stands for the real one."""
    if kind is None:
        if faults:
            raise LumiboardError("--fault needs a simulated board: add --simulate reed, hall or none.")
        yield None
        return
    from controller.commands.bringup.simulated import simulated_board

    with simulated_board(kind, 0, faults or (), built_rows) as rig:
        yield rig
