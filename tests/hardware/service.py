"""`lumiboard run` as the service starts it."""

import re
import subprocess
from contextlib import contextmanager

from benchmarks.harness.programs import LUMIBOARD, ROOT


def shipped_config(folder, **keys):
    """`sensors_kind="hall"` changes [sensors] kind. All else is as shipped, but for the places."""
    text = (ROOT / "systemd" / "lumiboard.toml").read_text()
    for name, value in ({"board_data_dir": str(folder / "data"), "web_host": "127.0.0.1"} | keys).items():
        section, key = name.split("_", 1)
        text, count = re.subn(
            rf"(?ms)(^\[{section}\].*?^)(?:# )?{key} = [^\n]*", rf"\g<1>{key} = {value!r}", text
        )
        assert count == 1
    (folder / "lumiboard.toml").write_text(text)
    return folder / "lumiboard.toml"


@contextmanager
def running(pi, config, **environment):
    command = [LUMIBOARD, "run", "--config", config]
    with subprocess.Popen(
        command, env=pi.environment | environment, stdout=subprocess.PIPE, text=True
    ) as board:
        try:
            yield board
        finally:
            pi.wires.hold_frames = False
            board.terminate()
            board.output = board.stdout.read()
