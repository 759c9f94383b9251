"""`lumiboard readings`: plays a recording of raw readings again."""

import json
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import LumiboardError


def command(
    file: Annotated[
        Path, typer.Argument(help="A file that --record wrote.", readable=False, show_default=False)
    ],
) -> None:
    """Feed recorded readings to the controller again, and print what it makes of them as JSON."""
    from controller.runtime.recording.playback import replay_readings

    result = replay_readings(file)
    print(json.dumps(result))
    if difference := result["difference"]:
        raise LumiboardError(
            f"The replay differs from the recording at {difference['ms']:,} ms: see `difference`. "
            "To get the same actions, use the version of Lumiboard that the file's first line names."
        )
