"""`lumiboard run`: the controller on real hardware."""

import os
from pathlib import Path
from typing import Annotated

import typer

from controller.commands._files import DEFAULT_CONFIG, RecordFile
from engine.errors import LumiboardError


def command(
    config_file: Annotated[
        Path, typer.Option("--config", metavar="FILE", help="The board's settings.", readable=False)
    ] = DEFAULT_CONFIG,
    record: RecordFile = None,
) -> None:
    """Run a real board. It never falls back to the simulator."""
    from controller.commands._record import finish_restore
    from controller.commands._serve import check_game_files, report, serve
    from controller.commands._spare_calibration import load_calibration
    from controller.config import load_config
    from controller.runtime.controller import Controller

    if config_file == DEFAULT_CONFIG and not os.path.exists(config_file):
        raise LumiboardError(
            f"There is no {DEFAULT_CONFIG}. On a board, run `sudo systemd/install.sh` in the checkout, "
            "or give --config. To play with no board, run: lumiboard play"
        )
    config = load_config(config_file)
    if notice := finish_restore(config.board.folder):
        report(notice)
    check_game_files(config)
    calibration = load_calibration(config.board.calibration_file, report)
    controller = Controller(config, calibration, report, record=record)
    serve(controller, config, simulated=False, with_qr_code=True)
