"""`lumiboard calibrate`: learns how a board is wired, and what its hall sensors read."""

import os
from pathlib import Path
from typing import Annotated

import typer

from controller.commands.bringup.findings import check_data_dir
from controller.commands.bringup.options import ConfigFile, Faults, Rows, Simulate, find_config
from engine.errors import LumiboardError
from engine.squares import SIZE
from engine.textfile import printable


def command(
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
    from controller.commands.bringup.calibration import calibrate
    from controller.commands.bringup.panel import calibrate_panel
    from controller.commands.bringup.placements import Person
    from controller.commands.bringup.simulated import SimulatedMaker, board
    from controller.recognition.sensing import Calibration

    config = find_config(config_file, simulated=bool(simulate))
    if not simulate:
        output = output or config.board.calibration_file
    if output:
        _check_output(output)
    before, maker = Calibration(), Person()
    with board(simulate, faults, rows) as rig:
        if rig:
            config, maker = rig.configure(config), SimulatedMaker(rig)
        elif output:
            try:
                before = Calibration.load(output)
            except LumiboardError:
                maker.tell("The last calibration cannot be read. The new one will replace it.")
        pins = rig.pin_factory if rig else None
        if config.sensors.kind == "none":
            learnt, order = calibrate_panel(config, before, maker.answer, pins)
            maker.tell(f"The LEDs run {order}.")
        else:
            learnt = calibrate(config, before, maker, pins, every_square=every_square, built_rows=rows)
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
